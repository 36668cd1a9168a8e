"""Which chunks of a scene's tiles are in view, for the game, the canvas, thumbnails and `doorsmith render`.

Chunks are cached, each at the level of detail that the zoom needs, so a frame costs the same in a huge scene as in a
small one.
"""

import math
from collections import OrderedDict
from collections.abc import Container
from itertools import chain, product
from typing import NamedTuple

from doorsmith.model.map.layers import Layer
from doorsmith.model.scene.tilemap import Tilemap
from doorsmith.presentation.geometry import PixelRect, Rect
from doorsmith.presentation.scene.chunks import (
    CHUNK_SIZE,
    ChunkGrid,
    ChunkKey,
    LayerSet,
    TileChunk,
    holds_layer,
    make_chunk,
)
from doorsmith.presentation.scene.tile_catalogue import TileCatalogue
from doorsmith.presentation.view import View

_MAX_CHUNKS = 512  # 128 MB of images in the back end
_MIN_CHUNKS_PER_LEVEL = 24


class PlacedChunk(NamedTuple):
    chunk: TileChunk
    target: PixelRect
    """In device pixels."""
    source: Rect
    """The part of the chunk's image to draw. At the scene's edge it is not all."""


class ChunkList(NamedTuple):
    """The chunks of one set of layers that are in view."""

    placed: list[PlacedChunk]
    smooth: bool
    """Whether to filter them as they are scaled."""
    upcoming: TileChunk | None = None
    """One that a moving view will soon need. Drawing its image now spreads the work over frames."""


class _Span(NamedTuple):
    """Where a row or a column of chunks falls on the screen, and how many of its own pixels are in the scene."""

    start: int
    length: int
    source_length: float

    @classmethod
    def of(cls, view: View, origin: int, index: int, level: int, scene_length: int) -> "_Span":
        start, end = index * CHUNK_SIZE << level, min(scene_length, (index + 1) * CHUNK_SIZE << level)
        near = view.pixels(start)
        return cls(origin + near, view.pixels(end) - near, (end - start) / (1 << level))


