"""A chunk: a square of a scene's tile layers, which a back end draws once and then keeps as one image."""

import hashlib
import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile, unique_codes
from doorsmith.model.scene.tilemap import Tilemap
from doorsmith.presentation.geometry import PixelRect, Size
from doorsmith.presentation.scene.greybox import greybox_indices
from doorsmith.presentation.scene.tile_catalogue import TileCatalogue, TilePicture

CHUNK_SIZE = 256
"""The side of a chunk's image, in pixels."""

LayerSet = Literal["below", "ground", "above", "tiles", "markers"]
"""Which layers a chunk holds:

- below: the background, and all layers that are not above the entities;
- ground: the same, less the layers that are sorted among the entities;
- above: the layers above the entities;
- tiles: all layers but backdrops, with no background;
- markers: the layers that only the editor draws, which are in none of the others.
"""
_DEPTHS: dict[LayerSet, tuple[str, ...]] = {
    "below": ("below", "sorted"),
    "ground": ("below",),
    "above": ("above",),
    "tiles": ("below", "sorted", "above"),
}


class ChunkKey(NamedTuple):
    layers: LayerSet
    level: int
    """The level of detail: how many times the scene is halved in size."""
    column: int
    row: int

    @property
    def region(self) -> PixelRect:
        """What it covers, in scene pixels."""
        span = CHUNK_SIZE << self.level
        return PixelRect(self.column * span, self.row * span, span, span)


class ChunkGrid(NamedTuple):
    """The cells of one layer that fall in a chunk. Far out, where a cell is under a pixel, some are skipped."""

    target: PixelRect
    """What the cells cover, in scene pixels."""
    cell_size: Size
    """In scene pixels."""
    drawn_cell_size: Size
    """In the chunk's pixels."""
    indices: NDArray[np.unsignedinteger]
    """Each cell's picture, by row and column."""
    margin: int = 0
    """How many cells `indices` has beyond `target` on each side, for tiles that overhang into it."""


class ChunkLayer(NamedTuple):
    """A layer's tiles. Later rows, and later columns in a row, cover earlier ones."""

    grid: ChunkGrid
    pictures: list[TilePicture | None]
    opacity: float


@dataclass(frozen=True, eq=False)
class TileChunk:
    """It never changes: an edit or an animation makes a new one. So a back end can cache by its identity."""

    key: ChunkKey
    background: str | None
    greybox: ChunkGrid | None
    """In place of a background colour. Its indices are into `GREYBOX_TILES`."""
    layers: list[ChunkLayer]
    animated: dict[Tile, Tile]
    """The animated tiles in it, and the frame that it has of each."""

    @property
    def is_opaque(self) -> bool:
        return bool(self.background or self.greybox)

    @property
    def is_empty(self) -> bool:
        return not (self.layers or self.is_opaque)

    def content(self) -> Hashable:
        """Equal for chunks that look the same, wherever they are."""
        x, y, _, _ = self.key.region

        def cells(grid: ChunkGrid) -> Hashable:
            corner = grid.target.x - x, grid.target.y - y
            digest = hashlib.sha1(grid.indices.tobytes(), usedforsecurity=False).digest()
            return corner, grid.target[2:], grid.cell_size, grid.margin, digest

        layers = tuple((cells(each.grid), tuple(each.pictures), each.opacity) for each in self.layers)
        return self.key.level, self.background, self.greybox and cells(self.greybox), layers


def holds_layer(layers: LayerSet, layer: Layer) -> bool:
    if layer.markers or layers == "markers":
        return layer.visible and layer.markers and layers == "markers"
    return layer.visible and layer.depth in _DEPTHS[layers] and not (layer.backdrop and layers == "tiles")


