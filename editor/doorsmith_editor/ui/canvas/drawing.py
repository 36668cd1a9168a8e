"""Drawing shared by the canvas's tools and overlays. The painter works in scene pixels."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from doorsmith.model.map.layers import Layer
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.presentation.scene.sprites import SpriteBatch
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting.cell_shapes import Shape
from doorsmith_editor.ui.canvas.canvas_scene import CanvasScene
from doorsmith_editor.ui.rendering.outlines import device_view, draw_mask, outline

ZONE_COLOUR = "#d65cff"
"""Not a theme colour, since it must show over grass, water and stone."""
_LARGEST_MASK = 512


def draw_shape(
    painter: QPainter, canvas_scene: CanvasScene, shape: Shape, layer: Layer | None, colour: str, fill: int
) -> None:
    """Tint and outline a set of cells on a layer's grid."""
    ys, xs = shape
    if not len(ys):
        return
    area = CellRect(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
    if len(ys) == 1:
        outline(painter, canvas_scene.pixels(area, layer), colour, fill)
        return
    # A long line has a huge bounding box, so the mask is downsampled.
    stride = math.ceil(max(area.size) / _LARGEST_MASK)
    mask = np.zeros([math.ceil(side / stride) for side in area.size[::-1]], np.bool_)
    mask[(ys - area.top) // stride, (xs - area.left) // stride] = True
    draw_mask(painter, canvas_scene.pixels(area, layer), mask, colour, fill)


def draw_sprites(
    painter: QPainter,
    canvas_scene: CanvasScene,
    sprite_batch: SpriteBatch,
    opacity: float,
    shift: QPointF | None = None,
) -> None:
    """Draw a batch of sprites, moved by `shift` scene pixels."""
    with device_view(painter, shift) as view:
        painter.setOpacity(opacity)
        canvas_scene.session.art_cache.draw_sprites(painter, view, canvas_scene.dimensions.tile_size, sprite_batch)


def draw_archetype(
    painter: QPainter, canvas_scene: CanvasScene, archetype: str | None, point: Point, opacity: float = 0.75
) -> None:
    """Draw a translucent preview of an archetype at a point in tiles."""
    art_cache = canvas_scene.session.art_cache
    side = canvas_scene.dimensions.tile_size
    appearance = art_cache.appearance(archetype)
    left, top, width, height = art_cache.sprites.extent(appearance)
    box = QRectF((point[0] + left) * side, (point[1] + top) * side, width * side, height * side)
    if not painter.transform().mapRect(box).intersects(painter.window()):
        return
    size = painter.deviceTransform().mapRect(box).size()
    painter.setOpacity(opacity)
    across, down = (min(max(1, round(each)), 1024) for each in size.toTuple())
    painter.drawImage(box, art_cache.sprite_image(appearance, across, down))
    painter.setOpacity(1)
