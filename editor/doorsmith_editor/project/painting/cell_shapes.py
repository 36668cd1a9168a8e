"""The sets of cells that painting tools cover: lines, rectangles, strokes and flood fills."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.scene.tilemap import CellRect

Cell = tuple[int, int]
Shape = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The rows and the columns of some cells."""


def line(start: Cell, end: Cell) -> list[Cell]:
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    if steps <= 2:  # as nearly every move of a brush is
        return [start, end][:steps]
    return [(x, y) for x, y in np.floor(np.linspace(start, end, steps) + 0.5).astype(int).tolist()]


def shape_of(cells: Sequence[Cell]) -> Shape:
    xs, ys = np.array(cells, np.intp).reshape(-1, 2).T
    return ys, xs


def rect_between(a: Cell, b: Cell) -> CellRect:
    return CellRect(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]) + 1, max(a[1], b[1]) + 1)


def rectangle(area: CellRect) -> Shape:
    ys, xs = np.mgrid[area.slices]
    return ys.ravel(), xs.ravel()


def flood_fill(cells: NDArray[np.generic], start: Cell) -> Shape:
    """The cells that are joined to `start` by their sides, through cells of its value."""
    height, width = cells.shape
    if not (0 <= start[0] < width and 0 <= start[1] < height):
        return shape_of([])
    value = cells[start[1], start[0]]
    runs: dict[int, tuple[NDArray[np.intp], NDArray[np.intp]]] = {}
    filled = np.zeros(cells.shape, np.bool_)
    stack = [(start[1], start[0], start[0] + 1)]
    while stack:  # whole runs at a time, so that a huge open area fills in a moment
        y, left, right = stack.pop()
        if y not in runs:
            edges = np.flatnonzero(np.diff(cells[y] == value, prepend=False, append=False))
            runs[y] = edges[::2], edges[1::2]
        starts, stops = runs[y]
        for index in range(int(stops.searchsorted(left, "right")), int(starts.searchsorted(right))):
            first, last = int(starts[index]), int(stops[index])
            if not filled[y, first]:
                filled[y, first:last] = True
                stack += [(row, first, last) for row in (y - 1, y + 1) if 0 <= row < height]
    ys, xs = np.nonzero(filled)
    return ys, xs


def border(area: CellRect) -> Shape:
    left, top, right, bottom = area.left, area.top, area.right - 1, area.bottom - 1
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    return shape_of(list({cell for ends in pairwise(corners) for cell in line(*ends)}))


def brush_stroke(path: Sequence[Cell], size: Cell) -> Shape:
    """The cells that a rectangle of this size covers as its top left follows a path."""
    if size == (1, 1):
        return shape_of(sorted(set(path)))
    cells = np.array(path, np.intp)[:, None] + np.argwhere(np.ones(size, np.bool_))
    xs, ys = (cells[0] if len(path) == 1 else np.unique(cells.reshape(-1, 2), axis=0)).T
    return ys, xs


def cells_of(cells: NDArray[np.generic], area: CellRect) -> Shape:
    """The non-empty cells in an area."""
    area = area.within(*cells.shape[::-1])
    ys, xs = np.nonzero(cells[area.slices])
    return ys + area.top, xs + area.left


def inside(shape: Shape, size: tuple[int, ...]) -> Shape:
    """The part of a shape that is inside a grid. `size` is rows, then columns."""
    within = is_inside(shape, size)
    return shape[0][within], shape[1][within]


def is_inside(shape: Shape, size: tuple[int, ...]) -> NDArray[np.bool_]:
    ys, xs = shape
    return (ys >= 0) & (xs >= 0) & (ys < size[0]) & (xs < size[1])
