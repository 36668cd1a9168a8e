"""The one place that says where a body can be: every collision test goes through `CollisionMap`."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import DIRECTIONS, FACINGS, Facing
from doorsmith.physics import bulk
from doorsmith.physics.box import SKIN, Box, Point

_MOST_RAY_STEPS = 40_000


class CollisionMap:
    """A scene's blocked cells, and the solid bodies in one body's way, as they were at one moment."""

    def __init__(
        self,
        blocked: Mask,
        boxes: Floats | Sequence[Box] = (),
        platforms: Mask | None = None,
        ladders: Mask | None = None,
    ) -> None:
        """An array of `boxes` has a row for each. `platforms` and `ladders` matter only under gravity."""
        self.blocked = blocked
        self.platforms = platforms
        self.ladders = ladders
        self.height, self.width = blocked.shape
        self._given = boxes
        self._boxes_by_block: dict[tuple[int, int], list[Box]] = {}

    @cached_property
    def boxes(self) -> Sequence[Box]:
        given = self._given
        return [Box(*row) for row in given.reshape(-1, 4).tolist()] if isinstance(given, np.ndarray) else given

    @cached_property
    def _rows(self) -> Floats:
        return np.asarray(self._given, np.float64).reshape(-1, 4)

    def near(self, box: Box, distance: float) -> "CollisionMap":
        """With only the bodies within this distance, so that `sweep` has fewer to look at."""
        close = [other for other in self.boxes if other.distance(box) < distance]
        return CollisionMap(self.blocked, close, self.platforms, self.ladders)

    def in_wall(self, box: Box) -> bool:
        """Whether it overlaps a blocked cell, or the outside."""
        columns, rows = box.cells()
        if columns.start < 0 or rows.start < 0 or columns.stop > self.width or rows.stop > self.height:
            return True
        return any(self.blocked[y, x] for y in rows for x in columns)

    def fits(self, box: Box) -> bool:
        if self.in_wall(box):
            return False
        columns, rows = box.cells()
        return not any(
            box.overlaps(other)
            for y in range(rows.start // 4, (rows.stop - 1) // 4 + 1)
            for x in range(columns.start // 4, (columns.stop - 1) // 4 + 1)
            for other in self._boxes_in_block(x, y)
        )

    def sweep(self, box: Box, step: float, axis: int, platforms_stop: bool = False) -> float:
        """As much of a step along one axis as walls, bodies and the scene's edge leave room for."""
        if not step:
            return 0.0
        blocked = self.blocked
        platforms = self.platforms if platforms_stop else None
        sign = 1 if step > 0 else -1
        room = abs(step)
        edge = sign * box[axis] + box[2 + axis]
        length = blocked.shape[1 - axis]
        breadth = blocked.shape[axis]
        line = math.ceil(edge - SKIN)
        while line < edge + room:
            along = line if sign > 0 else -line - 1
            across = [at for at in box.cells()[1 - axis] if 0 <= at < breadth]
            cells = [(along, at) if axis else (at, along) for at in across] if 0 <= along < length else []
            leaves = along >= length if sign > 0 else along < 0
            if leaves or any(blocked[cell] or (platforms is not None and platforms[cell]) for cell in cells):
                room = max(line - edge, 0.0)
                break
            line += 1
        for other in self.boxes:
            gap = sign * other[axis] - other[2 + axis] - edge
            if -SKIN < gap < room and abs(other[1 - axis] - box[1 - axis]) < other[3 - axis] + box[3 - axis] - SKIN:
                room = max(gap, 0.0)
        return sign * room

    def floor_at(self, x: float, feet: float) -> bool:
        """Whether a wall, a platform or the scene's edge lies just under this point."""
        cell = math.floor(feet + 0.1), math.floor(x)
        if not (0 <= cell[0] < self.height and 0 <= cell[1] < self.width):
            return True
        return bool(self.blocked[cell] or (self.platforms is not None and self.platforms[cell]))

    def on_ladder(self, box: Box) -> bool:
        ladders = self.ladders
        column = math.floor(box.x)
        if ladders is None or not 0 <= column < self.width:
            return False
        return any(0 <= row < self.height and ladders[row, column] for row in box.cells()[1])

    def blocks_point(self, x: float, y: float) -> bool:
        """Whether a wall, or the outside, is there."""
        return not (0 <= x < self.width and 0 <= y < self.height) or bool(self.blocked[math.floor(y), math.floor(x)])

    def raycast(self, start: Point, end: Point) -> Point | None:
        """The first point in a wall between two others, looking every quarter of a tile. Bodies do not stop it."""
        steps = min(math.ceil(math.dist(start, end) * 4), _MOST_RAY_STEPS)
        for step in range(1, steps):
            share = step / steps
            point = start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
            if self.blocks_point(*point):
                return point
        return None

    def sweep_many(self, centres: Floats, halves: Floats, steps: Floats, axis: int) -> Floats:
        """`sweep` for many boxes at once, against the cells alone."""
        return bulk.limit_by_walls(self.blocked, centres, halves, steps, axis)

    def fits_at(self, body: Box, xs: Floats, ys: Floats) -> Mask:
        """`fits` at every crossing of these rising lines, with a row for each y."""
        free = ~bulk.overlapping_cells(self.blocked, xs, ys, body.half_width, body.half_height)
        free &= (np.abs(ys - self.height / 2) <= self.height / 2 - body.half_height + SKIN)[:, None]
        free &= np.abs(xs - self.width / 2) <= self.width / 2 - body.half_width + SKIN
        for box in self.boxes:
            free[bulk.overlapping_lines(body, box, xs, ys)] = False
        return free

    def nearest_free(self, box: Box) -> Point | None:
        """Its own position if it fits there, or else the nearest cell centre where it does."""
        if self.fits(box):
            return box.x, box.y
        return next((centre for centre in self._open_centres_near(box.x, box.y) if self.fits(box.at(centre))), None)

    def exits(self, body: Box, door: Box, facing: Facing) -> Iterator[tuple[Box, Facing]]:
        """The body set just beyond the door's facing edge, then its right one, then its left one."""
        for turn in (0, 1, -1):
            side = FACINGS[(FACINGS.index(facing) + turn) % 4]
            dx, dy = DIRECTIONS[side]
            x = door.x + dx * (door.half_width + body.half_width)
            yield body.at((x, door.y + dy * (door.half_height + body.half_height))), side

    def beside(self, body: Box, door: Box, facing: Facing) -> tuple[Point, Facing]:
        """Where a body comes out of a door, and the way it then faces."""
        exits = list(self.exits(body, door, facing))
        box, side = next((each for each in exits if self.fits(each[0])), exits[0])
        return self.nearest_free(box) or (box.x, box.y), side

    def _boxes_in_block(self, x: int, y: int) -> list[Box]:
        """The boxes that reach into a block of 4 × 4 cells."""
        if (x, y) not in self._boxes_by_block:
            near = (np.abs(self._rows[:, :2] - (x * 4 + 2, y * 4 + 2)) <= self._rows[:, 2:] + 2).all(axis=1)
            self._boxes_by_block[x, y] = [Box(*row) for row in self._rows[near].tolist()]
        return self._boxes_by_block[x, y]

    def _open_centres_near(self, x: float, y: float) -> Iterator[Point]:
        """The centres of unblocked cells, nearest first, in ever wider rings."""
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        inner = -1.0
        outer = 4
        while inner < self.width + self.height:
            left, top = max(int(x) - outer, 0), max(int(y) - outer, 0)
            rows, columns = np.nonzero(~self.blocked[top : int(y) + outer + 1, left : int(x) + outer + 1])
            xs, ys = columns + left + 0.5, rows + top + 0.5
            distances = np.sqrt((xs - x) ** 2 + (ys - y) ** 2)
            ring = np.flatnonzero((distances > inner) & (distances <= outer))
            for index in ring[np.argsort(distances[ring], kind="stable")]:
                yield float(xs[index]), float(ys[index])
            inner = outer
            outer = outer * 2
