"""Collision shapes and surfaces, drawn over art. The painter may work in any unit."""

import math
from collections.abc import Iterable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from doorsmith.model.map.polygons import Polygon
from doorsmith.model.scene.geometry import Feature, bounds_of
from doorsmith_editor.project.painting.outline_gestures import middles
from doorsmith_editor.ui.style import theme

_KINDS = {"solid": "#ff9d3c", "platform": "#5cc8ff", "area": "#d8d8e0"}
_HANDLE = 3.5
"""Half the side of a corner's handle, on the screen."""


def draw_features(painter: QPainter, features: Iterable[Feature]) -> None:
    """A shape is outlined in the colour of its kind. A surface tints it, a flow adds an arrow, and breaking a cross."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for feature in features:
        tint = _tint(feature)
        edge = tint or _KINDS["area"] if feature.is_cell else _KINDS[feature.kind]
        painter.setPen(_pen(painter, edge, 1 if feature.is_cell else 2, dashed=feature.kind == "area" and not tint))
        painter.setBrush(theme.translucent(tint or edge, 90 if tint or not feature.is_cell else 0))
        painter.drawPolygon(_polygon(feature.points))
        if any(feature.flow) or feature.breakable:
            _draw_marks(painter, feature)
    painter.restore()


def draw_handles(painter: QPainter, points: Polygon) -> None:
    """The chosen outline, with a square at each corner and a dot at the middle of each edge."""
    painter.save()
    to_screen = painter.transform()
    painter.resetTransform()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor("#ffffff"), 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPolygon(to_screen.map(_polygon(points)))
    painter.setPen(QPen(QColor("#202020"), 1))
    painter.setBrush(QColor("#ffffff"))
    for point in middles(points):
        painter.drawEllipse(to_screen.map(QPointF(*point)), 3, 3)
    corner = QPointF(_HANDLE, _HANDLE)
    for spot in (to_screen.map(QPointF(*point)) for point in points):
        painter.drawRect(QRectF(spot - corner, spot + corner))
    painter.restore()


def draw_draft(painter: QPainter, points: Polygon) -> None:
    """An outline that is being drawn."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(_pen(painter, "#ffffff", 1.5, dashed=True))
    painter.setBrush(theme.translucent(_KINDS["solid"], 60))
    painter.drawPolygon(_polygon(points))
    painter.setPen(_pen(painter, "#ffffff", 2 * _HANDLE))
    painter.drawPoints(_polygon(points))
    painter.restore()


def _tint(feature: Feature) -> str | None:
    if (surface := feature.surface) is None:
        return None
    tints = (
        (surface.pit, "#b060ff"),
        (surface.damage, "#ff4040"),
        (surface.water, "#3080ff"),
        (surface.grip < 1, "#a0ffff"),
        (any(surface.flow), "#ffe050"),
    )
    return next((colour for applies, colour in tints if applies), "#80e080")


def _draw_marks(painter: QPainter, feature: Feature) -> None:
    left, top, right, bottom = bounds_of(feature.points)
    centre = QPointF(left + right, top + bottom) / 2
    size = min(right - left, bottom - top) * 0.3
    lines = []
    if feature.breakable:
        lines += [QLineF(centre - QPointF(size, y), centre + QPointF(size, y)) for y in (size, -size)]
    if feature.surface and any(feature.flow):
        ahead = QPointF(*feature.flow) * (size / math.hypot(*feature.flow))
        aside = QPointF(-ahead.y(), ahead.x()) * 0.7
        lines += [QLineF(tail, centre + ahead) for tail in (centre - ahead, centre + aside, centre - aside)]
    for colour, width in (("#202020", 4), ("#ffffff", 2)):
        painter.setPen(_pen(painter, colour, width))
        painter.drawLines(lines)


def _polygon(points: Polygon) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def _pen(painter: QPainter, colour: str, width: float, dashed: bool = False) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    pen = QPen(QColor(colour), width * painter.device().devicePixelRatioF(), style)
    pen.setCosmetic(True)
    return pen
