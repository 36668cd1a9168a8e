"""Applying a terrain's pattern rules. The result depends only on the values, the rules and the seeds."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.terrain_set import ANY, NEAREST, Patches, PatternRule, RuleTiles, TerrainArt, TerrainSet
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, ROW_SHIFT
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith.worlds.clearance import cell_random
from doorsmith_editor.project.painting.cell_shapes import Cell

Numbers = NDArray[np.intp]
_MAX_PATTERN_RADIUS = 4
_FLIPS = {"h": FLIP_H, "v": FLIP_V, "d": FLIP_D}


class DrawnTiles(NamedTuple):
    """Tiles that one rule draws."""

    rule: int
    """The rule's index in `art.rules`."""
    xs: Numbers
    ys: Numbers
    """In pixels, from the art's top left to that of each tile's cell."""
    codes: Numbers
    """Tile codes as in a `TileGrid`, but with no tileset slot."""


def rule_reach(art: TerrainArt, cell: Cell) -> tuple[int, int]:
    """In cells: the furthest that any rule tests from its own cell, and the furthest that any draws."""
    test_radius = draw_radius = 0
    for rule in art.rules:
        test_radius = max([test_radius, *(max(abs(x), abs(y)) for x, y, _ in rule.tests())])
        for axis, jitter in enumerate((rule.jitter_x, rule.jitter_y)):
            moved = math.floor((abs(rule.shift[axis]) + max(map(abs, jitter))) / cell[axis] + 0.5)
            spans = ([tile[axis] for tile in choice.tiles] for choice in rule.choices if len(choice.tiles) > 1)
            span = max((max(each) - min(each) for each in spans), default=0)
            draw_radius = max(draw_radius, moved + span + bool(span and (rule.shift[axis] or any(jitter))))
    return test_radius, draw_radius


def apply_rules(
    terrain: TerrainSet, art: TerrainArt, painted: PaintedTerrain, values: ValueGrid, area: CellRect, cell: Cell
) -> list[DrawnTiles]:
    """The tiles that the cells of an area draw, the topmost first."""
    matcher = _PatternMatcher(terrain, values, area)
    free = np.ones(area.size[::-1], np.bool_)
    drawn = list[DrawnTiles]()
    used = [g.active and (not g.optional or g.name in painted.options) for g in art.groups for _ in g.rules]
    for index, rule in enumerate(art.rules):
        if not (used[index] and rule.active and rule.choices):
            continue
        for sign_x, sign_y in _mirrorings(rule):
            if (fits := matcher.matches(rule, sign_x, sign_y, free)) is None:
                continue
            ys, xs = np.nonzero(fits)
            shift_x, shift_y = area.left - painted.origin[0], area.top - painted.origin[1]
            allowed = _allowed(rule, painted.seed, xs + shift_x, ys + shift_y)
            ys, xs = ys[allowed], xs[allowed]
            free[ys, xs] = not rule.stop
            purposes = ((painted.seed, rule.seed, sign_x, sign_y, purpose) for purpose in range(3))
            rolls = [cell_random(_mix_seed(*parts), xs + shift_x, ys + shift_y) for parts in purposes]
            lefts = (xs + area.left) * cell[0] + sign_x * (rule.shift[0] + _random_offset(rule.jitter_x, rolls[1]))
            tops = (ys + area.top) * cell[1] + sign_y * (rule.shift[1] + _random_offset(rule.jitter_y, rolls[2]))
            weights = np.cumsum([choice.weight for choice in rule.choices])
            chosen = weights.searchsorted(rolls[0] * weights[-1], "right")
            mirrored = FLIP_H * (sign_x < 0) | FLIP_V * (sign_y < 0)
            for number in np.unique(chosen).tolist():
                here = chosen == number
                for x, y, code in _stamp_tiles(rule, rule.choices[number], cell):
                    codes = np.full(here.sum(), code ^ mirrored)
                    drawn.append(DrawnTiles(index, lefts[here] + sign_x * x, tops[here] + sign_y * y, codes))
    return drawn


