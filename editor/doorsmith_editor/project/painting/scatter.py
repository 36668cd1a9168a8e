"""Choosing where a scatter brush puts things."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import Point
from doorsmith.worlds.clearance import Clearance, cell_random, weighted_choice
from doorsmith_editor.project.painting.cell_shapes import Cell, rectangle

Mix = tuple[tuple[str, int], ...]
"""Archetypes, each with its weight."""


@dataclass(frozen=True)
class ScatterSettings:
    """The settings of the scatter brush."""

    radius: int = 0
    """In cells around the pointer. With 0, every free cell of a stroke is filled."""
    density: int = 25
    """The share of cells that are tried, in percent."""
    spacing: float = 1.0
    """The least distance from any entity, in tiles."""


def scatter(
    brush: ScatterSettings,
    weights: Mix,
    seed: int,
    centre: Cell,
    area: CellRect,
    clearance: Clearance,
    others: Iterable[Point],
) -> list[tuple[str, Point]]:
    """The archetypes and positions for one dab of the brush.

    Rolls depend on the seed and the cell, so repeating a dab adds nothing.

    `area` is the part of the scene that `clearance` covers.
    """
    ys, xs = rectangle(
        CellRect(*centre, centre[0] + 1, centre[1] + 1).expanded(brush.radius).within(area.right, area.bottom)
    )
    rolls = cell_random(seed, xs, ys)
    tried = (
        in_reach(brush, centre, xs, ys) & clearance.free(xs, ys) & ((rolls * 100 < brush.density) | (brush.radius == 0))
    )
    order = np.flatnonzero(tried)[np.argsort(rolls[tried])]
    kinds = cell_random(seed + 1, xs[order], ys[order])
    occupants = _SpatialHash(max(brush.spacing, 1), others)
    found = []
    for x, y, kind in zip(xs[order].tolist(), ys[order].tolist(), kinds.tolist(), strict=True):
        point = (x + 0.5, y + 0.5)
        archetype = weighted_choice(weights, kind)
        if all(math.dist(point, each) >= brush.spacing for each in occupants.near(point)) and clearance.claim(
            archetype, (x, y)
        ):
            occupants.add(point)
            found.append((archetype, point))
    return found


def in_reach(brush: ScatterSettings, centre: Cell, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """Whether each cell is within the brush's radius."""
    reached: np.ndarray = np.hypot(xs - centre[0], ys - centre[1]) <= brush.radius + 0.5
    return reached


class _SpatialHash:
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
