"""The installed command, in a real window under Xvfb."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import support

DOORSMITH = str(Path(sys.executable).with_name("doorsmith"))


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


@pytest.fixture
def plain_environment(tmp_path):
    kept = {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and not key.startswith(("QT_", "XDG_"))
    }
    return kept | {"HOME": str(tmp_path)}


@pytest.fixture
def desktop(plain_environment):
    if not all(map(shutil.which, ("Xvfb", "xdotool", "openbox"))):
        pytest.skip("needs Xvfb, xdotool and openbox")
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1366x860x24", "-nolisten", "tcp", **quiet) as server:
        environment = plain_environment | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        with running("openbox", "--startup", "echo ready", env=environment, **quiet) as manager:
            manager.stdout.readline()
            yield environment


def xdotool(environment, *words):
    return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True, check=False).stdout


def test_the_editor_opens_takes_keys_plays_saves_and_quits(desktop, game):
    with running(DOORSMITH, game.path, env=desktop, stderr=subprocess.PIPE, text=True) as editor:
        until(lambda: "Keep" in xdotool(desktop, "getactivewindow", "getwindowname"))
        xdotool(desktop, "sleep", "0.5", "key", "ctrl+shift+n", "type", "Attic")
        xdotool(desktop, "key", "Return")
        until(lambda: "Keep*" in xdotool(desktop, "getactivewindow", "getwindowname"))
        xdotool(desktop, "key", "Return", "F6", "sleep", "0.5", "key", "Right", "F8", "ctrl+s", "ctrl+q")
        assert editor.wait(60) == 0
        assert "Traceback" not in editor.stderr.read()
    assert game.read(game.read("game.json")["scenes"][-1])["name"] == "Attic"


def test_the_window_is_up_before_the_models_are_imported(desktop, game, tmp_path):
    (tmp_path / "slow").mkdir()
    (tmp_path / "slow/pydantic.py").write_text("input()")  # importing it waits for ever
    held = desktop | {"PYTHONPATH": str(tmp_path / "slow")}
    with running(DOORSMITH, game.path, env=held, stdin=subprocess.PIPE) as editor:
        until(lambda: "Doorsmith" in xdotool(desktop, "getactivewindow", "getwindowname"))
        assert editor.poll() is None


@pytest.mark.parametrize("has_display", [True, False])
def test_a_damaged_project_ends_the_start_with_its_cause(desktop, plain_environment, game, has_display):
    (game.path / "game.json").write_text("{")
    environment = desktop if has_display else plain_environment
    done = subprocess.run([DOORSMITH, game.path], env=environment, capture_output=True, text=True, timeout=60)
    assert (done.returncode, "game.json" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_an_export_plays_in_a_window(desktop, game, tmp_path, cli):
    cli("export", game.path, "-o", tmp_path / "out")
    shutil.rmtree(game.path)
    with running(DOORSMITH, "play", tmp_path / "out", env=desktop, stderr=subprocess.PIPE, text=True) as player:
        until(lambda: "Keep" in xdotool(desktop, "getactivewindow", "getwindowname"))
        xdotool(desktop, "key", "Right", "sleep", "0.5", "key", "alt+F4")
        assert player.wait(60) == 0
        assert "Traceback" not in player.stderr.read()


@pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")
def test_keys_go_by_place_and_prompts_by_layout(desktop, game, tmp_path):
    w_place, slash_place, shift_place = "25", "61", "50"  # X11's key codes
    hud = {"readouts": [{"kind": "text", "text": "{key('up')}"}]}
    game.set(keys={"up": ["W"], "attack": ["/"]}, hud=hud, transition={"fade_in_ms": 0, "overlay_ms": 0})
    program = Path(support.__file__).with_name("key_echo.py")
    echo = tmp_path / "echo.txt"

    def expect(line, *events):
        if events:
            xdotool(desktop, *events)
        until(lambda: echo.read_text("utf-8").splitlines()[-1:] == [line])

    subprocess.run(["setxkbmap", "ru"], env=desktop, check=True)
    with echo.open("wb") as out, running(sys.executable, program, game.path, env=desktop, stdout=out):
        expect("Ц")
        for layout, label in (("ru", "Ц"), ("fr", "Z"), ("us", "W")):
            subprocess.run(["setxkbmap", layout], env=desktop, check=True)
            expect(f"{label} up", "keydown", w_place)
            expect(label, "keyup", w_place)
        expect("W attack", "keydown", slash_place)
        expect("W", "keydown", shift_place, "keyup", slash_place, "keyup", shift_place)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("display", [{}, {"DISPLAY": "nonsense"}])
def test_with_no_display_the_editor_says_so_in_a_sentence(plain_environment, display):
    done = subprocess.run([DOORSMITH], env=plain_environment | display, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "display" in done.stderr
