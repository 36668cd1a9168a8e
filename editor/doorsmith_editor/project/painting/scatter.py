"""Choosing where a scatter brush puts things."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.clearance import Clearance, cell_random, weighted_choice
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting.tile_painting import Cell, rectangle

Mix = tuple[tuple[str, int], ...]
"""Archetypes, each with its weight."""


@dataclass(frozen=True)
class ScatterSettings:
    radius: int = 0
    """In cells round the one under the pointer. With none, every free cell of a stroke is filled."""
    density: int = 25
    """The share of cells that are tried, in percent."""
    spacing: float = 1.0
    """The least distance from any entity, in tiles."""


def scatter(
    spray: ScatterSettings, mix: Mix, seed: int, centre: Cell, area: CellRect, room: Clearance, others: Iterable[Point]
) -> list[tuple[str, Point]]:
    """One dab. A cell's luck comes from the seed, so going over it again in a stroke adds nothing.

    `area` is the part of the scene that `room` covers.
    """
    ys, xs = rectangle(
        CellRect(*centre, centre[0] + 1, centre[1] + 1).grown(spray.radius).within(area.right, area.bottom)
    )
    luck = cell_random(seed, xs, ys)
    tried = in_reach(spray, centre, xs, ys) & room.free(xs, ys) & ((luck * 100 < spray.density) | (spray.radius == 0))
    order = np.flatnonzero(tried)[np.argsort(luck[tried])]
    kinds = cell_random(seed + 1, xs[order], ys[order])
    standing, found = _Buckets(max(spray.spacing, 1), others), []
    for x, y, kind in zip(xs[order].tolist(), ys[order].tolist(), kinds.tolist(), strict=True):
        point, archetype = (x + 0.5, y + 0.5), weighted_choice(mix, kind)
        if all(math.dist(point, each) >= spray.spacing for each in standing.near(point)) and room.claim(
            archetype, (x, y)
        ):
            standing.add(point)
            found.append((archetype, point))
    return found


def in_reach(spray: ScatterSettings, centre: Cell, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    reached: np.ndarray = np.hypot(xs - centre[0], ys - centre[1]) <= spray.radius + 0.5
    return reached


class _Buckets:
    def __init__(self, side: float, points: Iterable[Point]) -> None:
        self._side = side
        self._points: dict[Cell, list[Point]] = {}
        for point in points:
            self.add(point)

    def add(self, point: Point) -> None:
        self._points.setdefault(self._key(point), []).append(point)

    def near(self, point: Point) -> Sequence[Point]:
        x, y = self._key(point)
        return [each for dx in (-1, 0, 1) for dy in (-1, 0, 1) for each in self._points.get((x + dx, y + dy), ())]

    def _key(self, point: Point) -> Cell:
        return int(point[0] // self._side), int(point[1] // self._side)
