"""Axis-aligned boxes, in tiles."""

import math
from typing import NamedTuple

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec, new_tuple

Point = tuple[float, float]
SKIN = 1e-6
"""Boxes that overlap by less than this only touch."""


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
        columns, slot = entity.record.world.columns, entity.slot
        return new_tuple(Box, (columns.x[slot], columns.y[slot], columns.half_width[slot], columns.half_height[slot]))

    def at(self, point: Point) -> "Box":
        return new_tuple(Box, (point[0], point[1], self[2], self[3]))

    def shifted(self, x: float, y: float) -> "Box":
        return new_tuple(Box, (self[0] + x, self[1] + y, self[2], self[3]))

    def grown(self, by: float) -> "Box":
        return new_tuple(Box, (self[0], self[1], self[2] + by, self[3] + by))

    def gaps(self, other: "Box") -> Point:
        """The space between two boxes along each axis. Both are negative where they overlap."""
        x, y, across, down = self
        return abs(x - other[0]) - across - other[2], abs(y - other[1]) - down - other[3]

    def overlaps(self, other: "Box") -> bool:
        x, y, across, down = self
        return abs(x - other[0]) - across - other[2] < -SKIN and abs(y - other[1]) - down - other[3] < -SKIN

    def distance(self, other: "Box") -> float:
        across, down = self.gaps(other)
        across, down = across if across > 0 else 0.0, down if down > 0 else 0.0
        return math.sqrt(across * across + down * down)

    def cells(self) -> tuple[range, range]:
        """The columns and the rows that it reaches into."""
        x, y, across, down = self
        across, down = across - SKIN if across > SKIN else 0.0, down - SKIN if down > SKIN else 0.0
        return (
            range(math.floor(x - across), math.floor(x + across) + 1),
            range(math.floor(y - down), math.floor(y + down) + 1),
        )
