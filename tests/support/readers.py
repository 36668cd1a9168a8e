"""Every reader of users' files, each with sound files to damage, for the seeded tests and for the fuzzer.

A reader does with a file what the product would. It may raise `InputError`, and nothing else.
"""

import json
import shutil
import struct
import zlib
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from doorsmith.banks.bank_file import read_bank
from doorsmith.banks.compiler import Compiler
from doorsmith.banks.open_game import open_game
from doorsmith.host import desktop_host
from doorsmith.model.game.settings import GameModel
from doorsmith.model.game.skin import Font
from doorsmith.model.io.bitmap_fonts import read_bmfont
from doorsmith.model.io.json_reader import read_model
from doorsmith.model.io.json_writer import write_json
from doorsmith.model.logic.expressions import ExpressionError
from doorsmith.model.project.project import read_project, read_source
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.project.tour import read_tour
from doorsmith.presentation.skin.faces import BitmapFace
from doorsmith.recordings import replay
from doorsmith.recordings.recording import read_recording
from doorsmith.run import Run
from doorsmith.save import MemoryStorage
from doorsmith.save.copies import SlotCopy, pack, unpack
from doorsmith.scenes.faults import ScriptError
from doorsmith.testing.bot import settle, step_once
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.languages.po_file import read_po
from doorsmith_editor.languages.review import faults_in
from support.foreign_readers import Aseprite, Ldtk, Tiled
from support.presenting import PlainBackend, Player
from support.skins import BMFONT, binary_bmfont, xml_bmfont

FROZEN = Path(__file__).parents[1] / "frozen" / "format-1"


class Reader:
    def __init__(self, scratch):
        self.scratch = scratch

    @cached_property
    def build(self):
        return open_game(FROZEN / "export")


class ProjectFile(Reader):
    """What is read must also be writable, and read back the same."""

    @cached_property
    def project(self):
        return read_project(FROZEN / "project")

    def samples(self):
        return {source.path: source.original for source in self.project.sources()}

    def source(self, name, data):
        if name == "game.json":
            return Source(name, read_model(GameModel, data, name), original=data)
        return read_source(name, data, self.project.game.model)

    def read(self, name, data):
        written = write_json(self.source(name, data).full_model().stored())
        assert write_json(self.source(name, written).full_model().stored()) == written


class ProjectPlayed(ProjectFile):
    """What passes the checks must also run."""

    def samples(self):
        return {name: data for name, data in super().samples().items() if not name.startswith("terrains")}

    def read(self, name, data):
        source, home = self.source(name, data), name.partition("/")[0]
        changed = source if name == "game.json" else getattr(self.project, home) | {name: source}
        project = replace(self.project, **{home.removesuffix(".json"): changed})
        mention = json.dumps(Path(name).stem).encode()
        users = (each for each in project.all_scenes() if mention in each.original)
        scene = source if isinstance(source, SceneSource) else next(users, project.scenes["scenes/hall.json"])
        with suppress(ScriptError), Run(checked_build(ProjectIndex(project), Compiler(project), scene)) as run:
            play_a_moment(run)


class Bank(Reader):
    def samples(self):
        return {path.name: path.read_bytes() for path in sorted(FROZEN.glob("export/banks/*"))}

    def read(self, name, data):
        read_bank(data, name)


class BankHeader(Bank):
    """Damage to deflated bytes seldom gets past zlib, so this damages the header before it is deflated."""

    def samples(self):
        return {name: zlib.decompressobj().decompress(data[12:]) for name, data in super().samples().items()}

    def read(self, name, data):
        whole, header = (FROZEN / "export/banks" / name).read_bytes(), zlib.compress(data, 1)
        rest = whole[12 + struct.unpack_from("<I", whole, 8)[0] :]
        read_bank(whole[:8] + struct.pack("<I", len(header)) + header + rest, name)


class Manifest(Reader):
    def samples(self):
        shutil.copytree(FROZEN / "export", self.scratch / "export", dirs_exist_ok=True)
        return {"manifest.json": (FROZEN / "export/manifest.json").read_bytes()}

    def read(self, name, data):
        (self.scratch / "export" / name).write_bytes(data)
        open_game(self.scratch / "export").banks[0].load()


