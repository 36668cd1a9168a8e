import shutil
from importlib.resources import files

import pytest

from doorsmith_editor.exchange.exporters.playable.player_build import player_archive
from doorsmith_editor.exchange.exporters.playable.targets import TARGETS
from doorsmith_editor.project.storage.new_project import create_project
from support.web_engine import carry_engine


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "cache"))


@pytest.fixture
def frozen(tmp_path, monkeypatch):
    """As in the frozen editor, with a few small files for the player. packaging/verify_frozen.py tries the real one."""
    for target in TARGETS:
        (internal := tmp_path / target / "_internal").mkdir(parents=True)
        (internal / "library").write_text("library")
        if target == "windows":
            for folder in (internal, internal.parent):
                (folder / "player.exe").write_bytes(files("distlib").joinpath("w64.exe").read_bytes())
        else:
            (internal.parent / "player").touch(0o755)
        archive = tmp_path / "bundle" / player_archive(target).removesuffix(".tar.gz")
        shutil.make_archive(archive, "gztar", internal.parent)
    carry_engine(monkeypatch, tmp_path / "bundle")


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

    def run(project, kind="banks", to="out", status=0, more=()):
        code, out, err = cli("export", project, "-o", tmp_path / to, "--format", kind, *more)
        assert code == status, err
        return out + err

    return run
