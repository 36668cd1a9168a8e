"""The graph's wires: which links each stands for, and its curve."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith_editor.analysis.index.file_index import Link
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project.document.titles import item_label

STUB_LENGTH = 22
"""How much is drawn at each end of a stubbed wire."""


class GraphEdge(NamedTuple):
    """A door or a travel action of a scene."""

    origin: SceneSource
    target: SceneSource | None
    """None if it leads nowhere yet, or to a scene that does not exist."""
    link: Link

    @property
    def key(self) -> tuple[SceneSource, str]:
        """What a `WireSelection` knows it by."""
        return self.origin, self.link.entity or f"{self.link.location.file}: {self.link.location.where}"

    @property
    def title(self) -> str:
        return f"{self.origin.model.title} → {self.target.model.title if self.target else 'nowhere'}"


@dataclass(eq=False, slots=True)
class WireEnd:
    """Where a wire meets a node."""

    scene: SceneSource
    edge: GraphEdge | None
    """The link that leaves from here, which makes it a port. None at the head of a one-way wire."""
    side: Facing = "east"
    x: float = 0.0
    y: float = 0.0

    @property
    def point(self) -> QPointF:
        return QPointF(self.x, self.y)

    def point_outside(self, by: float) -> QPointF:
        """The point that is `by` away from the node, straight out from this end."""
        dx, dy = DIRECTIONS[self.side]
        return QPointF(self.x + dx * by, self.y + dy * by)


@dataclass(eq=False, slots=True)
class Wire:
    """One line in the graph: a link, or a pair of doors that lead to each other's scenes."""

    edge: GraphEdge
    tail: WireEnd
    head: WireEnd | None
    stubbed: bool = False
    """Whether only its ends are drawn, until it or one of its scenes is hovered."""
    bundled: list["Wire"] = field(default_factory=list)
    """The other wires that were merged into this one at a collapsed group."""
    number: int = 0
    detour: "Callable[[Wire], list[tuple[float, float]]] | None" = None
    """Gives the points at which it turns to go round nodes."""
    paths: dict[float, QPainterPath] = field(default_factory=dict, init=False)
    """What `path_of` has made. A wire is drawn again for each part of the view that it crosses."""

    @property
    def edges(self) -> list[GraphEdge]:
        return [end.edge for end in self.ends if end.edge]

    @property
    def kind(self) -> str:
        if not self.edge.link.is_door:
            return "Travel action"
        return "Edge doors" if self.edge.link.edge else "Two-way doors" if self.two_way else "One-way door"

    @property
    def title(self) -> str:
        if self.head and self.two_way:
            return f"{self.tail.scene.model.title} ↔ {self.head.scene.model.title}"
        return self.edge.title

    @property
    def ends(self) -> tuple[WireEnd, ...]:
        return (self.tail, self.head) if self.head else (self.tail,)

    @property
    def span(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """Where it starts and stops."""
        head = self.head or self.tail
        return (self.tail.x, self.tail.y), (head.x, head.y)

    @property
    def two_way(self) -> bool:
        return bool(self.head and self.head.edge)

    def other(self, end: WireEnd) -> WireEnd | None:
        return self.head if end is self.tail else self.tail

    def describe(self, game: GameModel) -> str:
        origin, target, link = self.edge
        if target is None:
            return f"{'A door' if link.is_door else 'A travel action'} in {origin.model.title} leads nowhere."
        text = f"{self.kind}: {self.title}" + (f", and {len(self.bundled)} more." if self.bundled else ".")
        for edge in self.edges:
            if edge.link.needs:
                text += f" From {edge.origin.model.title} it needs {item_label(game, edge.link.needs)}."
            text += f" From {edge.origin.model.title} it opens when {edge.link.when}." if edge.link.when else ""
        return text


def edges_of(project_index: ProjectIndex, scenes: Collection[SceneSource] | None = None) -> Iterator[GraphEdge]:
    """Every distinct link that leaves a scene, or at least those that leave `scenes`."""
    seen = set()
    for link in project_index.links(scenes):
        # Travel actions with the same source and destination share one line.
        key = link.origin, link.entity, link.to, link.at, link.location.file, link.location.subject
        if (origin := project_index.by_id.get(link.origin or "")) and key not in seen:
            seen.add(key)
            yield GraphEdge(origin, project_index.by_id.get(link.to or ""), link)


def wires_of(edges: list[GraphEdge]) -> list[Wire]:
    """Pair edges into wires: first doors that arrive at each other, then any that run in opposite directions."""
    between: dict[frozenset[SceneSource | None], list[GraphEdge]] = defaultdict(list)
    for edge in edges:
        between[frozenset(edge[:2])].append(edge)
    wires = []
    for waiting in between.values():
        for exact in (True, False):
            alone: dict[object, deque[GraphEdge]] = defaultdict(deque)
            paired: set[int] = set()
            for edge in (each for each in waiting if _may_pair(each, exact)):
                ends = (
                    (edge.origin, edge.link.entity if exact else None),
                    (edge.target, edge.link.at if exact else None),
                )
                if earlier := alone[ends[::-1]]:
                    first = earlier.popleft()
                    wires.append(Wire(first, WireEnd(first.origin, first), WireEnd(edge.origin, edge)))
                    paired |= {id(first), id(edge)}
                else:
                    alone[ends].append(edge)
            waiting = [edge for edge in waiting if id(edge) not in paired]
        wires += [
            Wire(edge, WireEnd(edge.origin, edge), WireEnd(edge.target, None) if edge.target else None)
            for edge in waiting
        ]
    return wires


def curve(tail: WireEnd, head: WireEnd) -> QPainterPath:
    """The Bézier curve between two ends."""
    reach = min(max(math.hypot(head.x - tail.x, head.y - tail.y) * 0.4, 40 if tail.side == head.side else 16), 90)
    path = QPainterPath(tail.point)
    path.cubicTo(tail.point_outside(reach), head.point_outside(reach), head.point)
    return path


def _may_pair(edge: GraphEdge, exact: bool) -> bool:
    return edge.link.is_door and (exact or (edge.origin is not edge.target and not edge.link.edge))
