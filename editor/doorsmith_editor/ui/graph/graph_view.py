"""The Graph tab."""

from functools import partial

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.ui.graph.diagram_view import DiagramView
from doorsmith_editor.ui.graph.gestures import ConnectGesture, MoveNodesGesture, RewireGesture
from doorsmith_editor.ui.graph.groups import GroupCommands
from doorsmith_editor.ui.graph.hover import HoverTarget, draw_highlights, hover_target_at
from doorsmith_editor.ui.graph.search import GraphSearch
from doorsmith_editor.ui.graph.wire_commands import go_to_link, select_wire, selected_wire
from doorsmith_editor.ui.graph.wires import Wire
from doorsmith_editor.ui.overview.scene_overview import Gesture
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets.basic import tooltip

_DROP_REACH = 18


class GraphView(DiagramView):
    """The scene graph as the user works with it: adds hover, gestures, groups and search to the diagram."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._hovered = HoverTarget()
        self._dragged_item: tuple[str, QPointF] | None = None
        self.groups = GroupCommands(self)
        self.search = GraphSearch(self)
        session.edit_finished.connect(self.search.refresh)
        session.selection_changed.connect(self._repaint)

    @property
    def hint(self) -> str:
        return self._hovered.hint(self.session.project.game.model)

    def rename(self, scene: SceneSource) -> None:
        if group := self.diagram.hidden.get(scene):
            self.groups.toggle({group.name})
        self.reveal(node := self.diagram.nodes[scene])
        self.ask_name(QPointF(*node), "Scene name", scene.model.title, partial(self._rename, scene))

    def drag_item(self, item: str, global_point: QPoint, dropped: bool) -> None:
        """Preview an item that is being dragged from the Items panel, and lock a wire with it once `dropped`."""
        local = self.mapFromGlobal(global_point)
        point = self.to_content(QPointF(local))
        is_over = self.isVisible() and self.rect().contains(local)
        wire = self.diagram.wire_at(point, _DROP_REACH / min(self.zoom, 1)) if is_over else None
        self._hovered = HoverTarget(wire=wire)
        self._dragged_item = (item, point) if is_over and not dropped else None
        if dropped and wire:
            with self.session.attempt():
                self._lock(wire, item)
        elif dropped and is_over:
            self.session.notify("Drop an item on a wire to lock its doors.")
        self.update()

    def rebuild(self) -> None:
        self._hovered = HoverTarget()
        super().rebuild()

    def draw_dynamic(self, painter: QPainter) -> None:
        if not self.dragged_scenes:
            draw_highlights(
                painter, self.graph_painter, self.diagram, self._hovered, self.scene_selection.scenes, self.visible()
            )
            self._draw_selected_wire(painter)
        super().draw_dynamic(painter)
        if self._dragged_item:
            self._draw_dragged_item(painter, *self._dragged_item)

    def hover(self, point: QPointF) -> None:
        self._hovered = hover_target_at(self.diagram, point, self.zoom)

    def gesture_at(self, point: QPointF, toggles: bool) -> Gesture | None:
        self.hover(point)
        scene, on_handle, group, wire, end = self._hovered
        if wire:
            select_wire(self.session, wire)
            return RewireGesture(self, wire, end, point) if end else Gesture(point)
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

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if commands := selected_wire(self.session):
            from doorsmith_editor.ui.graph.wire_menu import WireMenu

            WireMenu(commands, self).popup(event.globalPos())
        else:
            super().contextMenuEvent(event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            tip = self._hovered.tip(self.session.project.game.model, self.graph_painter.annotations)
            QToolTip.showText(event.globalPos(), tooltip(tip), self)
            return True
        return super().event(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hovered = HoverTarget()
        self.update()

    def _go_to(self, wire: Wire, point: QPointF) -> None:
        """Open the door at the nearer end of a wire, or the rule that holds its travel action."""
        ends = sorted(wire.ends, key=lambda end: QLineF(point, end.point).length())
        go_to_link(self.session, next(end.edge for end in ends if end.edge))

    def _lock(self, wire: Wire, item: str) -> None:
        if wire.bundled:
            raise EditError("This stands for several wires. Expand the group to lock one of them.")
        select_wire(self.session, wire)
        if commands := selected_wire(self.session):
            commands.lock(item)
            self.session.notify(f"{wire.title} now needs {self.session.project.game.model.item_title(item)}.")
            self.setFocus()

    def _draw_selected_wire(self, painter: QPainter) -> None:
        if selected := self.session.selection.wire:
            for wire in self.diagram.wires_at(scene for scene, _ in selected.links):
                if any(edge.key in selected.links for edge in wire.edges):
                    self.graph_painter.wires.draw_selected(painter, wire)

    def _draw_dragged_item(self, painter: QPainter, item: str, point: QPointF) -> None:
        painter.save()
        painter.resetTransform()
        spot = self.to_widget(point)
        self.graph_painter.wires.draw_lock(painter, spot, item)
        wire = self._hovered.wire
        text = f"Lock {wire.title}" if wire and wire.edge.link.is_door else "Drop it on a wire between doors"
        draw_tag(painter, spot - QPointF(0, 26), text, theme.ACCENT if wire else theme.TEXT)
        painter.restore()

    def _rename(self, scene: SceneSource, name: str) -> None:
        if name != scene.model.title:
            with self.session.attempt():
                if notice := scene_edits.name_scene(self.session.document, scene, name):
                    self.session.notify(notice)
