"""Drawing the graph, for the window and for a picture alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from doorsmith.core.problems import Severity
from doorsmith.model.sources import SceneSource
from doorsmith_editor.ui import theme
from doorsmith_editor.ui.graph.diagram import PORT_RADIUS, TITLE_HEIGHT, Diagram, Edge
from doorsmith_editor.ui.widgets import draw_tag

_SMALLEST_DETAILED_ZOOM = 0.1


@dataclass
class Marks:
    """What stands out."""

    selected: SceneSource | None = None
    hovered: SceneSource | None = None
    hovered_edge: Edge | None = None
    ports: bool = False
    severities: Mapping[str, Severity] = field(default_factory=dict)
    """The worst problem in each file."""


class GraphPainter:
    def __init__(self, thumbnail: Callable[[SceneSource], QImage | None]) -> None:
        self._thumbnail = thumbnail
        self._port_icon = theme.icon("arrow-right-bold", theme.DIM)
        self._badges = {"error": theme.icon("alert-circle", theme.ERROR), "warning": theme.icon("alert", theme.WARNING)}

    def paint(self, painter: QPainter, diagram: Diagram, visible: QRectF, marks: Marks) -> None:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        edges = [
            each for each in diagram.edges if (diagram.box(each.origin) | diagram.box(each.target)).intersects(visible)
        ]
        for edge in edges:
            lit = edge is marks.hovered_edge or marks.selected in (edge.origin, edge.target)
            draw_arrow(
                painter, diagram.line(edge), theme.ACCENT if lit else theme.DIM, not any(x.is_door for x in edge.links)
            )
        far_out = painter.transform().m11() < _SMALLEST_DETAILED_ZOOM
        for scene in diagram.nodes:
            if not diagram.box(scene).intersects(visible):
                continue
            if far_out:
                painter.fillRect(diagram.box(scene), QColor(theme.ACCENT if scene is marks.selected else theme.DIM))
            else:
                self._node(painter, diagram, scene, marks)
        for edge in edges:
            if edge.caption and not far_out:
                line = diagram.line(edge)
                aside = line.normalVector().unitVector()
                draw_tag(painter, line.center() - QPointF(aside.dx() * 36, aside.dy() * 14), edge.caption)

    def _node(self, painter: QPainter, diagram: Diagram, scene: SceneSource, marks: Marks) -> None:
        box, is_draft = diagram.box(scene), scene not in diagram.registered
        border = theme.ACCENT if scene is marks.selected else theme.DIM if scene is marks.hovered else theme.BORDER
        style = Qt.PenStyle.DashLine if is_draft else Qt.PenStyle.SolidLine
        painter.setPen(QPen(QColor(border), 2 if scene is marks.selected else 1.2, style))
        painter.setBrush(QColor(theme.RAISED))
        painter.drawRoundedRect(box, 8, 8)

        well = box.adjusted(5, TITLE_HEIGHT, -5, -5)
        painter.fillRect(well, QColor(theme.LINE))
        if image := self._thumbnail(scene):
            picture = QRectF(QPointF(), QSizeF(image.size()).scaled(well.size(), Qt.AspectRatioMode.KeepAspectRatio))
            picture.moveCenter(well.center())
            painter.drawImage(picture, image)
        if scene is diagram.startup:
            _ribbon(painter, well, "START", theme.ACCENT)
        elif is_draft:
            _ribbon(painter, well, "DRAFT", theme.DIM)

        title = QRectF(box.x() + 10, box.y(), box.width() - 40, TITLE_HEIGHT)
        if severity := marks.severities.get(scene.path):
            self._badges[severity].paint(painter, QRectF(title.right() - 18, title.y() + 7, 18, 18).toRect())
            title.setRight(title.right() - 20)
        _set_font(painter, 14)
        painter.setPen(QColor(theme.TEXT))
        text = painter.fontMetrics().elidedText(scene.model.title, Qt.TextElideMode.ElideRight, int(title.width()))
        painter.drawText(title, Qt.AlignmentFlag.AlignVCenter, text)
        if marks.ports:
            port = diagram.port(scene)
            painter.setPen(QPen(QColor(theme.ACCENT if scene is marks.hovered else theme.FAINT), 1.2))
            painter.setBrush(QColor(theme.FIELD))
            painter.drawEllipse(port, PORT_RADIUS, PORT_RADIUS)
            self._port_icon.paint(painter, QRectF(port.x() - 7, port.y() - 7, 14, 14).toRect())


def draw_arrow(painter: QPainter, line: QLineF, colour: str, dashed: bool = False) -> None:
    if line.length() < 12:
        return
    way = (line.p2() - line.p1()) / line.length()
    neck, wing = line.p2() - way * 12, QPointF(-way.y(), way.x()) * 5.5
    painter.setPen(QPen(QColor(colour), 2, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.drawLine(line.p1(), neck)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawPolygon([line.p2(), neck + wing, neck - wing])


def _ribbon(painter: QPainter, well: QRectF, text: str, colour: str) -> None:
    box = QRectF(well.x() + 4, well.y() + 4, 52, 18)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    painter.drawRoundedRect(box, 4, 4)
    _set_font(painter, 11)
    painter.setPen(QColor(theme.INK))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _set_font(painter: QPainter, pixels: int) -> None:
    font = QFont(painter.font())
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # hinted letters space badly when zoomed
    painter.setFont(font)
