"""The graph's shapes: which nodes and edges there are, and where."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, QPointF, QRectF

from doorsmith.model.sources import SceneSource
from doorsmith_editor.analysis.facts import Link
from doorsmith_editor.analysis.layout import NODE_SIZE, Node, node_positions
from doorsmith_editor.analysis.survey import Survey

TITLE_HEIGHT = 32
PORT_RADIUS = 10
_LANE = 9


@dataclass
class Edge:
    """All the links from one scene to another."""

    origin: SceneSource
    target: SceneSource
    links: list[Link] = field(default_factory=list)
    has_twin: bool = False
    """Whether an edge runs the other way too."""

    @property
    def caption(self) -> str:
        items = sorted({link.needs for link in self.links if link.needs})
        count = [f"×{len(self.links)}"] if len(self.links) > 1 else []
        return " ".join([*count, *([f"needs {', '.join(items)}"] if items else [])])


class Diagram:
    def __init__(self, survey: Survey, earlier: Mapping[SceneSource, Node]) -> None:
        self.nodes = node_positions(survey, earlier)
        self.registered = survey.registered
        self.startup = survey.project.startup()
        edges: dict[tuple[SceneSource, SceneSource], Edge] = {}
        for link in survey.links():
            origin, target = survey.by_id.get(link.origin or ""), survey.by_id.get(link.to or "")
            if origin and target and origin is not target:
                edges.setdefault((origin, target), Edge(origin, target)).links.append(link)
        for (origin, target), edge in edges.items():
            edge.has_twin = (target, origin) in edges
        self.edges = list(edges.values())

    def box(self, scene: SceneSource) -> QRectF:
        return QRectF(*self.nodes[scene], *NODE_SIZE)

    def port(self, scene: SceneSource) -> QPointF:
        """The handle that doors are drawn from."""
        return self.box(scene).topRight() + QPointF(-TITLE_HEIGHT / 2, TITLE_HEIGHT / 2)

    def bounds(self) -> QRectF:
        whole = QRectF() if self.nodes else QRectF(0, 0, *NODE_SIZE)
        for scene in self.nodes:
            whole |= self.box(scene)
        return whole.adjusted(-30, -30, 30, 30)

    def node_at(self, point: QPointF, ignoring: SceneSource | None = None) -> SceneSource | None:
        return next(
            (each for each in reversed(self.nodes) if each is not ignoring and self.box(each).contains(point)), None
        )

    def edge_at(self, point: QPointF) -> Edge | None:
        nearest = min(self.edges, key=lambda edge: _distance(point, self.line(edge)), default=None)
        return nearest if nearest and _distance(point, self.line(nearest)) < _LANE else None

    def line(self, edge: Edge) -> QLineF:
        """From border to border. Edges that run both ways each keep to their right."""
        a, b = self.box(edge.origin), self.box(edge.target)
        way = b.center() - a.center()
        way /= math.hypot(way.x(), way.y()) or 1
        aside = QPointF(-way.y(), way.x()) * (_LANE if edge.has_twin else 0)
        return QLineF(_exit(a, aside, way) + way * 4, _exit(b, aside, -way) - way * 4)


def _exit(box: QRectF, aside: QPointF, way: QPointF) -> QPointF:
    """Where a ray from beside the box's centre leaves it."""
    axes = ((box.width(), aside.x(), way.x()), (box.height(), aside.y(), way.y()))
    lengths = [(math.copysign(side / 2, step) - start) / step for side, start, step in axes if step]
    return box.center() + aside + way * min(lengths, default=0)


def _distance(point: QPointF, line: QLineF) -> float:
    share = QPointF.dotProduct(point - line.p1(), line.p2() - line.p1()) / (line.length() ** 2 or 1)
    return QLineF(point, line.pointAt(min(max(share, 0), 1))).length()
