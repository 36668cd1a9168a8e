"""Drawing a patch of one terrain value, by its terrain's rules."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from doorsmith.model.map.terrain_set import PatternRule, TerrainSet
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import FLIPS, MAX_INDEX, ROW_SHIFT, Tile
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith_editor.project.terrain import autotile
from doorsmith_editor.ui.rendering.art_cache import ArtCache

_ICON_CELL = 32
_ICON_PATCH = np.pad(np.ones((3, 3), np.bool_), 1)


class PatchTile(NamedTuple):
    box: QRectF
    picture: QImage
    opacity: float
    rule: PatternRule


def patch_tiles(
    art_cache: ArtCache, terrain: TerrainSet, value: str | None, filled: Mask, tile_size: int, cell_side: int
) -> Iterator[PatchTile]:
    """The tiles for the filled cells of a grid, from the bottom up. Each cell is drawn `cell_side` wide."""
    values = ValueGrid(filled.astype(np.uint16), [value or ""])
    painted = PaintedTerrain(id=terrain.id, options=tuple(group.name for art in terrain.art for group in art.groups))
    area = CellRect(0, 0, *filled.shape[::-1])
    for art in terrain.art:
        cell = art.grid or terrain.grid or (tile_size, tile_size)
        rules = art.rules
        scale = cell_side / max(cell)
        left, top = (art.offset[i] - art.corners * cell[i] // 2 for i in (0, 1))
        for drawn in reversed(autotile.apply_rules(terrain, art, painted, values, area, cell)):
            code = int(drawn.codes[0])
            tile = Tile(art.tileset, code & MAX_INDEX, code >> ROW_SHIFT & MAX_INDEX, code & FLIPS)
            picture, rule = art_cache.tile_image(tile), rules[drawn.rule]
            for x, y in zip((drawn.xs + left).tolist(), (drawn.ys + top + cell[1]).tolist(), strict=True):
                box = QRectF(*(scale * n for n in (x, y - picture.height(), picture.width(), picture.height())))
                yield PatchTile(box, picture, rule.opacity * art.opacity, rule)


def draw_patch(painter: QPainter, tiles: list[PatchTile]) -> None:
    for tile in tiles:
        painter.setOpacity(tile.opacity)
        painter.drawImage(tile.box, tile.picture)
    painter.setOpacity(1)


def value_picture(art_cache: ArtCache, terrain: TerrainSet, value: str, tile_size: int) -> QPixmap | None:
    """Three cells by three of a value. None if the rules draw nothing for it."""
    patch = QRectF(_ICON_CELL, _ICON_CELL, 3 * _ICON_CELL, 3 * _ICON_CELL)
    tiles = patch_tiles(art_cache, terrain, value, _ICON_PATCH, tile_size, _ICON_CELL)
    if not (shown := [tile for tile in tiles if tile.box.intersects(patch)]):
        return None
    picture = QPixmap(patch.size().toSize())
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.translate(-patch.topLeft())
        draw_patch(painter, shown)
    return picture
