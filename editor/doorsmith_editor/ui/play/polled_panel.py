"""The base of the panels that follow the running game."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget


class PolledPanel(QWidget):
    """Calls `refresh` a few times a second, while it is visible."""

    def __init__(self, refresh: Callable[[], None]) -> None:
        super().__init__()
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()
