"""Where a game starts on Windows. This file is copied into the player.

It imports only the standard library at first, so that it can report that the rest is missing.
"""

import ctypes
import io
import os
import sys
from collections import deque
from contextlib import suppress
from importlib import import_module
from pathlib import Path

_ERROR_ICON = 0x10
_MAX_WRITES = 200
_MAX_LINES = 20


class RecentText(io.TextIOBase):
    """Stands in for standard error when there is none, and keeps the end of what was written."""

    def __init__(self) -> None:
        self._writes: deque[str] = deque(maxlen=_MAX_WRITES)

    def write(self, text: str) -> int:
        self._writes.append(text)
        return len(text)

    def last_lines(self) -> str:
        return "\n".join("".join(self._writes).strip().splitlines()[-_MAX_LINES:])


def main(title: str) -> None:
    """Play, and exit. With no pipe to print an error to, show it in a box."""
    errors = RecentText()
    sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.stderr = sys.stderr or errors
    try:
        status = _play()
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else int(bool(stop.code))
    except (ImportError, OSError) as error:
        print(f"error: the game cannot start: {error}", file=sys.stderr)
        print("Unpack its whole folder again, and start it from there.", file=sys.stderr)
        status = 1
    except Exception:
        sys.excepthook(*sys.exc_info())
        status = 1
    # Nobody may be there to close a box in a headless run.
    if sys.platform == "win32" and status and errors.last_lines() and "--headless" not in sys.argv:
        ctypes.windll.user32.MessageBoxW(None, errors.last_lines(), title, _ERROR_ICON)
    sys.exit(status)


def start_launcher_if_skipped() -> None:
    """A game that is pinned to the task bar starts Python itself, with no arguments. Start the game properly."""
    if sys.platform == "win32" and len(sys.orig_argv) == 1:
        python = Path(sys.executable)
        with suppress(OSError):
            os.startfile(python.parents[1] / python.name)
        os._exit(0)


def _play() -> int:
    # A player that was made by another version of Python holds source. Its bytecode is kept outside the game's folder.
    if local := os.environ.get("LOCALAPPDATA"):
        sys.pycache_prefix = str(Path(local, "doorsmith", "Cache", "bytecode"))
        sys.dont_write_bytecode = False
    status: int = import_module("doorsmith.player").main(Path(sys.executable).parents[1])
    return status
