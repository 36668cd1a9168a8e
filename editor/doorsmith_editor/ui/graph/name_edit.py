"""Editing the name of a scene or a group in place."""

from collections.abc import Callable

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget


class InlineNameEdit(QLineEdit):
    """A line edit over the graph. Enter or a click elsewhere accepts it, and Escape cancels."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, maxLength=200)
        self._accept: Callable[[str], None] | None = None
        self.setAccessibleName("Scene name")
        self.editingFinished.connect(self._finish)
        self.hide()

    def ask(self, where: QRect, name: str, accept: Callable[[str], None]) -> None:
        self._finish()
        self._accept = accept
        self.setGeometry(where)
        self.setText(name)
        self.selectAll()
        self.show()
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._accept = None
            self._finish()
        else:
            super().keyPressEvent(event)
        event.accept()  # or the graph would take Enter as "open the scene"

    def _finish(self) -> None:
        accept = self._accept
        self._accept = None
        if self.hasFocus() and (parent := self.parentWidget()):
            parent.setFocus()
        self.hide()
        if accept and self.text().strip():
            accept(self.text().strip())
