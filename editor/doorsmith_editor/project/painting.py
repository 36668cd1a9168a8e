"""Painting tiles and walls, and the shapes that tools paint."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.sources import SceneSource
from doorsmith.model.terrain import Area
from doorsmith.model.tiles import FLIP_H, FLIP_V, Tile
from doorsmith_editor.project.commands import PaintCells
from doorsmith_editor.project.document import Document

Cell = tuple[int, int]
Shape = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The rows and the columns of some cells."""
Stamp = Sequence[Sequence[Tile | None]]
"""Rows of tiles. A stamp of a single None erases."""

ERASER: Stamp = ((None,),)


def paint_tiles(document: Document, scene: SceneSource, layer: str, shape: Shape, stamp: Stamp, origin: Cell) -> None:
    """Repeat the stamp over the shape, with its top left at `origin`. Holes in a larger stamp paint nothing."""
    grid = scene.grids[layer]
    codes = np.array([[grid.code(tile) for tile in row] for row in stamp], np.uint32)
    ys, xs = _inside(shape, grid.cells.shape)
    values = codes[(ys - origin[1]) % codes.shape[0], (xs - origin[0]) % codes.shape[1]]
    differ = (values != grid.cells[ys, xs]) & ((values != 0) | (codes.size == 1))
    if differ.any():
        with document.history.step("Paint tiles"):
            document.history.do(PaintCells(scene, layer, ys[differ], xs[differ], values[differ]))


def paint_walls(document: Document, scene: SceneSource, shape: Shape, wall: bool) -> None:
    ys, xs = _inside(shape, scene.walls.shape)
    differ = scene.walls[ys, xs] != wall
    if differ.any():
        with document.history.step("Paint walls"):
            document.history.do(PaintCells(scene, None, ys[differ], xs[differ], np.full(differ.sum(), wall)))


def flipped(stamp: Stamp, across: bool) -> Stamp:
    bit = FLIP_H if across else FLIP_V
    rows = [[tile and tile._replace(flips=tile.flips ^ bit) for tile in row] for row in stamp]
    return [row[::-1] for row in rows] if across else rows[::-1]


def line(start: Cell, end: Cell) -> list[Cell]:
    steps = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
    return [(x, y) for x, y in np.floor(np.linspace(start, end, steps) + 0.5).astype(int).tolist()]


def shape_of(cells: Sequence[Cell]) -> Shape:
    xs, ys = np.array(cells, np.intp).reshape(-1, 2).T
    return ys, xs


def spanned(a: Cell, b: Cell) -> Area:
    return Area(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]) + 1, max(a[1], b[1]) + 1)


def rectangle(area: Area) -> Shape:
    ys, xs = np.mgrid[area.slices]
    return ys.ravel(), xs.ravel()


def flood(cells: NDArray[np.generic], start: Cell) -> Shape:
    """The cells that are joined to `start` by their sides, through cells of its value."""
    height, width = cells.shape
    if not (0 <= start[0] < width and 0 <= start[1] < height):
        return shape_of([])
    value = cells[start[1], start[0]]
    runs: dict[int, tuple[NDArray[np.intp], NDArray[np.intp]]] = {}
    filled = np.zeros(cells.shape, np.bool_)
    waiting = [(start[1], start[0], start[0] + 1)]
    while waiting:  # whole runs at a time, so that a huge open area fills in a moment
        y, left, right = waiting.pop()
        if y not in runs:
            edges = np.flatnonzero(np.diff(cells[y] == value, prepend=False, append=False))
            runs[y] = edges[::2], edges[1::2]
        starts, stops = runs[y]
        for index in range(int(stops.searchsorted(left, "right")), int(starts.searchsorted(right))):
            first, last = int(starts[index]), int(stops[index])
            if not filled[y, first]:
                filled[y, first:last] = True
                waiting += [(row, first, last) for row in (y - 1, y + 1) if 0 <= row < height]
    ys, xs = np.nonzero(filled)
    return ys, xs


def _inside(shape: Shape, size: tuple[int, ...]) -> Shape:
    ys, xs = shape
    inside = (ys >= 0) & (xs >= 0) & (ys < size[0]) & (xs < size[1])
    return ys[inside], xs[inside]
