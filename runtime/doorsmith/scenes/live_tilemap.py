"""A running scene's tiles and walls, with the changes that play has made to them."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from doorsmith.banks.build import Bank
from doorsmith.core.problems import UnknownName
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import Surface
from doorsmith.model.map.tiles import FLIPS, MAX_INDEX, Tile, TileGrid
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.scene.geometry import Geometry
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith.scenes.state import Data

T = TypeVar("T")


class LiveTilemap:
    """Copy-on-write over its bank's arrays. A cell outside the map raises `IndexError`."""

    def __init__(self, bank: Bank, tilesets: Mapping[str, Tileset]) -> None:
        self.terrain = bank.tilemap
        self.blocked = bank.blocked
        self.revision = 0
        self.recent: deque[tuple[int, int, int, int]] = deque(maxlen=64)
        """The latest changes, each as x, y, width and height in pixels, so that a view can redraw only those."""
        self._bank = bank
        self._tilesets = tilesets
        self._footholds: tuple[Mask, Mask] | None = None
        self._geometry: Geometry | None = None
        self._derived: dict[object, Any] = {}
        self._walls: dict[str, bool] = {}
        self._tiles: dict[str, Data] = {}

    @property
    def geometry(self) -> Geometry | None:
        """Its shapes and surfaces. None for a scene of plain tiles."""
        if self._geometry is None:
            self._geometry = Geometry(self.terrain, self._tilesets, self._bank.scene)
        return None if self._geometry.is_plain else self._geometry

    def derived(self, work_out: "Callable[[LiveTilemap], T]") -> T:
        """What a function of the map gives, kept until the map changes."""
        if work_out not in self._derived:
            self._derived[work_out] = work_out(self)
        kept: T = self._derived[work_out]
        return kept

    def footholds(self) -> tuple[Mask, Mask, Geometry | None]:
        """What a side view needs beside the walls: the platforms, with the ladders' tops; the ladders; the shapes."""
        if self._footholds is None:
            self._footholds = self.terrain.footholds(self._tilesets)
        return *self._footholds, self.geometry

    def tile(self, layer_id: str, x: int, y: int) -> Tile | None:
        _, grid = self._layer(layer_id)
        return grid.tile(int(grid.cells[_checked_cell(x, y, grid.cells.shape)]))

    def set_wall(self, x: int, y: int, wall: bool) -> None:
        cell = _checked_cell(x, y, self.blocked.shape)
        side = self.terrain.dimensions.tile_size
        self._copy_on_write()
        self.terrain.walls[cell] = self._walls[f"{x},{y}"] = bool(wall)
        self._changed(x * side, y * side, side, side)

    def set_tile(self, layer_id: str, x: int, y: int, tile: Tile | None) -> None:
        if tile and tile.tileset not in self._tilesets:
            raise UnknownName("tileset", tile.tileset, self._tilesets)
        if tile and not (0 <= tile.column <= MAX_INDEX and 0 <= tile.row <= MAX_INDEX):
            raise ValueError(f"there is no tile {tile[:3]}")
        if tile and tile.flips & ~FLIPS:
            raise ValueError(f"{tile.flips} is not a set of flips; use tile.flipped(x=True)")
        self._copy_on_write()
        layer, grid = self._layer(layer_id)
        cell = _checked_cell(x, y, grid.cells.shape)
        old, new = self._info(grid.tile(int(grid.cells[cell]))), self._info(tile)
        grid.cells[cell] = grid.code(tile)
        if new and new.has_features:
            self._geometry = None
        elif old and old.has_features:
            self._remove_feature(old.surface)
        self._tiles.setdefault(layer_id, {})[f"{x},{y}"] = tile and list(tile)
        width, height = self.terrain.dimensions.grid(layer)
        self._changed(layer.offset[0] + x * width, layer.offset[1] + y * height, width, height)

    def break_part(self, layout: Layer, x: int, y: int, leaves: tuple[int, int] | None) -> None:
        """Break a tile, or a terrain's cell with its wall and its art."""
        painted = next((each for each in self.terrain.painted if each.layout is layout), None)
        if painted is None:
            if tile := self.tile(layout.id, x, y):
                self.set_tile(layout.id, x, y, leaves and Tile(tile.tileset, *leaves, tile.flips))
            return
        dimensions = self.terrain.dimensions
        width, height = dimensions.grid(layout)
        corner = layout.offset[0] + x * width, layout.offset[1] + y * height

        def cells_of(layer: Layer) -> list[tuple[int, int]]:
            """Those whose middles are in the broken cell."""
            cell = dimensions.grid(layer)
            edges = (*corner, corner[0] + width, corner[1] + height)
            span = (math.ceil((edge - layer.offset[i % 2]) / cell[i % 2] - 0.5) for i, edge in enumerate(edges))
            left, top, right, bottom = CellRect(*span).within(*dimensions.cells(layer))
            return [(column, row) for row in range(top, bottom) for column in range(left, right)]

        if painted.values[int(painted.cells[y, x]) - 1].solid:
            for cell in cells_of(Layer(id="walls")):
                self.set_wall(*cell, False)
        for layer in [each for each, _ in self.terrain.layers if each.drawn_by and f"@{each.drawn_by[0]}" == layout.id]:
            tiles = [(cell, tile) for cell in cells_of(layer) if (tile := self.tile(layer.id, *cell))]
            remains = leaves if layer.visible else None
            for cell, tile in tiles:
                self.set_tile(layer.id, *cell, remains and Tile(tile.tileset, *remains))
            leaves = None if tiles and remains else leaves  # only the lowest layer shows what is left
        self._clear_value(layout.id, x, y)

    def to_data(self) -> Data:
        return {"walls": dict(self._walls), "tiles": {layer: dict(cells) for layer, cells in self._tiles.items()}}

    def restore(self, data: Data) -> None:
        """Changes to cells that the designer has since removed are dropped."""
        self.terrain = self._bank.tilemap
        self.blocked = self._bank.blocked
        self._walls = {}
        self._tiles = {}
        self._footholds = None
        self._geometry = None
        self._derived.clear()
        changes = [(None, cell, wall) for cell, wall in data.get("walls", {}).items()]
        changes += [
            (layer, cell, tile) for layer, cells in data.get("tiles", {}).items() for cell, tile in cells.items()
        ]
        for layer, cell, value in changes:
            x, y = map(int, cell.split(","))
            try:
                if layer is None:
                    self.set_wall(x, y, value)
                elif any(each.layout.id == layer for each in self.terrain.painted):
                    self._clear_value(layer, x, y)
                else:
                    self.set_tile(layer, x, y, value and Tile(*value))
            except (LookupError, ValueError):
                continue

    def _clear_value(self, terrain: str, x: int, y: int) -> None:
        """It is saved as an emptied tile, of a layer with the terrain's id."""
        self._copy_on_write()
        painted = next(each for each in self.terrain.painted if each.layout.id == terrain)
        if code := int(painted.cells[_checked_cell(x, y, painted.cells.shape)]):
            painted.cells[y, x] = 0
            self._tiles.setdefault(terrain, {})[f"{x},{y}"] = None
            self._remove_feature(painted.values[code - 1].surface)

    def _remove_feature(self, surface: Surface | None) -> None:
        if surface:  # whether a scene has surfaces affects the state, so it must be as a load would find it
            self._geometry = None
        elif self._geometry:
            self._geometry.forget()

    def _info(self, tile: Tile | None) -> TileInfo | None:
        tileset = self._tilesets.get(tile.tileset) if tile else None
        return tileset.info(tile.column, tile.row) if tile and tileset else None

    def _layer(self, layer_id: str) -> tuple[Layer, TileGrid]:
        layers = {layer.id: (layer, grid) for layer, grid in self.terrain.layers}
        if layer_id not in layers:
            raise UnknownName("layer", layer_id, layers)
        return layers[layer_id]

    def _copy_on_write(self) -> None:
        """Call it before every change to the map."""
        self._derived.clear()
        if (shared := self.terrain) is self._bank.tilemap:
            layers = [(layer, TileGrid(grid.cells.copy(), grid.tilesets)) for layer, grid in shared.layers]
            painted = [each._replace(cells=each.cells.copy()) for each in shared.painted]
            self.terrain = replace(shared, walls=shared.walls.copy(), layers=layers, painted=painted)
            self._geometry = None
            self.blocked = self.blocked.copy()

    def _changed(self, x: int, y: int, width: int, height: int) -> None:
        dimensions = self.terrain.dimensions
        side = dimensions.tile_size
        area = CellRect(x // side, y // side, (x + width) // side + 1, (y + height) // side + 1).within(
            *dimensions.size
        )
        self.blocked[area.slices] = self.terrain.blocked(self._tilesets, area)
        self.recent.append((x, y, width, height))
        self.revision += 1
        self._footholds = None


def _checked_cell(x: int, y: int, shape: tuple[int, ...]) -> tuple[int, int]:
    if not (0 <= x < shape[1] and 0 <= y < shape[0]):
        raise IndexError(f"the cell ({x}, {y}) is outside the {shape[1]} × {shape[0]} grid")
    return y, x
