"""A preview of how an import's maps will be joined."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QSizePolicy, QWidget

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.layout.scene_graph import linked_layout
from doorsmith_editor.exchange.importers.common.source import SourceLevel
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.style import theme

_NODE = QSize(120, 22)
"""At the most. Nodes shrink to fit, and lose their names when those would not be readable."""
_NARROWEST_NAME = 34
_ARROW = 7

_Pair = tuple[SourceLevel, SourceLevel]


class LinkGraph(QWidget):
    """A box for each map and a line for each pair that is joined. A map with links that lead nowhere has a dot."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview of the links")
        self.setToolTip("Lines are links, and dashed ones edge doors. A red dot marks links that lead nowhere.")
        self.setMinimumHeight(170)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._cells: dict[SourceLevel, tuple[float, float]] = {}
        self._own: set[SourceLevel] = set()
        self._doors: dict[_Pair, None] = {}
        self._seams: Sequence[_Pair] = ()
        self._dead_ends: set[SourceLevel] = set()

    def sizeHint(self) -> QSize:
        return QSize(600, 280)

    def show_links(self, levels: Sequence[SourceLevel], links: Sequence[Link], seams: Sequence[_Pair]) -> None:
        """`seams` are the pairs that touch and will get edge doors. Maps of earlier imports are drawn dimmed."""
        self._own = set(levels)
        self._doors = {(x.level, x.target): None for x in links if x.target and x.target is not x.level}
        self._seams = seams
        self._dead_ends = {link.level for link in links if link.target is None}
        shown = {level.scene: level for level in [*levels, *(target for _, target in self._doors)]}
        neighbours: dict[SceneSource, dict[SceneSource, None]] = {scene: {} for scene in shown}
        for one, other in [*self._doors, *seams]:
            neighbours[one.scene][other.scene] = neighbours[other.scene][one.scene] = None
        cells = linked_layout({scene: list(others) for scene, others in neighbours.items()})
        self._cells = {shown[scene]: cell for scene, cell in cells.items()}
        joined = len({frozenset(pair) for pair in [*self._doors, *seams]})
        self.setAccessibleDescription(f"{counted(len(shown), 'map')}, {counted(joined, 'pair')} joined")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        boxes = self._boxes()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.palette().base())
            painter.drawRoundedRect(self.rect(), 4, 4)
            painter.setPen(QPen(QColor(theme.GOOD), 1.5, Qt.PenStyle.DashLine))
            for one, other in self._seams:
                painter.drawLine(boxes[one].center(), boxes[other].center())
            painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
            painter.setBrush(QColor(theme.ACCENT))
            for one, other in self._doors:
                painter.drawLine(line := QLineF(boxes[one].center(), boxes[other].center()))
                if (other, one) not in self._doors:
                    painter.drawPolygon(_arrow_head(line))
            for level, box in boxes.items():
                self._draw_map(painter, level, box)

    def _boxes(self) -> dict[SourceLevel, QRectF]:
        if not self._cells:
            return {}
        xs, ys = zip(*self._cells.values(), strict=True)
        width = min((self.width() - 12) / (max(xs) - min(xs) + 1), 1.5 * _NODE.width())
        height = min((self.height() - 12) / (max(ys) - min(ys) + 1), 3 * _NODE.height())
        boxes = {}
        for level, (x, y) in self._cells.items():
            box = boxes[level] = QRectF(0, 0, min(0.84 * width, _NODE.width()), min(0.72 * height, _NODE.height()))
            offset = QPointF((x - (min(xs) + max(xs)) / 2) * width, (y - (min(ys) + max(ys)) / 2) * height)
            box.moveCenter(QRectF(self.rect()).center() + offset)
        return boxes

    def _draw_map(self, painter: QPainter, level: SourceLevel, box: QRectF) -> None:
        painter.setPen(QPen(QColor(theme.DIM), 1))
        painter.setBrush(self.palette().window())
        painter.drawRoundedRect(box, 3, 3)
        metrics = self.fontMetrics()
        if box.width() >= _NARROWEST_NAME and box.height() >= metrics.ascent():
            painter.setPen(QColor(theme.TEXT if level in self._own else theme.DIM))
            name = metrics.elidedText(level.name, Qt.TextElideMode.ElideRight, int(box.width()) - 4)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)
        if level in self._dead_ends:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.ERROR))
            painter.drawEllipse(box.topRight(), 3, 3)


def _arrow_head(line: QLineF) -> QPolygonF:
    """At the line's middle, where no box covers it."""
    along = (line.p2() - line.p1()) * (_ARROW / 2 / (line.length() or 1))
    across = QPointF(along.y(), -along.x())
    return QPolygonF([line.center() + along, line.center() - along + across, line.center() - along - across])