class TileLayout:
    """Cuts one scene's tile layers into chunks, and keeps those most recently seen."""

    def __init__(self, tilemap: Tilemap, catalogue: TileCatalogue) -> None:
        self.tilemap = tilemap
        self.catalogue = catalogue
        self.revision = 0
        """Counts the calls of `invalidate`."""
        self._chunks: OrderedDict[ChunkKey, TileChunk] = OrderedDict()
        self._greyboxes: dict[ChunkKey, ChunkGrid | None] = {}
        """Those of the chunks that the last `invalidate` forgot, if it left the walls alone."""
        self._last_views: dict[LayerSet, View] = {}

    def lay_out(self, view: View, layers: LayerSet, time_ms: int | None = None) -> ChunkList:
        """With no time, animated tiles are still."""
        if layers == "above" and not any(each.depth == "above" and grid.tilesets for each, grid in self.tilemap.layers):
            return ChunkList([], view.smooth)
        level = view.detail_level
        span = CHUNK_SIZE << level
        width, height = self.tilemap.dimensions.pixel_size
        left, top, right, bottom = view.visible()
        columns = range(max(0, int(left // span)), math.ceil(min(right, width) / span))
        rows = range(max(0, int(top // span)), math.ceil(min(bottom, height) / span))
        # A view that is drawn in parts draws ahead for itself.
        upcoming = None if view.stale else self._look_ahead(view, layers, columns, rows, time_ms)
        column_spans = {column: _Span.of(view, view.x, column, level, width) for column in columns}
        row_spans = {row: _Span.of(view, view.y, row, level, height) for row in rows}
        placed = []
        for row, column in _stale_chunks(view.stale, row_spans, column_spans) if view.stale else product(rows, columns):
            key = ChunkKey(layers, level, column, row)
            if view.stale and key not in self._chunks:
                self._drop_one_behind(key, columns, rows)
            chunk = self._chunk(key, time_ms)
            if not chunk.is_empty:
                across, down = column_spans[column], row_spans[row]
                target = PixelRect(across.start, down.start, across.length, down.length)
                placed.append(PlacedChunk(chunk, target, Rect(0, 0, across.source_length, down.source_length)))
        return ChunkList(placed, view.smooth, None if upcoming is None or upcoming.is_empty else upcoming)

    def invalidate(self, changed: PixelRect, layer: Layer | None = None) -> PixelRect:
        """Forget the chunks of cells that changed. Gives the part that may now look different. Both in scene pixels.

        With a `layer`, no other has changed. Nor have the walls, which the greybox also shows in the cells beside them.
        """
        self.revision += 1
        dimensions = self.tilemap.dimensions
        overhangs = (
            self.catalogue.overhang(grid.tilesets, dimensions.grid(each)) * max(dimensions.grid(each))
            for each, grid in self.tilemap.layers
        )
        stale = changed.expanded(max([0 if layer else dimensions.tile_size, *overhangs]))
        touched = [key for key in self._chunks if stale.intersects(key.region)]
        forgotten = [self._chunks.pop(key) for key in touched if layer is None or holds_layer(key.layers, layer)]
        self._greyboxes = {chunk.key: chunk.greybox for chunk in forgotten} if layer else {}
        return stale

    def _look_ahead(
        self, view: View, layers: LayerSet, columns: range, rows: range, time_ms: int | None
    ) -> TileChunk | None:
        """Make one chunk that a moving view is coming to, or a whole column of them would fall due in one frame."""
        last = self._last_views.get(layers, view)
        self._last_views[layers] = view
        level = view.detail_level
        span = CHUNK_SIZE << level
        width, height = self.tilemap.dimensions.pixel_size
        next_columns = [columns.stop] if view.x < last.x else [columns.start - 1] if view.x > last.x else []
        next_rows = [rows.stop] if view.y < last.y else [rows.start - 1] if view.y > last.y else []
        for column, row in chain(product(next_columns, [*rows, *next_rows]), product(columns, next_rows)):
            in_scene = 0 <= column * span < width and 0 <= row * span < height
            if in_scene and (layers, level, column, row) not in self._chunks:  # a plain tuple is quicker to make
                key = ChunkKey(layers, level, column, row)
                self._drop_one_behind(key, {*columns, *next_columns}, {*rows, *next_rows})
                return self._chunk(key, time_ms)
        return None

    def _drop_one_behind(self, new: ChunkKey, columns: Container[int], rows: Container[int]) -> None:
        """So that a long pan goes on using the same memory, and leaves the chunks of other zooms alone."""
        alike = [key for key in self._chunks if key.level == new.level and key.layers == new.layers]
        behind = next((key for key in alike if key.column not in columns or key.row not in rows), None)
        if behind and len(alike) >= _MIN_CHUNKS_PER_LEVEL:
            del self._chunks[behind]

    def _chunk(self, key: ChunkKey, time_ms: int | None) -> TileChunk:
        chunk = self._chunks.get(key)
        if chunk is None or (chunk.animated and self._has_old_frames(chunk, time_ms or 0)):
            chunk = self._chunks[key] = make_chunk(
                self.tilemap, self.catalogue, key, time_ms, self._greyboxes.pop(key, None)
            )
        self._chunks.move_to_end(key)
        if len(self._chunks) > _MAX_CHUNKS:
            self._chunks.popitem(last=False)
        return chunk

    def _has_old_frames(self, chunk: TileChunk, time_ms: int) -> bool:
        return any(self.catalogue.frame(tile, time_ms) != shown for tile, shown in chunk.animated.items())


def _stale_chunks(
    stale: tuple[PixelRect, ...], row_spans: dict[int, _Span], column_spans: dict[int, _Span]
) -> list[tuple[int, int]]:
    """The row and column of each chunk that touches a stale part."""
    found: set[tuple[int, int]] = set()
    for x, y, width, height in stale:
        rows = [row for row, span in row_spans.items() if -height < y - span.start < span.length]
        columns = [column for column, span in column_spans.items() if -width < x - span.start < span.length]
        found.update(product(rows, columns))
    return sorted(found)
