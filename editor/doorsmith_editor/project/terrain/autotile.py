"""What pattern rules draw. It depends on the values, the rules and the seeds, and on nothing else."""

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
from doorsmith_editor.project.painting.tile_painting import Cell

Numbers = NDArray[np.intp]
_WIDEST_PATTERN_RADIUS = 4
_FLIPS = {"h": FLIP_H, "v": FLIP_V, "d": FLIP_D}


class DrawnTiles(NamedTuple):
    """Tiles that one rule draws."""

    rule: int
    """Counted through all of the art's groups."""
    xs: Numbers
    ys: Numbers
    """In pixels, from the art's top left to that of each tile's cell."""
    codes: Numbers
    """As in a tile grid, but with no tileset."""


def rule_reach(art: TerrainArt, cell: Cell) -> tuple[int, int]:
    """In cells: how far from its own a rule looks, and how far from it a rule draws."""
    looks = draws = 0
    for rule in art.rules:
        looks = max([looks, *(max(abs(x), abs(y)) for x, y, _ in rule.tests())])
        for axis, jitter in enumerate((rule.jitter_x, rule.jitter_y)):
            moved = math.floor((abs(rule.shift[axis]) + max(map(abs, jitter))) / cell[axis] + 0.5)
            spans = ([tile[axis] for tile in choice.tiles] for choice in rule.choices if len(choice.tiles) > 1)
            span = max((max(each) - min(each) for each in spans), default=0)
            draws = max(draws, moved + span + bool(span and (rule.shift[axis] or any(jitter))))
    return looks, draws


def apply_rules(
    terrain: TerrainSet, art: TerrainArt, painted: PaintedTerrain, values: ValueGrid, area: CellRect, cell: Cell
) -> list[DrawnTiles]:
    """What the cells of an area draw, the topmost first."""
    around = _Surroundings(terrain, values, area)
    free, drawn = np.ones(area.size[::-1], np.bool_), list[DrawnTiles]()
    used = [g.active and (not g.optional or g.name in painted.options) for g in art.groups for _ in g.rules]
    for index, rule in enumerate(art.rules):
        if not (used[index] and rule.active and rule.choices):
            continue
        for way_x, way_y in _ways(rule):
            if (fits := around.fitting(rule, way_x, way_y, free)) is None:
                continue
            ys, xs = np.nonzero(fits)
            shift_x, shift_y = area.left - painted.origin[0], area.top - painted.origin[1]
            allowed = _allowed(rule, painted.seed, xs + shift_x, ys + shift_y)
            ys, xs = ys[allowed], xs[allowed]
            free[ys, xs] = not rule.stop
            purposes = ((painted.seed, rule.seed, way_x, way_y, purpose) for purpose in range(3))
            luck = [cell_random(_mixed(*parts), xs + shift_x, ys + shift_y) for parts in purposes]
            lefts = (xs + area.left) * cell[0] + way_x * (rule.shift[0] + _between(rule.jitter_x, luck[1]))
            tops = (ys + area.top) * cell[1] + way_y * (rule.shift[1] + _between(rule.jitter_y, luck[2]))
            weights = np.cumsum([choice.weight for choice in rule.choices])
            chosen = weights.searchsorted(luck[0] * weights[-1], "right")
            mirrored = FLIP_H * (way_x < 0) | FLIP_V * (way_y < 0)
            for number in np.unique(chosen).tolist():
                here = chosen == number
                for x, y, code in _pieces(rule, rule.choices[number], cell):
                    codes = np.full(here.sum(), code ^ mirrored)
                    drawn.append(DrawnTiles(index, lefts[here] + way_x * x, tops[here] + way_y * y, codes))
    return drawn


class _Surroundings:
    """The values in and round an area. Each test is made once for all of them, and patterns take slices of that."""

    def __init__(self, terrain: TerrainSet, values: ValueGrid, area: CellRect) -> None:
        self._terrain, self._values, self._size = terrain, values, area.size
        wide, (height, width) = area.grown(_WIDEST_PATTERN_RADIUS), values.cells.shape
        ys, xs = np.arange(wide.top, wide.bottom), np.arange(wide.left, wide.right)
        self._cells = values.cells[np.ix_(ys.clip(0, height - 1), xs.clip(0, width - 1))]
        self._beyond = ((ys < 0) | (ys >= height))[:, None] | (xs < 0) | (xs >= width)
        self._passed: dict[tuple[str, str | None], Mask | None] = {}

    def fitting(self, rule: PatternRule, way_x: int, way_y: int, free: Mask) -> Mask | None:
        """None if no cell fits."""
        fits, (width, height) = free.copy(), self._size
        for x, y, test in rule.tests():
            if (passed := self._passing(test, rule.outside)) is None:
                return None
            left, top = _WIDEST_PATTERN_RADIUS + x * way_x, _WIDEST_PATTERN_RADIUS + y * way_y
            fits &= passed[top : top + height, left : left + width]
        return fits if fits.any() else None

    def _passing(self, test: str, outside: str | None) -> Mask | None:
        if (test, outside) not in self._passed:
            names, wanted = [each.id for each in self._terrain.values_matching(test)], not test.startswith("!")
            passed = (self._values.table(names) == wanted)[self._cells]
            if outside != NEAREST:
                passed[self._beyond] = outside is not None and (outside != ANY and outside in names) == wanted
            self._passed[test, outside] = passed if passed.any() else None
        return self._passed[test, outside]


def _ways(rule: PatternRule) -> list[Cell]:
    return [(x, y) for y in (1, -1)[: 1 + rule.flip_y] for x in (1, -1)[: 1 + rule.flip_x]]


def _allowed(rule: PatternRule, seed: int, xs: Numbers, ys: Numbers) -> Mask:
    across, down = rule.every
    columns = xs + ys // down % 2 if rule.checker == "horizontal" else xs - rule.phase[0]
    rows = ys + xs // across % 2 if rule.checker == "vertical" else ys - rule.phase[1]
    allowed: Mask = (columns % across == 0) & (rows % down == 0)
    if rule.chance < 1:
        allowed &= cell_random(_mixed(seed, rule.seed), xs, ys) < rule.chance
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
            angle = math.tau * cell_random(_mixed(seed, patches.seed, octave), corner[0] + x, corner[1] + y)
            slope = np.cos(angle) * (u - x) + np.sin(angle) * (v - y)
            total += slope * _eased(1 - abs(u - x)) * _eased(1 - abs(v - y)) / 2**octave
    return total


def _eased(share: NDArray[np.float64]) -> NDArray[np.float64]:
    return share**3 * (share * (share * 6 - 15) + 10)


def _between(limits: Cell, luck: NDArray[np.float64]) -> Numbers:
    return min(limits) + (luck * (max(limits) - min(limits) + 1)).astype(np.intp)


def _pieces(rule: PatternRule, choice: RuleTiles, cell: Cell) -> Iterator[tuple[int, int, int]]:
    """Each tile's distance from the cell in pixels, and its code."""
    axes = zip(zip(*choice.tiles, strict=True), rule.pivot, strict=True)
    left, top = (min(each) + pivot * (max(each) - min(each)) for each, pivot in axes)
    flips = sum(_FLIPS[letter] for letter in choice.flips)
    for column, row in choice.tiles:
        yield int((column - left) * cell[0]), int((row - top) * cell[1]), flips | row << ROW_SHIFT | column


def _mixed(*parts: int) -> int:
    seed = 0
    for part in parts:
        seed = (seed + part + 0x632BE59BD9B4E019) * 0xD6E8FEB86659FD93 % (1 << 64)
        seed ^= seed >> 32
    return seed
