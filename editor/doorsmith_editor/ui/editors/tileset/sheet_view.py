"""The sheet in the tileset and terrain editors."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.painting.cell_shapes import Cell, rect_between
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme

_MAX_GRID_CELLS = 20_000


class TilesetSheetView(QWidget):
    """Shows a tileset's image under its grid, and reports the tiles that are picked."""

    picked = Signal(object, bool)
    """The `CellRect` that was clicked or dragged over, and whether that was with the right button or with Shift."""

    def __init__(self, session: Session, decorate: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._session = session
        self._decorate = decorate
        self.tileset: Tileset | None = None
        self.count: Cell = (0, 0)
        self.hovered: Cell | None = None
        self.zoom = 2
        self._start: Cell | None = None
        self.setMouseTracking(True)

    def show_tileset(self, tileset: Tileset | None) -> None:
        image = self._session.art_cache.images.get(tileset.image) if tileset else None
        self.tileset = tileset if image else None
        self.count = tileset.sheet_size(image.width(), image.height()) if tileset and image else (0, 0)
        self.setFixedSize(image.size() * self.zoom) if image else self.setFixedSize(0, 0)
        self.update()

    def box(self, x: int, y: int) -> QRectF:
        return QRectF(*(side * self.zoom for side in self.tileset.rect(x, y))) if self.tileset else QRectF()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.tileset is None or not (image := self._session.art_cache.images.get(self.tileset.image)):
            return
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.HOVER))
            painter.drawImage(self.rect(), image)
            first, last = (
                self._grid_cell(QPointF(each)) for each in (event.rect().topLeft(), event.rect().bottomRight())
            )
            seen = rect_between(first, last).within(*self.count)
            if seen.size[0] * seen.size[1] <= _MAX_GRID_CELLS and not self._packed():
                painter.setPen(QPen(QColor(0, 0, 0, 130), 0))
                columns = range(seen.left, seen.right)
                painter.drawRects([self.box(x, y) for x in columns for y in range(seen.top, seen.bottom)])
            self._decorate(painter)
            if self.hovered:
                outline(painter, self.box(*self._start or self.hovered).united(self.box(*self.hovered)), theme.TEXT, 40)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._start = self.hovered = self._cell_at(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered = self._cell_at(event.position()) or (self.hovered if self._start else None)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        start = self._start
        self._start = None
        if start and self.hovered:
            shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self.picked.emit(rect_between(start, self.hovered), shift or event.button() == Qt.MouseButton.RightButton)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered = None
        self.update()

    def _packed(self) -> list[Cell]:
        return [cell for cell, info in self.tileset.special_tiles().items() if info.rect] if self.tileset else []

    def _grid_cell(self, point: QPointF) -> Cell:
        if (tileset := self.tileset) is None:
            return 0, 0
        spots = zip((point.x(), point.y()), tileset.tile_size, strict=True)
        x, y = (int((spot / self.zoom - tileset.margin) // (side + tileset.spacing)) for spot, side in spots)
        return x, y

    def _cell_at(self, point: QPointF) -> Cell | None:
        if packed := self._packed():
            return next((cell for cell in packed if self.box(*cell).contains(point)), None)
        return cell if CellRect(0, 0, *self.count).contains(*(cell := self._grid_cell(point))) else None


class TilesetSheetScroll(QScrollArea):
    """Scrolls a sheet, and fits it to its width until Ctrl and the wheel set a zoom."""

    def __init__(self, sheet: TilesetSheetView) -> None:
        super().__init__()
        self._sheet = sheet
        self._chosen = 0
        self.setWidget(sheet)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def show_tileset(self, tileset: Tileset | None) -> None:
        sheet = self._sheet
        sheet.show_tileset(tileset)
        fitting = self.viewport().width() // max(1, sheet.width() // sheet.zoom)
        sheet.zoom = self._chosen or min(max(fitting, 1), 4)
        sheet.show_tileset(tileset)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.show_tileset(self._sheet.tileset)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._chosen = min(max(self._sheet.zoom + (1 if event.angleDelta().y() > 0 else -1), 1), 8)
            self.show_tileset(self._sheet.tileset)
        else:
            super().wheelEvent(event)
