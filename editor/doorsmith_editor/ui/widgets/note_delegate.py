"""Lists whose entries have a dim note beside them."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from doorsmith_editor.ui.style import theme

NOTE = Qt.ItemDataRole.UserRole + 1


class NoteDelegate(QStyledItemDelegate):
    """Draws an entry's `NOTE` role after its text."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().paint(painter, option, index)
        box = option.rect.adjusted(max(super().sizeHint(option, index).width() + 12, 130), 0, -6, 0)
        note = option.fontMetrics.elidedText(index.data(NOTE) or "", Qt.TextElideMode.ElideRight, box.width())
        painter.save()
        painter.setPen(QColor(theme.DIM))
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, note)
        painter.restore()

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        size = super().sizeHint(option, index)
        note = index.data(NOTE)
        width = max(size.width() + 12, 130) + option.fontMetrics.horizontalAdvance(note) if note else size.width()
        return QSize(width, max(size.height(), 24))
