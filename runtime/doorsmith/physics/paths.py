"""Positions along a drawn path, by distance and by time."""

import math
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate, pairwise

from doorsmith.core.loop import TICK
from doorsmith.model.components.path import DrawnPath
from doorsmith.model.components.platforms import Mover
from doorsmith.physics.box import Box, Point


class Polyline:
    """Straight lines from corner to corner."""

    def __init__(self, corners: tuple[Point, ...]) -> None:
        self.corners = corners
        # Not math.dist, whose rounding may differ between platforms.
        sides = (math.sqrt((x - a) * (x - a) + (y - b) * (y - b)) for (a, b), (x, y) in pairwise(corners))
        self._distances = list(accumulate(sides, initial=0.0))
        self.length = self._distances[-1]

    def point_at(self, distance: float) -> Point:
        """A distance beyond either end gives that end."""
        if not 0 < distance < self.length:
            return self.corners[0 if distance <= 0 else -1]
        index = bisect_right(self._distances, distance)
        (a, b), (x, y) = self.corners[index - 1 : index + 1]
        before, after = self._distances[index - 1 : index + 1]
        share = (distance - before) / (after - before)
        return a + (x - a) * share, b + (y - b) * share

    def swept(self, box: Box) -> Box:
        """The bounds of all that a box covers, if the corners are offsets from it."""
        xs, ys = zip(*self.corners, strict=True)
        return Box(
            box.x + (max(xs) + min(xs)) / 2,
            box.y + (max(ys) + min(ys)) / 2,
            box.half_width + (max(xs) - min(xs)) / 2,
            box.half_height + (max(ys) - min(ys)) / 2,
        )


class Timetable:
    """Where a mover is at each tick of its own clock. Each trip begins with the wait."""

    def __init__(self, path: DrawnPath, mover: Mover) -> None:
        self.line = Polyline(path.corners)
        self._mover = mover
        self._ends = path.ends
        self._wait = round(mover.wait / TICK)
        self._travel = max(math.ceil(self.line.length / (mover.speed * TICK) - 1e-6), 1)
        self._trip = self._wait + self._travel
        self.period = self._trip * (2 if path.ends == "reverse" else 1)
        self.runs_unasked = mover.runs == "always"

    def offset_at(self, clock: int) -> Point:
        """From the path's start."""
        is_homeward = self._ends == "reverse" and clock > self._trip
        share = min(max(clock - self._trip * is_homeward - self._wait, 0) / self._travel, 1.0)
        if self._mover.smooth:
            share = share * share * (3 - 2 * share)
        return self.line.point_at(self.line.length * (1 - share if is_homeward else share))

    def is_second_half(self, clock: int) -> bool:
        """Whether going on is the shortest way back to the start."""
        return self._ends != "stop" and 2 * clock >= self.period

    def next_clock(self, clock: int, is_allowed: bool, is_ridden: bool) -> int:
        """`is_allowed` is the value of the mover's condition."""
        mover = self._mover
        is_called = mover.runs == "always" or is_ridden or (mover.runs == "once ridden" and clock > 0)
        if (is_allowed and is_called) or (mover.returns and self.is_second_half(clock)):
            return min(clock + 1, self.period) if self._ends == "stop" else (clock + 1) % self.period
        return max(clock - 1, 0) if mover.returns else clock


@lru_cache(maxsize=512)
def timetable_of(path: DrawnPath, mover: Mover) -> Timetable:
    return Timetable(path, mover)
