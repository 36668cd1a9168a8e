"""Merging overlapping tiles into one for each cell, where layers cannot keep the order that LDtk draws them in."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
from PIL import Image

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.scene.tilemap import SceneSize
from doorsmith_editor.exchange.importers.ldtk.layers import Layers, StoredTile
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkSheet, LdtkTilesetConverter
from doorsmith_editor.project.painting.cell_shapes import Cell

CellPictures = dict[Cell, Image.Image]
_ROUNDING = 3


def drawn(tiles: Iterable[StoredTile], sheet: LdtkSheet, side: int, opacity: float = 1) -> CellPictures:
    """Draw tiles in order, on cells `side` pixels square. Each stands on its bottom left corner, as in a layer."""
    cells: CellPictures = {}
    pictures: dict[tuple[Tile, float], Image.Image] = {}
    for each in tiles:
        if (picture := pictures.get((each.tile, each.alpha))) is None:
            picture = pictures[each.tile, each.alpha] = sheet.picture(each.tile)
            picture.putalpha(picture.getchannel("A").point([round(x * each.alpha * opacity) for x in range(256)]))
        left, top = each.x, each.y + side - sheet.side
        for column, row in product(*(range(at // side, (at + sheet.side - 1) // side + 1) for at in (left, top))):
            x, y = column * side - left, row * side - top
            part = picture.crop((x, y, x + side, y + side))
            below = cells.get((column, row))
            cells[column, row] = Image.alpha_composite(below, part) if below else part
    return cells


def look_alike(
    tiles: list[StoredTile], layers: Layers, layout: Layer, sheet: LdtkSheet, side: int, opacity: float
) -> bool:
    """Whether `layers` show what LDtk draws of `tiles`. Those count from the top left of `layout`."""
    shown = list(_tiles_of(layers, layout, side))
    if sheet.side <= side and not any(each.x % side or each.y % side for each in tiles):
        # No tile leaves its cell, so it is enough that each cell has the same stack.
        def stacks(some: list[StoredTile], factor: float) -> list[tuple[object, ...]]:
            ordered = sorted(some, key=lambda each: each[:2])
            return [(*each[:3], round(each.alpha * factor, 4)) for each in ordered]

        if stacks(tiles, opacity) == stacks(shown, 1):
            return True
    ours, theirs = drawn(shown, sheet, side), drawn(tiles, sheet, side, opacity)
    return ours.keys() == theirs.keys() and all(_alike(picture, theirs[cell]) for cell, picture in ours.items())


def merged_layer(
    layer: Layer, cells: CellPictures, name: str, dimensions: SceneSize, sheets: LdtkTilesetConverter
) -> tuple[Layer, TileGrid]:
    """`layer` with these pictures as its tiles, in a new tileset. Raises `ValueError` if they do not fit in one."""
    side = dimensions.grid(layer)[0]
    width, height = dimensions.cells(layer)
    # A layer that is offset shows cells beyond its own.
    first = [min(0, -offset // side) for offset in layer.offset]
    last = [-((offset - pixels) // side) for offset, pixels in zip(layer.offset, dimensions.pixel_size, strict=True)]
    shown = {
        cell: picture
        for cell, picture in cells.items()
        if all(first[axis] <= cell[axis] < last[axis] for axis in (0, 1)) and picture.getbbox()
    }
    xs, ys = np.array(list(shown), np.intp).reshape(-1, 2).T
    left, top = int(xs.min(initial=0)), int(ys.min(initial=0))
    size = int(xs.max(initial=width - 1)) + 1 - left, int(ys.max(initial=height - 1)) + 1 - top
    if size != (width, height):
        layer = layer.changed(size=size, offset=(layer.offset[0] + left * side, layer.offset[1] + top * side))
    grid = TileGrid.empty(*size)
    if distinct := {picture.tobytes(): picture for picture in shown.values()}:
        tiles = dict(zip(distinct, sheets.add_sheet(name, list(distinct.values())), strict=True))
        grid.put(ys - top, xs - left, np.array([grid.code(tiles[each.tobytes()]) for each in shown.values()]))
    return layer.without("opacity"), grid


def _tiles_of(layers: Layers, layout: Layer, side: int) -> Iterator[StoredTile]:
    for layer, grid in layers:
        left, top = (own - base for own, base in zip(layer.offset, layout.offset, strict=True))
        ys, xs = np.nonzero(grid.cells)
        for x, y, code in zip(xs.tolist(), ys.tolist(), grid.cells[ys, xs].tolist(), strict=True):
            if tile := grid.tile(code):
                yield StoredTile(left + x * side, top + y * side, tile, layer.opacity, None)


def _alike(one: Image.Image, other: Image.Image) -> bool:
    if one.tobytes() == other.tobytes():
        return True
    first, second = (np.asarray(each.convert("RGBa"), np.int16) for each in (one, other))
    return bool(np.abs(first - second).max() <= _ROUNDING)
