"""Outlines and tints that show on both light and dark art."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from doorsmith.backends.qt.images import image_of
from doorsmith.model.scene.tilemap import Mask
from doorsmith.presentation.geometry import PixelRect
from doorsmith.presentation.view import View
from doorsmith_editor.ui.style import theme

_MAX_EDGES = 3000
_MAX_WIDE_FRAMES = 300


def outline(painter: QPainter, box: QRectF, colour: str | None = None, fill: int = 0) -> None:
    """Outline a box, by default in the accent colour. `fill` is the alpha of its tint."""
    outline_all(painter, [box], colour or theme.ACCENT, fill)


def outline_all(painter: QPainter, boxes: Sequence[QRectF], colour: str, fill: int = 0) -> None:
    """Outline many boxes at once."""
    if not boxes:
        return
    colour = theme.over_art(colour)
    painter.setBrush(theme.translucent(colour, fill) if fill else Qt.BrushStyle.NoBrush)
    # Wide lines are slow to draw, so a great many frames are thin.
    for pen in _pens(colour) if len(boxes) <= _MAX_WIDE_FRAMES else [QPen(QColor(colour), 0)]:
        painter.setPen(pen)
        painter.drawRects(boxes)
        painter.setBrush(Qt.BrushStyle.NoBrush)


def draw_mask(painter: QPainter, box: QRectF, mask: Mask, colour: str, fill: int) -> None:
    """Tint the cells of a box that are set in a mask, and outline them."""
    if fill:
        red, green, blue = (part * fill // 255 for part in QColor(theme.over_art(colour)).rgb().to_bytes(4)[1:])
        tint = fill << 24 | red << 16 | green << 8 | blue
        painter.drawImage(box, image_of(mask * np.uint32(tint)))
    width, height = box.width() / mask.shape[1], box.height() / mask.shape[0]
    sides = [np.argwhere(np.diff(mask, axis=axis, prepend=False, append=False)) for axis in (0, 1)]
    if sum(map(len, sides)) <= _MAX_EDGES:
        lines = [
            QLineF(x, y, x + dx, y + dy)
            for cells, (dx, dy) in zip(sides, ((width, 0), (0, height)), strict=True)
            for y, x in (cells * (height, width) + (box.top(), box.left())).tolist()
        ]
        for pen in _pens(colour):
            painter.setPen(pen)
            painter.drawLines(lines)


@contextmanager
def device_view(painter: QPainter, shift: QPointF | None = None) -> Iterator[View]:
    """Switch a painter from scene pixels to device pixels, and yield the view that the renderers need."""
    device = painter.device()
    ratio = painter.device().devicePixelRatioF()
    origin = painter.transform().map(shift or QPointF()) * ratio
    scale = painter.transform().m11() * ratio
    painter.save()
    try:
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        area = PixelRect(0, 0, round(device.width() * ratio), round(device.height() * ratio))
        yield View(scale, round(origin.x()), round(origin.y()), area)
    finally:
        painter.restore()


def _pens(colour: str) -> Iterator[QPen]:
    for pen_colour, width in ((QColor(0, 0, 0, 150), 4), (QColor(theme.over_art(colour)), 2)):
        pen = QPen(pen_colour, width, j=Qt.PenJoinStyle.MiterJoin)
        pen.setCosmetic(True)
        yield pen
