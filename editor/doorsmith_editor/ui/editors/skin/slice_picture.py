"""A box's picture, with its four cuts to drag."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from doorsmith_editor.ui.style import theme

_SIDE = 200
_MARGIN = 10
_REACH = 8
_MOST = 1024

Slices = tuple[int, int, int, int]


class SlicePicture(QWidget):
    """The cuts are numbered as the slices are: left, top, right, bottom."""

    dragged = Signal(object)
    """Sent with the new slices when a cut is let go."""

    def __init__(self) -> None:
        super().__init__()
        self._image = QImage()
        self._slices: list[int] = [0] * 4
        self._held: int | None = None
        self.setFixedSize(_SIDE + 2 * _MARGIN, _SIDE + 2 * _MARGIN)
        self.setMouseTracking(True)
        self.setToolTip("Drag the lines. The corners outside them keep their size, and the rest fills in.")

    def show_box(self, image: QImage, slices: Slices) -> None:
        self._image = image
        self._slices = list(slices)
        self.update()

    def cut_line(self, cut: int) -> QLineF:
        box = self._box()
        along = min(self._slices[cut], self._length(cut)) * self._zoom()
        if cut % 2:
            y = box.top() + along if cut == 1 else box.bottom() - along
            return QLineF(box.left() - _MARGIN, y, box.right() + _MARGIN, y)
        x = box.left() + along if cut == 0 else box.right() - along
        return QLineF(x, box.top() - _MARGIN, x, box.bottom() + _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._image.isNull():
            return
        with QPainter(self) as painter:
            painter.fillRect(self._box(), QColor(theme.HOVER))
            painter.drawImage(self._box(), self._image)
            for pen in (
                QPen(QColor(Qt.GlobalColor.black), 1),
                QPen(QColor(Qt.GlobalColor.white), 1, Qt.PenStyle.DashLine),
            ):
                painter.setPen(pen)
                painter.drawLines([self.cut_line(cut) for cut in range(4)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._cut_near(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if (cut := self._held) is None:
            near = self._cut_near(point)
            shapes = (Qt.CursorShape.SplitHCursor, Qt.CursorShape.SplitVCursor)
            self.setCursor(Qt.CursorShape.ArrowCursor if near is None else shapes[near % 2])
            return
        box = self._box()
        inward = (point.x() - box.left(), point.y() - box.top(), box.right() - point.x(), box.bottom() - point.y())
        room = min(_MOST, self._length(cut) - 1 - self._slices[(cut + 2) % 4])
        self._slices[cut] = max(0, min(round(inward[cut] / self._zoom()), room))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            self._held = None
            self.dragged.emit(tuple(self._slices))

    def _cut_near(self, point: QPointF) -> int | None:
        if self._image.isNull():
            return None
        offsets = [self.cut_line(cut).p1() - point for cut in range(4)]
        gaps = [abs(offset.y() if cut % 2 else offset.x()) for cut, offset in enumerate(offsets)]
        return gaps.index(min(gaps)) if min(gaps) <= _REACH else None

    def _length(self, cut: int) -> int:
        return self._image.height() if cut % 2 else self._image.width()

    def _zoom(self) -> float:
        fit = _SIDE / max(self._image.width(), self._image.height())
        return int(fit) or fit

    def _box(self) -> QRectF:
        return QRectF(_MARGIN, _MARGIN, self._image.width() * self._zoom(), self._image.height() * self._zoom())
