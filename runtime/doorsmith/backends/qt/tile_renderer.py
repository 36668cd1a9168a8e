"""The one tile renderer: the canvas, thumbnails, `doorsmith render` and the game all draw with it.

A scene is drawn in cached chunks, each at the level of detail that the zoom needs, so a frame costs the same in a
huge scene as in a small one. A chunk is built by gathering tile pictures with NumPy, not by drawing them one by one.
"""

import math
from collections import OrderedDict
from dataclasses import dataclass
from itertools import chain, product
from typing import Literal, NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from doorsmith.backends.qt import greybox
from doorsmith.backends.qt.images import PIXEL_FORMAT, PixelArray
from doorsmith.backends.qt.mosaic import Window
from doorsmith.backends.qt.tile_art import TileArt
from doorsmith.backends.qt.view import View
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile, TileGrid, unique_codes
from doorsmith.model.scene.tilemap import Tilemap

Part = Literal["below", "ground", "above", "tiles"]
"""The background and the layers not above the entities; that less the sorted ones; those above; or all the layers
but backdrops, on a clear ground."""
_DEPTHS: dict[Part, tuple[str, ...]] = {
    "below": ("below", "sorted"),
    "ground": ("below",),
    "above": ("above",),
    "tiles": ("below", "sorted", "above"),
}

CHUNK = 256
_MOST_CHUNKS = 512  # 128 MB
_FEW_CHUNKS = 24


@dataclass
class _Chunk:
    image: QImage | None
    frames: dict[Tile, Tile]
    """The animated tiles in it, and what each shows."""


class _Stretch(NamedTuple):
    """Where a row or a column of chunks falls on the device, and how many of its own pixels are in the scene."""

    start: int
    length: int
    own_length: float

    @classmethod
    def of(cls, view: View, origin: int, index: int, level: int, side: int) -> "_Stretch":
        start, end = index * CHUNK << level, min(side, (index + 1) * CHUNK << level)
        return cls(origin + view.pixels(start), view.pixels(end) - view.pixels(start), (end - start) / (1 << level))


