"""The graph's legend: which item opens the scenes of each colour."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named

_MARGIN = 8
_SWATCH = 22
_WIDEST_TEXT = 260
_MOST_ROWS = 12


class StageLegend(QWidget):
    """Lies in the top left corner of the graph, and lets clicks through to it."""

    def __init__(self, graph: QWidget) -> None:
        super().__init__(graph)
        self.rows: Sequence[tuple[str, str]] = ()
        """For each stage, its colour and what opens it."""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.move(10, 10)
        named(self, "legend").hide()

    def show_rows(self, rows: Sequence[tuple[str, str]]) -> None:
        self.rows = rows
        texts = [text for _, text in rows[:_MOST_ROWS]]
        widest = min(max(map(self.fontMetrics().horizontalAdvance, [self._heading, *texts])), _WIDEST_TEXT)
        self.setFixedSize(widest + _SWATCH + 3 * _MARGIN + 2, (len(texts) + 1) * self._row_height + 2 * _MARGIN)
        self.setAccessibleDescription("; ".join(texts))
        self.setVisible(bool(rows))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.RAISED))
            painter.setBrush(QColor(theme.PANEL))
            painter.drawRoundedRect(self.rect().adjusted(1, 1, -1, -1), 6, 6)
            line = QRect(_MARGIN, _MARGIN, self.width() - 2 * _MARGIN, self._row_height)
            painter.setPen(QColor(theme.DIM))
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, self._heading)
            for number, (colour, text) in enumerate(self.rows[:_MOST_ROWS], 1):
                line.translate(0, self._row_height)
                swatch = QRect(line.left(), line.top() + 2, _SWATCH, line.height() - 4)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(swatch, 4, 4)
                painter.setPen(QColor("black"))
                painter.drawText(swatch, Qt.AlignmentFlag.AlignCenter, str(number))
                room = line.adjusted(_SWATCH + _MARGIN, 0, 0, 0)
                painter.setPen(QColor(theme.TEXT))
                elided = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, elided)

    @property
    def _heading(self) -> str:
        return "Opens with" + f" (the first {_MOST_ROWS} of {len(self.rows)})" * (len(self.rows) > _MOST_ROWS)

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 6
