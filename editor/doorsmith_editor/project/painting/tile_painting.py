"""Painting tiles and walls, as undoable edits."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.tiles import Tile
from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.clearance import cell_random
from doorsmith_editor.project.document.commands import PaintCells
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.painting.cell_shapes import (
    Cell,
    Shape,
    inside,
    is_inside,
)

Stamp = Sequence[Sequence[Tile | None]]
"""Rows of tiles. A stamp of a single None erases."""

ERASER: Stamp = ((None,),)


def paint_tiles(
    document: Document,
    scene: SceneSource,
    layer: str,
    shape: Shape,
    stamp: Stamp,
    origin: Cell,
    seed: int | None = None,
) -> None:
    """Cover the shape as `choose_tiles` says. Holes in a larger stamp paint nothing."""
    grid = scene.grids[layer]
    codes = np.array([grid.code(tile) for row in stamp for tile in row], np.uint32)
    ys, xs = inside(shape, grid.cells.shape)
    values = codes[choose_tiles(stamp, (ys, xs), origin, seed)]
    painted = (values != 0) | (codes.size == 1)
    paint_codes(document, scene, layer, (ys[painted], xs[painted]), values[painted])


def choose_tiles(stamp: Stamp, shape: Shape, origin: Cell, seed: int | None) -> NDArray[np.intp]:
    """For each cell, which of the stamp's tiles it gets, counted along the rows.

    The stamp repeats from its top left at `origin`; or, given a seed, each cell gets one of its tiles by chance.
    """
    ys, xs = shape
    width = len(stamp[0])
    filled = np.flatnonzero([tile is not None for row in stamp for tile in row])
    if seed is not None and len(filled):
        return filled[(cell_random(seed, xs, ys) * len(filled)).astype(np.intp)]
    return (ys - origin[1]) % len(stamp) * width + (xs - origin[0]) % width


def paint_codes(document: Document, scene: SceneSource, layer: str, shape: Shape, codes: NDArray[np.uint32]) -> None:
    cells = scene.grids[layer].cells
    within = is_inside(shape, cells.shape)
    ys = shape[0][within]
    xs = shape[1][within]
    codes = codes[within]
    if (differ := codes != cells[ys, xs]).any():
        with document.history.step("Paint tiles"):
            document.history.do(PaintCells(scene, layer, ys[differ], xs[differ], codes[differ]))


def paint_walls(document: Document, scene: SceneSource, shape: Shape, wall: bool) -> None:
    ys, xs = inside(shape, scene.walls.shape)
    differ = scene.walls[ys, xs] != wall
    if differ.any():
        with document.history.step("Paint walls"):
            document.history.do(PaintCells(scene, None, ys[differ], xs[differ], np.full(differ.sum(), wall)))
