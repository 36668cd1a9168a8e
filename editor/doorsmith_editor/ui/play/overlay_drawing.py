"""What the debug overlays and the player's trail draw with."""

from collections.abc import Iterable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from doorsmith.presentation.geometry import Point
from doorsmith_editor.ui.style import theme


def polygon_of(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def set_overlay_pen(painter: QPainter, colour: str, width: int = 2, fill: int = 0, dashed: bool = False) -> None:
    """A pen whose width does not follow the zoom, and a brush of its colour with `fill` as the alpha."""
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    pen = QPen(QColor(theme.over_art(colour)), width * painter.device().devicePixelRatioF(), style)
    pen.setCosmetic(True)
    painter.setPen(pen)
    painter.setBrush(theme.translucent(theme.over_art(colour), fill))
