"""The geometry of the scene graph: its nodes, groups and wires, and hit tests on them."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF

from doorsmith.model.io.project_files import scene_path
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import Facing
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.analysis.layout.scene_graph import NODE_SIZE, NodePosition, group_of, node_positions
from doorsmith_editor.project.edits.notes_edits import group_colours
from doorsmith_editor.ui.graph.wire_paths import WireRouter, distance, reach_of
from doorsmith_editor.ui.graph.wires import Wire, WireEnd, edges_of, wires_of
from doorsmith_editor.ui.overview.spatial_index import SpatialIndex, united

TITLE_HEIGHT = 32
HANDLE_RADIUS = 10
_PADDING = 22
_PORT_SPACING = 26
_LONG_WIRE = 760
_MOST_LONG_WIRES = 40
"""If a graph has more long wires than this, they are drawn as stubs, or they would hide the rest."""
_SNAP = 10
_MOST_THICK_WIRES = 150
_MOST_WIRES_ROUTED_IN_A_DRAG = 12
_SMALLEST_HEADER = 16
"""In screen pixels."""


@dataclass(eq=False)
class NodeGroup:
    """A named group of scenes, drawn as a frame around them, or as one node when collapsed."""

    name: str
    colour: str
    scenes: list[SceneSource]
    box: QRectF
    collapsed: bool

    @property
    def header(self) -> QRectF:
        return QRectF(self.box.x(), self.box.y(), self.box.width(), TITLE_HEIGHT)

    def header_at(self, zoom: float) -> QRectF:
        """The header as it is drawn: far out it grows upwards, so that the name can be read."""
        extra = min(max(_SMALLEST_HEADER / zoom - TITLE_HEIGHT, 0), 2 * TITLE_HEIGHT)
        return self.header.adjusted(0, 0 if self.collapsed else -extra, 0, 0)

    @property
    def toggle(self) -> QRectF:
        return QRectF(self.box.x(), self.box.y(), TITLE_HEIGHT, TITLE_HEIGHT)

    @property
    def swatch(self) -> QRectF:
        return self.toggle.translated(self.box.width() - TITLE_HEIGHT, 0)


class Diagram:
    """A laid-out snapshot of the graph. Make a new one after each edit."""

    def __init__(
        self,
        project_index: ProjectIndex,
        earlier: Mapping[SceneSource, NodePosition],
        collapsed: Collection[str] = (),
        earlier_router: WireRouter | None = None,
    ) -> None:
        self.nodes = node_positions(project_index, earlier)
        self.registered = project_index.registered
        self.startup = project_index.project.startup()
        self.from_anywhere = {
            project_index.by_id.get(link.to or "") for link in project_index.game.links if link.origin is None
        }
        """The scenes that the game's own rules lead to."""
        self.boxes = {scene: QRectF(*node, *NODE_SIZE) for scene, node in self.nodes.items()}
        """A scene in a collapsed group has the group's box."""
        self.groups = self._groups(group_colours(project_index.project), collapsed)
        self.hidden = {scene: group for group in self.groups.values() if group.collapsed for scene in group.scenes}
        self.boxes |= {scene: group.box for scene, group in self.hidden.items()}
        self._corners = {scene: (box.x(), box.y()) for scene, box in self.boxes.items()}
        self.edges = list(edges_of(project_index))
        self.wires = self._bundled(wires_of(self.edges))
        self._set_ends(self.wires, self._corners)
        self._wires_at: dict[SceneSource, list[Wire]] = defaultdict(list)
        for wire in self.wires:
            for end in wire.ends:
                self._wires_at[end.scene].append(wire)
        shown = [scene for scene in self.nodes if scene not in self.hidden]
        width, height = NODE_SIZE
        sides = [(x, y, x + width, y + height) for x, y in map(self.nodes.__getitem__, shown)]
        self.node_index = SpatialIndex(shown, sides)
        stacks = [
            (*each.box.topLeft().toTuple(), *each.box.bottomRight().toTuple())
            for each in self.groups.values()
            if each.collapsed
        ]
        self.router = WireRouter([*sides, *stacks], earlier_router)
        for number, wire in enumerate(self.wires):
            wire.number = number
            wire.detour = self.router.detour
        whole = [wire for wire in self.wires if not wire.stubbed]
        self.wire_index = SpatialIndex(whole, [reach_of(*wire.span) for wire in whole])
        self._ends = [(wire, end) for wire in self.wires for end in wire.ends]
        self.end_index = SpatialIndex(self._ends, [(end.x, end.y, end.x, end.y) for _, end in self._ends], 40)
        self._bounds = united([*self.boxes.values(), *(each.box for each in self.groups.values())])
        project = project_index.project
        corner = self._bounds.bottomLeft() + QPointF(0, 2 * _PADDING)
        unreadable_paths = sorted(
            path for path in project.unreadable if scene_path(path) and path not in project.scenes
        )
        self.unreadable = [
            (
                QRectF(corner.x() + index * (2 * width + _PADDING), corner.y(), 2 * width, height),
                project.unreadable[path][0],
            )
            for index, path in enumerate(unreadable_paths)
        ]
        """The scenes that cannot be read, in a row under the rest, each with its first error."""
        self._bounds = united([self._bounds, *(box for box, _ in self.unreadable)])

    @property
    def is_small(self) -> bool:
        """Whether its wires can keep their thickness and dashes at any zoom."""
        return len(self.wires) <= _MOST_THICK_WIRES

    def box(self, scene: SceneSource) -> QRectF:
        return QRectF(self.boxes[scene])

    def handle(self, scene: SceneSource) -> QPointF:
        """The point on a node from which new doors are dragged."""
        return self.boxes[scene].topRight() + QPointF(-TITLE_HEIGHT / 2 - 2, TITLE_HEIGHT / 2 + 1)

    def bounds(self) -> QRectF:
        return (self._bounds if self.nodes or self.unreadable else QRectF(0, 0, *NODE_SIZE)).adjusted(-50, -50, 50, 50)

    def wires_at(self, scenes: Iterable[SceneSource]) -> list[Wire]:
        return list(dict.fromkeys(wire for scene in scenes for wire in self._wires_at.get(scene, ())))

    def moved_wires(self, wires: list[Wire], scenes: Collection[SceneSource], dx: float, dy: float) -> list[Wire]:
        """Copies of `wires` as they would lie with `scenes` moved. If that is much work, their ends only shift."""

        def shifted(end: WireEnd) -> WireEnd:
            return replace(end, x=end.x + dx, y=end.y + dy) if end.scene in scenes else replace(end)

        is_little_work = self.is_small and len(wires) <= _MOST_WIRES_ROUTED_IN_A_DRAG
        copies = {
            wire: replace(wire, tail=shifted(wire.tail), head=wire.head and shifted(wire.head), detour=None)
            for wire in (self.wires if is_little_work else wires)
        }
        if is_little_work:
            corners = {
                scene: (x + dx, y + dy) if scene in scenes else (x, y) for scene, (x, y) in self._corners.items()
            }
            self._set_ends(list(copies.values()), corners)
            width, height = NODE_SIZE
            router = WireRouter([(x, y, x + width, y + height) for x, y in corners.values()])
            for wire in wires:
                copies[wire].detour = router.detour
        return [copies[wire] for wire in wires]

    def node_at(self, point: QPointF, ignoring: Collection[SceneSource] = ()) -> SceneSource | None:
        return next((each for each in self.node_index.within(QRectF(point, point))[::-1] if each not in ignoring), None)

    def group_at(self, point: QPointF, zoom: float = 1) -> NodeGroup | None:
        """The group whose header is at a point. All of a collapsed group counts as its header."""
        groups = reversed(self.groups.values())
        return next(
            (each for each in groups if (each.box if each.collapsed else each.header_at(zoom)).contains(point)), None
        )

    def end_at(self, point: QPointF, reach: float) -> tuple[Wire, WireEnd] | None:
        near = [
            (QLineF(point, each[1].point_outside(3)).length(), each)
            for each in self.end_index.within(QRectF(point, point))
        ]
        length, found = min(near, key=lambda each: each[0], default=(math.inf, None))
        return found if length <= reach else None

    def wire_at(self, point: QPointF, reach: float) -> Wire | None:
        spot = QRectF(point, point)
        near = dict.fromkeys([*self.wire_index.within(spot), *(wire for wire, _ in self.end_index.within(spot))])
        nearest = min(near, key=lambda wire: distance(point, wire), default=None)
        return nearest if nearest and distance(point, nearest) <= reach else None

    def _groups(self, colours: Mapping[str, str], collapsed: Collection[str]) -> dict[str, NodeGroup]:
        members: dict[str, list[SceneSource]] = defaultdict(list)
        for scene in self.nodes:
            if name := group_of(scene):
                members[name].append(scene)
        groups = {}
        for name, scenes in members.items():
            box = united(map(self.boxes.__getitem__, scenes))
            if name in collapsed:
                box = QRectF(box.left(), box.top(), *NODE_SIZE)
            else:
                box.adjust(-_PADDING, -TITLE_HEIGHT - _PADDING / 2, _PADDING, _PADDING)
            groups[name] = NodeGroup(name, colours[name], scenes, box, name in collapsed)
        return groups

    def _bundled(self, wires: list[Wire]) -> list[Wire]:
        """Drop the wires inside a collapsed group, and merge those that leave it for the same node."""
        kept: dict[object, Wire] = {}
        for wire in wires:
            owners = [self.hidden.get(end.scene, end.scene) for end in wire.ends]
            if not any(isinstance(owner, NodeGroup) for owner in owners):
                kept[wire] = wire
            elif len(set(owners)) == 2:
                key = frozenset(owners) if wire.two_way else (*owners, wire.edge.link.is_door)
                if (first := kept.setdefault(key, wire)) is not wire:
                    first.bundled.append(wire)
        return list(kept.values())

    def _set_ends(self, wires: list[Wire], corners: Mapping[SceneSource, tuple[float, float]]) -> None:
        """Put each wire end on the side that faces the other end, ordered so that wires do not cross."""
        sides: dict[tuple[object, Facing], list[tuple[float, float, int, WireEnd]]] = defaultdict(list)
        long: set[Wire] = set()
        for number, wire in enumerate(wires):
            for end in wire.ends:
                x, y = corners[end.scene]
                far_x, far_y = corners[(wire.other(end) or end).scene]
                dx, dy = far_x - x, far_y - y
                end.side = facing_side(dx, dy) if dx or dy else "south"
                slope = dx / (abs(dy) or 1) if end.side in ("north", "south") else dy / abs(dx)
                sides[self.hidden.get(end.scene, end.scene), end.side].append((slope, abs(dx + dy), number, end))
                if math.hypot(dx, dy) > _LONG_WIRE:
                    long.add(wire)
        for wire in long:
            wire.stubbed = len(long) > _MOST_LONG_WIRES
        width, height = NODE_SIZE
        for (_, side), ends in sides.items():
            horizontal = side in ("north", "south")
            spacing = min(_PORT_SPACING, ((width if horizontal else height) - 24) / len(ends))
            for index, (*_, end) in enumerate(sorted(ends, key=lambda each: each[:3])):
                x, y = corners[end.scene]
                along = (index - (len(ends) - 1) / 2) * spacing
                end.x = x + (width / 2 + along if horizontal else width if side == "east" else 0)
                end.y = y + (height / 2 + along if not horizontal else height if side == "south" else 0)


def facing_side(dx: float, dy: float) -> Facing:
    """The side of a node that faces another at this offset: the side with the wider gap."""
    if dx and (not dy or abs(dx) - NODE_SIZE[0] >= abs(dy) - NODE_SIZE[1]):
        return "east" if dx > 0 else "west"
    return "south" if dy > 0 else "north"


def snapped(point: QPointF) -> NodePosition:
    """A point rounded to the graph's grid."""
    return round(point.x() / _SNAP) * _SNAP, round(point.y() / _SNAP) * _SNAP


def node_around(point: QPointF) -> NodePosition:
    """The position of a node that is centred on a point."""
    return snapped(point - QPointF(*NODE_SIZE) / 2)
