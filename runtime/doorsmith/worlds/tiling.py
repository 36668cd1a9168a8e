"""Choosing the tiles that draw a landscape."""

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.generator_settings import GroundLook, TileChoice, WallLook
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.scene.tilemap import Mask
from doorsmith.worlds.landscape import FACE_HEIGHT, Landscape
from doorsmith.worlds.masks import MIDDLE, NO_PIECE, edge_pieces
from doorsmith.worlds.noise import RandomGrid

Position = tuple[int, int]
_MIDDLES = (MIDDLE, MIDDLE, MIDDLE, MIDDLE, 13, 14)


def tiles_of(look: TileChoice) -> list[Tile]:
    """Every tile that a look can put on its own cells."""
    edges = look.edges if isinstance(look, GroundLook) else None
    positions = [*look.tiles, *(_block(edges) if edges else ())]
    return [Tile(look.tileset, *position) for position in positions] if look.tileset else []


def draw_landscape(land: Landscape, rolls: RandomGrid, bridged: Mask) -> tuple[TileGrid, TileGrid, TileGrid]:
    """The ground, walls and details layers. Cells that are `bridged` show only the floor."""
    height, width = rolls.shape
    ground, walls, details = (TileGrid.empty(width, height) for _ in range(3))
    everywhere = np.ones(rolls.shape, np.bool_)
    _draw(ground, land.floor.look, everywhere, everywhere, rolls)
    for band, shape in land.patches:
        _draw(ground, band.look, shape, shape & ~bridged if band.blocks else shape, rolls)
    look = land.wall_look
    visible_rock = land.rock & ~bridged
    _draw(walls, look, land.rock_top, land.rock_top & ~bridged, rolls)
    _draw_faces(ground, walls, look, land, visible_rock, rolls)
    if look.tileset and look.shadow:
        details.cells[1:][visible_rock[:-1] & ~land.rock[1:]] = details.code(Tile(look.tileset, *look.shadow))
    return ground, walls, details


def draw_decoration(grid: TileGrid, look: TileChoice, cells: Mask, rolls: RandomGrid) -> None:
    if look.tileset and look.tiles:
        grid.cells[cells] = _codes(grid, look.tileset, list(look.tiles))[rolls[cells] % len(look.tiles)]


def _draw(grid: TileGrid, look: GroundLook, shape: Mask, cells: Mask, rolls: RandomGrid) -> None:
    if not (look.tileset and (look.edges or look.tiles)):
        grid.cells[cells] = 0
    elif not look.edges:
        draw_decoration(grid, look, cells, rolls)
    else:
        block = _block(look.edges)
        piece = edge_pieces(shape)
        middles = look.tiles or tuple(block[index] for index in _MIDDLES)
        draw_decoration(grid, look.model_copy(update={"tiles": middles}), cells, rolls)
        rim = cells & (piece != MIDDLE) & (piece != NO_PIECE)
        grid.cells[rim] = _codes(grid, look.tileset, block)[piece[rim]]


def _draw_faces(
    ground: TileGrid, walls: TileGrid, look: WallLook, land: Landscape, visible_rock: Mask, rolls: RandomGrid
) -> None:
    if not (look.tileset and look.face):
        return
    left, top = look.face
    face = visible_rock & ~land.rock_top
    rows = [[(left + column, top + row) for column in range(4)] for row in range(FACE_HEIGHT)]
    beside = np.pad(land.rock, 1, mode="edge")
    west, east, south = beside[1:-1, :-2], beside[1:-1, 2:], beside[2:, 1:-1]
    column = np.where(~west, 0, np.where(~east, 3, 1 + (rolls % 5 == 0)))
    walls.cells[face] = _codes(walls, look.tileset, [*rows[0], *rows[1]])[column[face] + 4 * ~south[face]]
    # Edge tiles have transparent gaps, so the face is also drawn behind the edge above it.
    behind = np.zeros_like(face)
    behind[:-1] = face[1:] & land.rock_top[:-1] & visible_rock[:-1] & west[:-1] & east[:-1]
    ground.cells[behind] = ground.code(Tile(look.tileset, *rows[0][1]))


def _block(corner: Position) -> list[Position]:
    return [(corner[0] + column, corner[1] + row) for row in range(3) for column in range(5)]


def _codes(grid: TileGrid, tileset: str, positions: list[Position]) -> NDArray[np.uint32]:
    return np.array([grid.code(Tile(tileset, *position)) for position in positions], np.uint32)
