"""The program that plays a game. It is the same for every game, so it is built once for each system."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distributions
from importlib.util import find_spec
from pathlib import Path

import doorsmith
from doorsmith.core.problems import InputError, Problem, file_error
from doorsmith_editor.exchange.exporters import playable
from doorsmith_editor.exchange.exporters.cache_folder import cache_folder, code_stamp, digest, keep_newest
from doorsmith_editor.exchange.exporters.downloads import run_tool
from doorsmith_editor.exchange.exporters.playable import freezing
from doorsmith_editor.exchange.exporters.playable.player_contents import PLAYER
from doorsmith_editor.exchange.exporters.playable.targets import HOST, TARGETS, TITLES
from doorsmith_editor.exchange.exporters.playable.windows.assembly import assemble_player
from doorsmith_editor.exchange.exporters.playable.windows.parts import missing_client, windows_parts
from doorsmith_editor.exchange.exporters.progress import ExportProgress


def player_archive(target: str) -> str:
    """The name of a player that the frozen editor carries."""
    return "player.tar.gz" if target == HOST else f"player-{target}.tar.gz"


def unavailable_reason(target: str = HOST) -> str | None:
    """Why no playable game for this system can be made here, if none can."""
    if target not in TARGETS:
        return f"A game for {TITLES[target]} can be made only on {TITLES[target]}. Export it there."
    if getattr(sys, "frozen", False):
        return None
    if target == "windows":
        return missing_client()
    if find_spec("PyInstaller"):
        return None
    return (
        'A playable game is built with PyInstaller, which is not installed. Install Doorsmith\'s "ship" extra, '
        f"or run: {sys.executable} -m pip install pyinstaller"
    )


@contextmanager
def player_folder(target: str, progress: ExportProgress) -> Iterator[Path]:
    """The folder of a system's player, unpacked or built as needed. Raises `InputError`."""
    try:
        if target in TARGETS and (bundle := getattr(sys, "_MEIPASS", None)):
            progress.report("Unpacking the player")
            with tempfile.TemporaryDirectory() as folder:
                shutil.unpack_archive(Path(bundle, player_archive(target)), folder)
                yield Path(folder)
        else:
            yield built_player(target, progress)
    except OSError as error:
        raise file_error(error.filename or "the player", error, "write") from error


def built_player(target: str, progress: ExportProgress) -> Path:
    """The folder of a system's player in the cache, built first if it is not there."""
    if cause := unavailable_reason(target):
        raise InputError(Problem("no-player", "", "", cause))
    cache = cache_folder("players" if target == HOST else f"players-{target}")
    versions = sorted(f"{each.name} {each.version}" for each in distributions())
    folder = cache / digest(code_stamp(doorsmith, playable), versions)
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache.parent, ignore_cleanup_errors=True) as work:
            if target == "windows":
                assemble_player(windows_parts(Path(work), progress), Path(work, PLAYER), progress)
            else:
                _run_pyinstaller(Path(work), progress)
            if not folder.is_dir():  # another export may have got there first
                Path(work, PLAYER).rename(folder)
        keep_newest(cache, 2)
    return folder


def _run_pyinstaller(work: Path, progress: ExportProgress) -> None:
    # -P keeps the current folder, which may be a project's, off the path that modules are imported and frozen from.
    command = [sys.executable, "-P", "-m", freezing.__name__, str(work)]
    text = "Building the player. This takes a few minutes, once"
    if (output := run_tool(command, work, progress, text, environment={"TMPDIR": str(work)})) is not None:
        raise InputError(Problem("freeze-failed", "", "", f"PyInstaller could not build the player:\n{output}"))
