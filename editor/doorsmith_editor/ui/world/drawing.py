"""Drawing for the world view. Lines and labels keep their size on screen at any zoom."""

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.ui.overview.scene_overview import SceneOverview
from doorsmith_editor.ui.rendering.text import draw_text, set_font
from doorsmith_editor.ui.style import theme

_LABEL_HEIGHT = 18


def draw_frame(painter: QPainter, box: QRectF, colour: str, pixels: float, dashed: bool = False) -> None:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(colour), pixels / painter.worldTransform().m11(), style))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box)


def draw_lines(painter: QPainter, lines: list[QLineF], colour: str, pixels: float) -> None:
    """Draw lines with a dark rim, so that they show over any art."""
    for line_colour, width in ((theme.LINE, pixels + 2), (colour, pixels)) if lines else ():
        painter.setPen(QPen(QColor(line_colour), width / painter.worldTransform().m11(), c=Qt.PenCapStyle.FlatCap))
        painter.drawLines(lines)


def draw_label(painter: QPainter, box: QRectF, text: str, colour: str) -> None:
    """Draw a label in the top left corner of a box, if there is room."""
    zoom = painter.worldTransform().m11()
    if box.width() * zoom < 44 or box.height() * zoom < _LABEL_HEIGHT + 8:
        return
    painter.save()
    painter.translate(box.topLeft())
    painter.scale(1 / zoom, 1 / zoom)
    set_font(painter, 11)
    label = QRectF(4, 4, min(painter.fontMetrics().horizontalAdvance(text) + 12, box.width() * zoom - 8), _LABEL_HEIGHT)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.translucent(theme.PANEL, 220))
    painter.drawRoundedRect(label, 4, 4)
    draw_text(painter, label, text, 11, colour, centred=True)
    painter.restore()


def near_line(point: QPointF, line: QLineF, reach: float) -> bool:
    """Whether a point is within `reach` of a horizontal or vertical line."""
    return QRectF(line.p1(), line.p2()).adjusted(-reach, -reach, reach, reach).contains(point)


def draw_scene(
    painter: QPainter, view: SceneOverview, scene: SceneSource, box: QRectF, *, placed: bool, draft: bool
) -> None:
    """Draw a scene's thumbnail, frame and title. One that is not `placed` in the world is dimmed."""
    painter.fillRect(box, QColor(theme.RAISED))
    side = max(box.width(), box.height())
    if side * view.zoom >= 12 and (image := view.thumbnails.get(scene, side * painter.deviceTransform().m11())):
        painter.setOpacity(1 if placed else 0.55)
        painter.drawImage(box, image)
        painter.setOpacity(1)
    draw_frame(painter, box, theme.BORDER if placed else theme.DIM, 1, dashed=not placed)
    note = " · draft" if draft else ""
    draw_label(painter, box, scene.model.title + note, theme.TEXT if placed else theme.DIM)
