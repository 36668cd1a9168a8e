"""The Graph tab."""

from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPointF, Qt
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.ui.graph.diagram_view import DiagramView
from doorsmith_editor.ui.graph.gestures import ConnectGesture, MoveNodesGesture, RewireGesture
from doorsmith_editor.ui.graph.groups import GroupCommands
from doorsmith_editor.ui.graph.hover import HoverTarget, draw_highlights, hover_target_at
from doorsmith_editor.ui.graph.search import GraphSearch
from doorsmith_editor.ui.graph.wires import Wire
from doorsmith_editor.ui.overview.scene_overview import Gesture
from doorsmith_editor.ui.state.navigation import go_to
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import tooltip


class GraphView(DiagramView):
    """The scene graph as the user works with it: adds hover, gestures, groups and search to the diagram."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._hovered = HoverTarget()
        self.groups = GroupCommands(self)
        self.search = GraphSearch(self)
        session.edit_finished.connect(self.search.refresh)

    @property
    def hint(self) -> str:
        return self._hovered.hint

    def rename(self, scene: SceneSource) -> None:
        if group := self.diagram.hidden.get(scene):
            self.groups.toggle({group.name})
        self.reveal(node := self.diagram.nodes[scene])
        self.ask_name(QPointF(*node), "Scene name", scene.model.title, partial(self._rename, scene))

    def rebuild(self) -> None:
        self._hovered = HoverTarget()
        super().rebuild()

    def draw_dynamic(self, painter: QPainter) -> None:
        if not self.dragged_scenes:
            draw_highlights(
                painter, self.graph_painter, self.diagram, self._hovered, self.scene_selection.scenes, self.visible()
            )
        super().draw_dynamic(painter)

    def hover(self, point: QPointF) -> None:
        self._hovered = hover_target_at(self.diagram, point, self.zoom)

    def gesture_at(self, point: QPointF, toggles: bool) -> Gesture | None:
        self.hover(point)
        scene, on_handle, group, wire, end = self._hovered
        if wire:
            return RewireGesture(self, wire, end, point) if end else None
        if not (grabbed := [scene] if scene else group.scenes if group else []):
            return None
        self.scene_selection.click(grabbed, toggles)
        if scene and on_handle:
            return ConnectGesture(self, scene, point)
        click = partial(self.groups.click, group, point) if group else partial(self.scene_selection.set, grabbed)
        return Gesture(point) if toggles else MoveNodesGesture(self, grabbed, point, click)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        scene, _, group, wire, _ = hover_target_at(self.diagram, point, self.zoom)
        on_button = group and (group.toggle.contains(point) or group.swatch.contains(point))
        if event.button() != Qt.MouseButton.LeftButton or on_button:
            self.mousePressEvent(event)
        elif scene:
            self.session.open_scene(scene)
        elif group and group.header.contains(point):
            self.groups.rename(group)
        elif group:
            self.groups.toggle({group.name})
        elif wire:
            self._go_to(wire, point)
        else:
            self.add_scene(point)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self._hovered.tip(self.graph_painter.annotations)), self)
            return True
        return super().event(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = HoverTarget()
        self.update()

    def _go_to(self, wire: Wire, point: QPointF) -> None:
        """Open the door at the nearer end of a wire, or the rule that holds its travel action."""
        ends = sorted(wire.ends, key=lambda end: QLineF(point, end.point).length())
        origin, _, link = next(end.edge for end in ends if end.edge)
        if link.is_door:
            self.session.open_scene(origin, link.location.subject)
        else:
            go_to(self.session, link.location.file, link.location.where, link.location.subject)

    def _rename(self, scene: SceneSource, name: str) -> None:
        if name != scene.model.title:
            with self.session.attempt():
                scene_edits.set_scene(self.session.document, scene, scene.model.changed(name=name), "Rename scene")
