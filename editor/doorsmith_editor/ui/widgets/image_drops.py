"""Accepting images that are dropped on a widget."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from doorsmith.model.io.media import IMAGE_SUFFIXES


class ImageDrops(QObject):
    """Calls `on_drop` with the path of each dropped image."""

    def __init__(self, widget: QWidget, on_drop: Callable[[Path], object]) -> None:
        super().__init__(widget)
        self._on_drop = on_drop
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # drag-enter and drag-move events are subclasses of it
            return False
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if images := [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]:
            event.acceptProposedAction()
            for image in images if event.type() == QEvent.Type.Drop else ():
                self._on_drop(image)
        return bool(images)
