"""The exported program for Linux, which is trimmed after PyInstaller builds it."""

import json
import sys
from importlib.util import find_spec
from subprocess import PIPE, run

import pytest

from doorsmith_editor.exchange.exporters.playable.player_contents import is_left_out
from doorsmith_editor.project.storage.new_project import create_project
from support.shipped_games import (
    ALL_PRESENT,
    MAX_BYTES,
    doorsmith,
    export_game,
    files_with_private_paths,
    found_by_probe,
    new_desktop,
    probing_game,
    running,
    runtime_modules,
    size_of,
)


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    create_project(folder := tmp_path_factory.mktemp("project") / "sample", "sample")
    return folder


@pytest.fixture(scope="module")
def program(sample, tmp_path_factory):
    return export_game(sample, tmp_path_factory.mktemp("export") / "game", "linux")


def test_it_is_small_and_holds_nothing_of_this_machine(program, sample):
    assert size_of(program.parent) <= MAX_BYTES
    assert files_with_private_paths(program.parent, sample.parent) == []
    assert [path.name for path in program.parent.rglob("libSDL*")] == ["libSDL2-2.0.so"]


def test_it_wins_the_tour_with_the_editors_hash(program, sample):
    words = ("--headless", "--tour", sample / "tours/win.tour", "--json")
    done = run([program, *words], env={}, capture_output=True, check=True)
    assert json.loads(done.stdout)["hash"] == json.loads(doorsmith("play", sample, *words))["hash"]


def test_it_opens_a_window_in_which_the_game_starts(program, tmp_path):
    with new_desktop() as desktop:
        environment = desktop.variables | {"HOME": str(tmp_path), "LANG": "C.UTF-8"}
        with running(program, env=environment, stderr=PIPE, text=True) as game:
            desktop.start_and_close_the_sample()
            assert game.wait(60) == 0
            assert "Traceback" not in game.stderr.read()


def test_scripts_can_import_all_that_is_promised_and_sdl_loads(tmp_path):
    standard = {name for name in sys.stdlib_module_names if name[0] != "_" and not is_left_out(name)}
    modules = {name for name in standard - {"msilib"} if find_spec(name)} | runtime_modules() | {"numpy.random"}
    tour = probing_game(tmp_path / "project", modules)
    program = export_game(tmp_path / "project", tmp_path / "out", "linux")
    done = run([program, "--headless", "--tour", tour], env={}, capture_output=True, text=True, check=False)
    assert found_by_probe(done) == ALL_PRESENT
