"""Lining things up. Each function takes positions in tiles, by name, and gives the new ones."""

import math
from collections.abc import Mapping
from typing import Literal

from doorsmith_editor.project.edits.entity_edits import Point

Side = Literal["least", "middle", "most"]


def snapped(homes: Mapping[str, Point]) -> dict[str, Point]:
    """To the middles of their cells."""
    return {name: (math.floor(x) + 0.5, math.floor(y) + 0.5) for name, (x, y) in homes.items()}


def aligned(homes: Mapping[str, Point], axis: int, side: Side) -> dict[str, Point]:
    values = [point[axis] for point in homes.values()]
    line = {"least": min(values), "middle": (min(values) + max(values)) / 2, "most": max(values)}[side]
    return {name: _with(point, axis, line) for name, point in homes.items()}


def distributed(homes: Mapping[str, Point], axis: int) -> dict[str, Point]:
    """Evenly, between the two outermost."""
    order = sorted(homes, key=lambda name: homes[name][axis])
    first = homes[order[0]][axis]
    gap = (homes[order[-1]][axis] - first) / max(1, len(order) - 1)
    return {name: _with(homes[name], axis, first + index * gap) for index, name in enumerate(order)}


def _with(point: Point, axis: int, value: float) -> Point:
    return (point[0], round(value, 4)) if axis else (round(value, 4), point[1])