class _PatternMatcher:
    """Matches patterns over an area.

    Each test is evaluated once for all cells, and patterns take slices of the result.
    """

    def __init__(self, terrain: TerrainSet, values: ValueGrid, area: CellRect) -> None:
        self._terrain = terrain
        self._values = values
        self._size = area.size
        wide = area.expanded(_MAX_PATTERN_RADIUS)
        height, width = values.cells.shape
        ys, xs = np.arange(wide.top, wide.bottom), np.arange(wide.left, wide.right)
        self._cells = values.cells[np.ix_(ys.clip(0, height - 1), xs.clip(0, width - 1))]
        self._outside = ((ys < 0) | (ys >= height))[:, None] | (xs < 0) | (xs >= width)
        self._passed: dict[tuple[str, str | None], Mask | None] = {}

    def matches(self, rule: PatternRule, sign_x: int, sign_y: int, free: Mask) -> Mask | None:
        """The `free` cells that match a rule, mirrored by the signs. None if there are none."""
        fits = free.copy()
        width, height = self._size
        for x, y, test in rule.tests():
            if (passed := self._passing(test, rule.outside)) is None:
                return None
            left, top = _MAX_PATTERN_RADIUS + x * sign_x, _MAX_PATTERN_RADIUS + y * sign_y
            fits &= passed[top : top + height, left : left + width]
        return fits if fits.any() else None

    def _passing(self, test: str, outside: str | None) -> Mask | None:
        if (test, outside) not in self._passed:
            names = [each.id for each in self._terrain.values_matching(test)]
            wanted = not test.startswith("!")
            passed = (self._values.table(names) == wanted)[self._cells]
            if outside != NEAREST:
                passed[self._outside] = outside is not None and (outside != ANY and outside in names) == wanted
            self._passed[test, outside] = passed if passed.any() else None
        return self._passed[test, outside]


def _mirrorings(rule: PatternRule) -> list[Cell]:
    return [(x, y) for y in (1, -1)[: 1 + rule.flip_y] for x in (1, -1)[: 1 + rule.flip_x]]


def _allowed(rule: PatternRule, seed: int, xs: Numbers, ys: Numbers) -> Mask:
    across, down = rule.every
    columns = xs + ys // down % 2 if rule.checker == "horizontal" else xs - rule.phase[0]
    rows = ys + xs // across % 2 if rule.checker == "vertical" else ys - rule.phase[1]
    allowed: Mask = (columns % across == 0) & (rows % down == 0)
    if rule.chance < 1:
        allowed &= cell_random(_mix_seed(seed, rule.seed), xs, ys) < rule.chance
    if rule.patches:
        allowed &= _perlin(rule.patches, seed, xs, ys) >= 0
    return allowed


def _perlin(patches: Patches, seed: int, xs: Numbers, ys: Numbers) -> NDArray[np.float64]:
    total = np.zeros(len(xs))
    for octave in range(patches.octaves):
        points = (np.stack([xs, ys]) + 0.37) * patches.scale * 2**octave  # off the lattice, where it is always 0
        corner = np.floor(points).astype(np.intp)
        u, v = points - corner
        for x, y in ((0, 0), (1, 0), (0, 1), (1, 1)):
            angle = math.tau * cell_random(_mix_seed(seed, patches.seed, octave), corner[0] + x, corner[1] + y)
            slope = np.cos(angle) * (u - x) + np.sin(angle) * (v - y)
            total += slope * _smootherstep(1 - abs(u - x)) * _smootherstep(1 - abs(v - y)) / 2**octave
    return total


def _smootherstep(share: NDArray[np.float64]) -> NDArray[np.float64]:
    return share**3 * (share * (share * 6 - 15) + 10)


def _random_offset(limits: Cell, rolls: NDArray[np.float64]) -> Numbers:
    return min(limits) + (rolls * (max(limits) - min(limits) + 1)).astype(np.intp)


def _stamp_tiles(rule: PatternRule, choice: RuleTiles, cell: Cell) -> Iterator[tuple[int, int, int]]:
    """Each tile's distance from the cell in pixels, and its code."""
    axes = zip(zip(*choice.tiles, strict=True), rule.pivot, strict=True)
    left, top = (min(each) + pivot * (max(each) - min(each)) for each, pivot in axes)
    flips = sum(_FLIPS[letter] for letter in choice.flips)
    for column, row in choice.tiles:
        yield int((column - left) * cell[0]), int((row - top) * cell[1]), flips | row << ROW_SHIFT | column


def _mix_seed(*parts: int) -> int:
    seed = 0
    for part in parts:
        seed = (seed + part + 0x632BE59BD9B4E019) * 0xD6E8FEB86659FD93 % (1 << 64)
        seed ^= seed >> 32
    return seed
