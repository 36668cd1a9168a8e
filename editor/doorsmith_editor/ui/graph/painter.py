"""Draws the graph, for the view and for saved pictures."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from doorsmith.core.problems import Problem
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.layout.scene_graph import group_of, manual_position
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.ui.graph.diagram import TITLE_HEIGHT, Diagram, NodeGroup
from doorsmith_editor.ui.graph.marks import NodeMark
from doorsmith_editor.ui.graph.node_title import fit_title
from doorsmith_editor.ui.graph.wire_painter import DETAILED_ZOOM, WirePainter
from doorsmith_editor.ui.graph.wire_paths import path_of
from doorsmith_editor.ui.graph.wires import Wire
from doorsmith_editor.ui.rendering.text import IconCache, draw_badge, draw_text, set_font, text_colour_on
from doorsmith_editor.ui.style import theme

_MIN_ZOOM_FOR_NAMES = 0.16
"""Below this zoom, nodes are plain blocks."""
_HANDLE_ZOOM = 0.6
"""From this zoom, a title leaves room for the pin and the handle."""
_MIN_ZOOM_FOR_THUMBNAILS = 0.22
_MIN_ZOOM_FOR_HEADERS = 0.1
"""Below this zoom, a group's header is too thin for its name, which goes across the middle."""
_SMALLEST_THUMBNAIL = 12
_MOST_ROUTED_AT_ONCE = 300
_SMALLEST_TEXT = 10
"""In screen pixels. Groups' names are enlarged as the view zooms out, so that they are never smaller."""


@dataclass
class NodeAnnotations:
    """What is drawn on nodes besides the scenes themselves: problems, marks and search matches."""

    problems: Mapping[str, list[Problem]] = field(default_factory=dict)
    """By file."""
    channels: dict[str, Mapping[str, NodeMark]] = field(default_factory=dict)
    matches: Collection[SceneSource] | None = None
    """While there is a search, all other scenes are dimmed."""

    def marks_of(self, scenes: Iterable[SceneSource]) -> list[NodeMark]:
        return [mark for scene in scenes for marks in self.channels.values() if (mark := marks.get(scene.model.id))]

    def problems_of(self, scenes: Iterable[SceneSource]) -> list[Problem]:
        return [problem for scene in scenes for problem in self.problems.get(scene.path, ())]


