"""The exported .exe, under Wine."""

import json
import os
import shutil
import sys
from subprocess import PIPE, run

import pytest

from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.exporters.playable.game import export_game as export_in_process
from doorsmith_editor.exchange.exporters.playable.player_contents import is_left_out
from doorsmith_editor.exchange.exporters.playable.windows import assembly
from doorsmith_editor.exchange.exporters.playable.windows.pins import WHEELS
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from support.shipped_games import (
    ALL_PRESENT,
    MAX_BYTES,
    TITLE,
    doorsmith,
    export_game,
    files_with_private_paths,
    found_by_probe,
    probing_game,
    running,
    runtime_modules,
    size_of,
    until,
)
from support.windows_programs import identity

UNIX_ONLY = {
    *("crypt", "curses", "fcntl", "grp", "nis", "ossaudiodev", "posix", "pty", "pwd", "resource", "spwd", "syslog"),
    *("termios", "tty"),
}
LATER_THAN_THE_PLAYER = {"annotationlib", "compression"}
# This starts a Windows program as Explorer does, with no standard streams, and passes its exit status on.
CLICK = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:], creationflags=subprocess.DETACHED_PROCESS))"


def play(wine, program, *arguments, **options):
    streams = {"input": "", "stdout": PIPE, "stderr": PIPE} | options
    return run(["wine", program, *arguments], env=wine, text=True, timeout=300, check=False, **streams)


def clicked(wine, whole_game, program):
    python = whole_game.parent / "_internal" / whole_game.name
    return running("wine", python, "-B", "-c", CLICK, program, env=wine, stdin=PIPE, stdout=PIPE, stderr=PIPE)


@pytest.fixture
def copy(program, tmp_path):
    return shutil.copytree(program.parent, tmp_path / "copy") / program.name


def test_it_wins_the_tour_with_the_same_hash_as_linux_and_writes_nothing_in_its_folder(wine, program, sample):
    before = set(program.parent.rglob("*"))
    words = ("--headless", "--tour", sample / "tours/win.tour", "--json")
    done = play(wine, program, *words)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert "game.won" in [event["name"] for event in report["events"]]
    assert report["hash"] == json.loads(doorsmith("play", sample, *words))["hash"]
    assert set(program.parent.rglob("*")) == before


def test_a_failed_tour_and_a_closed_pipe_give_their_statuses_and_no_traceback(wine, program, tmp_path):
    (tour := tmp_path / "t.tour").write_text("expect scene() == 'crypt'\n")
    done = play(wine, program, "--headless", "--tour", tour)
    assert (done.returncode, "line 1" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
    reader, writer = os.pipe()
    os.close(reader)
    tour.write_text("wait 1\n")
    done = play(wine, program, "--headless", "--tour", tour, "--json", stdout=writer)
    os.close(writer)
    assert (done.returncode, "Traceback" in done.stderr) == (141, False)


def test_a_click_opens_a_window_in_which_the_game_starts(wine, desktop, program):
    with clicked(wine, program, program) as game:
        desktop.start_and_close_the_sample()
        assert game.wait(60) == 0


def test_a_pin_on_the_task_bar_starts_the_game_although_it_names_python(wine, desktop, program):
    with clicked(wine, program, program.parent / "_internal" / program.name):
        desktop.start_and_close_the_sample()


@pytest.mark.parametrize("lost", ["game/manifest.json", "_internal/packages/PySide6/Qt6Gui.dll"])
def test_with_no_console_a_start_up_error_is_shown_in_a_box(wine, desktop, program, copy, lost):
    (copy.parent / lost).unlink()
    with clicked(wine, program, copy) as game:
        until(lambda: desktop.wait_for(TITLE)[1] < 200)  # a box is shown, and then fitted to its text
        desktop.xdotool("key", "Return")
        assert game.wait(60) == 1


def test_it_has_no_console_and_has_the_games_name_and_icon(program):
    windowed, texts, icons = identity(program)
    assert (program.name, windowed, texts["ProductName"]) == ("the_lantern_in_the_well.exe", True, TITLE)
    assert {16, 32, 48, 256} <= icons.keys()


def test_it_is_small_and_holds_its_licences_and_nothing_of_this_machine(program, sample):
    folder = program.parent
    assert size_of(folder) <= MAX_BYTES
    assert files_with_private_paths(folder, sample.parent) == []
    libraries = {path.name.lower() for path in folder.rglob("*.dll")}
    assert [name for name in libraries if "sdl" in name] == ["sdl2.dll"]
    assert not libraries & {"icuuc.dll", "bcryptprimitives.dll"}
    notices = (folder / "THIRD-PARTY-NOTICES.txt").read_text("utf-8").lower().replace("-", "_")
    assert [wheel for wheel in WHEELS if f"\n{wheel.name} {wheel.version}\n" not in notices] == []
    for words in ("python software foundation", "lesser general public", "sam lantinga", "apache license", "microsoft"):
        assert words in notices


def test_scripts_can_import_all_that_is_promised_and_sdl_loads(wine, tmp_path):
    standard = {name for name in sys.stdlib_module_names if name[0] != "_" and not is_left_out(name)}
    modules = (standard - UNIX_ONLY - LATER_THAN_THE_PLAYER) | runtime_modules() | {"numpy.fft", "numpy.random"}
    tour = probing_game(tmp_path / "project", modules)
    done = play(wine, export_game(tmp_path / "project", tmp_path / "out", "windows"), "--headless", "--tour", tour)
    assert found_by_probe(done) == ALL_PRESENT


def test_a_player_made_by_another_version_of_python_holds_source_and_plays(wine, sample, tmp_path, monkeypatch):
    monkeypatch.setattr(assembly, "_can_compile_for", lambda version: False)
    monkeypatch.setattr("doorsmith_editor.exchange.exporters.playable.player_build.cache_folder", tmp_path.joinpath)
    export_in_process(read_project(sample), tmp_path / "out", SilentProgress(), "windows")
    (tour := tmp_path / "t.tour").write_text("wait 1\n")
    done = play(wine, *(tmp_path / "out").glob("*.exe"), "--headless", "--tour", tour)
    assert done.returncode == 0, done.stderr
    assert list((tmp_path / "out").rglob("*.pyc")) == []
    assert size_of(tmp_path / "out") <= MAX_BYTES
