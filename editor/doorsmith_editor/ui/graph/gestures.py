"""Drag gestures in the graph: moving nodes, connecting scenes and rewiring doors."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import Facing
from doorsmith_editor.analysis.layout.scene_graph import NODE_SIZE, NodePosition
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits.notes_edits import set_note
from doorsmith_editor.project.links import redirect
from doorsmith_editor.project.links.connect import connect
from doorsmith_editor.ui.graph.diagram import facing_side, node_around, snapped
from doorsmith_editor.ui.graph.diagram_view import DiagramView
from doorsmith_editor.ui.graph.painter import draw_ring
from doorsmith_editor.ui.graph.wires import Wire, WireEnd
from doorsmith_editor.ui.overview.scene_overview import Gesture
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme


class ConnectGesture(Gesture):
    """Drags a pair of doors from a scene to another, or to empty space to create a new scene."""

    verb = "Join to"

    def __init__(self, view: DiagramView, scene: SceneSource, start: QPointF) -> None:
        super().__init__(start)
        self._view = view
        self._scene = scene
        self._anchor = start
        self._excluded = {scene}

    def paint(self, painter: QPainter) -> None:
        view = self._view
        target = self._view.diagram.node_at(self.now)
        painter.setPen(QPen(QColor(theme.ACCENT), 2 / view.zoom, Qt.PenStyle.DashLine))
        painter.setBrush(theme.translucent(theme.ACCENT, 24))
        painter.drawLine(self._anchor, self.now)
        if self._leads_nowhere():
            return
        if target:
            draw_ring(painter, view.diagram.boxes[target], QColor(theme.ACCENT), 3 / view.zoom)
        else:
            painter.drawRoundedRect(QRectF(*node_around(self.now), *NODE_SIZE), 8, 8)
        painter.resetTransform()
        text = f"{self.verb} {target.model.title if target else 'a new scene'}"
        draw_tag(painter, view.to_widget(self.now) + QPointF(0, -22), text, theme.ACCENT)

    def finish(self) -> None:
        diagram = self._view.diagram
        if self._leads_nowhere():
            return
        target = diagram.node_at(self.now)
        direction = (diagram.boxes[target].center() if target else self.now) - diagram.boxes[self._scene].center()
        if target:
            self._link(direction, target)
        else:
            self._view.add_scene(self.now, partial(self._link, direction))

    def _leads_nowhere(self) -> bool:
        diagram = self._view.diagram
        group = diagram.group_at(self.now)
        return diagram.node_at(self.now) in self._excluded or bool(group and group.collapsed)

    def _link(self, direction: QPointF, target: SceneSource) -> None:
        session = self._view.session
        connect(session.document, self._scene, target, facing_side(direction.x(), direction.y()))
        session.notify(f"Joined {self._scene.model.title} and {target.model.title} with a pair of doors.")


class RewireGesture(ConnectGesture):
    """Drags one end of a wire to another scene."""

    def __init__(self, view: DiagramView, wire: Wire, end: WireEnd, start: QPointF) -> None:
        fixed_end = wire.other(end) or end
        super().__init__(view, fixed_end.scene, start)
        self._wire = wire
        self._end = end
        self._anchor = fixed_end.point
        self._excluded.add(end.scene)
        self._moves_door = end.edge is not None and wire.head is not None
        self.verb = "Move this door to" if self._moves_door and not wire.two_way else "Lead to"

    def finish(self) -> None:
        if self._leads_nowhere():
            return
        if self._wire.edge.link.edge:
            raise EditError("These doors are where two scenes touch. Move the scenes in the world view instead.")
        if self._moves_door and not self._wire.edge.link.is_door:
            raise EditError("A travel action stays in its scene. Drag its arrowhead to make it lead elsewhere.")
        super().finish()

    def _link(self, direction: QPointF, target: SceneSource) -> None:
        session = self._view.session
        origin, _, link = self._wire.edge
        side: Facing = facing_side(-direction.x(), -direction.y())
        moving_edge = self._end.edge
        fixed_end = (self._wire.other(self._end) or self._end).edge
        if not link.is_door:
            source = session.project.scenes.get(link.location.file) or session.project.game
            redirect.redirect_travel(session.document, source, link.location.subject, (link.to, link.at), target)
        elif not self._moves_door:
            redirect.redirect_door(session.document, origin, link.entity or "", target)
        elif moving_edge and fixed_end:
            pair = (fixed_end.origin, fixed_end.link.entity or ""), (moving_edge.origin, moving_edge.link.entity or "")
            redirect.move_pair_end(session.document, *pair, target, side)
        else:
            redirect.move_door(session.document, origin, link.entity or "", target, side)


class MoveNodesGesture(Gesture):
    """Moves the selected nodes. Dropping a single node on another connects the two instead."""

    def __init__(
        self, view: DiagramView, grabbed: list[SceneSource], start: QPointF, click: Callable[[], None]
    ) -> None:
        super().__init__(start)
        self._view = view
        self._grabbed = grabbed
        self._click = click
        self._scenes = view.scene_selection.scenes
        self._join: ConnectGesture | None = None

    def move(self) -> None:
        view = self._view
        self._join = None
        if len(self._scenes) == 1 and view.diagram.node_at(self.now, ignoring=self._scenes):
            self._join = ConnectGesture(view, self._scenes[0], self.start)
            self._join.now = self.now
        view.set_dragged(set() if self._join else set(self._scenes))

    def paint(self, painter: QPainter) -> None:
        if self._join:
            self._join.paint(painter)
            return
        view = self._view
        diagram = self._view.diagram
        dx, dy = self._shift()
        seen = view.visible().translated(-dx, -dy)
        painter.translate(dx, dy)
        for group in diagram.groups.values():
            if view.dragged_scenes.issuperset(group.scenes):
                view.graph_painter.draw_group(painter, group)
        shown = [scene for scene in diagram.node_index.within(seen) if scene in view.dragged_scenes]
        for scene in shown:
            view.graph_painter.draw_node(painter, diagram, scene)
            draw_ring(painter, diagram.boxes[scene], QColor(theme.ACCENT), 2 / view.zoom)
        painter.translate(-dx, -dy)
        wires = diagram.wires_at([*shown, *view.dragged_scenes.intersection(diagram.hidden)])
        for wire in diagram.moved_wires(wires, view.dragged_scenes, dx, dy):
            view.graph_painter.wires.draw_wire(painter, wire)

    def finish(self) -> None:
        nodes = self._view.diagram.nodes
        dx, dy = self._shift()
        if self._join:
            self._join.finish()
        elif dx or dy:
            moved = {scene: (nodes[scene][0] + dx, nodes[scene][1] + dy) for scene in self._scenes}
            set_note(self._view.session.document, "node", moved, "Move in the graph")

    def click(self) -> None:
        self._click()

    def _shift(self) -> NodePosition:
        home = self._view.diagram.nodes[self._grabbed[0]]
        x, y = snapped(QPointF(*home) + self.now - self.start)
        return x - home[0], y - home[1]