class TileRenderer:
    def __init__(self, terrain: Tilemap, art: TileArt) -> None:
        self.terrain = terrain
        self.art = art
        self._chunks: OrderedDict[tuple[Part, int, int, int], _Chunk] = OrderedDict()
        self._last_views: dict[Part, View] = {}
        self._greybox: dict[int, PixelArray] = {}

    def paint(self, painter: QPainter, view: View, part: Part, time_ms: int | None = None) -> None:
        """With no time, animated tiles are drawn still."""
        if part == "above" and not any(layer.depth == "above" and grid.tilesets for layer, grid in self.terrain.layers):
            return
        level = max(0, math.floor(math.log2(1 / view.scale)))
        span, (width, height) = CHUNK << level, self.terrain.dimensions.pixel_size
        left, top, right, bottom = view.visible()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, view.scale * (1 << level) < 1)
        columns = range(max(0, int(left // span)), math.ceil(min(right, width) / span))
        rows = range(max(0, int(top // span)), math.ceil(min(bottom, height) / span))
        self._look_ahead(view, part, level, columns, rows, time_ms)
        across = [_Stretch.of(view, view.x, x, level, width) for x in columns]
        for y in rows:
            down, high, source_high = _Stretch.of(view, view.y, y, level, height)
            for x, (along, wide, source_wide) in zip(columns, across, strict=True):
                if view.stale and not view.needs(QRect(along, down, wide, high)):
                    continue
                if (image := self._chunk(part, level, x, y, time_ms).image) is None:
                    continue
                if wide == high == source_wide == source_high == CHUNK:
                    painter.drawImage(along, down, image)
                else:
                    painter.drawImage(QRectF(along, down, wide, high), image, QRectF(0, 0, source_wide, source_high))

    def invalidate(self, pixels: QRect) -> QRect:
        """Forget what was drawn of the cells in this part of the scene. Gives the part that may now look different."""
        dimensions = self.terrain.dimensions
        spills = (
            self.art.reach(grid.tilesets, dimensions.grid(layer)) * max(dimensions.grid(layer))
            for layer, grid in self.terrain.layers
        )
        margin = max([dimensions.tile_size, *spills])
        stale = pixels.adjusted(-margin, -margin, margin, margin)
        for key in list(self._chunks):
            span = CHUNK << key[1]
            if stale.intersects(QRect(key[2] * span, key[3] * span, span, span)):
                del self._chunks[key]
        return stale

    def _look_ahead(self, view: View, part: Part, level: int, columns: range, rows: range, time_ms: int | None) -> None:
        """Build one chunk that a moving view is coming to, or a whole column of them would fall due in one frame."""
        last, self._last_views[part] = self._last_views.get(part, view), view
        span, (width, height) = CHUNK << level, self.terrain.dimensions.pixel_size
        ahead_x = [columns.stop] if view.x < last.x else [columns.start - 1] if view.x > last.x else []
        ahead_y = [rows.stop] if view.y < last.y else [rows.start - 1] if view.y > last.y else []
        for x, y in chain(product(ahead_x, [*rows, *ahead_y]), product(columns, ahead_y)):
            if 0 <= x * span < width and 0 <= y * span < height and (part, level, x, y) not in self._chunks:
                self._drop_one_behind(part, level, {*columns, *ahead_x}, {*rows, *ahead_y})
                self._chunk(part, level, x, y, time_ms)
                return

    def _drop_one_behind(self, part: Part, level: int, columns: set[int], rows: set[int]) -> None:
        """So that a long pan goes on using the same memory, and leaves the chunks of other zooms alone."""
        alike = [key for key in self._chunks if key[1] == level and key[0] == part]
        if len(alike) >= _FEW_CHUNKS and (
            behind := [key for key in alike if key[2] not in columns or key[3] not in rows]
        ):
            del self._chunks[behind[0]]

    def _chunk(self, part: Part, level: int, x: int, y: int, time_ms: int | None) -> _Chunk:
        key = (part, level, x, y)
        chunk = self._chunks.get(key)
        if chunk is None or (chunk.frames and self._has_moved_on(chunk, time_ms)):
            chunk = self._chunks[key] = self._build(part, level, x, y, time_ms)
        self._chunks.move_to_end(key)
        if len(self._chunks) > _MOST_CHUNKS:
            self._chunks.popitem(last=False)
        return chunk

    def _has_moved_on(self, chunk: _Chunk, time_ms: int | None) -> bool:
        return any(self.art.frame(tile, time_ms or 0) != shown for tile, shown in chunk.frames.items())

    def _build(self, part: Part, level: int, x: int, y: int, time_ms: int | None) -> _Chunk:
        span, background = CHUNK << level, self.terrain.background
        backed = part in ("below", "ground")
        region = QRect(x * span, y * span, span, span)
        image = QImage(CHUNK, CHUNK, PIXEL_FORMAT)
        image.fill(QColor(background) if background and backed else QColor(Qt.GlobalColor.transparent))
        chunk = _Chunk(image if backed else None, {})
        with QPainter(image) as painter:
            painter.scale(1 / (1 << level), 1 / (1 << level))
            painter.translate(-region.topLeft())
            if backed and not background:
                self._draw_greybox(painter, region, level)
            for layer, grid in self.terrain.layers:
                if layer.visible and layer.depth in _DEPTHS[part] and not (layer.backdrop and part == "tiles"):
                    window = Window(region, level, self.terrain.dimensions.grid(layer), layer.offset)
                    if self._draw_layer(painter, window, layer, grid, chunk.frames, time_ms):
                        chunk.image = image
        if backed:
            image.reinterpretAsFormat(QImage.Format.Format_RGB32)  # it is opaque, and copying is quicker than blending
        return chunk

    def _draw_greybox(self, painter: QPainter, region: QRect, level: int) -> None:
        walls, side = self.terrain.walls, self.terrain.dimensions.tile_size
        window = Window(region, level, (side, side), (0, 0))
        rows, columns = np.minimum(window.rows, walls.shape[0] - 1), np.minimum(window.columns, walls.shape[1] - 1)
        if window.piece[0] not in self._greybox:
            self._greybox[window.piece[0]] = greybox.tiles(window.piece[0])
        window.draw(painter, self._greybox[window.piece[0]], greybox.kinds(walls, rows, columns))

    def _draw_layer(
        self,
        painter: QPainter,
        window: Window,
        layer: Layer,
        grid: TileGrid,
        frames: dict[Tile, Tile],
        time_ms: int | None,
    ) -> bool:
        reach = self.art.reach(grid.tilesets, window.grid) if window.stride == 1 else 0
        cells = window.sample(grid.cells, reach)
        if not cells.any():
            return False
        codes, kinds = unique_codes(cells)
        pieces = []
        for tile in map(grid.tile, codes.tolist()):
            if tile and time_ms is not None and (frame := self.art.frame(tile, time_ms)):
                frames[tile] = frame
            pieces.append(self.art.pieces(frames.get(tile, tile), window.grid, window.piece) if tile else {})
        blank, (height, width) = np.zeros(window.piece[::-1], np.uint32), (len(window.rows), len(window.columns))
        painter.setOpacity(layer.opacity)
        # Tiles larger than their cells take one pass for each overhang. This order lets later rows and columns cover
        # earlier ones, just as drawing the tiles one by one would.
        for dx, dy in sorted({step for each in pieces for step in each}, key=lambda step: step[::-1], reverse=True):
            if max(abs(dx), abs(dy)) <= reach:
                owners = kinds[reach - dy :, reach - dx :][:height, :width]
                window.draw(painter, np.stack([each.get((dx, dy), blank) for each in pieces]), owners)
        return True
