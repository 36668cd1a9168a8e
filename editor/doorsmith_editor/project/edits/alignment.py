"""Snapping, aligning and distributing. Each function takes positions in tiles, by name, and returns new ones."""

import math
from collections.abc import Mapping
from typing import Literal

from doorsmith_editor.project.edits.entity_edits import Point

Side = Literal["least", "middle", "most"]


def snapped(positions: Mapping[str, Point]) -> dict[str, Point]:
    """Move each position to the centre of its cell."""
    return {name: (math.floor(x) + 0.5, math.floor(y) + 0.5) for name, (x, y) in positions.items()}


def aligned(positions: Mapping[str, Point], axis: int, side: Side) -> dict[str, Point]:
    """Line the positions up on one axis, at the least, the middle or the greatest of their coordinates."""
    values = [point[axis] for point in positions.values()]
    line = {"least": min(values), "middle": (min(values) + max(values)) / 2, "most": max(values)}[side]
    return {name: _with_coordinate(point, axis, line) for name, point in positions.items()}


def distributed(positions: Mapping[str, Point], axis: int) -> dict[str, Point]:
    """Space the positions evenly between the two outermost."""
    order = sorted(positions, key=lambda name: positions[name][axis])
    first = positions[order[0]][axis]
    gap = (positions[order[-1]][axis] - first) / max(1, len(order) - 1)
    return {name: _with_coordinate(positions[name], axis, first + index * gap) for index, name in enumerate(order)}


def _with_coordinate(point: Point, axis: int, value: float) -> Point:
    return (point[0], round(value, 4)) if axis else (round(value, 4), point[1])