class Save(Reader):
    """A load that fails tells the player, and the game goes on."""

    def samples(self):
        return {path.name: path.read_bytes() for path in FROZEN.glob("saves/*")}

    def read(self, name, data):
        storage = MemoryStorage()
        storage.write(name, data)
        with suppress(ScriptError), Run(self.build, host=desktop_host(storage)) as run:
            settle(run)
            run.saving.summaries(["1"])
            run.saving.load("1")
            settle(run)
            play_a_moment(run)


class ResealedSave(Save):
    """As a player who edits a save, and mends its checksum, would leave it."""

    def samples(self):
        return {name: unpack(data).payload for name, data in super().samples().items()}

    def read(self, name, data):
        super().read(name, pack(SlotCopy("1", 1, data)))


class ScriptedSave(ResealedSave):
    """It has an index of its game, and a script's members."""

    @cached_property
    def build(self):
        return open_game(FROZEN.with_name("save-2") / "export")

    def samples(self):
        return {path.name: unpack(path.read_bytes()).payload for path in FROZEN.with_name("save-2").glob("saves/*")}


class Recording(Reader):
    def samples(self):
        return {"grotto.recording": (FROZEN / "grotto.recording").read_bytes()}

    def read(self, name, data):
        replay.check_start_state(self.build, read_recording(data, name), name)


class Tour(Reader):
    def samples(self):
        return {path.name: path.read_bytes() for path in sorted(FROZEN.glob("project/tours/*"))}

    def read(self, name, data):
        read_tour(data, name)


class PoFile(Reader):
    """What is read must also be writable, read back the same, and be fit to show."""

    def samples(self):
        return {"ru.po": (FROZEN.with_name("languages-1") / "ru.po").read_bytes()}

    def read(self, name, data):
        po = read_po(data, name, "ru")
        again = read_po(po.encode(), name, "ru")
        assert [(each.key, each.forms) for each in again.entries] == [(each.key, each.forms) for each in po.entries]
        for entry in po.entries:
            faults_in(entry, entry.source, po.plurals[0])


class OptionsFile(Reader):
    """Options that cannot be read are logged, and the game goes on."""

    def samples(self):
        return {"options.json": (FROZEN.with_name("input-1") / "options.json").read_bytes()}

    def read(self, name, data):
        storage = MemoryStorage()
        storage.write(name, data)
        build = open_game(FROZEN.with_name("input-1") / "project")
        with Run(build, host=desktop_host(options_storage=storage)) as run:
            player = Player(run)
            player.tap("Esc")
            player.push("Start")
            player.frame()


class BitmapFont(Reader):
    """What is read must also be drawable."""

    def samples(self):
        return {"text.fnt": BMFONT.encode(), "xml.fnt": xml_bmfont(), "binary.fnt": binary_bmfont()}

    def read(self, name, data):
        BitmapFace(PlainBackend(), read_bmfont(data, name), Font(), 2, False).shapes("AЯ a?", (0, 0), "#ffffff")


class Expression(Reader):
    def samples(self):
        return {
            "logic": b"scene() == 'grotto' and not has('key') or count('coin') * 2 >= 7 / (1 + 2) - 5 % 3",
            "calls": b"distance('well') < 1.5 <= population('wisp') + max(1, min(2, 3))",
        }

    @cached_property
    def run(self):
        run = Run(self.build)
        settle(run)
        return run

    def read(self, name, data):
        with suppress(ExpressionError):  # whoever asked names the file and the place
            self.run.context.evaluate(data.decode("utf-8", "replace"))


def play_a_moment(run):
    run.input.press("right")
    for _ in range(12):
        step_once(run)
    settle(run)
    run.state_hash()


_OURS = ProjectFile, ProjectPlayed, Bank, BankHeader, Manifest, Save, ResealedSave, Recording, Tour, Expression
READERS = {
    reader.__name__: reader for reader in (*_OURS, ScriptedSave, OptionsFile, BitmapFont, PoFile, Tiled, Ldtk, Aseprite)
}
