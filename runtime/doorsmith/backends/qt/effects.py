"""Lighting and particles."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRadialGradient

from doorsmith.backends.qt.view import View
from doorsmith.model.components.effects import Light

_FALLOFF = ((0, 1), (0.35, 0.85), (0.7, 0.3), (1, 0))


def draw_lighting(
    painter: QPainter,
    view: View,
    tile_size: int,
    ambient: str,
    lights: Sequence[tuple[Light, float, float]],
    time_ms: int,
) -> None:
    """Multiply the picture by the ambient light, brightened by each point light, given with its place in tiles."""
    # One sample for each pixel of the art, which is cheaper than the screen's and matches the art's grain.
    left, top, right, bottom = view.visible()
    left, top = math.floor(left), math.floor(top)
    glow = QImage(math.ceil(right) - left, math.ceil(bottom) - top, QImage.Format.Format_RGB32)
    glow.fill(QColor(ambient))
    with QPainter(glow) as lamp:
        # Adding would clip one channel before the others, and ring each light with a false colour.
        lamp.setCompositionMode(QPainter.CompositionMode.CompositionMode_Screen)
        lamp.setPen(Qt.PenStyle.NoPen)
        for light, x, y in lights:
            phase = time_ms / 1000 + x * 0.37 + y * 0.61
            waver = light.flicker * (0.12 * math.sin(phase * 11) + 0.08 * math.sin(phase * 17.3))
            centre, radius = QPointF(x * tile_size - left, y * tile_size - top), light.radius * tile_size * (1 + waver)
            box = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
            if box.intersects(QRectF(glow.rect())):
                gradient, colour = QRadialGradient(centre, radius), QColor(light.color)
                for distance, strength in _FALLOFF:
                    colour.setAlphaF(strength)
                    gradient.setColorAt(distance, colour)
                lamp.fillRect(box, gradient)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
    painter.drawImage(view.device_rect(left, top, left + glow.width(), top + glow.height()), glow)
    painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)


def draw_particles(painter: QPainter, view: View, tile_size: int, rows: np.ndarray) -> None:
    """They are drawn after the lighting, so they glow in the dark. Each fades over the second half of its life."""
    if not len(rows):
        return
    unit, area = tile_size * view.scale, view.area
    sides = np.maximum(1, np.round(rows["size"] * unit))
    corners = np.round(rows["position"] * unit + (view.x, view.y) - sides[:, None] / 2)
    alphas = (np.clip(2 - 2 * rows["age"] / rows["life"], 0, 1) * 255).astype(np.uint32)
    seen = ((corners + sides[:, None] >= (area.left(), area.top())) & (corners <= (area.right(), area.bottom()))).all(
        axis=1
    )
    table = np.column_stack((corners, sides, alphas << 24 | rows["color"]))[seen].astype(np.int64)
    for x, y, side, colour in table.tolist():
        painter.fillRect(QRect(x, y, side, side), QColor.fromRgba(colour))
