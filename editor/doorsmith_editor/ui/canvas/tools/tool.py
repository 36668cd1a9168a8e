"""What every canvas tool is, and how they draw their previews."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from doorsmith.backends.qt.images import image_of
from doorsmith.backends.qt.sprite_renderer import SpriteBatch
from doorsmith.backends.qt.view import View
from doorsmith.model.map.layers import Layer
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith_editor.project.painting.tile_painting import Shape
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.canvas.toolbox import Toolbox
from doorsmith_editor.ui.style import theme

_LARGEST_MASK = 512
_MOST_EDGES = 3000
_MOST_WIDE_FRAMES = 300


@dataclass(frozen=True)
class Pointer:
    point: QPointF
    """In scene pixels."""
    shift: bool = False
    control: bool = False
    secondary: bool = False
    """Whether the gesture is with the right button."""


class Tool:
    """All that it changes between a press and its release is one undo step, named `label`."""

    label = ""

    def __init__(self, canvas_scene: CanvasScene, toolbox: Toolbox) -> None:
        self.canvas_scene = canvas_scene
        self.toolbox = toolbox
        self.session = canvas_scene.session
        self.document = canvas_scene.session.document
        self.scene = canvas_scene.scene

    @property
    def hint(self) -> str:
        raise NotImplementedError

    def press(self, pointer: Pointer) -> None:
        """May raise `EditError`, to refuse the gesture."""

    def drag(self, pointer: Pointer) -> None:
        pass

    def release(self, pointer: Pointer) -> None:
        pass

    def preview(self, painter: QPainter, pointer: Pointer) -> None:
        """Show what a press, or the release, would do. The painter works in scene pixels."""


def outline(painter: QPainter, box: QRectF, colour: str | None = None, fill: int = 0) -> None:
    """A frame that shows on light art and on dark. In the accent colour if given none."""
    outline_all(painter, [box], colour or theme.ACCENT, fill)


def outline_all(painter: QPainter, boxes: Sequence[QRectF], colour: str, fill: int = 0) -> None:
    colour = theme.over_art(colour)
    painter.setBrush(theme.translucent(colour, fill) if fill else Qt.BrushStyle.NoBrush)
    # Wide lines are slow to draw, so a great many frames are thin.
    for pen in _pens(colour) if len(boxes) <= _MOST_WIDE_FRAMES else [QPen(QColor(colour), 0)]:
        painter.setPen(pen)
        painter.drawRects(boxes)
        painter.setBrush(Qt.BrushStyle.NoBrush)


def draw_shape(
    painter: QPainter, canvas_scene: CanvasScene, shape: Shape, layer: Layer | None, colour: str, fill: int
) -> None:
    ys, xs = shape
    if not len(ys):
        return
    area = CellRect(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
    # A long line in a huge scene has a huge box, so far out several cells share a pixel.
    stride = math.ceil(max(area.size) / _LARGEST_MASK)
    mask = np.zeros([math.ceil(side / stride) for side in area.size[::-1]], np.bool_)
    mask[(ys - area.top) // stride, (xs - area.left) // stride] = True
    draw_mask(painter, canvas_scene.pixels(area, layer), mask, colour, fill)


def draw_mask(painter: QPainter, box: QRectF, mask: Mask, colour: str, fill: int) -> None:
    """Tint some of the cells of a box, and draw a line round them."""
    if fill:
        red, green, blue = (part * fill // 255 for part in QColor(theme.over_art(colour)).rgb().to_bytes(4)[1:])
        tint = fill << 24 | red << 16 | green << 8 | blue
        painter.drawImage(box, image_of(mask * np.uint32(tint)))
    width, height = box.width() / mask.shape[1], box.height() / mask.shape[0]
    sides = [np.argwhere(np.diff(mask, axis=axis, prepend=False, append=False)) for axis in (0, 1)]
    if sum(map(len, sides)) <= _MOST_EDGES:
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
    """For the renderers, which work in device pixels, from a painter that works in scene pixels."""
    device, ratio = painter.device(), painter.device().devicePixelRatioF()
    origin, scale = painter.transform().map(shift or QPointF()) * ratio, painter.transform().m11() * ratio
    painter.save()
    try:
        painter.setTransform(QTransform.fromScale(1 / ratio, 1 / ratio))
        area = QRect(0, 0, round(device.width() * ratio), round(device.height() * ratio))
        yield View(scale, round(origin.x()), round(origin.y()), area)
    finally:
        painter.restore()


def draw_sprites(
    painter: QPainter, canvas_scene: CanvasScene, crowd: SpriteBatch, opacity: float, shift: QPointF | None = None
) -> None:
    with device_view(painter, shift) as view:
        painter.setOpacity(opacity)
        canvas_scene.session.art_cache.sprites.paint(
            painter, view, canvas_scene.dimensions.tile_size, crowd, markers=True
        )


def _pens(colour: str) -> Iterator[QPen]:
    for ink, width in ((QColor(0, 0, 0, 150), 4), (QColor(theme.over_art(colour)), 2)):
        pen = QPen(ink, width, j=Qt.PenJoinStyle.MiterJoin)
        pen.setCosmetic(True)
        yield pen
