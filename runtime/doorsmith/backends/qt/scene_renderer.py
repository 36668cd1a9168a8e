"""Drawing a scene's tiles and its entities together, each at its depth."""

import numpy as np
from PySide6.QtGui import QPainter

from doorsmith.backends.qt.sprite_renderer import SpriteBatch, SpriteRenderer, Standee
from doorsmith.backends.qt.tile_renderer import TileRenderer
from doorsmith.backends.qt.view import View
from doorsmith.model.scene.tilemap import CellRect

_MOST_CELLS, _MOST_STANDEES = 60_000, 6_000
"""Past these the view is so far out that depth cannot be seen, and sorted layers are drawn flat from their chunks."""
_TALLEST_COLUMN = 32


def paint_scene(
    painter: QPainter,
    view: View,
    tiles: TileRenderer,
    sprites: SpriteRenderer,
    crowd: SpriteBatch,
    time_ms: int | None = None,
    markers: bool = False,
) -> None:
    """With no time, all is drawn still."""
    standees = _standees(tiles, view, time_ms)
    tiles.paint(painter, view, "below" if standees is None else "ground", time_ms)
    sprites.paint(painter, view, tiles.terrain.dimensions.tile_size, crowd, time_ms or 0, markers, standees or ())
    tiles.paint(painter, view, "above", time_ms)


def _standees(tiles: TileRenderer, view: View, time_ms: int | None) -> list[Standee] | None:
    """The tiles of sorted layers, the hindmost first. Tiles that touch in a column stand on the lowest of them.

    None if there are no such layers, or they are to be drawn flat.
    """
    dimensions, art, found = tiles.terrain.dimensions, tiles.art, list[Standee]()
    left, top, right, bottom = view.visible()
    if not (
        layers := [(layer, grid) for layer, grid in tiles.terrain.layers if layer.depth == "sorted" and layer.visible]
    ):
        return None
    for layer, grid in layers:
        (width, height), (dx, dy) = dimensions.grid(layer), layer.offset
        edges = ((left - dx) // width, (top - dy) // height, (right - dx) // width, (bottom - dy) // height)
        area = CellRect(*map(int, edges)).expanded(1 + art.reach(grid.tilesets, (width, height)))
        area = area.within(*grid.cells.shape[::-1])
        cells = grid.cells[area.top : area.bottom + _TALLEST_COLUMN, area.left : area.right]
        if area.size[0] * area.size[1] > _MOST_CELLS or np.count_nonzero(cells[: area.size[1]]) > _MOST_STANDEES:
            return None
        gaps = np.where(cells == 0, np.arange(len(cells))[:, None], len(cells))
        ends = np.minimum.accumulate(gaps[::-1])[::-1]
        ys, xs = np.nonzero(cells[: area.size[1]])
        codes = cells[ys, xs].tolist()
        looks = {}
        for code in set(codes):
            if tile := grid.tile(code):
                shown = (time_ms is not None and art.frame(tile, time_ms)) or tile
                looks[code] = art.picture(shown, (width, height)), art.offset(tile)
        for x, y, end, code in zip(xs.tolist(), ys.tolist(), ends[ys, xs].tolist(), codes, strict=True):
            picture, shift = looks[code]
            near, base = dx + (area.left + x) * width + shift[0], dy + (area.top + y + 1) * height + shift[1]
            box = view.device_rect(near, base - picture.height(), near + picture.width(), base)
            if not view.needs(box):
                continue
            # The middle of the lowest cell, so that whoever stands beside it, at its foot, is in front.
            foot = (dy + (area.top + end - 0.5) * height) / dimensions.tile_size
            found.append(Standee(foot, box, picture, layer.opacity))
    return sorted(found, key=lambda standee: standee.foot)
