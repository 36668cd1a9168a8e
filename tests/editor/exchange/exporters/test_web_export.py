"""Exporting for browsers, with a stand-in for the engine."""

import json
import re
import sys
import zipfile

import pytest

from support.games import contents, thing
from support.web_engine import carry_engine, config_of

ZIPPED = ("--zip", "--no-solve")


@pytest.fixture(autouse=True)
def engine(monkeypatch, tmp_path):
    carry_engine(monkeypatch, tmp_path / "bundle")


def test_the_zip_holds_the_folder_and_is_the_same_each_time(game, export, tmp_path):
    assert "also zipped as out.zip" in export(game.path, "web", more=ZIPPED)
    first = (tmp_path / "out.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        zipped = {name: archive.read(name) for name in archive.namelist()}
    assert zipped == {
        name: data for name, data in contents(tmp_path / "out").items() if name != "doorsmith-export.json"
    }
    export(game.path, "web", more=ZIPPED)
    assert (tmp_path / "out.zip").read_bytes() == first


def test_someone_elses_zip_is_left_alone(game, export, tmp_path):
    zipfile.ZipFile(tmp_path / "out.zip", "w").close()
    before = (tmp_path / "out.zip").read_bytes()
    assert "out.zip: Doorsmith did not write this" in export(game.path, "web", status=1, more=ZIPPED)
    assert (tmp_path / "out.zip").read_bytes() == before
    assert "--zip needs --format web" in export(game.path, "json", status=2, more=ZIPPED)


def test_a_game_with_more_files_than_itch_takes_is_not_zipped(game, export, tmp_path):
    for number in range(1000):
        game.write(f"assets/texts/{number}.txt", str(number))
    game.set(include=["assets/texts/*"])
    assert "itch.io takes at most 1,000 files" in export(game.path, "web", status=1, more=ZIPPED)
    assert not (tmp_path / "out").exists()


def test_the_page_starts_with_only_what_the_first_scene_needs(game, export, tmp_path):
    colours = {"near": "red", "far": "blue", "title": "white", "ending": "black"}
    for name, colour in colours.items():
        game.image(f"assets/{name}.png", (8, 4), colour)
    game.add("hall", thing("near", "crate", 5.5, 1.5, sprite={"image": "assets/near.png"}))
    game.add("vault", thing("far", "crate", 5.5, 1.5, sprite={"image": "assets/far.png"}))
    game.set(screens={name: {"image": f"assets/{name}.png"} for name in ("title", "ending")})
    export(game.path, "web", more=["--no-solve"])
    config = config_of((tmp_path / "out/index.html").read_bytes())
    manifest = json.loads((tmp_path / "out/game/manifest.json").read_bytes())
    file = {name: manifest["assets"][f"assets/{name}.png"]["file"] for name in colours}
    assert set(config["atStart"]) == {manifest["banks"][0]["file"], file["near"], file["title"]}
    assert config["afterStart"] == [file["ending"]]
    assert config["imageSizes"] == {each: [8, 4] for each in file.values()}


def test_a_changed_game_asks_for_its_manifest_by_a_new_address(game, export, tmp_path):
    def manifest_address():
        export(game.path, "web", more=["--no-solve"])
        return config_of((tmp_path / "out/index.html").read_bytes())["manifest"]["file"]

    first = manifest_address()
    game.set("vault", background="#ff0000")
    assert manifest_address() != first


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for npm is a shell script")
@pytest.mark.parametrize(
    ("npm", "said"),
    [
        (None, "needs npm once, and it is not installed. Install Node.js"),
        ("echo no route; exit 1", "Connect to the internet and export again.*\n.*no route"),
        ("echo other > pyodide.tgz", "pyodide .* is not the file that Doorsmith pins"),
    ],
    ids=["no client", "offline", "wrong hash"],
)
def test_a_failed_download_says_what_to_do_and_changes_nothing(game, export, tmp_path, monkeypatch, npm, said):
    export(game.path, "web", more=ZIPPED)
    before = contents(tmp_path / "out"), (tmp_path / "out.zip").read_bytes()
    monkeypatch.delattr(sys, "_MEIPASS")
    monkeypatch.setenv("PATH", str(tmp_path))
    if npm:
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "npm").chmod(0o755)
    game.set("vault", background="#ff0000")
    assert re.search(said, export(game.path, "web", status=1, more=ZIPPED))
    assert (contents(tmp_path / "out"), (tmp_path / "out.zip").read_bytes()) == before


@pytest.mark.parametrize(
    ("line", "warning", "exports"),
    [
        ("import numpy.linalg, json, helper", None, True),
        ("try: import PIL\nexcept ImportError: pass", None, True),
        ("from threading import Thread", "threading does not work in a browser, which cannot start a thread", True),
        ("from PIL import Image", "a browser cannot import PIL", False),
        ("import curses.ascii", "a browser cannot import curses.ascii", False),
    ],
)
def test_check_names_an_import_that_a_browser_lacks(game, export, line, warning, exports):
    game.write("scripts/helper.py", "")
    game.write("scripts/main.py", f"from doorsmith import WorldSystem\n{line}\nclass Main(WorldSystem): ...\n")
    game.set(systems=["scripts/main.py:Main"])
    found = [problem for problem in game.problems() if problem.code == "browser-import"]
    assert [(each.severity, each.where, warning in each.message) for each in found] == [
        ("warning", "line 2", True)
    ] * bool(warning)
    said = export(game.path, "web", status=0 if exports else 1, more=["--no-solve"])
    assert exports or f"scripts/main.py: line 2: {warning}" in said
