"""The list in the Layers panel."""

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QToolTip

from doorsmith.model.map.layers import Depth, Layer
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.key_handling_list import KeyHandlingList

DEPTHS: dict[Depth, tuple[str, str]] = {
    "below": ("arrange-send-backward", "Below the entities"),
    "sorted": ("sort-variant", "Sorted among the entities"),
    "above": ("arrange-bring-forward", "Above the entities"),
}
_SWITCHES = ("depth", "shared", "locked")
_SIDE = 22


class LayerList(KeyHandlingList):
    """A list of layers, with switches on each row for depth, sharing and lock."""

    switched = Signal(int, str)
    """The row, and the field whose switch was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self.layers: list[Layer] = []
        self.setItemDelegate(_LayerDelegate(self))
        self.ensurePolished()  # or rows that are added before it is shown are laid out without their padding

    def switch_box(self, row: int, field: str) -> QRect:
        box = self.visualItemRect(self.item(row))
        right = self.viewport().width() - 4
        return QRect(right - (len(_SWITCHES) - _SWITCHES.index(field)) * _SIDE, box.top(), _SIDE, box.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._switch_at(event.position().toPoint()):
            self.switched.emit(*found)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if found := self._switch_at(event.position().toPoint()):
            self.switched.emit(*found)
        else:
            super().mouseDoubleClickEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (found := self._switch_at(event.pos())):
            QToolTip.showText(event.globalPos(), _switch_appearance(self.layers[found[0]], found[1])[2], self)
            return True
        return super().viewportEvent(event)

    def _switch_at(self, point: QPoint) -> tuple[int, str] | None:
        if (row := self.indexAt(point).row()) < 0:
            return None
        return next(((row, field) for field in _SWITCHES if self.switch_box(row, field).contains(point)), None)


class _LayerDelegate(QStyledItemDelegate):
    """Draws a row's switches."""

    def __init__(self, view: LayerList) -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> None:
        super().initStyleOption(option, index)
        available = self._view.viewport().width() - len(_SWITCHES) * _SIDE - 48
        option.text = self._view.fontMetrics().elidedText(option.text, Qt.TextElideMode.ElideRight, available)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        for field in _SWITCHES:
            icon, colour, _ = _switch_appearance(self._view.layers[index.row()], field)
            box = QRect(0, 0, 16, 16)
            box.moveCenter(self._view.switch_box(index.row(), field).center())
            theme.icon(icon, colour).paint(painter, box)


def _switch_appearance(layer: Layer, field: str) -> tuple[str, str, str]:
    """A switch's icon, colour and tooltip."""
    if field == "depth":
        icon, text = DEPTHS[layer.depth]
        return icon, theme.FAINT if layer.depth == "below" else theme.TEXT, f"{text}. Click to change that."
    if field == "shared" and layer.shared:
        return "earth", theme.ACCENT, "Every scene has this layer, with these settings. Click to stop sharing it."
    if field == "shared":
        return "earth-off", theme.FAINT, "This scene's own. Click to give it to every scene."
    if layer.locked:
        return "lock", theme.ACCENT, "Locked: the tools leave it alone. Click to unlock it."
    return "lock-open-variant-outline", theme.FAINT, "Click to lock it."
