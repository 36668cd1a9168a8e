import shutil
import sys

import pytest

from doorsmith_editor.project.storage.new_project import create_project


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    """As in the frozen editor, with a few small files for the player. packaging/verify_frozen.py tries the real one."""
    (tmp_path / "player/_internal").mkdir(parents=True)
    (tmp_path / "player/_internal/library").write_text("library")
    (tmp_path / "player" / ("player.exe" if sys.platform == "win32" else "player")).touch(0o755)
    shutil.make_archive(tmp_path / "bundle/player", "gztar", tmp_path / "player")
    monkeypatch.setattr(sys, "_MEIPASS", str(tmp_path / "bundle"), raising=False)


@pytest.fixture
def sample(tmp_path):
    create_project(tmp_path / "sample", "sample")
    return tmp_path / "sample"


@pytest.fixture
def painted(game):
    game.image("assets/land.png", (32, 16))
    tiles = {"1,0": {"solid": True}}
    game.write("tilesets/land.json", {"id": "land", "image": "assets/land.png", "tile_size": [16, 16], "tiles": tiles})
    ground = {"id": "ground", "rows": ["", ". land: 2*0,0 1,0h"]}
    game.set("hall", layers=[ground, {"id": "fine", "grid": [12, 12], "rows": ["land: 0,0vd"]}])
    return game


@pytest.fixture
def export(cli, tmp_path):
    """Exports a project to a folder of the test's. Gives what was printed."""

    def run(project, kind="banks", to="out", status=0):
        code, out, err = cli("export", project, "-o", tmp_path / to, "--format", kind)
        assert code == status, err
        return out + err

    return run
