"""What the tests of the Windows game and of the Linux game share."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PIL import ImageGrab

from doorsmith_editor.project.storage.new_project import create_project

MAX_BYTES = 160_000_000
TITLE = "The Lantern in the Well"

_PROBE = """
import importlib, json, sys
from doorsmith import WorldSystem

missing = []
for name in MODULES:
    try:
        importlib.import_module(name)
    except Exception as error:
        missing.append(f"{name}: {error!r}")

import numpy, sdl2, sqlite3, ssl
from PySide6.QtGui import QImageReader

readable = {each.toStdString() for each in QImageReader.supportedImageFormats()}
found = {
    "missing": missing,
    "determinant": round(numpy.linalg.det(numpy.eye(3) * 2)),
    "sql": sqlite3.connect(":memory:").execute("select 6 * 7").fetchone()[0],
    "sdl": [sdl2.SDL_Init(sdl2.SDL_INIT_GAMECONTROLLER), sdl2.SDL_JoystickAttachVirtual(1, 2, 2, 0) >= 0],
    "images": sorted({"png", "jpeg", "bmp", "gif", "webp"} - readable),
}
print("found", json.dumps(found), file=sys.stderr)

class Probe(WorldSystem):
    pass
"""
ALL_PRESENT = {"missing": [], "determinant": 8, "sql": 42, "sdl": [0, True], "images": []}


def doorsmith(*arguments):
    command = [sys.executable, "-m", "doorsmith_editor", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def export_game(project, folder, target):
    """Gives the program."""
    doorsmith("export", project, "-o", folder, "--format", "game", "--target", target, "--no-solve")
    (program,) = (path for path in folder.iterdir() if path.is_file() and path.suffix in ("", ".exe"))
    return program


def probing_game(folder, modules):
    """A game whose script imports these modules, tries the libraries, and prints what it found. Gives a tour."""
    create_project(folder, "sample")
    settings = json.loads((folder / "game.json").read_bytes())
    settings["systems"] = [*settings.get("systems", ()), "scripts/probe.py:Probe"]
    (folder / "game.json").write_text(json.dumps(settings))
    (folder / "scripts/probe.py").write_text(f"MODULES = {sorted(modules)}\n{_PROBE}")
    (tour := folder / "tours/probe.tour").write_text("wait 1\n")
    return tour


def found_by_probe(done):
    assert done.returncode == 0, done.stderr
    return json.loads(re.search("(?m)^found (.*)", done.stderr)[1])


def runtime_modules():
    """All but the browser's back end, and the drawing of Aseprite files, which an export has as PNGs."""
    left_out = ("doorsmith.backends.web", "doorsmith.model.io.aseprite.drawing", "doorsmith.model.io.aseprite.sheet")
    runtime = Path(__file__).parents[2] / "runtime"
    names = (".".join(file.relative_to(runtime).with_suffix("").parts) for file in runtime.rglob("*.py"))
    return {name.removesuffix(".__init__") for name in names if not name.startswith(left_out)}


def size_of(folder):
    """With links counted as copies, as in a zip."""
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def files_with_private_paths(folder, *more):
    paths = {str(path) for path in (Path(__file__).parents[2], sys.prefix, sys.base_prefix, *more)} - {"/usr"}
    paths.add(f"{Path.home()}/.cache")
    spellings = [path.encode(encoding) for path in paths for encoding in ("utf-8", "utf-16-le")]
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if any(map(path.read_bytes().__contains__, spellings))]


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(condition):
    deadline = time.monotonic() + 90
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.2)
    return result


class Desktop:
    """An X display with a window manager."""

    def __init__(self, display):
        self.variables = {"DISPLAY": display}

    def xdotool(self, *words):
        environment = os.environ | self.variables
        return subprocess.run(["xdotool", *words], env=environment, capture_output=True, text=True).stdout.strip()

    def wait_for(self, title):
        """Gives the width and height of the window, once it is in front."""
        until(lambda: title in self.xdotool("getactivewindow", "getwindowname"))
        return tuple(map(int, self.xdotool("getactivewindow", "getwindowgeometry").split()[-1].split("x")))

    def start_and_close_the_sample(self):
        """Presses Enter on the title screen, waits for the village's grass, and closes the window."""

        def grass():
            picture = ImageGrab.grab(xdisplay=self.variables["DISPLAY"])
            return sum(count for count, (r, g, b) in picture.getcolors(1 << 22) if g > 110 and g > max(r, b) + 25)

        assert self.wait_for(TITLE)[0] > 600
        until(lambda: self.xdotool("key", "Return", "sleep", "0.5") or grass() > 100_000)
        self.xdotool("key", "alt+F4")


@contextmanager
def new_desktop():
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with running("Xvfb", "-displayfd", "1", "-screen", "0", "1366x860x24", "-nolisten", "tcp", **quiet) as server:
        desktop = Desktop(f":{server.stdout.readline().strip()}")
        with running("openbox", "--startup", "echo ready", env=os.environ | desktop.variables, **quiet) as manager:
            manager.stdout.readline()
            yield desktop
