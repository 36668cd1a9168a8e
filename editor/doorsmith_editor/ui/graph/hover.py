"""Hit testing under the mouse, and drawing the hover and the selection."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.graph.diagram import HANDLE_RADIUS, Diagram, NodeGroup
from doorsmith_editor.ui.graph.painter import GraphPainter, NodeAnnotations, draw_ring
from doorsmith_editor.ui.graph.wire_painter import DETAILED_ZOOM
from doorsmith_editor.ui.graph.wires import Wire, WireEnd
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme

_MAX_PROBLEMS = 5
_MAX_SCENES_WITH_FULL_WIRES = 3
"""With more scenes selected than this, their wires stay as stubs, to avoid clutter."""


class HoverTarget(NamedTuple):
    """What the mouse is over: a node, its handle, a group, a wire or a wire's end."""

    scene: SceneSource | None = None
    on_handle: bool = False
    group: NodeGroup | None = None
    wire: Wire | None = None
    end: WireEnd | None = None

    def hint(self, game: GameModel) -> str:
        if self.wire:
            return f"{self.wire.describe(game)} Right-click to lock it or change it. Drag an end to rewire it."
        if self.group:
            return "Drag to move the group. Double-click to rename it. Its arrow collapses it."
        if self.on_handle:
            return "Drag to another scene to join them, or to empty space for a new one."
        return "Drag a scene onto another to join them. Double-click a scene to edit it, or empty space to add one."

    def tip(self, game: GameModel, annotations: NodeAnnotations) -> str:
        if self.wire:
            return self.wire.describe(game) + (f"\n{self.end.edge.title}" if self.end and self.end.edge else "")
        scenes = [self.scene] if self.scene else self.group.scenes if self.group else []
        title = self.scene.model.title if self.scene else self.group.name if self.group else ""
        problems = [problem.message for problem in annotations.problems_of(scenes)[:_MAX_PROBLEMS]]
        tips = dict.fromkeys(mark.tip for mark in annotations.marks_of(scenes))
        return "\n".join(filter(None, [title, *tips, *problems]))


def hover_target_at(diagram: Diagram, point: QPointF, zoom: float) -> HoverTarget:
    if zoom >= DETAILED_ZOOM and (found := diagram.end_at(point, max(10, 6 / zoom))):
        return HoverTarget(wire=found[0], end=None if found[0].bundled else found[1])
    if scene := diagram.node_at(point):
        return HoverTarget(
            scene, zoom >= DETAILED_ZOOM and QLineF(point, diagram.handle(scene)).length() <= HANDLE_RADIUS + 3
        )
    if group := diagram.group_at(point, zoom):
        return HoverTarget(group=group)
    return HoverTarget(wire=diagram.wire_at(point, max(8, 4 / zoom)))


def draw_highlights(
    painter: QPainter,
    graph_painter: GraphPainter,
    diagram: Diagram,
    hovered: HoverTarget,
    selected: list[SceneSource],
    seen: QRectF,
) -> None:
    """Outline the selected and hovered nodes, and draw their stubbed wires in full."""
    zoom = painter.worldTransform().m11()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # fast enough for a thousand nodes
    painter.setPen(QPen(QColor(theme.ACCENT), 2 / zoom))
    painter.setBrush(theme.translucent(theme.ACCENT, 0))
    boxes = [box for scene in selected if seen.intersects(box := diagram.boxes[scene])]
    if zoom < DETAILED_ZOOM and boxes:
        painter.drawRects(boxes)
    painter.restore()
    for box in boxes if zoom >= DETAILED_ZOOM else ():
        draw_ring(painter, box, QColor(theme.ACCENT), 2 / zoom)
    if hovered.scene and hovered.scene not in selected:
        draw_ring(painter, diagram.boxes[hovered.scene], QColor(theme.DIM), 1.5 / zoom)
    scenes = [*filter(None, [hovered.scene]), *(selected if len(selected) <= _MAX_SCENES_WITH_FULL_WIRES else ())]
    for wire in diagram.wires_at(scene for scene in scenes if seen.intersects(diagram.boxes[scene])):
        if wire.stubbed:
            graph_painter.wires.draw_line(painter, wire)
        for end in wire.ends if zoom >= DETAILED_ZOOM else ():
            graph_painter.wires.draw_end(painter, wire, end)  # again, over the ring
            graph_painter.wires.draw_badges(painter, wire, end)
    if wire_here := hovered.wire:
        graph_painter.wires.draw_wire(painter, wire_here, theme.ACCENT)
        if wire_here.stubbed and wire_here.head:
            for end, far in ((wire_here.tail, wire_here.head), (wire_here.head, wire_here.tail)):
                draw_tag(painter, end.point_outside(52), far.scene.model.title, theme.ACCENT)
    if hovered.scene and zoom >= DETAILED_ZOOM:
        handle = diagram.handle(hovered.scene)
        colour = theme.ACCENT if hovered.on_handle else theme.DIM
        painter.setPen(QPen(QColor(colour), 1.2))
        painter.setBrush(QColor(theme.FIELD))
        painter.drawEllipse(handle, HANDLE_RADIUS, HANDLE_RADIUS)
        graph_painter.icons.draw(painter, QRectF(handle.x() - 7, handle.y() - 7, 14, 14), "arrow-right-bold", colour)
