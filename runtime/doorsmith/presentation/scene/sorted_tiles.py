"""The tiles of layers that are sorted among the entities, such as trees and fences."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doorsmith.ecs.columns import Floats
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import TileGrid, unique_codes
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.presentation.scene.tile_catalogue import TilePicture
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.presentation.view import View

# Past these the view is so far out that depth cannot be seen, and sorted layers are drawn flat from their chunks.
_MAX_CELLS = 60_000
_MAX_TILES = 6_000
_TALLEST_COLUMN = 32


@dataclass(frozen=True)
class SortedTiles:
    """The sorted tiles in view, a row each, from the back to the front."""

    pictures: list[TilePicture]
    picture_indices: NDArray[np.intp]
    boxes: NDArray[np.int64]
    """Left, top, width and height, in device pixels."""
    opacities: Floats
    depths: Floats
    """Where each stands, in tiles from the top. Tiles that touch in a column stand on the lowest of them."""


def lay_out_sorted_tiles(tiles: TileLayout, view: View, time_ms: int | None) -> SortedTiles | None:
    """None if the scene has no sorted layers, or they are to be drawn flat."""
    pictures: list[TilePicture] = []
    tables = []
    for layer, grid in tiles.tilemap.layers:
        if layer.depth == "sorted" and layer.visible and not layer.markers:
            if (found := _layer_tiles(tiles, layer, grid, view, time_ms)) is None:
                return None
            tables.append((found.picture_indices + len(pictures), found.boxes, found.opacities, found.depths))
            pictures += found.pictures
    if not tables:
        return None
    indices, boxes, opacities, depths = map(np.concatenate, zip(*tables, strict=True))
    rows = np.flatnonzero(_needed(view, boxes))
    rows = rows[np.argsort(depths[rows], kind="stable")]
    return SortedTiles(pictures, indices[rows], boxes[rows], opacities[rows], depths[rows])


def _layer_tiles(
    tiles: TileLayout, layer: Layer, grid: TileGrid, view: View, time_ms: int | None
) -> SortedTiles | None:
    """One layer's tiles near the view, not yet sorted. None if there are too many."""
    catalogue = tiles.catalogue
    dimensions = tiles.tilemap.dimensions
    width, height = cell_size = dimensions.grid(layer)
    dx, dy = layer.offset
    left, top, right, bottom = view.visible()
    edges = ((left - dx) // width, (top - dy) // height, (right - dx) // width, (bottom - dy) // height)
    area = CellRect(*map(int, edges)).expanded(1 + catalogue.overhang(grid.tilesets, cell_size))
    area = area.within(*grid.cells.shape[::-1])
    cells = grid.cells[area.top : area.bottom + _TALLEST_COLUMN, area.left : area.right]
    if area.size[0] * area.size[1] > _MAX_CELLS or np.count_nonzero(cells[: area.size[1]]) > _MAX_TILES:
        return None
    ys, xs = np.nonzero(cells[: area.size[1]])

    codes, indices = unique_codes(cells[ys, xs]) if len(ys) else (ys, ys)
    pictures = []
    for tile in map(grid.tile, codes.tolist()):
        assert tile is not None
        pictures.append(catalogue.picture((time_ms is not None and catalogue.frame(tile, time_ms)) or tile, cell_size))

    # Each picture's left, top, right and bottom, from its cell's bottom left corner.
    bounds = [(x, y - h, x + w, y) for (x, y), (w, h) in ((each.offset, each.size) for each in pictures)]
    cell_x, cell_y = dx + (area.left + xs) * width, dy + (area.top + ys + 1) * height
    scene_edges = np.column_stack((cell_x, cell_y, cell_x, cell_y)) + np.array(bounds).reshape(-1, 4)[indices]
    boxes = np.floor(scene_edges * view.scale + 0.5).astype(np.int64)
    boxes[:, 2:] -= boxes[:, :2]
    boxes[:, :2] += (view.x, view.y)

    empty_rows = np.where(cells == 0, np.arange(len(cells))[:, None], len(cells))
    column_ends = np.minimum.accumulate(empty_rows[::-1])[::-1][ys, xs]
    # The middle of the lowest cell, so that whoever stands beside it, at its foot, is in front.
    depths = (dy + (area.top + column_ends - 0.5) * height) / dimensions.tile_size
    return SortedTiles(pictures, indices, boxes, np.full(len(ys), float(layer.opacity)), depths)


def _needed(view: View, boxes: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which boxes touch a part of the view that is to be drawn."""
    needed = np.full(len(boxes), not view.stale)
    x, y, width, height = boxes.T
    for part in view.stale:
        needed |= (x < part.right) & (x + width > part.x) & (y < part.bottom) & (y + height > part.y)
    return needed
