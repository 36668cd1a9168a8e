"""The combo box used in forms and tool bars."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QSizePolicy

from doorsmith_editor.ui.widgets.basic import text_width

_ARROW_WIDTH = 18


class Combo(QComboBox):
    """A combo box that ignores the wheel, and whose popup is as wide as its entries."""

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=18)
        self.setFixedHeight(25)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def needed_width(self) -> int:
        """The width at which its present entry is not cut off."""
        icon = 0 if self.itemIcon(self.currentIndex()).isNull() else self.iconSize().width() + 4
        return text_width(self, self.currentText()) + icon + _ARROW_WIDTH

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 560))
        super().showPopup()
