"""What stands still in a view, drawn once into square pieces, so that panning only copies them."""

import math
from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith_editor.ui import theme
from doorsmith_editor.ui.viewport import Viewport

_SIDE = 256
"""In device pixels."""
_SCREENS_KEPT, _FEWEST_KEPT = 4, 256


class Backdrop:
    def __init__(self, draw: Callable[[QPainter, QRectF], None]) -> None:
        """`draw` gets a painter that counts in the view's content, and the part of that to draw."""
        self._draw = draw
        self._pieces: dict[tuple[int, int], QImage] = {}
        """The one used last comes last."""
        self._scale, self._ground = 1.0, ""

    def forget(self, part: QRectF | None = None) -> None:
        if part is None:
            self._pieces.clear()
        elif self._pieces:
            columns, rows = _covering(QRectF(part.topLeft() * self._scale, part.size() * self._scale))
            self._pieces = {(x, y): each for (x, y), each in self._pieces.items() if x not in columns or y not in rows}

    def paint(self, painter: QPainter, view: Viewport) -> None:
        ratio = view.devicePixelRatioF()
        if (view.zoom * ratio, theme.CANVAS) != (self._scale, self._ground):
            self._pieces, self._scale, self._ground = {}, view.zoom * ratio, theme.CANVAS
        origin = (view.origin * ratio).toPoint()
        columns, rows = _covering(QRectF(-QPointF(origin), view.size().toSizeF() * ratio))
        keys = [(x, y) for y in rows for x in columns]
        if missing := [key for key in keys if key not in self._pieces]:
            # A strip at a time, since a shape that spans several pieces costs as much for each as for all.
            by_column = len({x for x, _ in missing}) < len({y for _, y in missing})
            for line in {key[not by_column] for key in missing}:
                self._fill([key for key in missing if key[not by_column] == line], view, ratio)
        painter.save()
        painter.scale(1 / ratio, 1 / ratio)
        for x, y in keys:
            piece = self._pieces[x, y] = self._pieces.pop((x, y))
            painter.drawImage(origin.x() + x * _SIDE, origin.y() + y * _SIDE, piece)
        painter.restore()
        while len(self._pieces) > max(_FEWEST_KEPT, _SCREENS_KEPT * len(keys)):
            del self._pieces[next(iter(self._pieces))]

    def _fill(self, keys: list[tuple[int, int]], view: Viewport, ratio: float) -> None:
        (left, top), (right, bottom) = keys[0], keys[-1]
        strip = QImage((right - left + 1) * _SIDE, (bottom - top + 1) * _SIDE, QImage.Format.Format_RGB32)
        strip.fill(QColor(self._ground))
        strip.setDevicePixelRatio(ratio)
        part = QRectF(QPointF(left, top) * _SIDE / self._scale, strip.size().toSizeF() / self._scale)
        with QPainter(strip) as painter:
            painter.setFont(view.font())
            painter.scale(view.zoom, view.zoom)
            painter.translate(-part.topLeft())
            self._draw(painter, part)
        strip.setDevicePixelRatio(1)
        for x, y in keys:
            self._pieces[x, y] = strip.copy((x - left) * _SIDE, (y - top) * _SIDE, _SIDE, _SIDE)


def _covering(pixels: QRectF) -> tuple[range, range]:
    return (
        range(math.floor(pixels.left() / _SIDE), math.ceil(pixels.right() / _SIDE)),
        range(math.floor(pixels.top() / _SIDE), math.ceil(pixels.bottom() / _SIDE)),
    )
