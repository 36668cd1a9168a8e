"""What the mouse is over in the graph, and how that and the selection are shown."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.graph.diagram import HANDLE_RADIUS, Diagram, NodeGroup
from doorsmith_editor.ui.graph.painter import GraphPainter, NodeAnnotations, ring
from doorsmith_editor.ui.graph.wire_painter import DETAILED_ZOOM
from doorsmith_editor.ui.graph.wires import Wire, WireEnd
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.style import theme

_MOST_PROBLEMS = 5
_MOST_UNFOLDED = 3
"""With more scenes selected than this, their folded wires would be a tangle."""


class HoverTarget(NamedTuple):
    scene: SceneSource | None = None
    on_handle: bool = False
    group: NodeGroup | None = None
    wire: Wire | None = None
    end: WireEnd | None = None

    @property
    def hint(self) -> str:
        if self.wire:
            return f"{self.wire.describe()} Double-click to go there. Drag an end to rewire it."
        if self.group:
            return "Drag to move the group. Double-click to rename it. Its arrow collapses it."
        if self.on_handle:
            return "Drag to another scene to join them, or to empty space for a new one."
        return "Drag a scene onto another to join them. Double-click a scene to edit it, or empty space to add one."

    def tip(self, findings: NodeAnnotations) -> str:
        if self.wire:
            return self.wire.describe() + (f"\n{self.end.edge.link.entity or ''}" if self.end and self.end.edge else "")
        scenes = [self.scene] if self.scene else self.group.scenes if self.group else []
        title = self.scene.model.title if self.scene else self.group.name if self.group else ""
        problems = [problem.message for problem in findings.problems_of(scenes)[:_MOST_PROBLEMS]]
        tips = dict.fromkeys(mark.tip for mark in findings.marks_of(scenes))
        return "\n".join(filter(None, [title, *tips, *problems]))


def hover_target_at(diagram: Diagram, point: QPointF, zoom: float) -> HoverTarget:
    if zoom >= DETAILED_ZOOM and (found := diagram.end_at(point, max(10, 6 / zoom))):
        return HoverTarget(wire=found[0], end=None if found[0].also else found[1])
    if scene := diagram.node_at(point):
        return HoverTarget(
            scene, zoom >= DETAILED_ZOOM and QLineF(point, diagram.handle(scene)).length() <= HANDLE_RADIUS + 3
        )
    if group := diagram.group_at(point):
        return HoverTarget(group=group)
    return HoverTarget(wire=diagram.wire_at(point, max(8, 4 / zoom)))


def draw_highlights(
    painter: QPainter,
    drawing: GraphPainter,
    diagram: Diagram,
    pointed: HoverTarget,
    selected: list[SceneSource],
    seen: QRectF,
) -> None:
    zoom = painter.worldTransform().m11()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # cheap enough for a thousand
    painter.setPen(QPen(QColor(theme.ACCENT), 2 / zoom))
    painter.setBrush(theme.translucent(theme.ACCENT, 0))
    boxes = [box for scene in selected if seen.intersects(box := diagram.boxes[scene])]
    if zoom < DETAILED_ZOOM and boxes:
        painter.drawRects(boxes)
    painter.restore()
    for box in boxes if zoom >= DETAILED_ZOOM else ():
        ring(painter, box, QColor(theme.ACCENT), 2 / zoom)
    if pointed.scene and pointed.scene not in selected:
        ring(painter, diagram.boxes[pointed.scene], QColor(theme.DIM), 1.5 / zoom)
    scenes = [*filter(None, [pointed.scene]), *(selected if len(selected) <= _MOST_UNFOLDED else ())]
    for wire in diagram.wires_at(scene for scene in scenes if seen.intersects(diagram.boxes[scene])):
        if wire.folded:
            drawing.wires.line(painter, wire)
        for end in wire.ends if zoom >= DETAILED_ZOOM else ():
            drawing.wires.end(painter, wire, end)  # again, over the ring
            drawing.wires.tokens(painter, wire, end)
    if wire_here := pointed.wire:
        drawing.wires.whole(painter, wire_here, theme.ACCENT)
        if wire_here.folded and wire_here.head:
            for end, far in ((wire_here.tail, wire_here.head), (wire_here.head, wire_here.tail)):
                draw_tag(painter, end.out(52), far.scene.model.title, theme.ACCENT)
    if pointed.scene and zoom >= DETAILED_ZOOM:
        handle, colour = diagram.handle(pointed.scene), theme.ACCENT if pointed.on_handle else theme.DIM
        painter.setPen(QPen(QColor(colour), 1.2))
        painter.setBrush(QColor(theme.FIELD))
        painter.drawEllipse(handle, HANDLE_RADIUS, HANDLE_RADIUS)
        drawing.glyphs.draw(painter, QRectF(handle.x() - 7, handle.y() - 7, 14, 14), "arrow-right-bold", colour)
