import json
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from doorsmith import player
from doorsmith.model.project import read_project
from doorsmith_editor.exchange.export.formats import FORMATS
from doorsmith_editor.exchange.export.playable import players
from doorsmith_editor.ui.tasks import Cancelled, Progress
from support.games import contents

NAMED = ["json", "tiled"]


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    """As in the frozen editor, with a few small files for the player. packaging/verify_frozen.py tries the real one."""
    (tmp_path / "player/_internal").mkdir(parents=True)
    (tmp_path / "player/_internal/library").write_text("library")
    (tmp_path / "player" / ("player.exe" if sys.platform == "win32" else "player")).touch(0o755)
    shutil.make_archive(tmp_path / "bundle/player", "gztar", tmp_path / "player")
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "bundle"), raising=False)


class CancelledAt(Progress):
    def __init__(self, step):
        super().__init__()
        self.left = step

    def report(self, text, share=None):
        if self.left == 0:
            self.cancel()
        self.left -= 1
        super().report(text, share)


@pytest.mark.parametrize("kind", FORMATS)
def test_an_export_cancelled_at_any_point_leaves_the_last_one_whole(game, export, frozen, tmp_path, kind):
    export(game.path, kind)
    first = contents(tmp_path / "out")
    game.set("vault", background="#ff0000")
    for step in range(100):
        with suppress(Cancelled):
            FORMATS[kind].export(read_project(game.path), tmp_path / "out", CancelledAt(step))
            break
        assert contents(tmp_path / "out") == first
    assert step >= 2
    assert contents(tmp_path / "out") != first


@pytest.mark.parametrize("failing", range(4))
def test_a_write_that_fails_halfway_is_undone(game, export, tmp_path, monkeypatch, failing):
    export(game.path, "json")
    first, calls, rename = contents(tmp_path / "out"), iter(range(100)), Path.rename
    game.set("vault", name="Crypt")

    def refusing(path, target):
        if next(calls) == failing:
            raise PermissionError(13, "Permission denied", str(target))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refusing)
    assert "permission denied" in export(game.path, "json", status=1)
    assert contents(tmp_path / "out") == first


@pytest.mark.parametrize("kind", NAMED)
def test_no_id_leads_out_or_collides_and_only_the_exports_own_files_are_removed(painted, export, tmp_path, kind):
    ids, scenes = ["../../up", "Hall", "HALL", "con", "con_", "a/b", "森", "林"], painted.read("game.json")["scenes"]
    for number, name in enumerate(ids):
        painted.scene(f"s{number}", id=name)
    painted.set(scenes=scenes + [f"scenes/s{number}.json" for number in range(len(ids))])
    export(painted.path, kind)
    folder = tmp_path / "out" / ("scenes" if kind == "json" else "maps")
    assert len({path.name.casefold() for path in folder.iterdir() if path.is_file()}) == len(ids) + 2
    (folder / "mine.txt").write_text("mine")
    painted.set(scenes=scenes)
    export(painted.path, kind)
    shutil.copytree(painted.path, tmp_path / "copy")
    export(tmp_path / "copy", kind, "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh") | {f"{folder.name}/mine.txt": b"mine"}


def test_a_strangers_file_a_project_and_another_format_are_not_written_over(game, export, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/world.json").write_text("mine")
    assert "did not write" in export(game.path, "json", status=1)
    assert contents(tmp_path / "out") == {"world.json": b"mine"}
    assert "holds a project" in export(game.path, "json", "game", status=1)
    assert "project's own" in export(game.path, "json", "game/scenes/out", status=1)
    export(game.path, "tiled")
    assert "another format" in export(game.path, "json", status=1)


def test_a_record_that_names_a_file_outside_the_folder_does_not_get_it_deleted(game, export, tmp_path):
    (tmp_path / "out").mkdir()
    (mine := tmp_path / "mine.txt").touch()
    (tmp_path / "out/doorsmith-export.json").write_text(
        json.dumps({"kind": "json", "files": ["../mine.txt", str(mine)]})
    )
    export(game.path, "json")
    assert mine.exists()


def test_a_playable_game_is_the_player_with_banks_that_it_plays(game, export, frozen, tmp_path, capsys):
    assert players.system_name() in export(game.path, "game")
    assert [path.stem for path in (tmp_path / "out").glob("keep*")] == ["keep"]
    words = ["--headless", "--tour", str(game.write("t.tour", "use east\nexpect scene() == 'vault'")), "--json"]
    assert player.main(tmp_path / "out", words) == 0
    assert json.loads(capsys.readouterr().out)["scene"] == "vault"
    for bank in (tmp_path / "out/game/banks").iterdir():
        bank.write_bytes(b"damaged")
    assert player.main(tmp_path / "out", words) == 1
    assert "the bank of Hall is damaged" in capsys.readouterr().err


def test_without_pyinstaller_a_playable_game_is_refused_with_how_to_get_it(game, export, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert "pip install pyinstaller" in export(game.path, "game", status=1)
    assert not (tmp_path / "out").exists()
