"""The line that each wire follows: a plain curve, or a detour if a node is in its way."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QPainterPath

from doorsmith_editor.ui.graph.wire_routes import Point, Sides, crosses_any, route_round
from doorsmith_editor.ui.graph.wires import STUB_LENGTH, Wire, WireEnd, curve
from doorsmith_editor.ui.overview.spatial_index import SpatialIndex
from doorsmith_editor.ui.rendering.lines import distance_to_line

_LEADS = (STUB_LENGTH + 22, 12)
"""How far a detour runs straight out from its node: past the lock if there is room, or else just clear of it."""
_LANES = (20, 32, 44)
"""How far from a node's corner a detour turns. Wires take them in turn, so that two seldom lie on each other."""
_TIGHT_LANE = 10
_LONGEST_ROUNDING = 36
_SAMPLES = 10


def reach_of(tail: Point, head: Point) -> Sides:
    """A box that holds all of a wire between two points, whatever its detour."""
    length = math.dist(tail, head)
    margin = 110 if length < 200 else max(280, length / 3)
    (left, right), (top, bottom) = map(sorted, zip(tail, head, strict=True))
    return left - margin, top - margin, right + margin, bottom + margin


class WireRouter:
    """Finds each wire's detour when it is first asked for, so that a large graph pays only for those in view.

    It keeps those of an `earlier` router's detours near which no node has come or gone.
    """

    def __init__(self, nodes: Sequence[Sides], earlier: "WireRouter | None" = None) -> None:
        self.nodes = set(nodes)
        self.detours: dict[tuple[Point, Point], list[Point]] = {}
        """By the wire's ends."""
        self._index = SpatialIndex(nodes, nodes)
        if earlier:
            known = SpatialIndex(list(earlier.detours), [reach_of(*ends) for ends in earlier.detours])
            self.detours = dict(earlier.detours)
            for box in self.nodes ^ earlier.nodes:
                for ends in known.within(_rectangle(box)):
                    self.detours.pop(ends, None)

    def has_routed(self, wire: Wire) -> bool:
        return wire.span in self.detours

    def detour(self, wire: Wire) -> list[Point]:
        """The points at which a wire turns. None if its plain curve is clear, or if there is no way round."""
        if (span := wire.span) not in self.detours:
            self.detours[span] = self._find(wire.tail, wire.head, wire.number) if wire.head else []
        return self.detours[span]

    def _find(self, tail: WireEnd, head: WireEnd, number: int) -> list[Point]:
        reach = reach_of((tail.x, tail.y), (head.x, head.y))
        plain = curve(tail, head)
        on_the_way = self._index.within(plain.boundingRect().adjusted(-8, -8, 8, 8))
        others = [box for box in on_the_way if not (_holds(box, tail) or _holds(box, head))]
        if not (others and crosses_any(_sampled(plain, _SAMPLES), others)):
            return []
        near = self._index.within(_rectangle(reach))
        for lead, gap in zip(_LEADS, (_LANES[number % len(_LANES)], _TIGHT_LANE), strict=True):
            start, stop = ((each.x(), each.y()) for each in (tail.point_outside(lead), head.point_outside(lead)))
            if route := route_round(start, stop, near, gap, reach):
                return route
        return []


def path_of(wire: Wire, short_by: float = 0) -> QPainterPath:
    """The whole line of a wire that has a head. It stops `short_by` before that."""
    if short_by not in wire.paths:
        wire.paths[short_by] = _make_path(wire, short_by)
    return wire.paths[short_by]


def _make_path(wire: Wire, short_by: float) -> QPainterPath:
    assert wire.head is not None
    stop = wire.head.point_outside(short_by)
    if not (turns := wire.detour(wire) if wire.detour else []):
        return curve(wire.tail, WireEnd(wire.head.scene, None, wire.head.side, stop.x(), stop.y()))
    points = [wire.tail.point, *(QPointF(*each) for each in turns), stop]
    path = QPainterPath(points[0])
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        path.lineTo(_towards(corner, before))
        path.quadTo(corner, _towards(corner, after))
    path.lineTo(stop)
    return path


def distance(point: QPointF, wire: Wire) -> float:
    """The distance from a point to the part of a wire that is always drawn."""
    if wire.head is None or wire.stubbed:
        return min(distance_to_line(point, QLineF(end.point, end.point_outside(STUB_LENGTH))) for end in wire.ends)
    points = path_of(wire).toSubpathPolygons()[0].toList()
    return min(distance_to_line(point, QLineF(*ends)) for ends in pairwise(points))


def _sampled(path: QPainterPath, count: int) -> list[Point]:
    return [(each.x(), each.y()) for each in (path.pointAtPercent(step / count) for step in range(count + 1))]


def _rectangle(box: Sides) -> QRectF:
    return QRectF(QPointF(*box[:2]), QPointF(*box[2:]))


def _holds(box: Sides, end: WireEnd) -> bool:
    return box[0] <= end.x <= box[2] and box[1] <= end.y <= box[3]


def _towards(corner: QPointF, point: QPointF) -> QPointF:
    length = QLineF(corner, point).length()
    return corner + (point - corner) * min(0.5, _LONGEST_ROUNDING / (length or 1))
