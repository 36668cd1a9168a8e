"""Tries the frozen editor, and a game that it exports, with no Python, Node or other program on the path.

Run as `python packaging/verify_frozen.py dist/doorsmith`. On Linux it needs Xvfb, openbox and xdotool.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

Environment = dict[str, str]

_KEPT = ("SYSTEMROOT", "WINDIR", "TEMP", "TMP", "LANG")
_SCRIPT = """
import csv, decimal, heapq, sqlite3, statistics, xml.dom.minidom
import numpy.fft, numpy.linalg, numpy.random
from doorsmith import WorldSystem
from doorsmith.helpers import Tween

assert numpy.linalg.det(numpy.eye(2)) == statistics.mean([0, 2])

class Imports(WorldSystem):
    pass
"""


def verify(app: Path, work: Path) -> None:
    editor = app / {"darwin": "Doorsmith.app/Contents/MacOS/doorsmith", "win32": "doorsmith.exe"}.get(
        sys.platform, "doorsmith"
    )
    bare = {name: os.environ[name] for name in _KEPT if name in os.environ}
    bare |= {"PATH": str(work / "nothing"), "HOME": str(work), "USERPROFILE": str(work)}
    project = work / "sample"
    shipped = work / "game"

    def run(*command: object, statuses: tuple[int, ...] = (0,)) -> str:
        print(*command, flush=True)
        done = subprocess.run(list(map(str, command)), env=bare, cwd=work, capture_output=True, text=True, timeout=600)
        _require(done.returncode in statuses, done.stdout + done.stderr)
        return done.stdout

    run(editor, "--version")
    run(editor, "new", project, "--template", "sample")
    settings = json.loads((project / "game.json").read_text("utf-8"))
    settings["systems"] = [*settings.get("systems", ()), "scripts/imports.py:Imports"]
    (project / "game.json").write_text(json.dumps(settings))
    (project / "scripts/imports.py").write_text(_SCRIPT)
    verdict = run(editor, "solve", project, "--json", statuses=(0, 1))  # 1 while the search for traps is undecided
    _require(json.loads(verdict)["winnable"] is True, "the sample was not proven winnable")
    run(editor, "render", project, "--graph", "-o", work / "graph.png")
    for kind in ("banks", "json", "tiled", "game", "web"):
        run(editor, "export", project, "-o", work / kind, "--format", kind)
    run(editor, "export", project, "-o", work / "windows", "--format", "game", "--target", "windows", "--no-solve")
    _require(len(list((work / "windows").glob("*.exe"))) == 1, "the game for Windows has no program")
    engine = ("index.html", "*/doorsmith.zip", "*/packages.zip", "*/pyodide/pyodide.asm.wasm")
    _require(all(any((work / "web").glob(name)) for name in engine), "the web export lacks a part of its engine")
    _require("PySide6" in (shipped / "THIRD-PARTY-NOTICES.txt").read_text("utf-8"), "the notices lack Qt's")
    checkout = os.fsencode(Path(__file__).resolve().parents[1])
    for folder in (shipped, work / "windows", work / "web"):
        files = [path for path in folder.rglob("*") if path.is_file()]
        leaks = [str(path) for path in files if checkout in path.read_bytes()]
        _require(not leaks, f"the checkout's path is in {', '.join(leaks)}")
        print(f"{folder.name}: {sum(path.lstat().st_size for path in files) / 1e6:.0f} MB", flush=True)
    (game,) = (path for path in shipped.iterdir() if path.is_file() and path.suffix in ("", ".exe"))
    for tour in sorted(project.glob("tours/*.tour")):
        words = ("--headless", "--tour", tour, "--json")
        hashes = {json.loads(run(*program, *words))["hash"] for program in ([game], [editor, "play", project])}
        _require(len(hashes) == 1, f"{tour.name} ends differently in the game and in the editor")
    with _desktop() as display:
        _opens([editor, project], settings["name"], bare | display)
        _opens([game], settings["name"], bare | display)


def _opens(command: list[Path], title: str, environment: Environment) -> None:
    print(*command, flush=True)
    with tempfile.TemporaryFile("w+") as log:
        with _running(list(map(str, command)), environment, log.fileno()) as program:
            deadline = time.monotonic() + 60
            shown = "DISPLAY" not in environment
            while not shown and program.poll() is None and time.monotonic() < deadline:
                time.sleep(0.2)
                asking = ["xdotool", "getactivewindow", "getwindowname"]
                display = {"DISPLAY": environment["DISPLAY"]}
                shown = title in subprocess.run(asking, env=os.environ | display, capture_output=True, text=True).stdout
            time.sleep(5)
            alive = program.poll() is None
        log.seek(0)
        errors = log.read()
    _require(shown and alive and "Traceback" not in errors, f"it did not open a window and keep it open\n{errors}")


@contextmanager
def _desktop() -> Iterator[Environment]:
    if sys.platform != "linux":
        yield {"QT_QPA_PLATFORM": "offscreen"}
        return
    with _running(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x860x24", "-nolisten", "tcp"], os.environ.copy()
    ) as x:
        assert x.stdout
        display = {"DISPLAY": f":{x.stdout.readline().strip()}"}
        with _running(["openbox", "--startup", "echo ready"], os.environ | display) as manager:
            assert manager.stdout
            manager.stdout.readline()
            yield display


@contextmanager
def _running(
    command: list[str], environment: Environment, errors: int = subprocess.DEVNULL
) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


def _require(condition: bool, cause: str) -> None:
    if not condition:
        sys.exit(f"Failed: {cause}")


if __name__ == "__main__":
    _require(len(sys.argv) == 2, "give the folder that freeze.py built")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        verify(Path(sys.argv[1]).resolve(), Path(folder))
    print("The frozen editor and the frozen game work.")
