"""A list that handles F2 and Delete itself."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget

DELETE_KEYS = (Qt.Key.Key_Delete, Qt.Key.Key_Backspace)


class KeyHandlingList(QListWidget):
    """Overrides those shortcuts, which would otherwise rename the scene or delete the selection."""

    delete_requested = Signal()

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride and self.count()
        if is_override and isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_F2, *DELETE_KEYS):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in DELETE_KEYS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.delete_requested.emit()
