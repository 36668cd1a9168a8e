"""The plain shapes that stand in for entities with no art."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen

from doorsmith.backends.qt.images import PIXEL_FORMAT
from doorsmith.model.entities.appearance import Placeholder
from doorsmith.model.schema.base import DIRECTIONS, Facing

_COLOURS = {
    "player": "#5cb8ff",
    "door": "#e0a458",
    "locked door": "#e0a458",
    "pickup": "#ffe066",
    "solid": "#b39ddb",
    "loose": "#ef7b7b",
    "marker": "#7fd6c2",
}
_INK = "#1b1e26"


def token_image(token: Placeholder, facing: Facing, width: int, height: int) -> QImage:
    image = QImage(width, height, PIXEL_FORMAT)
    image.fill(Qt.GlobalColor.transparent)
    colour, unit = (
        QColor(_COLOURS[token.kind]),
        min(width / token.size[0], height / token.size[1], min(width, height) * 1.5),
    )
    line = max(1.0, unit / 16)
    box = QRectF(image.rect()).adjusted(line / 2, line / 2, -line / 2, -line / 2)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(_INK), line))
        painter.setBrush(colour)
        if token.kind == "marker":
            painter.setPen(QPen(colour, min(line, 2), Qt.PenStyle.DashLine))
            painter.setBrush(QColor(colour.red(), colour.green(), colour.blue(), 24))
            painter.drawRect(box)
        elif token.kind == "pickup":
            x, y = box.center().x(), box.center().y()
            painter.drawPolygon(
                [QPointF(x, box.top()), QPointF(box.right(), y), QPointF(x, box.bottom()), QPointF(box.left(), y)]
            )
        elif token.kind in ("door", "locked door"):
            _draw_door(painter, box, token.kind == "locked door")
        else:
            corner = unit * (0.1 if token.kind == "solid" else 0.3)
            painter.drawRoundedRect(box, corner, corner)
            if token.kind == "player":
                _draw_eyes(painter, box, facing)
    return image


def _draw_door(painter: QPainter, box: QRectF, locked: bool) -> None:
    width, height = box.width(), box.height()
    painter.drawRoundedRect(box, min(width, height) * 0.1, min(width, height) * 0.1)
    arch = QRectF(box.left() + width * 0.24, box.top() + height * 0.2, width * 0.52, height * 0.5)
    opening = QPainterPath(QPointF(arch.left(), box.bottom()))
    opening.arcTo(arch, 180, -180)
    opening.lineTo(arch.right(), box.bottom())
    painter.fillPath(opening, QColor("#8a5a2b" if locked else _INK))
    if locked:
        painter.setBrush(QColor(_INK))
        painter.drawEllipse(box.center(), width * 0.05, height * 0.05)
        painter.drawLine(box.center(), box.center() + QPointF(0, height * 0.22))


def _draw_eyes(painter: QPainter, box: QRectF, facing: Facing) -> None:
    (dx, dy), size = DIRECTIONS[facing], min(box.width(), box.height())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(_INK))
    for side in (-0.17, 0.17):
        painter.drawEllipse(box.center() + QPointF(dx * 0.16 + side, dy * 0.16) * size, size * 0.07, size * 0.11)
