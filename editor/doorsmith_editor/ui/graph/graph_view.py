"""The graph in the window, and its gestures."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from doorsmith.model.base import Facing
from doorsmith.model.sources import SceneSource
from doorsmith_editor.analysis.layout import NODE_SIZE, Node, arranged, free_node
from doorsmith_editor.project import scene_edits
from doorsmith_editor.project.naming import numbered
from doorsmith_editor.project.wiring import connect
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.graph.diagram import PORT_RADIUS, Diagram
from doorsmith_editor.ui.graph.name_box import NameBox
from doorsmith_editor.ui.graph.painter import GraphPainter, Marks, draw_arrow
from doorsmith_editor.ui.session import Session
from doorsmith_editor.ui.thumbnails import Thumbnails
from doorsmith_editor.ui.viewport import Viewport
from doorsmith_editor.ui.widgets import draw_tag

_SNAP = 10


@dataclass
class _Drag:
    """A node being moved. Over another node, or when begun on its port, it draws a pair of doors instead."""

    scene: SceneSource
    home: Node
    start: QPointF
    now: QPointF
    from_port: bool
    target: SceneSource | None = None


class GraphView(Viewport):
    menu_wanted = Signal(QPoint)
    zoom_levels = (0.03, 0.05, 0.08, 0.12, 0.18, 0.25, 0.35, 0.5, 0.65, 0.8, 1.0, 1.25, 1.6, 2.0)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.diagram = Diagram(session.survey, {})
        self._automatic = _automatic_nodes(self.diagram)
        self._session = session
        self._thumbnails = Thumbnails(session)
        self._painter = GraphPainter(self._thumbnails.get)
        self._marks = Marks(ports=True)
        self._drag: _Drag | None = None
        self._name_box = NameBox(self)
        self._new_node: Node | None = None
        self._thumbnails.ready.connect(self._repaint)
        session.settled.connect(self._rebuild)
        session.selection_changed.connect(self._repaint)
        session.problems_changed.connect(self._mark_problems)

    @property
    def hint(self) -> str:
        if self._marks.hovered_edge:
            return "Double-click to go to this door."
        return "Drag a scene onto another to join them. Double-click a scene to edit it, or empty space to add one."

    def content(self) -> QRectF:
        return self.diagram.bounds()

    def fitting_zoom(self, largest: float) -> float:
        return min(max(largest, self.zoom_levels[0]), 1.25)

    def add_scene(self, near: QPointF | None = None) -> None:
        """Ask for a name where the new node will stand."""
        point = self.to_content(QRectF(self.rect()).center()) if near is None else near
        corner = _snapped(point - QPointF(*NODE_SIZE) / 2)
        node = self._new_node = corner if near is not None else free_node(self.diagram.nodes.values(), corner)
        name = numbered("New scene", (scene.model.title for scene in self.diagram.nodes))
        self._name_box.ask(self._title_box(node), name, partial(self._create, node))

    def rename(self, scene: SceneSource) -> None:
        self._new_node = None
        self._name_box.ask(self._title_box(self.diagram.nodes[scene]), scene.model.title, partial(self._rename, scene))

    def arrange(self) -> None:
        self._move_nodes(arranged(self._session.survey))
        self.fit()

    def reveal(self, node: Node) -> None:
        """Bring a node into view, zooming out if that is enough to keep the others there too."""
        box = QRectF(*node, *NODE_SIZE)
        if not self._visible().contains(box):
            whole = self.content() | box.adjusted(-30, -30, 30, 30)
            zoom = min(self.zoom, self.width() / whole.width(), self.height() / whole.height())
            self.zoom, middle = (zoom, whole.center()) if zoom >= 0.45 else (self.zoom, box.center())
            self.centre_on(middle)

    def paintEvent(self, event: QPaintEvent) -> None:
        source, drag = self._session.selection.source, self._drag
        self._marks.selected = source if isinstance(source, SceneSource) else None
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.CANVAS))
            painter.setPen(QColor(theme.DIM))
            if not self.diagram.nodes and not self._name_box.isVisible():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Double-click to add the first scene.")
            painter.translate(self.origin)
            painter.scale(self.zoom, self.zoom)
            self._painter.paint(painter, self.diagram, self._visible(), self._marks)
            if self._new_node and self._name_box.isVisible():
                painter.setPen(QPen(QColor(theme.ACCENT), 2, Qt.PenStyle.DashLine))
                painter.setBrush(QColor(theme.RAISED))
                painter.drawRoundedRect(box := QRectF(*self._new_node, *NODE_SIZE), 8, 8)
                draw_tag(painter, box.center() + QPointF(0, 14), "Type a name, then Enter")
            if drag and (drag.target or drag.from_port):
                start = self.diagram.port(drag.scene) if drag.from_port else drag.start
                draw_arrow(painter, QLineF(start, drag.now), theme.ACCENT, dashed=drag.target is None)
                painter.resetTransform()
                words = f"Join to {drag.target.model.title}" if drag.target else "Drop on another scene"
                draw_tag(painter, self.to_widget(drag.now) + QPointF(0, -22), words, theme.ACCENT)

    def pressed(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        scene = self.diagram.node_at(point)
        self._session.select(scene or self._session.project.game)
        if event.button() == Qt.MouseButton.LeftButton and scene:
            from_port = QLineF(point, self.diagram.port(scene)).length() <= PORT_RADIUS + 4
            self._drag = _Drag(scene, self.diagram.nodes[scene], point, point, from_port)
        elif event.button() == Qt.MouseButton.LeftButton:
            self.start_pan(event)

    def moved(self, event: QMouseEvent) -> None:
        point, drag, marks = self.to_content(event.position()), self._drag, self._marks
        if drag and (drag.now != drag.start or QLineF(point, drag.start).length() * self.zoom > 4):
            drag.now, drag.target = point, self.diagram.node_at(point, ignoring=drag.scene)
            stays = drag.target or drag.from_port
            self.diagram.nodes[drag.scene] = drag.home if stays else _snapped(QPointF(*drag.home) + point - drag.start)
        marks.hovered = drag.target if drag else self.diagram.node_at(point)
        marks.hovered_edge = None if drag or marks.hovered else self.diagram.edge_at(point)
        self.status_changed.emit()
        self.update()

    def released(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if drag and drag.target:
            self._join(drag.scene, drag.target)
        elif drag and self.diagram.nodes[drag.scene] != drag.home:
            self._move_nodes({drag.scene: self.diagram.nodes[drag.scene]})
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = self.to_content(event.position())
        if event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif scene := self.diagram.node_at(point):
            self._session.open_scene(scene)
        elif edge := self.diagram.edge_at(point):
            self._session.open_scene(edge.origin, edge.links[0].spot.subject)
        else:
            self.add_scene(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        source = self._session.selection.source
        if event.key() == Qt.Key.Key_Escape and self._drag:
            self.diagram.nodes[self._drag.scene], self._drag = self._drag.home, None
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(source, SceneSource):
            self._session.open_scene(source)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def _join(self, a: SceneSource, b: SceneSource) -> None:
        session, way = self._session, self.diagram.box(b).center() - self.diagram.box(a).center()
        sideways: Facing = "east" if way.x() >= 0 else "west"
        heading: Facing = sideways if abs(way.x()) >= abs(way.y()) else "south" if way.y() > 0 else "north"
        with session.attempt():
            with session.document.history.step("Connect scenes"):
                connect(session.document, a, b, heading)
                self._move_nodes({scene: self.diagram.nodes[scene] for scene in (a, b)})
            session.notify(f"Joined {a.model.title} and {b.model.title} with a pair of doors.")

    def _move_nodes(self, nodes: dict[SceneSource, Node]) -> None:
        scene_edits.move_nodes(self._session.document, nodes)

    def _create(self, node: Node, name: str) -> None:
        with self._session.attempt():
            self._session.select(scene_edits.add_scene(self._session.document, name, node))
        self.update()

    def _rename(self, scene: SceneSource, name: str) -> None:
        if name != scene.model.title:
            with self._session.attempt():
                scene_edits.set_scene(self._session.document, scene, scene.model.changed(name=name), "Rename scene")

    def _title_box(self, node: Node) -> QRect:
        self.hold_still()
        self.reveal(node)
        self.update()
        corner = self.to_widget(QPointF(*node) + QPointF(4, 3)).toPoint()
        return QRect(corner.x(), corner.y(), max(110, round((NODE_SIZE[0] - 8) * self.zoom)), 27)

    def _visible(self) -> QRectF:
        return QRectF(self.to_content(QPointF()), self.size().toSizeF() / self.zoom)

    def _rebuild(self) -> None:
        self.diagram, self._drag = Diagram(self._session.survey, self._automatic), None
        self._automatic |= _automatic_nodes(self.diagram)
        self.update()

    def _mark_problems(self) -> None:
        self._marks.severities = {problem.file: problem.severity for problem in reversed(self._session.problems)}
        self.update()

    def _repaint(self) -> None:
        self.update()


def _automatic_nodes(diagram: Diagram) -> dict[SceneSource, Node]:
    """The positions that no file stores. They are remembered, so that nodes do not jump about between edits."""
    return {scene: node for scene, node in diagram.nodes.items() if scene.model.editor is None}


def _snapped(point: QPointF) -> Node:
    return round(point.x() / _SNAP) * _SNAP, round(point.y() / _SNAP) * _SNAP
