"""Where a body fits, and where it comes out of a door."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.ecs.entity import Entity
from doorsmith.model.base import DIRECTIONS, FACINGS, Facing
from doorsmith.model.terrain import Mask
from doorsmith.physics.bulk import SKIN

Point = tuple[float, float]


class Box(NamedTuple):
    x: float
    y: float
    half_width: float
    half_height: float

    @classmethod
    def of(cls, entity: Entity) -> "Box":
        return cls(*entity.position, *entity._world.columns.half[entity.slot].tolist())

    def at(self, point: Point) -> "Box":
        return Box(*point, self.half_width, self.half_height)

    def shifted(self, x: float, y: float) -> "Box":
        return self.at((self.x + x, self.y + y))

    def grown(self, by: float) -> "Box":
        return Box(self.x, self.y, self.half_width + by, self.half_height + by)

    def gaps(self, other: "Box") -> Point:
        """The space between two boxes along each axis. Both are negative where they overlap."""
        return (
            abs(self.x - other.x) - self.half_width - other.half_width,
            abs(self.y - other.y) - self.half_height - other.half_height,
        )

    def overlaps(self, other: "Box") -> bool:
        return max(self.gaps(other)) < -SKIN

    def distance(self, other: "Box") -> float:
        across, down = (max(gap, 0) for gap in self.gaps(other))
        return math.sqrt(across * across + down * down)

    def cells(self) -> tuple[range, range]:
        """The columns and the rows that it reaches into."""
        across, down = max(self.half_width - SKIN, 0), max(self.half_height - SKIN, 0)
        return (
            range(math.floor(self.x - across), math.floor(self.x + across) + 1),
            range(math.floor(self.y - down), math.floor(self.y + down) + 1),
        )


class CollisionMap:
    """Blocked cells and standing boxes, as they were at one moment."""

    def __init__(self, blocked: Mask, boxes: Floats) -> None:
        """`boxes` has a row for each, in the order of `Box`."""
        self._blocked = blocked
        self.height, self.width = blocked.shape
        self._boxes = boxes.reshape(-1, 4)
        self._boxes_by_block: dict[tuple[int, int], list[Box]] = {}

    def in_wall(self, box: Box) -> bool:
        """Whether it overlaps a blocked cell, or the outside."""
        columns, rows = box.cells()
        if columns.start < 0 or rows.start < 0 or columns.stop > self.width or rows.stop > self.height:
            return True
        return any(self._blocked[y, x] for y in rows for x in columns)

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
            near = (np.abs(self._boxes[:, :2] - (x * 4 + 2, y * 4 + 2)) <= self._boxes[:, 2:] + 2).all(axis=1)
            self._boxes_by_block[x, y] = [Box(*row) for row in self._boxes[near].tolist()]
        return self._boxes_by_block[x, y]

    def _open_centres_near(self, x: float, y: float) -> Iterator[Point]:
        """The centres of unblocked cells, nearest first, in ever wider rings."""
        x, y = min(max(x, 0), self.width), min(max(y, 0), self.height)
        inner, outer = -1.0, 4
        while inner < self.width + self.height:
            left, top = max(int(x) - outer, 0), max(int(y) - outer, 0)
            rows, columns = np.nonzero(~self._blocked[top : int(y) + outer + 1, left : int(x) + outer + 1])
            xs, ys = columns + left + 0.5, rows + top + 0.5
            distances = np.sqrt((xs - x) ** 2 + (ys - y) ** 2)
            ring = np.flatnonzero((distances > inner) & (distances <= outer))
            for index in ring[np.argsort(distances[ring], kind="stable")]:
                yield float(xs[index]), float(ys[index])
            inner, outer = outer, outer * 2
