import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from doorsmith import player
from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.exporters.formats import FORMATS
from doorsmith_editor.exchange.exporters.playable.private_paths import remove_private_paths
from doorsmith_editor.exchange.exporters.playable.targets import system_name
from doorsmith_editor.ui.tasks.background import Cancelled, TaskProgress
from support import dying
from support.games import Folder, contents

NAMED = ["json", "tiled"]


class CancelledAt(TaskProgress):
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
    first, calls, rename = contents(tmp_path / "out"), iter(range(100)), Path.replace
    game.set("vault", name="Crypt")

    def refusing(path, target):
        if next(calls) == failing:
            raise PermissionError(13, "Permission denied", str(target))
        return rename(path, target)

    monkeypatch.setattr(Path, "replace", refusing)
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


@pytest.mark.parametrize("kind", [*NAMED, "game"])
def test_a_file_that_was_edited_since_holds_up_the_next_export_until_it_is_moved(game, export, frozen, tmp_path, kind):
    export(game.path, kind)
    file = tmp_path / "out" / {"json": "scenes/vault.json", "tiled": "maps/vault.tmx", "game": "icon.png"}[kind]
    file.write_bytes(file.read_bytes() + b"mine")
    edited = contents(tmp_path / "out")
    game.set("vault", background="#ff0000")
    assert f"{file}: this was edited after it was exported" in export(game.path, kind, status=1)
    assert contents(tmp_path / "out") == edited
    file.unlink()
    export(game.path, kind)
    export(game.path, kind, "fresh")
    assert contents(tmp_path / "out") == contents(tmp_path / "fresh")


def test_an_edited_file_is_not_deleted_with_its_scene(game, export, tmp_path):
    game.scene("attic")
    game.set(scenes=[*(scenes := game.read("game.json")["scenes"]), "scenes/attic.json"])
    export(game.path, "tiled")
    (tmp_path / "out/maps/attic.tmx").write_text("mine")
    game.set(scenes=scenes)
    assert "attic.tmx" in export(game.path, "tiled", status=1)
    assert (tmp_path / "out/maps/attic.tmx").read_text() == "mine"


def test_line_ends_that_git_changed_are_no_edit(game, export, tmp_path):
    export(game.path, "json")
    for file in (tmp_path / "out").rglob("*.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    game.set("vault", name="Crypt")
    export(game.path, "json")
    assert "Crypt" in (tmp_path / "out/world.json").read_text("utf-8")


@pytest.mark.parametrize(("later", "status"), [(-5, 0), (0.01, 0), (60, 1)], ids=["exported", "copied", "edited"])
def test_an_export_with_no_checksums_is_replaced_unless_a_file_is_newer(game, export, tmp_path, later, status):
    export(game.path, "json")
    record = tmp_path / "out/doorsmith-export.json"
    record.write_text(json.dumps({"kind": "json", "files": json.loads(record.read_bytes())["files"]}))
    for file in (tmp_path / "out").rglob("*.json"):
        os.utime(file, (1e9, 1e9 + later * (file.name == "vault.json")))
    game.set("vault", name="Crypt")
    export(game.path, "json", status=status)
    assert ("Crypt" in (tmp_path / "out/scenes/vault.json").read_text("utf-8")) == (status == 0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks a process for each operation")
@pytest.mark.parametrize("kind", ["tiled", "banks"])
def test_a_kill_leaves_no_file_missing_or_cut_and_the_next_export_tidies_up(export, tmp_path, kind):
    start = Folder(tmp_path / "start/game")
    start.scene("attic")
    start.set(scenes=[f"scenes/{name}.json" for name in ("hall", "vault", "attic")])
    export(start.path, kind, "start/export")
    old = contents(tmp_path / "start/export")
    job = {"tiled": "export_maps_again", "banks": "export_again"}[kind]
    subprocess.run([sys.executable, dying.__file__, job, "kill", tmp_path / "start", tmp_path / "ends"], check=True)
    *killed, whole = sorted((tmp_path / "ends").iterdir())
    new = contents(whole / "export")
    assert len(killed) > 8
    for folder in killed:
        found = contents(folder / "export")
        index = "game.world" if kind == "tiled" else "manifest.json"
        assert found.keys() >= (old if found[index] == old[index] else new).keys()
        for name in (old | new).keys() & found.keys() - {"doorsmith-export.json"}:
            assert found[name] in (old.get(name), new.get(name))
        export(start.path, kind, folder / "export")
        assert contents(folder / "export") == old
        assert not list((folder / "export").glob(".*"))


def test_no_export_goes_among_another_projects_files(game, export, tmp_path):
    other = Folder(tmp_path / "other")
    assert "project's own" in export(game.path, "json", "other/scenes/out", status=1)
    other.write("game.json", {"engine": "another"})
    export(game.path, "json", "other/assets/levels")


def test_a_frozen_program_keeps_no_path_of_the_machine_that_built_it(tmp_path, monkeypatch):
    home = Path("/home/wren")
    monkeypatch.setattr(Path, "home", lambda: home)
    monkeypatch.setattr(sys, "base_prefix", "/home/wren/.pyenv")
    monkeypatch.setattr(sys, "platform", "linux")
    (metadata := tmp_path / "doorsmith-1.dist-info").mkdir()
    (metadata / "direct_url.json").write_text('{"url": "file:///home/wren/doorsmith"}')
    (metadata / "METADATA").write_text("Version: 1")
    (tmp_path / "libpython.so.1").write_bytes(b"\0/home/wren/.pyenv/lib\0")
    remove_private_paths(tmp_path)
    assert contents(tmp_path) == {
        "doorsmith-1.dist-info/METADATA": b"Version: 1",
        "libpython.so.1": b"\0/_________/.pyenv/lib\0",
    }


def test_a_record_that_names_a_file_outside_the_folder_does_not_get_it_deleted(game, export, tmp_path):
    (tmp_path / "out").mkdir()
    (mine := tmp_path / "mine.txt").touch()
    (tmp_path / "out/doorsmith-export.json").write_text(
        json.dumps({"kind": "json", "files": ["../mine.txt", str(mine)]})
    )
    export(game.path, "json")
    assert mine.exists()


def test_a_playable_game_is_the_player_with_banks_that_it_plays(game, export, frozen, tmp_path, capsys):
    assert system_name() in export(game.path, "game")
    assert [path.stem for path in (tmp_path / "out").glob("keep*")] == ["keep"]
    words = ["--headless", "--tour", str(game.write("t.tour", "use east\nexpect scene() == 'vault'")), "--json"]
    assert player.main(tmp_path / "out", words) == 0
    assert json.loads(capsys.readouterr().out)["scene"] == "vault"
    for bank in (tmp_path / "out/game/banks").iterdir():
        bank.write_bytes(b"damaged")
    assert player.main(tmp_path / "out", words) == 1
    assert "the bank of Hall is damaged" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="the player for Windows is made without PyInstaller")
def test_without_pyinstaller_a_playable_game_is_refused_with_how_to_get_it(game, export, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert "pip install pyinstaller" in export(game.path, "game", status=1)
    assert not (tmp_path / "out").exists()
