"""The grey floor and wall tiles of a scene that has no background colour."""

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.scene.tilemap import Mask

_FLOORS = (0xFF3D424E, 0xFF414753)
_SHADOW = 0xFF333843
_WALL = 0xFF8A93A6
_WALL_FACE = 0xFF646C7F
_WALL_EDGE = 0xFFA3ABBC

# The bits of a tile's index. The last gives a wall its front face, and a floor the other colour of the chequer.
_IS_WALL = 4
_ABOVE_DIFFERS = 2
_BELOW_OPEN_OR_ODD = 1


def _draw_tiles() -> NDArray[np.uint32]:
    tiles = np.empty((8, 16, 16), np.uint32)
    for index, tile in enumerate(tiles):
        if index & _IS_WALL:
            tile[:] = _WALL
            tile[:1] = _WALL_EDGE if index & _ABOVE_DIFFERS else _WALL
            tile[11:] = _WALL_FACE if index & _BELOW_OPEN_OR_ODD else _WALL
        else:
            tile[:] = _FLOORS[index & _BELOW_OPEN_OR_ODD]
            tile[:3] = _SHADOW if index & _ABOVE_DIFFERS else tile[3]
    return tiles


GREYBOX_TILES = _draw_tiles()
"""Eight tiles of 16 × 16 pixels, as 0xAARRGGBB."""


def greybox_indices(walls: Mask, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> NDArray[np.uint8]:
    """For the cells where these rows and columns cross, an index into `GREYBOX_TILES`. Both must be in order."""
    neighbours = np.array([rows, np.maximum(rows - 1, 0), np.minimum(rows + 1, len(walls) - 1)])
    first = int(columns[0])
    here, above, below = walls[neighbours, first : int(columns[-1]) + 1].take(columns - first, axis=2)
    last_bit = (here & ~below) | (~here & ((rows % 2 == 1)[:, None] ^ (columns % 2 == 1)))
    indices: NDArray[np.uint8] = (
        here * np.uint8(_IS_WALL) + (here ^ above) * np.uint8(_ABOVE_DIFFERS) + last_bit * np.uint8(_BELOW_OPEN_OR_ODD)
    )
    return indices
