"""The frozen program that plays a game. It is the same for every game, so it is built once."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

import doorsmith
from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith_editor.exchange.exporters import playable
from doorsmith_editor.exchange.exporters.cache_folder import cache_folder, code_stamp, digest, keep_newest
from doorsmith_editor.exchange.exporters.playable import freezing
from doorsmith_editor.exchange.exporters.progress import ExportProgress

PLAYER_ARCHIVE = "player.tar.gz"
"""The player that the frozen editor carries."""


def system_name() -> str:
    """The system that a game exported here runs on."""
    return f"{'macOS' if sys.platform == 'darwin' else platform.system()} ({platform.machine()})"


def unavailable_reason() -> str | None:
    """Why no playable game can be made here, if none can."""
    if getattr(sys, "frozen", False) or find_spec("PyInstaller"):
        return None
    return (
        'A playable game is built with PyInstaller, which is not installed. Install Doorsmith\'s "ship" extra, '
        f"or run: {sys.executable} -m pip install pyinstaller"
    )


@contextmanager
def player_folder(progress: ExportProgress) -> Iterator[Path]:
    """The folder of the frozen player, unpacked or built as needed. Raises `InputError`."""
    try:
        if bundle := getattr(sys, "_MEIPASS", None):
            progress.report("Unpacking the player")
            with tempfile.TemporaryDirectory() as folder:
                shutil.unpack_archive(Path(bundle, PLAYER_ARCHIVE), folder)
                yield Path(folder)
        else:
            yield built_player(progress)
    except OSError as error:
        raise file_error(error.filename or "the player", error, "write") from error


def built_player(progress: ExportProgress) -> Path:
    """The folder of the player in the cache, built first if it is not there."""
    if cause := unavailable_reason():
        raise InputError(Problem("no-pyinstaller", "", "", cause))
    cache = cache_folder("players")
    versions = sorted(f"{each.name} {each.version}" for each in distributions())
    folder = cache / digest(code_stamp(doorsmith, playable), versions)
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache.parent, ignore_cleanup_errors=True) as work:
            _run_pyinstaller(Path(work), progress)
            if not folder.is_dir():  # another export may have got there first
                Path(work, freezing.PLAYER).rename(folder)
        keep_newest(cache, 2)
    return folder


def _run_pyinstaller(work: Path, progress: ExportProgress) -> None:
    # -P keeps the current folder, which may be a project's, off the path that modules are imported and frozen from.
    log = work / "log.txt"
    command = [sys.executable, "-P", "-m", freezing.__name__, str(work)]
    with log.open("wb") as stream:
        process = subprocess.Popen(
            command, stdout=stream, stderr=stream, cwd=work, env=os.environ | {"TMPDIR": str(work)}
        )
        try:
            while process.returncode is None:
                progress.report("Building the player. This takes a few minutes, once")
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.2)
        finally:
            process.kill()
            process.wait()
    if process.returncode:
        last = "\n".join(log.read_text("utf-8", errors="replace").splitlines()[-4:])
        raise InputError(Problem("freeze-failed", "", "", f"PyInstaller could not build the player:\n{last}"))
