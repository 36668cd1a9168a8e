"""Importing, while the window is idle, what it did not need in order to appear."""

import gc
from importlib import import_module

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication

from doorsmith.core.gc_pause import gc_paused

_FIRST_MS = 500
_PAUSE_MS = 30
_MODULES = (
    "doorsmith.scenes.context",
    "doorsmith.mechanics.systems",
    "doorsmith.run",
    "doorsmith_editor.ui.canvas.canvas",
    "doorsmith_editor.ui.panels.tiles",
    "doorsmith.backends.qt.game_widget",
    "doorsmith_editor.ui.play.play_tools",
    "doorsmith_editor.ui.editors.game.game_tab",
    "doorsmith_editor.ui.editors.logic_tab",
)
"""Each comes after those that it needs, so that no one import holds the window for long."""


class Preloader(QObject):
    """Imports a module at a time, so that the first scene and the first Play do not wait for theirs."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting = list(_MODULES)
        self._timer = QTimer(self, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._import_next)
        QTimer.singleShot(_FIRST_MS, self._timer, self._timer.start)

    def _import_next(self) -> None:
        if not self._waiting:
            self._timer.stop()
            gc.freeze()  # as the rest of the program was at the start
        elif not QGuiApplication.mouseButtons():
            with gc_paused():
                import_module(self._waiting.pop(0))
