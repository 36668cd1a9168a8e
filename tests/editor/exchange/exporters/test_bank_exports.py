import hashlib
import json
import math
import re
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pytest

from doorsmith.model.project.project import read_project
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.exchange.exporters.banks import export_banks
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from support.games import contents, thing

DOCS = Path(__file__).resolve().parents[4] / "docs/exports.md"


def read_as_documented(folder):
    """It uses nothing of Doorsmith's, and knows only what docs/exports.md says."""
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    assert manifest["format"] == 1
    for stored in (*manifest["banks"], *manifest["assets"].values()):
        assert hashlib.sha256((folder / stored["file"]).read_bytes()).hexdigest() == stored["sha256"]
    for stored in manifest["banks"]:
        data, at, sections = (folder / stored["file"]).read_bytes(), 8, []
        assert struct.unpack_from("<4sI", data) == (b"DSBK", 1)
        while at < len(data):
            (length,) = struct.unpack_from("<I", data, at)
            sections.append(zlib.decompress(data[at + 4 : at + 4 + length]))
            at += 4 + length
        header = json.loads(sections[0].decode())
        scene, layers = header["scene"], []
        width, height = scene["size"]
        masks = [[bool(bits[n // 8] & 0x80 >> n % 8) for n in range(width * height)] for bits in sections[1:3]]
        for layer, names, raw in zip(scene.get("layers", []), header["layer_tilesets"], sections[3:], strict=True):
            grid = layer.get("grid")
            covering = grid and [math.ceil(a / b) for a, b in zip(scene["pixel_size"], grid, strict=True)]
            columns, rows = layer.get("size") or covering or scene["size"]
            cells = struct.unpack(f"<{columns * rows}I", raw)
            tiles = [
                (names[(c >> 20 & 511) - 1], c & 1023, c >> 10 & 1023, c >> 29 << 29) if c else None for c in cells
            ]
            layers.append((columns, tiles))
        yield scene["id"], *masks, layers


def test_a_reader_written_from_the_docs_finds_what_was_compiled(painted, export, tmp_path):
    export(painted.path)
    banks = [entry.load() for entry in painted.build().banks]
    assert list(read_as_documented(tmp_path / "out")) == [
        (
            bank.scene.id,
            bank.tilemap.walls.ravel().tolist(),
            bank.blocked.ravel().tolist(),
            [(g.cells.shape[1], list(map(g.tile, g.cells.ravel().tolist()))) for _, g in bank.tilemap.layers],
        )
        for bank in banks
    ]


def test_the_example_in_the_docs_drives_an_export_with_no_qt(game, export, tmp_path):
    export(game.path)
    (code,) = re.findall(r"^```python\n(.*?)^```", DOCS.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    code += "assert not {'PySide6', 'doorsmith_editor'} & sys.modules.keys()"
    done = subprocess.run([sys.executable, "-c", code, tmp_path / "out"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert float(re.fullmatch(r"The player is at (.*), 3.50\n", done.stdout)[1]) > 6


def assert_as_from_nothing(project, tmp_path):
    export_banks(read_project(project), tmp_path / "fresh", SilentProgress())
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")


@pytest.mark.slow
def test_after_one_edit_of_the_sample_only_that_scene_is_read_and_rebuilt(sample, export, cli, tmp_path, monkeypatch):
    export(sample)
    file, read, real = sample / "scenes/house.json", [], SceneSource.read
    file.write_text(json.dumps(json.loads(file.read_text("utf-8")) | {"ambient": "#123456"}))
    monkeypatch.setattr(SceneSource, "read", lambda path, *rest: read.append(path) or real(path, *rest))
    assert "(1 rebuilt)" in cli("export", sample, "-o", tmp_path / "out", "--no-solve")[1]
    assert read == ["scenes/house.json"]
    assert_as_from_nothing(sample, tmp_path)


@pytest.mark.parametrize(
    ("edit", "rebuilt"),
    [
        (lambda game: None, 0),
        (lambda game: game.add("vault", *(thing(f"c{n}", "crate", 2, 2) for n in range(9))), 1),
        (lambda game: game.set("hall", layers=...), 1),
        (lambda game: game.door("hall", at="start"), 1),
        (lambda game: game.image("assets/land.png", (64, 64)), 1),
        (lambda game: game.scene("draft"), 0),
        (lambda game: game.set(include=["archetypes/crate.json"]), 0),
        (lambda game: game.set(scenes=["scenes/vault.json", "scenes/hall.json"]), None),
        (lambda game: game.set(tile_size=8), None),
        (lambda game: game.archetype("crate", body={"size": [2, 2]}), None),
        (lambda game: next(game.path.glob("../out/banks/*")).write_bytes(b"damaged"), 1),
    ],
)
def test_a_second_export_has_the_bytes_of_a_first(painted, export, tmp_path, edit, rebuilt):
    export(painted.path)
    edit(painted)
    assert ("2 banks and" if rebuilt is None else f"({rebuilt} rebuilt)") in export(painted.path)
    assert_as_from_nothing(painted.path, tmp_path)


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda game: game.set("vault", entities=game.read("scenes/vault.json")["entities"][1:]), "'west'"),
        (lambda game: game.set("vault", name="Hall"), "also used"),
        (lambda game: game.door("vault", to="attic"), "'attic'"),
        (lambda game: game.add("vault", thing("x", "ghost", 2, 2)), "'ghost'"),
        (lambda game: game.write("scenes/vault.json", "{"), "vault.json"),
        (lambda game: (game.path / "assets/land.png").unlink(), "land.png"),
    ],
)
def test_an_edit_that_breaks_this_or_another_scene_holds_up_a_second_export(painted, export, tmp_path, edit, cause):
    export(painted.path)
    before = contents(tmp_path / "out")
    edit(painted)
    assert cause in export(painted.path, status=1)
    assert contents(tmp_path / "out") == before
