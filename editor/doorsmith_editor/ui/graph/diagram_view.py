"""The display half of the graph view: the diagram, its drawing and its minimap."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QResizeEvent

from doorsmith.core.incremental import IncrementalTask
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.layout.scene_graph import NODE_SIZE, NodePosition, free_position, manual_position
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.edits.notes_edits import set_note
from doorsmith_editor.ui.graph.diagram import Diagram, node_around
from doorsmith_editor.ui.graph.marks import NodeMark
from doorsmith_editor.ui.graph.minimap import Minimap
from doorsmith_editor.ui.graph.name_edit import InlineNameEdit
from doorsmith_editor.ui.graph.painter import GraphPainter
from doorsmith_editor.ui.graph.wire_paths import WireRouter, path_of
from doorsmith_editor.ui.overview.scene_overview import SceneOverview
from doorsmith_editor.ui.overview.thumbnails import Thumbnails
from doorsmith_editor.ui.rendering.item_pictures import item_picture
from doorsmith_editor.ui.rendering.text import draw_tag
from doorsmith_editor.ui.state.scene_selection import SceneSelection
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.tasks.time_sliced import TimeSlicedTask

_ROUTING_DELAY_MS = 30


class DiagramView(SceneOverview):
    """Shows the diagram and keeps it up to date. Gestures, group commands and the search act on this."""

    zoom_levels = (0.03, 0.05, 0.08, 0.12, 0.18, 0.25, 0.35, 0.5, 0.65, 0.8, 1.0, 1.25, 1.6, 2.0)

    def __init__(self, session: Session) -> None:
        super().__init__(session, SceneSelection(session), Thumbnails(session))
        self._diagram: Diagram | None = None
        self._auto_positions: dict[SceneSource, NodePosition] = {}
        """The positions that no file stores. They are remembered, so that nodes do not jump about between edits."""
        self.collapsed_groups: set[str] = set()
        """This is view state, so no project file holds it."""
        self._item_pictures: dict[str, QImage | None] = {}
        self._new_node: NodePosition | None = None
        self._name_edit = InlineNameEdit(self)
        self._router: WireRouter | None = None
        self._routing = TimeSlicedTask(self, session.document.history, self._route_wires, self.redraw_scene)
        self.graph_painter = GraphPainter(
            self.thumbnails.get, self._item_picture, lambda: self._routing.start(_ROUTING_DELAY_MS)
        )
        self.minimap = Minimap(self, self._current_diagram, self.graph_painter.annotations)
        session.edit_finished.connect(self.rebuild)
        session.problems_changed.connect(self._mark_problems)
        self.status_changed.connect(self._place_minimap)

    @property
    def diagram(self) -> Diagram:
        return self._current_diagram()

    def set_marks(self, channel: str, marks: Mapping[str, NodeMark]) -> None:
        """Replace one channel's marks, which go by scene id. An empty mapping clears them."""
        channels = self.graph_painter.annotations.channels
        before = channels.get(channel, {})
        channels[channel] = dict(marks)
        for name in before.keys() | marks.keys():
            if before.get(name) != marks.get(name) and (scene := self.session.project_index.by_id.get(name)):
                self.redraw_scene(scene)
                self.minimap.invalidate()

    def content(self) -> QRectF:
        return self.diagram.bounds()

    def boxes(self) -> dict[SceneSource, QRectF]:
        return self.diagram.boxes

    def fitting_zoom(self, largest: float) -> float:
        return min(max(largest, self.zoom_levels[0]), 1.25)

    def add_scene(self, near: QPointF | None = None, then: Callable[[SceneSource], None] | None = None) -> None:
        """Ask for a name, and add a scene. `then` is called with it, in the same undo step."""
        node = node_around(self.visible().center() if near is None else near)
        node = free_position(self.diagram.nodes.values(), node) if near is None else node
        name = unique_name(scene_edits.UNNAMED_SCENE, (scene.model.title for scene in self.diagram.nodes))
        self.reveal(node)
        self.ask_name(QPointF(*node), "Scene name", name, partial(self._create, node, then))
        self._new_node = node

    def ask_name(self, corner: QPointF, what: str, name: str, accept: Callable[[str], None]) -> None:
        self.stop_fitting()
        self._new_node = None
        at = self.to_widget(corner + QPointF(4, 3)).toPoint()
        width = max(130, round((NODE_SIZE[0] - 8) * self.zoom))
        x, y = min(max(at.x(), 4), self.width() - width - 4), min(max(at.y(), 4), self.height() - 31)
        self._name_edit.setAccessibleName(what)
        self._name_edit.ask(QRect(x, y, width, 27), name, accept)
        self.update()

    def arrange(self, unpinning: list[SceneSource] | None = None) -> None:
        """Lay out all unpinned nodes again. The scenes in `unpinning` are unpinned first."""
        set_note(self.session.document, "node", dict.fromkeys(unpinning or ()), "Lay out automatically")
        self._auto_positions.clear()
        self.rebuild()
        self.fit()

    def reveal(self, node: NodePosition) -> None:
        """Bring a node into view, zooming out if that is enough to keep the others there too."""
        box = QRectF(*node, *NODE_SIZE)
        if not self.visible().contains(box):
            whole = self.content() | box.adjusted(-30, -30, 30, 30)
            zoom = min(self.zoom, self.width() / whole.width(), self.height() / whole.height())
            self.zoom, middle = (zoom, whole.center()) if zoom >= 0.45 else (self.zoom, box.center())
            self.centre_on(middle)

    def rebuild(self) -> None:
        """Drop the diagram. It is rebuilt when next needed, so edits in other tabs do not pay for it."""
        self._diagram = None
        self._routing.stop()
        self._item_pictures.clear()
        self.cancel_gesture()
        self.redraw_scene()
        self.status_changed.emit()

    def redraw_annotations(self) -> None:
        self.minimap.invalidate()
        self.redraw_scene()

    def draw_region(self, painter: QPainter, part: QRectF) -> None:
        self.graph_painter.paint(painter, self.diagram, part, self.dragged_scenes)

    def draw_dynamic(self, painter: QPainter) -> None:
        if self._new_node and self._name_edit.isVisible():
            painter.setPen(QPen(QColor(theme.ACCENT), 2, Qt.PenStyle.DashLine))
            painter.setBrush(QColor(theme.RAISED))
            painter.drawRoundedRect(box := QRectF(*self._new_node, *NODE_SIZE), 8, 8)
            draw_tag(painter, box.center() + QPointF(0, 14), "Type a name, then Enter")
        elif not (self.diagram.nodes or self.diagram.unreadable):
            painter.resetTransform()
            painter.setPen(QColor(theme.DIM))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Double-click to add the first scene.")

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.minimap.move(self.width() - self.minimap.width() - 10, self.height() - self.minimap.height() - 10)
        self._place_minimap()

    def _current_diagram(self) -> Diagram:
        if self._diagram is None:
            self._diagram = Diagram(
                self.session.project_index, self._auto_positions, self.collapsed_groups, self._router
            )
            self._router = self._diagram.router
            self._auto_positions |= {
                scene: node for scene, node in self._diagram.nodes.items() if not manual_position(scene)
            }
        return self._diagram

    def _route_wires(self) -> IncrementalTask[None]:
        for wire in self.diagram.wires:
            if wire.head and not wire.stubbed:
                path_of(wire)
                yield

    def _place_minimap(self) -> None:
        """Show the minimap only while part of the graph is out of view."""
        if self.isVisible():
            self.minimap.setVisible(not self.visible().contains(self.content().adjusted(50, 50, -50, -50)))
            self.minimap.update()

    def _create(self, node: NodePosition, then: Callable[[SceneSource], None] | None, name: str) -> None:
        document = self.session.document
        with self.session.attempt():
            with document.history.step("Add scene"):
                scene = scene_edits.add_scene(document, name, node)
                if then:
                    then(scene)
            self.scene_selection.set([scene])
        self.update()

    def _item_picture(self, item: str) -> QImage | None:
        if item not in self._item_pictures:
            self._item_pictures[item] = item_picture(self.session.art_cache, item)
        return self._item_pictures[item]

    def _mark_problems(self) -> None:
        problems = defaultdict(list)
        for problem in self.session.problems:
            problems[problem.file].append(problem)
        if problems != self.graph_painter.annotations.problems:
            self.graph_painter.annotations.problems = problems
            self.redraw_annotations()
