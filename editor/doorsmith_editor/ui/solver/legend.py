"""The graph's legend: which item opens the scenes of each colour."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import named

_MARGIN = 5
_GAP = 14
_SWATCH = 22
_WIDEST_TEXT = 260
_MOST_LINES = 3
_HEADING = "Opens with"


class StageLegend(QWidget):
    """A strip along the top of the graph. It lets clicks through."""

    def __init__(self, graph: QWidget) -> None:
        super().__init__(graph)
        self.rows: Sequence[tuple[str, str]] = ()
        """For each stage, its colour and what opens it."""
        self._graph = graph
        self._boxes: list[QRect] = []
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        graph.installEventFilter(self)
        named(self, "legend").hide()

    def show_rows(self, rows: Sequence[tuple[str, str]]) -> None:
        self.rows = rows
        self.setAccessibleDescription("; ".join(text for _, text in rows))
        self.setVisible(bool(rows))
        self._lay_out()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._lay_out()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(theme.PANEL))
            painter.setPen(QColor(theme.DIM))
            painter.drawText(self._boxes[0], Qt.AlignmentFlag.AlignVCenter, _HEADING)
            for number, ((colour, text), box) in enumerate(zip(self.rows, self._boxes[1:], strict=False), 1):
                swatch = QRect(box.left(), box.top() + 2, _SWATCH, box.height() - 4)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(swatch, 4, 4)
                painter.setPen(QColor("black"))
                painter.drawText(swatch, Qt.AlignmentFlag.AlignCenter, str(number))
                room = box.adjusted(_SWATCH + _MARGIN, 0, 0, 0)
                painter.setPen(QColor(theme.TEXT))
                elided = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
                painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, elided)

    def _lay_out(self) -> None:
        """Stages that do not fit are left out. Each scene's tooltip names its own."""
        metrics = self.fontMetrics()
        height = metrics.height() + 6
        self._boxes = [QRect(2 * _MARGIN, _MARGIN, metrics.horizontalAdvance(_HEADING) + 2, height)]
        for _, text in self.rows:
            width = _SWATCH + _MARGIN + min(metrics.horizontalAdvance(text) + 2, _WIDEST_TEXT)
            box = QRect(self._boxes[-1].right() + _GAP, self._boxes[-1].top(), width, height)
            if box.right() > self._graph.width():
                box.moveTopLeft(QPoint(self._boxes[1 if len(self._boxes) > 1 else 0].left(), box.top() + height))
            if box.top() >= _MARGIN + _MOST_LINES * height:
                break
            self._boxes.append(box)
        self.setFixedSize(self._graph.width(), self._boxes[-1].bottom() + _MARGIN)
        self.update()
