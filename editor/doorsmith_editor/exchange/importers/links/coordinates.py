"""Turning a link's two numbers into a point, and guessing what they count."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith_editor.exchange.importers.common.link_rules import Unit
from doorsmith_editor.exchange.importers.common.source import SourceLevel, Vector
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells
from doorsmith_editor.exchange.importers.links.vocabulary import says

_NEAR = 4
"""In tiles: how far from the door back a player usually arrives, at the most."""
_FEWEST_TO_FLIP = 6


class Sample(NamedTuple):
    """A link's numbers, the level that they are in, and where the doors back are."""

    numbers: Vector
    level: SourceLevel
    doors_back: Sequence[Vector]


def point_in(level: SourceLevel, numbers: Vector, unit: Unit) -> Vector:
    """In the scene's tiles. A whole cell's coordinates, or its corner's, stand for its centre."""
    tile = level.scene.model.tile_size or 1
    grid = level.grid or (tile, tile)
    cells = [n / side if unit.startswith("pixels") else n for n, side in zip(numbers, grid, strict=True)]
    if all(float(each).is_integer() for each in cells):
        cells = [each + 0.5 for each in cells]
    x, y = ((cell - first) * side / tile for cell, first, side in zip(cells, level.first_cell, grid, strict=True))
    return round(x, 5), round(len(level.scene.walls) - y if unit.endswith("up") else y, 5)


def guess_unit(pattern: str, samples: Sequence[Sample], walkable: Callable[[SourceLevel], WalkableCells]) -> Unit:
    """The unit in which the most arrivals are inside their maps, on free ground, and near a door back."""

    def score(unit: Unit) -> float:
        in_pixels = unit.startswith("pixels")
        total = 0.0
        for numbers, level, doors_back in samples:
            point = point_in(level, numbers, unit)
            if not walkable(level).contains(*point):
                total -= 3
                continue
            tile = level.scene.model.tile_size or 1
            total += walkable(level).is_open(*point) / 2 + 1.5 * any(math.dist(point, x) <= _NEAR for x in doors_back)
            total += 3 * says(pattern, {"px", "pixel", "pixels"} if in_pixels else {"tile", "cell", "col", "column"})
            total -= 0.9 * unit.endswith("up")
            if max(numbers) >= tile and all(number % (tile / 2) == 0 for number in numbers):
                total += 0.6 * in_pixels
            elif not in_pixels:
                total += 2.5 if max(numbers) < 2 * tile else 0.75
            elif max(numbers) < tile:  # in pixels, that is the corner cell
                total -= 1.5
        return total

    units: list[Unit] = ["tiles", "pixels", "tiles-up", "pixels-up"]
    return max(units if len(samples) >= _FEWEST_TO_FLIP else units[:2], key=score)
