"""Finding a way for a wire round the nodes that lie across it."""

import heapq
import math
from collections.abc import Sequence
from itertools import pairwise

Point = tuple[float, float]
Sides = tuple[float, float, float, float]
"""The left, top, right and bottom of a box."""

_CLEARANCE = 8
"""How near a wire may come to a node."""
_MOST_OBSTACLES = 14


def crossed(points: Sequence[Point], boxes: Sequence[Sides]) -> list[Sides]:
    """The boxes that a line through the points comes too near."""
    return [box for box in boxes if any(_crosses(start, stop, box) for start, stop in pairwise(points))]


def route_round(start: Point, stop: Point, boxes: Sequence[Sides], gap: float, within: Sides) -> list[Point] | None:
    """The shortest line from `start` to `stop` that turns only `gap` outside boxes' corners. None if none is found.

    Only the boxes that an attempt has run into take part in the next, so the search stays small in a large graph.
    """
    obstacles: list[Sides] = []
    route: list[Point] | None = [start, stop]
    while route and (more := crossed(route, boxes)):
        obstacles += more
        if len(obstacles) > _MOST_OBSTACLES:
            return None
        corners = [
            (x, y)
            for left, top, right, bottom in obstacles
            for x in (left - gap, right + gap)
            for y in (top - gap, bottom + gap)
            if within[0] <= x <= within[2] and within[1] <= y <= within[3]
        ]
        route = _shortest(start, stop, corners, obstacles)
    return route


def _shortest(start: Point, stop: Point, corners: list[Point], obstacles: list[Sides]) -> list[Point] | None:
    """A* that tests a step only when it is taken from the queue."""
    queue = [(math.dist(start, stop), 0.0, [start])]
    reached: set[Point] = set()
    while queue:
        _, length, route = heapq.heappop(queue)
        here = route[-1]
        if here in reached or crossed(route[-2:], obstacles):
            continue
        if here == stop:
            return route
        reached.add(here)
        for point in (*corners, stop):
            if point not in reached:
                further = length + math.dist(here, point)
                heapq.heappush(queue, (further + math.dist(point, stop), further, [*route, point]))
    return None


def _crosses(start: Point, stop: Point, box: Sides) -> bool:
    enters, leaves = 0.0, 1.0
    for axis in (0, 1):
        low, high = box[axis] - _CLEARANCE - start[axis], box[axis + 2] + _CLEARANCE - start[axis]
        if step := stop[axis] - start[axis]:
            near, far = sorted((low / step, high / step))
            enters, leaves = max(enters, near), min(leaves, far)
        elif not low < 0 < high:
            return False
    return enters < leaves
