"""Sharing the Tab key between a shortcut and moving the focus."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from doorsmith_editor.ui.widgets.viewport import Viewport


def keep_tab_for_focus(window: QWidget) -> None:
    """Let Tab be a shortcut only in a view that pans and zooms. Elsewhere it goes on to the next field."""
    window.installEventFilter(_TabFilter(window))


class _TabFilter(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if event.key() == Qt.Key.Key_Tab and not event.modifiers():
            event.setAccepted(not isinstance(QApplication.focusWidget(), Viewport))
        return event.isAccepted()
