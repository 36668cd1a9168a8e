"""A scene's static map: its dimensions, walls and tile layers, as arrays."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import TerrainSet, TerrainValue
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import FLIPS, Cells, RowError, Tile, TileGrid
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.scene.scene import SceneModel

Mask = NDArray[np.bool_]
Mark = Literal["solid", "platform", "ladder"]
T = TypeVar("T", bound=np.generic)

MARKER_TILESET = Tileset(
    id="terrain.marks",
    image="none",
    tile_size=(1, 1),
    tiles={
        f"{column},0": TileInfo(platform=bool(column & 1), ladder=bool(column & 2))
        for column in range(1, 16)
        if column & 3
    },
)
"""A built-in tileset with no image. Its tiles mark a terrain's platforms and ladders."""
EXACT_PLATFORM = 4
EXACT_SOLID = 8
"""Bits of a marker tile's column. They give it a shape that fills its own cell, wherever that lies."""
_SMALL_AREA = 4096


class CellRect(NamedTuple):
    """A rectangle of cells. `right` and `bottom` are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def size(self) -> tuple[int, int]:
        return self.right - self.left, self.bottom - self.top

    def expanded(self, by: int) -> "CellRect":
        return CellRect(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, x: int, y: int) -> "CellRect":
        return CellRect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def within(self, width: int, height: int) -> "CellRect":
        """This rectangle clipped to a grid of the given size."""
        left, top = min(max(self.left, 0), width), min(max(self.top, 0), height)
        return CellRect(left, top, min(max(self.right, left), width), min(max(self.bottom, top), height))


@dataclass(frozen=True)
class SceneSize:
    """A scene's size in tiles and in pixels, with the defaults filled in."""

    size: tuple[int, int]
    tile_size: int
    pixel_size: tuple[int, int]

    @classmethod
    def of(cls, scene: SceneModel, game: GameModel, fallback_size: tuple[int, int] = (1, 1)) -> "SceneSize":
        """`fallback_size` is for a scene with neither a size nor generator settings, which the checks report."""
        world = scene.world or game.world
        width, height = scene.size or (world.size if world else fallback_size)
        tile = scene.tile_size or game.tile_size
        return cls((width, height), tile, scene.pixel_size or (width * tile, height * tile))

    def grid(self, layer: Layer) -> tuple[int, int]:
        """The size of a layer's cells, in pixels."""
        return layer.grid or (self.tile_size, self.tile_size)

    def cells(self, layer: Layer) -> tuple[int, int]:
        """A layer's columns and rows."""
        if layer.size or not layer.grid:
            return layer.size or self.size
        return math.ceil(self.pixel_size[0] / layer.grid[0]), math.ceil(self.pixel_size[1] / layer.grid[1])


class PaintedSurfaces(NamedTuple):
    """Where a terrain's values that have a surface, or can be broken, are painted. A run knows no other values."""

    layout: Layer
    """Its id is the terrain's, after an @."""
    values: tuple[TerrainValue, ...]
    cells: NDArray[np.uint16]
    """0, or n for the nth value."""


def painted_surfaces(
    scene: SceneModel, grids: Mapping[str, ValueGrid], terrains: Mapping[str, TerrainSet]
) -> tuple[PaintedSurfaces, ...]:
    found = []
    for painted in (each for each in scene.terrains if each.id in terrains and each.id in grids):
        grid = grids[painted.id]
        special = (each for each in terrains[painted.id].values if each.surface or each.breakable)
        used = [each for each in special if each.id in grid.names and (grid.cells == grid.code(each.id)).any()]
        if used:
            codes = {each.id: code for code, each in enumerate(used, 1)}
            table = np.array([0, *(codes.get(name, 0) for name in grid.names)], np.uint16)
            values = tuple(each.without("name", "colour", "brush", "groups") for each in used)
            found.append(PaintedSurfaces(painted.layout.changed(id=f"@{painted.id}"), values, table[grid.cells]))
    return tuple(found)