def make_chunk(
    tilemap: Tilemap, catalogue: TileCatalogue, key: ChunkKey, time_ms: int | None, greybox: ChunkGrid | None = None
) -> TileChunk:
    """With no time, animated tiles are still. `greybox` is an earlier chunk's, if no wall has changed since."""
    layers = []
    animated: dict[Tile, Tile] = {}
    for layer, grid in tilemap.layers:
        if not holds_layer(key.layers, layer):
            continue
        cell_size = tilemap.dimensions.grid(layer)
        sampler = _CellSampler(key, cell_size, layer.offset)
        margin = catalogue.overhang(grid.tilesets, cell_size) if sampler.stride == 1 else 0
        if not (cells := sampler.sample(grid.cells, margin)).any():
            continue
        codes, indices = unique_codes(cells)
        pictures = []
        for tile in map(grid.tile, codes.tolist()):
            if tile and time_ms is not None and (frame := catalogue.frame(tile, time_ms)):
                animated[tile] = frame
            pictures.append(catalogue.picture(animated.get(tile, tile), cell_size) if tile else None)
        layers.append(ChunkLayer(sampler.grid(indices, len(pictures), margin), pictures, layer.opacity))
    if key.layers not in ("below", "ground"):
        return TileChunk(key, None, None, layers, animated)
    greybox = None if tilemap.background else greybox or _greybox(tilemap, key)
    return TileChunk(key, tilemap.background, greybox, layers, animated)


def _greybox(tilemap: Tilemap, key: ChunkKey) -> ChunkGrid:
    side = tilemap.dimensions.tile_size
    sampler = _CellSampler(key, (side, side), (0, 0))
    height, width = tilemap.walls.shape
    rows, columns = np.minimum(sampler.rows, height - 1), np.minimum(sampler.columns, width - 1)
    return sampler.grid(greybox_indices(tilemap.walls, rows, columns), 8)


class _CellSampler:
    """Picks the cells of a grid that a chunk shows: all, or every `stride`th where a cell is under a pixel."""

    def __init__(self, key: ChunkKey, cell_size: Size, offset: Size) -> None:
        region = key.region
        width, height = self._cell_size = cell_size
        self.stride = max(1, (1 << key.level) // max(cell_size))
        self.columns = self._spanning(region.x - offset[0], region.width, width)
        self.rows = self._spanning(region.y - offset[1], region.height, height)
        self._drawn_cell_size = (max(1, width >> key.level), max(1, height >> key.level))
        self._target = PixelRect(
            offset[0] + int(self.columns[0]) * width,
            offset[1] + int(self.rows[0]) * height,
            len(self.columns) * self.stride * width,
            len(self.rows) * self.stride * height,
        )

    def sample(self, cells: NDArray[np.uint32], margin: int) -> NDArray[np.uint32]:
        """The picked cells, with a margin. Those off the grid are empty."""
        top, left = int(self.rows[0]) - margin, int(self.columns[0]) - margin
        shape = (len(self.rows) + 2 * margin, len(self.columns) + 2 * margin)
        rows_off, columns_off = (max(0, -(start // self.stride)) for start in (top, left))
        on_grid = cells[top + rows_off * self.stride :: self.stride, left + columns_off * self.stride :: self.stride]
        on_grid = on_grid[: max(0, shape[0] - rows_off), : max(0, shape[1] - columns_off)]
        picked = np.zeros(shape, np.uint32)
        picked[rows_off : rows_off + on_grid.shape[0], columns_off : columns_off + on_grid.shape[1]] = on_grid
        return picked

    def grid(self, indices: NDArray[np.integer], picture_count: int, margin: int = 0) -> ChunkGrid:
        # Hundreds of chunks are cached, and far out each has 65,536 cells a layer.
        compact = indices.astype(np.min_scalar_type(picture_count))
        return ChunkGrid(self._target, self._cell_size, self._drawn_cell_size, compact, margin)

    def _spanning(self, start: int, length: int, side: int) -> NDArray[np.intp]:
        return np.arange(start // side, math.ceil((start + length) / side), self.stride)
