"""Starting Qt, or saying in a sentence why it cannot start."""

import ctypes
import os
import signal
import sys
from contextlib import suppress

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from doorsmith.core.problems import InputError, Problem


def application(needs_display: bool = True) -> QApplication:
    """The process's application. Raises `InputError` if it needs a display and there is none."""
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    if not needs_display:
        # On Windows the offscreen platform has no fonts, and the real one needs no display.
        return QApplication(["doorsmith", "-platform", "windows" if sys.platform == "win32" else "offscreen"])
    has_display = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    if sys.platform not in ("win32", "darwin") and not has_display:
        message = "there is no display to open a window on, as neither DISPLAY nor WAYLAND_DISPLAY is set"
        raise InputError(Problem("no-display", "", "", message))
    qInstallMessageHandler(_exit_instead_of_aborting)
    try:
        app = QApplication(["doorsmith"])
    finally:
        qInstallMessageHandler(None)
    keep_xinput_loaded()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler would wait for Qt's loop to end
    return app


def keep_xinput_loaded() -> None:
    """SDL unloads XInput when gamepads are closed. Wine's has a thread of its own, which would then crash."""
    if sys.platform == "win32":
        with suppress(OSError):
            ctypes.WinDLL("xinput1_4")


def _exit_instead_of_aborting(kind: QtMsgType, context: QMessageLogContext, text: str) -> None:
    # Qt aborts right after a fatal message, and no exception can pass through it, so exit here and now.
    if kind == QtMsgType.QtFatalMsg:
        print(f"error: {_why_no_window(text)}", file=sys.stderr, flush=True)
        os._exit(1)


def _why_no_window(qt_message: str) -> str:
    if sys.platform in ("win32", "darwin"):
        return f"no window can be opened: {' '.join(qt_message.split())}"
    display = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY") or ""
    return (
        f"no window can be opened on the display {display!r}: either it does not answer, or a library "
        "that Qt needs is missing ('python3 packaging/bootstrap.py run' names the packages)"
    )
