"""What each of bootstrap.py's commands does."""

import subprocess
import sys
from pathlib import Path

from checkout_venv import CheckoutVenv, SetupError
from linux_packages import Host, missing_for_qt, missing_for_venv, missing_for_window_tests, provide

COMMANDS = ("run", "test", "lint")
QUICK_SUITE = ("--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", "-m", "not slow")
_LINTERS = (("ruff", "check"), ("ruff", "format", "--check"), ("mypy",), ("lint-imports",))


def perform(command: str, arguments: list[str]) -> int:
    """Set up what the command needs and carry it out. Returns the exit status."""
    venv = CheckoutVenv(Path(__file__).resolve().parents[1])
    try:
        if sys.platform == "linux":
            _provide_system_packages(command, venv)
        venv.prepare(dev=command != "run")
        if command == "run":
            return _call([venv.program("doorsmith"), *arguments], Path.cwd())
        if command == "test":
            return _call([venv.program("python"), "-m", "pytest", *(arguments or QUICK_SUITE)], venv.checkout)
        # All of them run, so that one pass shows every fault.
        return max([_call([venv.program(name), *words], venv.checkout) for name, *words in _LINTERS])
    except (SetupError, OSError) as error:
        print(f"Set-up failed: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _provide_system_packages(command: str, venv: CheckoutVenv) -> None:
    host = Host()
    if not venv.is_ready(dev=command != "run"):
        provide(missing_for_venv, host, "Python cannot make a virtual environment")
    # What cannot be installed is no reason to stop: most commands and tests need no window.
    if command != "lint":
        provide(missing_for_qt, host, "Qt may be unable to start or to open a window")
    if command == "test":
        provide(missing_for_window_tests, host, "the real-window test is skipped")


def _call(command: list[str], folder: Path) -> int:
    status = subprocess.call(command, cwd=folder)
    return 128 - status if status < 0 else status  # a signal, as shells report it
