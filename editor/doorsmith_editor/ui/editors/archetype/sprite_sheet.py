"""The sprite sheet in the Archetype tab."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith.model.components.sprite import Sprite
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme

Cell = tuple[int, int]


class SpriteSheetView(QWidget):
    """Shows a sprite's image as a grid of frames to click."""

    picked = Signal(object)
    """Carries the cells that were clicked or dragged over, in order."""
    unpicked = Signal(object)

    def __init__(self) -> None:
        super().__init__(mouseTracking=True)
        self._image = QImage()
        self._sprite = Sprite()
        self._frame = (1, 1)
        self._rest = QRect()
        self._zoom = 1.0
        self._frames: Sequence[Cell] = ()
        self._stroke: list[Cell] = []
        self._hovered: Cell | None = None

    def show_sheet(self, image: QImage, sprite: Sprite, rest: QRect, frames: Sequence[Cell] | None) -> None:
        """Show a sheet with a clip's `frames` numbered, or with None the resting frame marked."""
        self._image = image
        self._sprite = sprite
        self._frame = rest.width(), rest.height()
        self._frames = frames or ()
        side = max(rest.width(), rest.height())
        self._zoom = (
            max(1, min(48 // side, 4096 // max(image.width(), image.height(), 1))) if side <= 128 else 96 / side
        )
        self._rest = rest if frames is None else QRect()
        self.setFixedSize(image.size() * self._zoom)
        self.update()

    def box(self, cell: Cell) -> QRect:
        area = QRect(*self._sprite.frame_rect(cell, self._frame))
        return QRect(area.topLeft() * self._zoom, area.size() * self._zoom)

    def paintEvent(self, event: QPaintEvent) -> None:
        columns, rows = self._counts()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.RAISED))
            painter.drawImage(self.rect(), self._image)
            # What lies between frames is covered, so a wrong margin or spacing shows as cut art.
            gap = round(self._sprite.spacing * self._zoom)
            margin = self.box((0, 0)).x()
            border = QColor(theme.BORDER)
            for x, width in [(0, margin), *((self.box((n, 0)).right() + 1, gap or 1) for n in range(columns))]:
                painter.fillRect(x, 0, width, self.height(), border)
            for y, height in [(0, margin), *((self.box((0, n)).bottom() + 1, gap or 1) for n in range(rows))]:
                painter.fillRect(0, y, self.width(), height, border)
            if self._hovered:
                outline(painter, QRectF(self.box(self._hovered)), theme.TEXT)
            if not self._rest.isNull():
                outline(painter, QRectF(QRect(self._rest.topLeft() * self._zoom, self._rest.size() * self._zoom)))
            frames = [*self._frames, *self._stroke]
            for cell in set(frames):
                outline(painter, box := QRectF(self.box(cell)).adjusted(1, 1, -1, -1), fill=30)
                places = [str(number) for number, each in enumerate(frames, 1) if each == cell]
                numbers = ",".join(places[:3]) + "…" * (len(places) > 3)
                draw_tag(painter, box.topLeft() + QPointF(7 + 3 * len(numbers), 10), numbers)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (cell := self._cell(event)) and event.button() == Qt.MouseButton.LeftButton:
            self._stroke = [cell]
        elif cell and event.button() == Qt.MouseButton.RightButton:
            self.unpicked.emit(cell)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = cell = self._cell(event)
        # A quick drag skips cells, so the run is filled in.
        while cell and self._stroke and cell not in self._stroke:
            x, y = self._stroke[-1]
            self._stroke.append((x + (cell[0] > x) - (cell[0] < x), y + (cell[1] > y) - (cell[1] < y)))
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        stroke = self._stroke
        self._stroke = []
        if stroke:
            self.picked.emit(stroke)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = None
        self.update()

    def _counts(self) -> Cell:
        return self._sprite.sheet_size((self._image.width(), self._image.height()), self._frame)

    def _cell(self, event: QMouseEvent) -> Cell | None:
        point = event.position() / self._zoom
        columns, rows = self._counts()
        x, y = self._sprite.cell_at((int(point.x()), int(point.y())), self._frame)
        return (x, y) if min(point.x(), point.y()) >= 0 and x < columns and y < rows else None
