"""Axis-aligned boxes, in tiles."""

import math
from typing import NamedTuple

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec

Point = tuple[float, float]
SKIN = 1e-6
"""Boxes that overlap by less than this only touch."""
_new = tuple.__new__  # twice as quick as a named tuple's own constructor, in which a search for a jump spends much time


def cell_centre(point: Point) -> Vec:
    return Vec(math.floor(point[0]) + 0.5, math.floor(point[1]) + 0.5)


class Box(NamedTuple):
    """A centre, and half the size."""

    x: float
    y: float
    half_width: float
    half_height: float

    @classmethod
    def of(cls, entity: Entity) -> "Box":
        return cls(*entity.position, *entity.record.world.columns.half[entity.slot].tolist())

    def at(self, point: Point) -> "Box":
        return _new(Box, (*point, self[2], self[3]))

    def shifted(self, x: float, y: float) -> "Box":
        return _new(Box, (self[0] + x, self[1] + y, self[2], self[3]))

    def grown(self, by: float) -> "Box":
        return _new(Box, (self[0], self[1], self[2] + by, self[3] + by))

    def gaps(self, other: "Box") -> Point:
        """The space between two boxes along each axis. Both are negative where they overlap."""
        return (
            abs(self.x - other.x) - self.half_width - other.half_width,
            abs(self.y - other.y) - self.half_height - other.half_height,
        )

    def overlaps(self, other: "Box") -> bool:
        x, y, across, down = self
        return abs(x - other[0]) - across - other[2] < -SKIN and abs(y - other[1]) - down - other[3] < -SKIN

    def distance(self, other: "Box") -> float:
        across, down = self.gaps(other)
        across, down = max(across, 0), max(down, 0)
        return math.sqrt(across * across + down * down)

    def cells(self) -> tuple[range, range]:
        """The columns and the rows that it reaches into."""
        across, down = max(self.half_width - SKIN, 0), max(self.half_height - SKIN, 0)
        return (
            range(math.floor(self.x - across), math.floor(self.x + across) + 1),
            range(math.floor(self.y - down), math.floor(self.y + down) + 1),
        )
