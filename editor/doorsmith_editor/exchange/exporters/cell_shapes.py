"""Cells as rectangles, for the collision that other engines cannot work out from the tiles."""

from collections.abc import Iterator

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import SceneShape
from doorsmith.model.scene.geometry import rectangle
from doorsmith.model.scene.tilemap import EXACT_PLATFORM, EXACT_SOLID, MARKER_TILESET, Mask, Tilemap


def exact_cells(tilemap: Tilemap) -> Iterator[SceneShape]:
    """The solids and the platforms of terrains that block just where they lie."""
    for layer, grid in tilemap.layers:
        if MARKER_TILESET.id in grid.tilesets:
            tiles = {code: grid.tile(code) for code in np.unique(grid.cells).tolist()}
            bits = {code: tile.column for code, tile in tiles.items() if tile and tile.tileset == MARKER_TILESET.id}
            solid = np.isin(grid.cells, [code for code in bits if bits[code] & EXACT_SOLID])
            platform = np.isin(grid.cells, [code for code in bits if bits[code] & EXACT_PLATFORM]) & ~solid
            yield from _shapes(tilemap, layer, solid, "solid")
            # Each row by itself, since only a platform's top is stood on.
            for row in np.flatnonzero(platform.any(axis=1)).tolist():
                one_row = platform & (np.arange(len(platform)) == row)[:, None]
                yield from (each.changed(kind="platform") for each in _shapes(tilemap, layer, one_row, "platform"))


def painted_areas(tilemap: Tilemap) -> Iterator[SceneShape]:
    """Where terrains' values with a surface are painted."""
    for painted in tilemap.painted:
        for code, value in enumerate(painted.values, 1):
            shapes = _shapes(tilemap, painted.layout, painted.cells == code, value.id) if value.surface else ()
            yield from (each.changed(kind="area", surface=value.surface) for each in shapes)


def _shapes(tilemap: Tilemap, layout: Layer, mask: Mask, name: str) -> Iterator[SceneShape]:
    grid, tile = tilemap.dimensions.grid(layout), tilemap.dimensions.tile_size
    for left, top, width, height in covering_rects(mask):
        edges = enumerate((left, top, left + width, top + height))
        box = (round((edge * grid[side % 2] + layout.offset[side % 2]) / tile, 6) for side, edge in edges)
        yield SceneShape(id=f"{layout.id[:80]}:{name[:80]}:{left},{top}", points=rectangle(*box))


def covering_rects(mask: Mask) -> Iterator[tuple[int, int, int, int]]:
    """Rectangles that cover a mask: runs of cells, each joined to the same run in the rows below."""
    tops: dict[tuple[int, int], int] = {}
    for y, row in enumerate([*mask, np.zeros(0, np.bool_)] if mask.any() else []):
        ends = np.flatnonzero(np.diff(row, prepend=False, append=False)).tolist()
        runs = {run: tops.pop(run, y) for run in zip(ends[::2], ends[1::2], strict=True)}
        yield from ((left, top, right - left, y - top) for (left, right), top in tops.items())
        tops = runs
