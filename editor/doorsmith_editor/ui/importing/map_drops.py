"""Accepting map files and folders that are dropped anywhere on the window."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from doorsmith_editor.exchange.importers.formats import SUFFIXES


class MapDrops(QObject):
    """Filters the native window's events, so that it sees a drop before any panel that accepts files."""

    def __init__(self, window: QWidget, on_drop: Callable[[list[Path]], object]) -> None:
        super().__init__(window)
        self._on_drop = on_drop
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and isinstance(watched, QWidget) and (native := watched.windowHandle()):
            native.installEventFilter(self)
        if not isinstance(event, QDropEvent):
            return False
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if not files or not all(file.suffix.lower() in SUFFIXES or file.is_dir() for file in files):
            return False
        event.acceptProposedAction()
        if event.type() == QEvent.Type.Drop:
            # Deferred, so that a dialog does not block the program that the files were dragged from.
            QTimer.singleShot(0, self, partial(self._on_drop, files))
        return True
