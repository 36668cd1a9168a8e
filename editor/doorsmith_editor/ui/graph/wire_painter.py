"""Drawing wires, their ports and their locks."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from doorsmith.model.schema.base import DIRECTIONS
from doorsmith_editor.ui.graph.wire_paths import path_of
from doorsmith_editor.ui.graph.wires import STUB_LENGTH, Wire, WireEnd
from doorsmith_editor.ui.rendering.text import IconCache, draw_tag
from doorsmith_editor.ui.style import theme

DETAILED_ZOOM = 0.3
"""Below this zoom, wires have no ports, and those of a large graph are hairlines."""
PORT_RADIUS = 5.5
_LOCK_RADIUS = 12


def colour_of(wire: Wire) -> str:
    """A wire's colour, which shows whether it is broken, locked, a travel action or an edge door."""
    links = [edge.link for edge in wire.edges]
    if wire.head is None:
        return theme.ERROR
    if any(link.needs or link.when for link in links):
        return theme.WARNING
    return theme.PLACE if not links[0].is_door else theme.GOOD if links[0].edge else theme.DIM


class WirePainter:
    """Draws the parts of a wire."""

    def __init__(self, icons: IconCache, item_picture: Callable[[str], QImage | None]) -> None:
        self._icons = icons
        self._item_picture = item_picture

    def draw_hairlines(self, painter: QPainter, wires: Iterable[Wire], unrouted: Container[Wire] = ()) -> None:
        """Draw many wires at once. The `unrouted` ones are straight."""
        paths: dict[str, QPainterPath] = defaultdict(QPainterPath)
        for wire in wires:
            if wire.head:
                path = paths[colour_of(wire)]
                if wire in unrouted:
                    path.moveTo(wire.tail.x, wire.tail.y)
                    path.lineTo(wire.head.x, wire.head.y)
                else:
                    path.addPath(path_of(wire))
        for colour, path in sorted(paths.items()):
            painter.strokePath(path, QPen(theme.translucent(colour, 170), 0))

    def draw_line(self, painter: QPainter, wire: Wire, colour: str | None = None) -> None:
        """Draw a pair of doors thick, a one-way door thin, and a travel action dashed."""
        if wire.head:
            width = max(4 if wire.two_way else 1.8, 1 / painter.worldTransform().m11())
            style = Qt.PenStyle.SolidLine if wire.edge.link.is_door else Qt.PenStyle.DashLine
            # Stop at the base of the arrowhead, or the line would blunt its point.
            path = path_of(wire, short_by=0 if wire.two_way else 10)
            painter.strokePath(path, QPen(QColor(colour or colour_of(wire)), width, style, Qt.PenCapStyle.FlatCap))

    def draw_end(self, painter: QPainter, wire: Wire, end: WireEnd, colour: str | None = None) -> None:
        wire_colour = QColor(colour or colour_of(wire))
        dx, dy = DIRECTIONS[end.side]
        if wire.stubbed or wire.head is None:
            painter.setPen(QPen(wire_colour, 2, Qt.PenStyle.DotLine))
            painter.drawLine(end.point, end.point_outside(STUB_LENGTH))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(wire_colour)
        if end.edge is None:
            arrow_base = end.point_outside(13)
            half_width = QPointF(-dy, dx) * 6
            painter.drawPolygon([end.point, arrow_base + half_width, arrow_base - half_width])
            return
        painter.setPen(QPen(wire_colour, 2))
        painter.setBrush(wire_colour if wire.two_way else QColor(theme.CANVAS))
        if end.edge.link.is_door:
            painter.drawEllipse(end.point, PORT_RADIUS, PORT_RADIUS)
        else:
            painter.drawPolygon(
                [end.point + QPointF(*direction) * (PORT_RADIUS + 1) for direction in DIRECTIONS.values()]
            )

    def draw_badges(self, painter: QPainter, wire: Wire, end: WireEnd) -> None:
        """Draw the lock next to a locked door, and the count on a bundle of wires."""
        link = end.edge.link if end.edge else None
        if wire.bundled and wire.head and end is wire.tail and not wire.stubbed:
            draw_tag(painter, path_of(wire).pointAtPercent(0.5), f"×{len(wire.bundled) + 1}")
        if link and (link.needs or link.when):
            self.draw_lock(painter, end.point_outside(STUB_LENGTH + 2), link.needs)

    def draw_wire(self, painter: QPainter, wire: Wire, colour: str | None = None) -> None:
        self.draw_line(painter, wire, colour)
        for end in wire.ends:
            self.draw_end(painter, wire, end, colour)
            self.draw_badges(painter, wire, end)

    def draw_selected(self, painter: QPainter, wire: Wire) -> None:
        """With a glow, since its own colour says whether it is locked."""
        glow = QPen(theme.translucent(theme.ACCENT, 90), 8 + 6 / painter.worldTransform().m11())
        if wire.head:
            painter.strokePath(path_of(wire), glow)
        else:
            painter.setPen(glow)
            painter.drawLine(wire.tail.point, wire.tail.point_outside(STUB_LENGTH))
        self.draw_wire(painter, wire)

    def draw_lock(self, painter: QPainter, centre: QPointF, item: str | None) -> None:
        painter.setPen(QPen(QColor(theme.WARNING), 1.5))
        painter.setBrush(QColor(theme.RAISED))
        painter.drawEllipse(centre, _LOCK_RADIUS, _LOCK_RADIUS)
        box = QRectF(0, 0, 16, 16)
        if picture := self._item_picture(item) if item else None:
            box.setSize(QSizeF(picture.size()).scaled(18, 18, Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(centre)
        if picture:
            painter.drawImage(box, picture)
        else:
            self._icons.draw(painter, box, "key-variant" if item else "lock-question", theme.WARNING)
