"""A running scene's tiles and walls, with the changes that play has made to them."""

from collections import deque
from collections.abc import Mapping
from dataclasses import replace

from doorsmith.banks.build import Bank
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import FLIPS, MAX_INDEX, Tile, TileGrid
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith.scenes.state import Data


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
        self._walls: dict[str, bool] = {}
        self._tiles: dict[str, Data] = {}

    def footholds(self) -> tuple[Mask, Mask]:
        """The cells whose tops can be stood on from above, and the ladders. A ladder's top is one of the first."""
        if self._footholds is None:
            platforms, ladders = (self.terrain.marked(self._tilesets, mark) for mark in ("platform", "ladder"))
            platforms[1:] |= ladders[1:] & ~ladders[:-1]
            self._footholds = platforms, ladders
        return self._footholds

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
        if tile and not (
            tile.tileset in self._tilesets and 0 <= tile.column <= MAX_INDEX and 0 <= tile.row <= MAX_INDEX
        ):
            raise ValueError(f"there is no tile {tile[:3]}")
        if tile and tile.flips & ~FLIPS:
            raise ValueError(f"{tile.flips} is not a set of flips; use tile.flipped(x=True)")
        self._copy_on_write()
        layer, grid = self._layer(layer_id)
        grid.cells[_checked_cell(x, y, grid.cells.shape)] = grid.code(tile)
        self._tiles.setdefault(layer_id, {})[f"{x},{y}"] = tile and list(tile)
        width, height = self.terrain.dimensions.grid(layer)
        self._changed(layer.offset[0] + x * width, layer.offset[1] + y * height, width, height)

    def to_data(self) -> Data:
        return {"walls": dict(self._walls), "tiles": {layer: dict(cells) for layer, cells in self._tiles.items()}}

    def restore(self, data: Data) -> None:
        """Changes to cells that the designer has since removed are dropped."""
        self.terrain = self._bank.tilemap
        self.blocked = self._bank.blocked
        self._walls = {}
        self._tiles = {}
        self._footholds = None
        changes = [(None, cell, wall) for cell, wall in data.get("walls", {}).items()]
        changes += [
            (layer, cell, tile) for layer, cells in data.get("tiles", {}).items() for cell, tile in cells.items()
        ]
        for layer, cell, value in changes:
            x, y = map(int, cell.split(","))
            try:
                if layer is None:
                    self.set_wall(x, y, value)
                else:
                    self.set_tile(layer, x, y, value and Tile(*value))
            except (LookupError, ValueError):
                continue

    def _layer(self, layer_id: str) -> tuple[Layer, TileGrid]:
        layers = {layer.id: (layer, grid) for layer, grid in self.terrain.layers}
        if layer_id not in layers:
            raise KeyError(f"there is no layer {layer_id!r}; the ids here are {list(layers)}")
        return layers[layer_id]

    def _copy_on_write(self) -> None:
        if (shared := self.terrain) is self._bank.tilemap:
            layers = [(layer, TileGrid(grid.cells.copy(), grid.tilesets)) for layer, grid in shared.layers]
            self.terrain = replace(shared, walls=shared.walls.copy(), layers=layers)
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
