"""Exporting for Windows, with stand-ins for the downloads. tests/shipping/windows runs the real thing."""

import hashlib
import re
import sys
from pathlib import Path

import pytest
from PIL import Image

from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.exporters.downloads import CondaPackage, fetch_conda_packages
from doorsmith_editor.exchange.exporters.formats import FORMATS
from doorsmith_editor.exchange.exporters.playable.targets import HOST
from doorsmith_editor.exchange.exporters.playable.windows.pins import WHEELS
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.ui.tasks.background import Cancelled
from support.games import contents
from support.windows_programs import identity

FOR_WINDOWS = ("--target", "windows", "--no-solve")
downloads = pytest.mark.skipif(HOST == "windows", reason="on Windows the player is made with no download")


@pytest.fixture
def client(tmp_path, monkeypatch):
    """Empties the path. Call it with a shell script, to install that as a conda client."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("PATH", "MAMBA_EXE", "CONDA_EXE"):
        monkeypatch.setenv(name, str(folder))

    def install(script, name="micromamba"):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return install


@pytest.fixture
def last_export(game, export, frozen, tmp_path, monkeypatch):
    """An export for Windows. The next one has no player at hand."""
    export(game.path, "game", more=FOR_WINDOWS)
    monkeypatch.delattr(sys, "_MEIPASS")
    game.set("vault", background="#ff0000")
    return contents(tmp_path / "out")


def test_both_programs_have_the_games_name_and_icon_and_no_console(game, export, frozen, tmp_path):
    game.set(name="Kéep «2» 🏰")
    (game.path / "assets").mkdir(exist_ok=True)
    Image.new("RGB", (16, 8), "#102030").save(game.path / "assets/icon.png")
    assert "for Windows (x86_64)" in export(game.path, "game", more=FOR_WINDOWS)
    (program,) = (tmp_path / "out").glob("*.exe")
    assert list((tmp_path / "out/_internal").glob("*.exe")) == [program.parent / "_internal" / program.name]
    for path in (program, program.parent / "_internal" / program.name):
        windowed, texts, icons = identity(path)
        assert windowed
        assert texts["ProductName"] == texts["FileDescription"] == "Kéep «2» 🏰"
        assert {16, 32, 48, 256} <= icons.keys()
        assert all(image.size == (size, size) for size, image in icons.items())
        assert [icons[256].getpixel((128, y)) for y in (63, 64)] == [(0, 0, 0, 0), (16, 32, 48, 255)]


def test_a_damaged_icon_is_named(game, export, frozen, tmp_path):
    game.write("assets/icon.png", "not a picture")
    assert "assets/icon.png: this is not a whole PNG" in export(game.path, "game", status=1, more=FOR_WINDOWS)
    assert not (tmp_path / "out").exists()


@downloads
@pytest.mark.parametrize(
    ("script", "said"),
    [
        (None, "micromamba, mamba or conda. Install one of them"),
        (r"printf 'critical no route\n\n\n\nadvice'; exit 1", "Connect to the internet and export.*\n.*no route"),
        ('echo other > "$CONDA_PKGS_DIRS/python.conda"', "python 3.11.* is not the file that Doorsmith pins"),
    ],
    ids=["no client", "offline", "wrong hash"],
)
def test_a_failed_download_says_what_to_do_and_changes_nothing(
    game, export, last_export, client, tmp_path, script, said
):
    if script:
        client(script)
    assert re.search(said, export(game.path, "game", status=1, more=FOR_WINDOWS))
    assert contents(tmp_path / "out") == last_export
    assert not contents(tmp_path / "cache")


@downloads
def test_a_download_can_be_cancelled(game, last_export, client, tmp_path):
    class Impatient(SilentProgress):
        def report(self, text, share=None):
            if text.startswith("Downloading"):
                raise Cancelled

    client("exec /bin/sleep 1000")
    with pytest.raises(Cancelled):
        FORMATS["game"].export(read_project(game.path), tmp_path / "out", Impatient(), target="windows")
    assert contents(tmp_path / "out") == last_export


@downloads
def test_a_conda_package_is_fetched_once_and_again_if_its_copy_is_damaged(client, tmp_path):
    def fetch():
        return fetch_conda_packages([package], "win-64", SilentProgress())[0]

    package = CondaPackage("part", "1.0=b_0", hashlib.sha256(b"win-64\n").hexdigest())
    client(f'echo "$CONDA_SUBDIR" > "$CONDA_PKGS_DIRS/part.conda"; echo "$*" >> "{tmp_path}/calls"', "conda")
    assert fetch() == fetch()
    (call,) = (tmp_path / "calls").read_text().splitlines()
    assert call.endswith(" part=1.0=b_0")
    fetch().write_text("damaged")
    assert fetch().read_text() == "win-64\n"


def test_a_target_that_cannot_be_made_here_is_refused(game, export):
    other = "linux" if HOST == "macos" else "macos"
    assert "can be made only on" in export(game.path, "game", status=1, more=("--target", other))
    assert "--target needs --format game" in export(game.path, "json", status=2, more=FOR_WINDOWS)


def test_the_players_wheels_are_the_versions_that_the_tests_run_on_except_qt():
    lines = (Path(__file__).parents[4] / "packaging/constraints.txt").read_text().lower().replace("-", "_").splitlines()
    versions = dict(line.split("==") for line in lines if "==" in line)
    different = [wheel.name for wheel in WHEELS if versions.get(wheel.name, wheel.version) != wheel.version]
    assert different == ["pyside6_essentials", "shiboken6"]
