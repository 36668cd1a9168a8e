"""Operations on boolean grids: dilation, neighbour counts, edge tiles and connected regions."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.scene.tilemap import Mask

T = TypeVar("T", bound=np.generic)


class CellRadius(NamedTuple):
    """A distance in cells in each of the four directions."""

    left: int = 0
    up: int = 0
    right: int = 0
    down: int = 0

    @classmethod
    def all_round(cls, cells: int) -> "CellRadius":
        return cls(cells, cells, cells, cells)

    def reversed(self) -> "CellRadius":
        return CellRadius(self.right, self.down, self.left, self.up)


def maximum_filter(values: NDArray[T], radius: CellRadius) -> NDArray[T]:
    """For each cell, the greatest value within `radius`. For a mask: whether any cell within it is set."""
    wide = values.copy()
    for step in range(1, min(radius.left, values.shape[1]) + 1):
        np.maximum(wide[:, step:], values[:, :-step], out=wide[:, step:])
    for step in range(1, min(radius.right, values.shape[1]) + 1):
        np.maximum(wide[:, :-step], values[:, step:], out=wide[:, :-step])
    tall = wide.copy()
    for step in range(1, min(radius.up, values.shape[0]) + 1):
        np.maximum(tall[step:], wide[:-step], out=tall[step:])
    for step in range(1, min(radius.down, values.shape[0]) + 1):
        np.maximum(tall[:-step], wide[step:], out=tall[:-step])
    return tall


def dilate(shape: Mask, cells: int = 1) -> Mask:
    return maximum_filter(shape, CellRadius.all_round(cells))


def neighbour_count(shape: Mask) -> NDArray[np.uint8]:
    """How many of the nine cells at and around each are in the shape. The outside counts as in it."""
    padded = np.pad(shape, 1, constant_values=True).view(np.uint8)
    rows = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    counts: NDArray[np.uint8] = rows[:-2] + rows[1:-1] + rows[2:]
    return counts


_NEIGHBOURS = ((0, -1), (1, 0), (0, 1), (-1, 0), (-1, -1), (1, -1), (1, 1), (-1, 1))
_N, _E, _S, _W, _NW, _NE, _SE, _SW = (1 << bit for bit in range(8))
MIDDLE = 6
NO_PIECE = 255
"""Indices in a 5 × 3 edge block, counted along its rows."""


def _piece(neighbours: int) -> int:
    inner_corners = {0: MIDDLE, _SE: 3, _SW: 4, _NE: 8, _NW: 9}
    by_open_sides = {
        _N | _W: (0, _SE), _N: (1, _SE | _SW), _N | _E: (2, _SW),
        _W: (5, _NE | _SE), _E: (7, _NW | _SW),
        _S | _W: (10, _NE), _S: (11, _NE | _NW), _S | _E: (12, _NW),
    }  # fmt: skip
    missing = neighbours ^ 255
    if not missing & 15:
        return inner_corners.get(missing, NO_PIECE)
    piece, needed = by_open_sides.get(missing & 15, (NO_PIECE, 0))
    return NO_PIECE if missing & needed else piece


_PIECES = np.array([_piece(neighbours) for neighbours in range(256)], np.uint8)


def edge_pieces(shape: Mask) -> NDArray[np.uint8]:
    """For each cell, the index in an edge block that matches its neighbours. Shapes continue past the map's edge."""
    height, width = shape.shape
    padded = np.pad(shape, 1, mode="edge").view(np.uint8)
    neighbours = np.zeros(shape.shape, np.uint8)
    for bit, (dx, dy) in enumerate(_NEIGHBOURS):
        neighbours |= padded[1 + dy : 1 + dy + height, 1 + dx : 1 + dx + width] * np.uint8(1 << bit)
    return _PIECES.take(neighbours)


def without_thin_parts(shape: Mask) -> Mask:
    """The shape without the parts that an edge block cannot draw. It only shrinks, so it never blocks a path."""
    while (undrawable := shape & (edge_pieces(shape) == NO_PIECE)).any():
        shape = shape & ~undrawable
    return shape


def label_regions(shape: Mask) -> NDArray[np.intp]:
    """Label the 4-connected regions of a shape. Cells outside it get 0."""
    starts = shape.copy()
    starts[:, 1:] &= ~shape[:, :-1]
    runs = np.cumsum(starts, dtype=np.intp).reshape(shape.shape) * shape
    touching = shape[1:] & shape[:-1] & (starts[1:] | starts[:-1])
    upper, lower = runs[:-1][touching], runs[1:][touching]
    roots = np.arange(np.count_nonzero(starts) + 1)
    while (roots[upper] != roots[lower]).any():
        a, b = roots[upper], roots[lower]
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        while (roots[roots] != roots).any():
            roots = roots[roots]
    return roots[runs]