@dataclass(frozen=True)
class Tilemap:
    """A scene's walls and tile layers: what the tile renderer draws and what bodies collide with."""

    dimensions: SceneSize
    background: str | None
    walls: Mask
    layers: Sequence[tuple[Layer, TileGrid]]
    painted: Sequence[PaintedSurfaces] = ()

    def blocked(self, tilesets: Mapping[str, Tileset], area: CellRect | None = None) -> Mask:
        """The cells that a wall or a solid tile blocks. A tile blocks the cells whose centres its own cell covers."""
        area = area or CellRect(0, 0, *self.dimensions.size)
        return self.walls[area.slices] | self.marked(tilesets, "solid", area)

    def marked(
        self,
        tilesets: Mapping[str, Tileset],
        mark: Mark,
        area: CellRect | None = None,
    ) -> Mask:
        """The cells whose centres are covered by the cell of a tile with this mark."""
        area = area or CellRect(0, 0, *self.dimensions.size)
        tilesets = {**tilesets, MARKER_TILESET.id: MARKER_TILESET}
        marked = np.zeros_like(self.walls[area.slices])
        for layer, grid in self.layers:
            if layer.moves or not any(name in tilesets and tilesets[name].tiles for name in grid.tilesets):
                continue
            xs, columns = self._cells_under(layer, grid, 0, area.left, area.right)
            ys, rows = self._cells_under(layer, grid, 1, area.top, area.bottom)
            cells = grid.cells[np.ix_(rows, columns)] & ~np.uint32(FLIPS)
            if codes := _marked_codes(grid, tilesets, mark, cells):
                marked[np.ix_(ys, xs)] |= np.isin(cells, codes)
        return marked

    def footholds(self, tilesets: Mapping[str, Tileset]) -> tuple[Mask, Mask]:
        """The platforms, with the ladders' tops; and the ladders."""
        platforms, ladders = self.marked(tilesets, "platform"), self.marked(tilesets, "ladder")
        platforms[1:] |= ladders[1:] & ~ladders[:-1]
        return platforms, ladders

    def covered(self, layer: Layer, grid: TileGrid) -> Mask:
        """The cells whose centres are covered by the cell of any tile of a layer."""
        covered = np.zeros_like(self.walls)
        width, height = self.dimensions.size
        is_aligned = self.dimensions.grid(layer) == (self.dimensions.tile_size,) * 2 and not any(layer.offset)
        if grid.tilesets and is_aligned and grid.cells.shape == covered.shape:
            covered |= grid.cells != 0
        elif grid.tilesets:
            xs, columns = self._cells_under(layer, grid, 0, 0, width)
            ys, rows = self._cells_under(layer, grid, 1, 0, height)
            covered[np.ix_(ys, xs)] = grid.cells[np.ix_(rows, columns)] != 0
        return covered

    def _cells_under(
        self, layer: Layer, grid: TileGrid, axis: int, start: int, stop: int
    ) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Along one axis: the scene's cells that the layer covers, counted from `start`, and the layer's own."""
        centres = (np.arange(start, stop) + 0.5) * self.dimensions.tile_size - layer.offset[axis]
        cells = np.floor(centres / self.dimensions.grid(layer)[axis]).astype(np.intp)
        reached = np.flatnonzero((cells >= 0) & (cells < grid.cells.shape[1 - axis]))
        return reached, cells[reached]


def resize_grid(cells: NDArray[T], size: tuple[int, int]) -> NDArray[T]:
    """An array cropped or zero-padded to a width and height. The same array if it already has that size."""
    if cells.shape == size[::-1]:
        return cells
    result = np.zeros(size[::-1], cells.dtype)
    kept = cells[: size[1], : size[0]]
    result[: kept.shape[0], : kept.shape[1]] = kept
    return result


def _marked_codes(grid: TileGrid, tilesets: Mapping[str, Tileset], mark: Mark, cells: Cells) -> list[int]:
    """The codes of tiles that have a mark. For a small area, only the tiles that occur in it are looked up."""
    if cells.size <= _SMALL_AREA:
        tiles = [tile for code in np.unique(cells).tolist() if (tile := grid.tile(code)) and tile.tileset in tilesets]
        known = [(tile, tilesets[tile.tileset].info(tile.column, tile.row)) for tile in tiles]
    else:
        sheets = [(name, tilesets[name].special_tiles()) for name in grid.tilesets if name in tilesets]
        known = [(Tile(name, *position), info) for name, special in sheets for position, info in special.items()]
    return [grid.code(tile) for tile, info in known if info and info.marks_cell(mark)]


def walls_from_rows(rows: Sequence[str], width: int, height: int) -> Mask:
    """Decode rows of # and dots. Raises `RowError`."""
    if not rows:
        return np.zeros((height, width), np.bool_)
    if len(rows) != height:
        raise RowError(min(len(rows) - 1, height), f"there are {len(rows)} rows, but the scene is {height} high")
    for y, row in enumerate(rows):
        if stray := row.lstrip("#."):
            raise RowError(y, f"{stray[0]!r} is neither '#' nor '.'")
        if len(row) != width:
            raise RowError(y, f"this row has {len(row)} cells, but the scene is {width} wide")
    walls: Mask = np.frombuffer("".join(rows).encode(), np.uint8).reshape(height, width) == ord("#")
    return walls


def walls_to_rows(walls: Mask) -> list[str]:
    letters = np.where(walls, np.uint8(ord("#")), np.uint8(ord(".")))
    return [row.tobytes().decode() for row in letters]
