"""Finding a way for a wire round the nodes that lie across it."""

import heapq
import math
from collections.abc import Sequence
from itertools import pairwise, product

Point = tuple[float, float]
Sides = tuple[float, float, float, float]
"""The left, top, right and bottom of a box."""

_CLEARANCE = 8
"""How near a wire may come to a node."""
_GREED = 1.15
"""How much the search favours steps towards the goal. Above 1, it does not try every equal way through a grid."""
_MOST_STEPS = 4000


def crosses_any(points: Sequence[Point], boxes: Sequence[Sides]) -> bool:
    """Whether a line through the points comes too near a box."""
    return any(_first_crossed(start, stop, boxes) for start, stop in pairwise(points))


def route_round(start: Point, stop: Point, boxes: Sequence[Sides], gap: float, within: Sides) -> list[Point] | None:
    """A short line from `start` to `stop` that turns only `gap` outside boxes' corners. None if none is found.

    It is A*, in which a step that runs into a box is replaced by steps to that box's corners. So only the boxes along
    the way take part, and the search stays small in a large graph.
    """
    if crosses_any([start, start], boxes) or crosses_any([stop, stop], boxes):
        return None
    queue = [(0.0, 0.0, [start, stop])]
    reached = {start}
    tried: set[tuple[Point, Sides]] = set()

    def push(route: list[Point], length: float, point: Point) -> None:
        estimate = length + math.dist(route[-1], point) + _GREED * math.dist(point, stop)
        heapq.heappush(queue, (estimate, length, [*route, point]))

    for _ in range(_MOST_STEPS):
        if not queue:
            break
        _, length, route = heapq.heappop(queue)
        before, here = route[-2:]
        if here in reached:
            continue
        if (box := _first_crossed(before, here, boxes)) is None:
            if here == stop:
                return route
            reached.add(here)
            push(route, length + math.dist(before, here), stop)
        elif (before, box) not in tried:
            tried.add((before, box))
            for x, y in product((box[0] - gap, box[2] + gap), (box[1] - gap, box[3] + gap)):
                if within[0] <= x <= within[2] and within[1] <= y <= within[3]:
                    push(route[:-1], length, (x, y))
    return None


def _first_crossed(start: Point, stop: Point, boxes: Sequence[Sides]) -> Sides | None:
    left, right = min(start[0], stop[0]) - _CLEARANCE, max(start[0], stop[0]) + _CLEARANCE
    top, bottom = min(start[1], stop[1]) - _CLEARANCE, max(start[1], stop[1]) + _CLEARANCE
    near = [box for box in boxes if box[0] < right and box[2] > left and box[1] < bottom and box[3] > top]
    entries = [(share, box) for box in near if (share := _entry(start, stop, box)) is not None]
    return min(entries)[1] if entries else None


def _entry(start: Point, stop: Point, box: Sides) -> float | None:
    """The share of a line at which it comes too near a box, if it does."""
    enters, leaves = 0.0, 1.0
    for axis in (0, 1):
        low, high = box[axis] - _CLEARANCE - start[axis], box[axis + 2] + _CLEARANCE - start[axis]
        if step := stop[axis] - start[axis]:
            near, far = sorted((low / step, high / step))
            enters, leaves = max(enters, near), min(leaves, far)
        elif not low < 0 < high:
            return None
    return enters if enters < leaves else None
