"""The pattern editor of an auto-tiling rule."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from doorsmith.model.map.terrain_set import ANY, PAINTED, PatternRule, TerrainSet
from doorsmith_editor.ui.style import theme

SIDE = 135


class PatternGrid(QWidget):
    """Shows a rule's pattern as a grid of cells to click."""

    edited = Signal(object)
    """Carries the new rows."""

    def __init__(self) -> None:
        super().__init__()
        self.word = PAINTED
        """The value that a click requires in a cell, or a right click forbids."""
        self._terrain: TerrainSet | None = None
        self._rows: list[list[str]] = [[ANY]]
        self.setFixedSize(SIDE, SIDE)
        self.setToolTip("Click: must be the chosen value. Right click: must not be. Click again to clear")

    def show_rule(self, terrain: TerrainSet, rule: PatternRule) -> None:
        self._terrain = terrain
        self._rows = [row.split() for row in rule.pattern]
        self.update()

    def resize_to(self, size: int) -> None:
        """Grow or crop the pattern around its centre."""
        rows = self._rows
        back = (size - len(self._rows)) // 2
        span = range(-back, size - back)
        old = range(len(rows))
        self.edited.emit(tuple(" ".join(rows[y][x] if x in old and y in old else ANY for x in span) for y in span))

    def box(self, x: int, y: int) -> QRectF:
        side = SIDE // len(self._rows)
        return QRectF(x * side, y * side, side, side).adjusted(1, 1, -1, -1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        rows = [list(row) for row in self._rows]
        side = SIDE // len(self._rows)
        x, y = (min(int(spot // side), len(rows) - 1) for spot in event.position().toTuple())
        test = f"!{self.word}" if event.button() == Qt.MouseButton.RightButton else self.word
        rows[y][x] = ANY if rows[y][x] == test else test
        self.edited.emit(tuple(map(" ".join, rows)))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for y, row in enumerate(self._rows):
                for x, test in enumerate(row):
                    painter.fillRect(self.box(x, y), QColor(theme.HOVER))
                    if test != ANY:
                        self._draw_test(painter, self.box(x, y), test)
            painter.setPen(QPen(QColor(theme.TEXT), 2))
            painter.drawRect(self.box(*[len(self._rows) // 2] * 2).adjusted(1, 1, -1, -1))

    def _draw_test(self, painter: QPainter, box: QRectF, test: str) -> None:
        word = test.removeprefix("!")
        values = self._terrain.values_matching(test) if self._terrain else []
        colour = QColor(theme.DIM if word == PAINTED else values[0].colour if values else theme.ERROR)
        if word == test:
            painter.fillRect(box, colour)
        else:
            inner = box.adjusted(box.width() / 4, box.width() / 4, -box.width() / 4, -box.width() / 4)
            painter.setPen(QPen(colour, 3))
            painter.drawLine(inner.topLeft(), inner.bottomRight())
            painter.drawLine(inner.topRight(), inner.bottomLeft())
        if word[0] in "@*":
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(box.adjusted(2, 0, 0, 0), word[0])
