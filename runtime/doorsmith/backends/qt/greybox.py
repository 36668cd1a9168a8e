"""The tiles of a scene that has no art."""

import numpy as np
from numpy.typing import NDArray

from doorsmith.backends.qt.images import PixelArray, image_of
from doorsmith.backends.qt.tile_art import shrink
from doorsmith.model.scene.tilemap import Mask

_FLOORS = (0xFF3D424E, 0xFF414753)
_SHADOW, _WALL, _WALL_FACE, _WALL_EDGE = 0xFF333843, 0xFF8A93A6, 0xFF646C7F, 0xFFA3ABBC
_IS_WALL, _ABOVE_DIFFERS, _BELOW_OPEN_OR_ODD = 4, 2, 1


def kinds(walls: Mask, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.intp]:
    """For these cells, an index into `tiles`."""
    here, above, below = (walls[np.ix_(np.clip(rows + dy, 0, len(walls) - 1), columns)] for dy in (0, -1, 1))
    last_bit = np.where(here, ~below, (rows[:, None] + columns) % 2 == 1)
    found: NDArray[np.intp] = here * _IS_WALL + (here != above) * _ABOVE_DIFFERS + last_bit * _BELOW_OPEN_OR_ODD
    return found


def tiles(side: int) -> PixelArray:
    """The eight tiles, each `side` pixels square."""
    stack = np.empty((8, 16, 16), np.uint32)
    for kind, tile in enumerate(stack):
        if kind & _IS_WALL:
            tile[:] = _WALL
            tile[:1] = _WALL_EDGE if kind & _ABOVE_DIFFERS else _WALL
            tile[11:] = _WALL_FACE if kind & _BELOW_OPEN_OR_ODD else _WALL
        else:
            tile[:] = _FLOORS[kind & _BELOW_OPEN_OR_ODD]
            tile[:3] = _SHADOW if kind & _ABOVE_DIFFERS else tile[3]
    if side < 16:
        return np.stack([shrink(image_of(tile), (side, side)) for tile in stack])
    nearest = np.arange(side) * 16 // side
    return stack[:, nearest][:, :, nearest]