class GraphPainter:
    """Draws nodes, groups and wires, with less detail the further the view is zoomed out."""

    def __init__(
        self,
        thumbnail: Callable[[SceneSource, float], QImage | None],
        item_picture: Callable[[str], QImage | None],
        route_later: Callable[[], None] | None = None,
    ) -> None:
        """`route_later` is called when too many wires lack a route to wait for them. It must draw the graph again."""
        self._route_later = route_later
        self.thumbnail = thumbnail
        self.annotations = NodeAnnotations()
        self.icons = IconCache()
        self.wires = WirePainter(self.icons, item_picture)

    def paint(self, painter: QPainter, diagram: Diagram, part: QRectF, dragged: Collection[SceneSource] = ()) -> None:
        """Draw a region of the graph, leaving out the `dragged` scenes and their wires."""
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        zoom = painter.worldTransform().m11()
        dragged_wires = set(diagram.wires_at(dragged))
        margin = 14 + 6 / zoom
        near = part.adjusted(-margin, -margin, margin, margin)
        groups = [each for each in diagram.groups.values() if near.intersects(each.box | each.header_at(zoom))]
        groups = [each for each in groups if not all(scene in dragged for scene in each.scenes)]
        for group in (each for each in groups if not each.collapsed):
            self.draw_group(painter, group)
        self._draw_wires(painter, diagram, near, dragged_wires)
        for scene in diagram.node_index.within(near):
            if scene not in dragged:
                self.draw_node(painter, diagram, scene)
        for box, problem in diagram.unreadable:
            self._draw_unreadable(painter, box, problem)
        for group in groups:
            if group.collapsed:
                self.draw_group(painter, group)
            elif zoom < _MIN_ZOOM_FOR_HEADERS:
                draw_text(painter, group.box, group.name, 15 / zoom, theme.TEXT, centred=True)
            else:
                _draw_group_name(painter, group)  # again, over any wire that crosses it
        if zoom >= DETAILED_ZOOM:
            for wire, end in diagram.end_index.within(near.adjusted(-80, -80, 80, 80) if diagram.hidden else part):
                if wire not in dragged_wires:
                    self.wires.draw_end(painter, wire, end)
                    self.wires.draw_badges(painter, wire, end)

    def _draw_wires(self, painter: QPainter, diagram: Diagram, part: QRectF, left_out: Collection[Wire]) -> None:
        wires = [wire for wire in diagram.wire_index.within(part) if wire.head and wire not in left_out]
        if painter.worldTransform().m11() >= DETAILED_ZOOM or diagram.is_small:
            for wire in wires:
                if path_of(wire).controlPointRect().adjusted(-1, -1, 1, 1).intersects(part):
                    self.wires.draw_line(painter, wire)
            return
        unrouted = {wire for wire in wires if not diagram.router.has_routed(wire)}
        if self._route_later and len(unrouted) > _MOST_ROUTED_AT_ONCE:
            self._route_later()
        else:
            unrouted.clear()
        self.wires.draw_hairlines(painter, wires, unrouted)

    def draw_node(self, painter: QPainter, diagram: Diagram, scene: SceneSource) -> None:
        box = diagram.boxes[scene]
        zoom = painter.worldTransform().m11()
        is_draft = scene not in diagram.registered
        group = diagram.groups.get(group_of(scene) or "")
        if zoom < _MIN_ZOOM_FOR_NAMES:
            colour = theme.ACCENT if scene is diagram.startup else group.colour if group else theme.FAINT
            painter.fillRect(box, theme.translucent(colour, 70 if is_draft else 190))
        else:
            border = theme.DIM if is_draft else group.colour if group else theme.BORDER
            painter.setPen(QPen(QColor(border), 1.3, Qt.PenStyle.DashLine if is_draft else Qt.PenStyle.SolidLine))
            painter.setBrush(QColor(theme.CANVAS if is_draft else theme.RAISED))
            painter.drawRoundedRect(box, 8, 8)
            self._draw_tint(painter, box, [scene], 85)  # under the picture, which keeps its own colours
            room = box.adjusted(10, 0, -30, 0) if zoom >= _HANDLE_ZOOM else box.adjusted(7, 0, -7, 0)
            title = fit_title(scene.model.title, painter.font().family(), room.width(), room.height(), zoom)
            frame = box.adjusted(5, title.height, -5, -5)
            if zoom >= _MIN_ZOOM_FOR_THUMBNAILS and frame.height() * zoom >= _SMALLEST_THUMBNAIL:
                self._draw_thumbnail(painter, diagram, scene, frame)
                room.setHeight(title.height)
            if zoom >= _HANDLE_ZOOM and manual_position(scene):
                self.icons.draw(painter, QRectF(room.right() + 4, box.y() + 9, 15, 15), "pin", theme.FAINT)
            title.draw(painter, room, theme.ACCENT if scene is diagram.startup and zoom < _HANDLE_ZOOM else theme.TEXT)
        self._draw_annotations(painter, box, [scene])

    def draw_group(self, painter: QPainter, group: NodeGroup) -> None:
        box = group.box
        zoom = painter.worldTransform().m11()
        text_colour = text_colour_on(group.colour)
        painter.setPen(QPen(QColor(group.colour), 1.5 if zoom >= DETAILED_ZOOM else 0))
        painter.setBrush(QColor(theme.RAISED) if group.collapsed else theme.translucent(group.colour, 24))
        if group.collapsed:
            painter.drawRoundedRect(box.adjusted(8, 8, -8, 7), 8, 8)  # a second card behind suggests a stack
        painter.drawRoundedRect(box, 8, 8)
        painter.setBrush(QColor(group.colour))
        painter.drawRoundedRect(group.header_at(zoom), 8, 8)
        arrow = "chevron-right" if group.collapsed else "chevron-down"
        self.icons.draw(painter, group.toggle.adjusted(5, 5, -5, -5), arrow, text_colour)
        self.icons.draw(painter, group.swatch.adjusted(7, 7, -7, -7), "palette-outline", text_colour)
        _draw_group_name(painter, group)
        if group.collapsed:
            body = box.adjusted(6, TITLE_HEIGHT, -6, 0)
            text = counted(len(group.scenes), "scene")
            far_out = zoom < DETAILED_ZOOM
            draw_text(painter, body, group.name if far_out else text, 48 if far_out else 22, theme.DIM, centred=True)
            self._draw_annotations(painter, box, group.scenes)

    def _draw_unreadable(self, painter: QPainter, box: QRectF, problem: Problem) -> None:
        painter.setPen(QPen(QColor(theme.ERROR), 2, Qt.PenStyle.DashLine))
        painter.setBrush(theme.translucent(theme.ERROR, 28))
        painter.drawRoundedRect(box, 8, 8)
        painter.save()
        font = QFont(painter.font())
        text = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        font.setPixelSize(round(min(max(14, _SMALLEST_TEXT / painter.worldTransform().m11()), 22)))
        painter.setFont(font)
        painter.setPen(QColor(theme.TEXT))
        cause = ": ".join(filter(None, (problem.where, problem.message)))
        painter.drawText(box.adjusted(12, 6, -12, -6), text, f"{problem.file} cannot be read\n{cause[:200]}")
        painter.restore()

    def _draw_thumbnail(self, painter: QPainter, diagram: Diagram, scene: SceneSource, frame: QRectF) -> None:
        painter.fillRect(frame, QColor(theme.LINE))
        if image := self.thumbnail(scene, frame.width() * painter.deviceTransform().m11()):
            picture = QRectF(QPointF(), QSizeF(image.size()).scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
            picture.moveCenter(frame.center())
            painter.setOpacity(1 if scene in diagram.registered else 0.5)
            painter.drawImage(picture, image)
            painter.setOpacity(1)
        row = QRectF(frame.x() + 4, frame.y() + 4, frame.width() - 8, 18)
        for shown, text, colour in (
            (scene is diagram.startup, "START", theme.ACCENT),
            (scene not in diagram.registered, "DRAFT", theme.DIM),
            (scene in diagram.from_anywhere, "FROM ANY SCENE", theme.PLACE),
        ):
            if shown and painter.worldTransform().m11() >= DETAILED_ZOOM:
                row.setLeft(row.left() + 4 + draw_badge(painter, row, text, colour))

    def _draw_tint(self, painter: QPainter, box: QRectF, scenes: list[SceneSource], alpha: int) -> None:
        for tint in dict.fromkeys(mark.tint for mark in self.annotations.marks_of(scenes) if mark.tint):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.translucent(tint, alpha))
            painter.drawRoundedRect(box, 8, 8)

    def _draw_annotations(self, painter: QPainter, box: QRectF, scenes: list[SceneSource]) -> None:
        zoom = painter.worldTransform().m11()
        annotations = self.annotations
        row = QRectF(box.x() + 9, box.bottom() - 27, box.width() - 44, 18)
        marks = annotations.marks_of(scenes) if annotations.channels else []
        if zoom < _MIN_ZOOM_FOR_NAMES:
            self._draw_tint(painter, box, scenes, 200)
        for mark in dict.fromkeys(marks):
            if mark.lit:
                draw_ring(painter, box, theme.translucent(theme.GOOD, 90), 6 + 5 / zoom)
            if mark.lit or mark.alarm:
                draw_ring(painter, box, QColor(theme.GOOD if mark.lit else theme.ERROR), 1 + 1.5 / zoom)
            if mark.badge and zoom >= DETAILED_ZOOM and row.width() > 24:
                colour = theme.ERROR if mark.alarm else mark.tint or theme.DIM
                row.setLeft(row.left() + 4 + draw_badge(painter, row, mark.badge, colour))
        if problems := annotations.problems_of(scenes):
            colour = theme.ERROR if any(each.severity == "error" for each in problems) else theme.WARNING
            radius = min(max(11, 7 / zoom), 44)
            badge = QRectF(box.right() - 2 * radius - 7, box.bottom() - 2 * radius - 7, 2 * radius, 2 * radius)
            painter.setPen(QPen(QColor(theme.CANVAS), 1.5))
            painter.setBrush(QColor(colour))
            painter.drawEllipse(badge)
            if zoom >= _MIN_ZOOM_FOR_NAMES:
                count = str(len(problems)) if 1 < len(problems) < 10 else "!"
                draw_text(painter, badge, count, radius * 1.3, text_colour_on(colour), centred=True)
        if annotations.matches is not None:
            if any(scene in annotations.matches for scene in scenes):
                draw_ring(painter, box, QColor(theme.PLACE), 2 / zoom)
            else:
                painter.fillRect(box.adjusted(-1, -1, 1, 1), theme.translucent(theme.CANVAS, 190))


def _draw_group_name(painter: QPainter, group: NodeGroup) -> None:
    zoom = painter.worldTransform().m11()
    title = group.header_at(zoom).adjusted(TITLE_HEIGHT, 2, -TITLE_HEIGHT, -2)
    pixels = min(max(14, _SMALLEST_TEXT / zoom), title.height())
    set_font(painter, pixels)
    title.setWidth(min(title.width(), painter.fontMetrics().horizontalAdvance(group.name) + pixels / 4))
    painter.fillRect(title, QColor(group.colour))
    draw_text(painter, title, group.name, pixels, text_colour_on(group.colour))


def draw_ring(painter: QPainter, box: QRectF, colour: QColor, width: float) -> None:
    painter.setPen(QPen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(box, 8, 8)
