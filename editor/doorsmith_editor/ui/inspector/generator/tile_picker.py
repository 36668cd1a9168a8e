"""Picking the tiles that a generated world is drawn with."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QImage, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QDialog, QPushButton, QScrollArea, QSizePolicy, QWidget

from doorsmith.model.map.generator_settings import TileChoice
from doorsmith.model.map.tileset import Tileset
from doorsmith_editor.ui.forms.fields.basic import FieldEditor
from doorsmith_editor.ui.rendering.outlines import outline
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import column, label, named, row

Position = tuple[int, int]
_SIDE = 16
_MAX_SHOWN = 5


def tiles_icon(session: Session, tileset_id: str | None, positions: Sequence[Position]) -> QIcon:
    """An icon of some tiles side by side."""
    tileset = session.art_cache.tile_catalogue.tilesets.get(tileset_id or "")
    if not (positions and tileset and (image := session.art_cache.images.get(tileset.image))):
        return QIcon()
    strip = QPixmap(_SIDE * len(positions), _SIDE)
    strip.fill(Qt.GlobalColor.transparent)
    with QPainter(strip) as painter:
        for index, position in enumerate(positions):
            painter.drawImage(QRect(index * _SIDE, 0, _SIDE, _SIDE), image, QRect(*tileset.rect(*position)))
    return QIcon(strip)


class _TilePicker(QWidget):
    """A tileset's tiles. A click adds one to `chosen`, or with `block` chooses a block."""

    picked = Signal()

    def __init__(self, tileset: Tileset, image: QImage, chosen: list[Position], block: Position | None) -> None:
        super().__init__(mouseTracking=True)
        self._tileset = tileset
        self._image = image
        self.chosen = chosen
        self._block = block
        packed = [cell for cell, info in tileset.special_tiles().items() if info.rect]
        self._count = tileset.sheet_size(image.width(), image.height())
        if packed:
            self._count = max(x for x, _ in packed) + 1, max(y for _, y in packed) + 1
        self._side = 48 if self._count[0] <= 14 else 32
        self._hovered: Position | None = None
        self.setFixedSize(QSize(*self._count) * self._side)

    def box(self, position: Position, size: Position = (1, 1)) -> QRect:
        return QRect(QPoint(*position) * self._side, QSize(*size) * self._side)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = event.rect()
        side = self._side
        with QPainter(self) as painter:
            for y in range(area.top() // side, area.bottom() // side + 1):
                for x in range(area.left() // side, area.right() // side + 1):
                    painter.fillRect(self.box((x, y)), QColor(theme.RAISED if (x + y) % 2 else theme.HOVER))
                    painter.drawImage(self.box((x, y)), self._image, QRect(*self._tileset.rect(x, y)))
            if self._hovered:
                outline(painter, QRectF(self.box(self._hovered, self._block or (1, 1))), theme.TEXT)
            for position, times in Counter(self.chosen).items():
                box = QRectF(self.box(position, self._block or (1, 1))).adjusted(1, 1, -1, -1)
                outline(painter, box, fill=40)
                if times > 1:
                    draw_tag(painter, box.bottomRight() - QPointF(14, 10), f"×{times}")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hovered = self._position(event)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = self._position(event)
        if self._block:
            self.chosen = [position]
        elif event.button() == Qt.MouseButton.LeftButton:
            self.chosen.append(position)
        elif position in self.chosen:
            self.chosen.remove(position)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._block:
            self.picked.emit()

    def _position(self, event: QMouseEvent) -> Position:
        width, height = self._block or (1, 1)
        point = event.position().toPoint()
        return (
            max(0, min(point.x() // self._side, self._count[0] - width)),
            max(0, min(point.y() // self._side, self._count[1] - height)),
        )


class TileDialog(QDialog):
    """A dialog around a `_TilePicker`."""

    def __init__(
        self, parent: QWidget, tileset: Tileset, image: QImage, chosen: list[Position], block: Position | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Pick from {tileset.title}")
        self.sheet = _TilePicker(tileset, image, chosen, block)
        self.sheet.picked.connect(self.accept)
        scroll = QScrollArea(alignment=Qt.AlignmentFlag.AlignCenter)
        scroll.setWidget(self.sheet)
        scroll.setMinimumSize((self.sheet.size() + QSize(16, 16)).boundedTo(QSize(720, 500)))
        clear, cancel, done = (QPushButton(text, autoDefault=False) for text in ("None", "Cancel", "Done"))
        clear.clicked.connect(self._clear)
        cancel.clicked.connect(self.reject)
        done.clicked.connect(self.accept)
        done.setDefault(True)
        message = "Click a tile to add it, and again to make it more common. The right button takes one away."
        if block:
            message = (
                "Click a tile." if block == (1, 1) else f"Click the top left of a block of {block[0]} × {block[1]}."
            )
        foot = row(clear, None, cancel, done, spacing=8)
        self.setLayout(column(label(message, "dim", wrap=True), scroll, foot, spacing=12, margins=(16,) * 4))
        if chosen:
            scroll.verticalScrollBar().setRange(0, self.sheet.height())
            scroll.verticalScrollBar().setValue(self.sheet.box(chosen[0]).top() - 160)

    def _clear(self) -> None:
        self.sheet.chosen = []
        self.accept()


class TilesEditor(FieldEditor):
    """A button that picks any number of tiles, or with `block` the top left of one block of that size."""

    def __init__(self, session: Session, look: Callable[[], TileChoice], block: Position | None) -> None:
        super().__init__()
        self._session = session
        self._look = look
        self._block = block
        self._chosen: list[Position] = []
        self._button = named(QPushButton(), "pick tiles")
        self._button.setProperty("compact", True)
        self._button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._button.clicked.connect(self._pick)
        self.setLayout(row(self._button))

    def show_value(self, value: Any) -> None:
        self._chosen = [] if not value else [value] if self._block else list(value)
        shown = list(dict.fromkeys(self._chosen))[:_MAX_SHOWN]
        if self._block and shown:
            shown = [(value[0] + step, value[1]) for step in range(min(self._block[0], 3))]
        self._button.setIcon(icon := tiles_icon(self._session, self._look().tileset, shown))
        self._button.setIconSize(QSize(_SIDE * max(len(shown), 1), _SIDE))
        self._button.setText("Pick…" if icon.isNull() else "")

    def _pick(self) -> None:
        art_cache = self._session.art_cache
        tileset = art_cache.tile_catalogue.tilesets.get(self._look().tileset or "")
        if tileset is None or not (image := art_cache.images.get(tileset.image)):
            self._session.notify("Choose a tileset first.")
            return
        dialog = TileDialog(self.window(), tileset, image, list(self._chosen), self._block)
        accepted = dialog.exec()
        chosen = dialog.sheet.chosen
        dialog.deleteLater()
        if accepted and chosen != self._chosen:
            self.edited.emit(next(iter(chosen), None) if self._block else chosen)
