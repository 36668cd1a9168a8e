"""The points at which the player's centre can be.

Its lines run along every edge at which the player's box meets a wall or a solid, and through every obstacle. So two
points are joined on the lattice exactly if the player can walk from one to the other, however narrow the gap.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.ecs.columns import Floats
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics import bulk
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.worlds.masks import label_regions

Labels = NDArray[np.intp]
Window = tuple[slice, slice]
"""Rows and columns."""


class Reach(NamedTuple):
    """How far the player's box may be from a thing's, in tiles."""

    ahead: float
    sideways: float | None = None
    """If given, the gap along one axis must be less than this. Otherwise `ahead` is a radius."""

    def covers(self, body: Box, thing: Box) -> bool:
        if self.sideways is None:
            return body.distance(thing) <= self.ahead
        gaps = body.gaps(thing)
        return max(gaps) <= self.ahead and min(gaps) < self.sideways - SKIN


class Lattice:
    def __init__(self, walls: Mask, body: Box, boxes: Sequence[Box], cell_edges: bool = False) -> None:
        """`boxes` are all whose outline matters. Call `clear` before reading `free`."""
        self.body = body
        self._walls = walls
        self.xs, self.ys = (_lines(walls.shape[1 - axis], body, boxes, axis, cell_edges) for axis in (0, 1))
        self.free: Mask = np.zeros((0, 0), np.bool_)

    @property
    def size(self) -> int:
        return len(self.xs) * len(self.ys)

    def clear(self, solids: Sequence[Box], on_grid: bool) -> None:
        """Work out where the player fits."""
        self.free = CollisionMap(self._walls, solids).fits_at(self.body, self.xs, self.ys)
        if on_grid:
            self._keep_steps_between_cells()

    def overlapping_cells(self, cells: Mask, down: float = 0, half_width: float | None = None) -> Mask:
        """The points at which the player, moved `down`, overlaps one of these cells."""
        half_width = self.body.half_width if half_width is None else half_width
        return bulk.overlapping_cells(cells, self.xs, self.ys + down, half_width, self.body.half_height)

    def overlapping(self, box: Box) -> Window:
        """The points at which the player would overlap a box."""
        return bulk.overlapping_lines(self.body, box, self.xs, self.ys)

    def within(self, box: Box, reach: Reach) -> tuple[Window, Mask]:
        """The points from which a box is within reach."""
        rows, columns = self.overlapping(box.grown(max(reach.ahead, reach.sideways or 0) + 0.01))
        across = np.abs(self.xs[columns] - box.x) - box.half_width - self.body.half_width
        down = (np.abs(self.ys[rows] - box.y) - box.half_height - self.body.half_height)[:, None]
        if reach.sideways is None:
            return (rows, columns), np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2 <= reach.ahead**2
        side = reach.sideways - SKIN
        return (rows, columns), ((across <= reach.ahead) & (down < side)) | ((down <= reach.ahead) & (across < side))

    def around(self, point: Point) -> list[tuple[int, int]]:
        """The free points at the corners of the lattice's cell in which a point lies, the nearest first."""
        rows, columns = (_bracket(lines, at) for lines, at in ((self.ys, point[1]), (self.xs, point[0])))
        corners = [(row, column) for row in rows for column in columns if self.free[row, column]]
        return sorted(corners, key=lambda at: abs(self.ys[at[0]] - point[1]) + abs(self.xs[at[1]] - point[0]))

    def _keep_steps_between_cells(self) -> None:
        (rows, above, below), (columns, left, right) = _centres(self.ys), _centres(self.xs)
        free = self.free
        steps = np.zeros_like(self.free)
        steps[rows] = free[rows] & free[rows][:, left] & free[rows][:, right]
        steps[:, columns] |= free[:, columns] & free[:, columns][above] & free[:, columns][below]
        self.free = steps


def regions_by_label(shape: Mask, labels: Labels) -> Labels:
    """As `label_regions`, but points are joined only where their labels agree."""
    parts = label_regions(shape & (labels == 0))
    count = int(parts.max(initial=0))
    for ys, xs in members_by_label(labels * shape):
        top, left = ys.min(), xs.min()
        window = np.zeros((ys.max() - top + 1, xs.max() - left + 1), np.bool_)
        window[ys - top, xs - left] = True
        own = label_regions(window)[ys - top, xs - left]
        parts[ys, xs] = own + count
        count += int(own.max())
    return parts


def members_by_label(labels: Labels) -> Iterator[tuple[Labels, Labels]]:
    """The rows and columns of the points that have each label but 0."""
    rows, columns = np.nonzero(labels)
    order = np.argsort(labels[rows, columns], kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(labels[rows, columns][order])) + 1) if len(order) else ():
        yield rows[members], columns[members]


def _lines(length: int, body: Box, boxes: Sequence[Box], axis: int, cell_edges: bool) -> Floats:
    half = body[2 + axis]
    cells = np.arange(length + 1, dtype=np.float64)
    centres, halves = (np.array([box[at] for box in boxes], np.float64) for at in (axis, 2 + axis))
    lines = [cells + 0.5, cells - half, cells + half, centres, centres - halves - half, centres + halves + half]
    lines += [cells] if cell_edges else []
    every: Floats = np.unique(np.concatenate(lines).round(7))
    return every[(every >= 0) & (every <= length)]


def _bracket(lines: Floats, at: float) -> list[int]:
    before, after = int(lines.searchsorted(at + SKIN, "right")) - 1, int(lines.searchsorted(at - SKIN))
    return sorted({index for index in (before, after) if 0 <= index < len(lines)})


def _centres(lines: Floats) -> tuple[Labels, Labels, Labels]:
    """The indices of the cells' centres, and for each line those of the centres before and after it."""
    centres = np.flatnonzero(lines % 1 == 0.5)
    before, after = (rounded(lines - 0.5).astype(int).clip(0, len(centres) - 1) for rounded in (np.floor, np.ceil))
    return centres, centres[before], centres[after]
