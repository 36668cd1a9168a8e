"""Where jumps may lead in a side-view scene.

It is a bound, and errs only towards the player: a ledge that it rules out cannot be reached. It proves no jump.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Floats
from doorsmith.mechanics.doors.edges import LEAST_RISE
from doorsmith.model.components.movement import Walker
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Box, Point
from doorsmith.physics.platformer import COYOTE_TICKS, FASTEST_FALL, takeoff_speed
from doorsmith.worlds.masks import label_regions
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Labels, Reach, Window, regions_by_label
from doorsmith_editor.solver.reachability.regions import Area, RegionGraph

_MOST_WORK = 400_000_000
"""Ledges times lattice points. Above it, all open air is taken to be within reach."""
_SPARE_TICKS = COYOTE_TICKS + 3
_SPARE_HEIGHT = 0.05
_LATTICE_GAP = 0.5
_FLOOR = 0
_LADDER = 1


class _Takeoff(NamedTuple):
    rows: Labels
    columns: Labels
    jump: float


class JumpGraph(RegionGraph):
    """Beside the regions of open air, it has one for each ledge, ladder and point of arrival."""

    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        solids: Sequence[Box],
        areas: Sequence[Area],
        arrivals: Collection[Point],
        budget: Budget,
    ) -> None:
        super().__init__(world, scene, solids, [area for area in areas if area.kind == "solid"])
        self.follows_areas = False
        self.unproven = self.unproven or scene.assume(
            "it is a platformer scene, and the solver cannot tell for certain which jumps can be made"
        )
        self._walker = world.player.walker or Walker()
        self._takeoffs: dict[int, _Takeoff] = {}
        self._flights: dict[int, tuple[Window, NDArray[np.uint8]]] = {}
        self._arrivals: dict[Point, int] = {}
        if not self.regions.size:
            return
        air_borders = self.borders
        air = dict(self.areas)
        self._ledges, supports = self._find_ledges(world, scene, first=max(air, default=0) + 1)
        if len(supports) * self.lattice.size > _MOST_WORK:
            return
        self.borders = {}
        self.areas |= supports
        self._add_takeoffs(arrivals)
        for region, takeoff in self._takeoffs.items():
            budget.check()
            self._fly(region, takeoff)
        # Open air is entered only by a boost, or by an arrival that may be anywhere.
        booster = next((each for each in scene.entities.values() if _may_boost(world, each)), None)
        text = f"the player may be thrown by {booster.title}, or stand on it" if booster else ""
        boost = scene.assume(text, booster, Chance.UNLIKELY)
        for region, takeoff in self._takeoffs.items():
            if region not in air:
                around = int(self.regions[takeoff.rows[0], takeoff.columns[0]])
                self.borders[around, region] = None
                self.borders |= {(region, around): boost} if booster else {}
        for one, other in air_borders:
            if booster or not air[one]:
                self.borders.setdefault((one, other), boost if air[one] else None)

    def near(self, box: Box, reach: Reach) -> set[int]:
        found = super().near(box, reach)
        (rows, columns), close = self.lattice.within(box, reach) if self._flights else ((slice(0), slice(0)), None)
        for region, ((above, across), flight) in self._flights.items():
            top, bottom = max(rows.start, above.start), min(rows.stop, above.stop)
            left, right = max(columns.start, across.start), min(columns.stop, across.stop)
            if close is not None and top < bottom and left < right:
                passed = np.unpackbits(flight[top - above.start : bottom - above.start], axis=1).view(np.bool_)
                wanted = close[top - rows.start : bottom - rows.start, left - columns.start : right - columns.start]
                if (passed[:, left - across.start : right - across.start] & wanted).any():
                    found.add(region)
        return found

    def region_at(self, point: Point) -> int | None:
        if self._flights and point not in self._arrivals:
            for row, column in self.lattice.around(point):
                if self._ledges[row, column] and abs(self.lattice.ys[row] - point[1]) < 1e-4:
                    return int(self._ledges[row, column])
        return self._arrivals.get(point) or super().region_at(point)

    def point_in(self, region: int) -> Point:
        if region not in self._takeoffs:
            return super().point_in(region)
        rows, columns, _ = self._takeoffs[region]
        xs = self.lattice.xs[columns]
        middle = int(np.argmin(np.abs(xs - xs.mean()) + (xs % 0.5 != 0)))
        return float(xs[middle]), float(self.lattice.ys[rows[middle]])

    def merge_idle_regions(self, wanted: Collection[set[int]], lasting: Collection[Area]) -> None:
        """A solid that can be jumped over may still be stood on, so none is merged."""

    def _find_ledges(
        self, world: SolverWorld, scene: SolverScene, first: int
    ) -> tuple[Labels, dict[int, frozenset[Area]]]:
        """A number for each ledge and ladder, and for each the solids that it lies on and that can go away."""
        lattice = self.lattice
        terrain = scene.bank.tilemap
        platforms, ladders = (terrain.marked(world.build.tilesets, mark) for mark in ("platform", "ladder"))
        feet = lattice.ys + lattice.body.half_height
        on_platform = lattice.overlapping_cells(platforms, down=0.01) & (np.abs(feet - feet.round()) < 1e-6)[:, None]
        on_floor = np.vstack((~lattice.free[1:], np.ones_like(lattice.free[:1]))) | on_platform
        on_ladder = lattice.overlapping_cells(ladders, down=0.01, half_width=1e-3)
        below = np.vstack((self.labels[1:], np.zeros_like(self.labels[:1])))
        kinds = np.where(on_ladder, _LADDER, np.where(on_floor | (below == 0), _FLOOR, below + _LADDER))
        ledges = regions_by_label(lattice.free & (self.labels == 0) & (on_floor | on_ladder | (below > 0)), kinds)
        ledges[ledges > 0] += first
        numbers, at = np.unique(ledges, return_index=True)
        lying_on = (self.area_sets[max(kind - _LADDER, 0)] for kind in kinds.flat[at].tolist())
        supports = (frozenset(area._replace(kind="support") for area in areas) for areas in lying_on)
        return ledges, {number: each for number, each in zip(numbers.tolist(), supports, strict=True) if number}

    def _add_takeoffs(self, arrivals: Collection[Point]) -> None:
        """A gate's own region counts as one, since the player may be anywhere in it."""
        numbered = np.where(self.labels > 0, self.regions, self._ledges)
        rows, columns = np.nonzero(numbered)
        order = np.argsort(numbered[rows, columns], kind="stable")
        for members in (
            np.split(order, np.flatnonzero(np.diff(numbered[rows, columns][order])) + 1) if len(order) else ()
        ):
            ys, xs = rows[members], columns[members]
            self._takeoffs[int(numbered[ys[0], xs[0]])] = _Takeoff(ys, xs, self._walker.jump)
        for point in arrivals:
            corners = self.lattice.around(point)
            if corners and not any(self.labels[corner] for corner in corners):
                self._arrivals[point] = region = max(self.areas) + 1
                self.areas[region] = frozenset()
                # One who comes in by an edge keeps their speed, and rises at least a tile.
                self._takeoffs[region] = _Takeoff(
                    np.array(corners)[:, 0], np.array(corners)[:, 1], max(self._walker.jump, LEAST_RISE)
                )

    def _fly(self, region: int, takeoff: _Takeoff) -> None:
        lattice, (rows, columns, jump) = self.lattice, takeoff
        top = lattice.ys[rows.min()]
        # A ledge bears the player up to the next line, on which they no longer overlap it.
        left, right = lattice.xs.take([columns.min() - 1, columns.max() + 1], mode="clip")
        distances = np.maximum(np.maximum(left - lattice.xs, lattice.xs - right), 0)
        highest = top - _height_bound(self._walker, jump, distances)
        loosely = top - _height_bound(self._walker, jump, np.maximum(distances - _LATTICE_GAP, 0)) - _LATTICE_GAP
        inside = np.flatnonzero(loosely <= lattice.ys[-1])
        window = slice(int(lattice.ys.searchsorted(loosely.min())), len(lattice.ys)), slice(inside[0], inside[-1] + 1)
        ys = lattice.ys[window[0], None]
        own = self.regions[window]
        start = rows - window[0].start, columns - window[1].start
        is_open = lattice.free[window] & ((self.labels[window] == 0) | (own == region))

        def flood(limits: Floats) -> Mask:
            parts = label_regions(is_open & (ys >= limits[window[1]]))
            return np.isin(parts, parts[start][parts[start] > 0])

        # Things are touched from between the lattice's points too, so their bound is looser by one gap.
        passed = flood(highest)
        loose = flood(loosely)
        beside = np.pad(passed, ((0, 0), (1, 1)))
        passed |= beside[:, :-2] | beside[:, 2:]
        self._flights[region] = window, np.packbits(loose, axis=1)
        gates = own[_widened(loose) & lattice.free[window] & (self.labels[window] > 0)]
        for other in {*np.unique(self._ledges[window][passed]).tolist(), *np.unique(gates).tolist()} - {0, region}:
            self.borders[region, other] = None


def _height_bound(walker: Walker, jump: float, distances: Floats) -> Floats:
    """The greatest height above the takeoff at which the player can be, so far from it or further."""
    falling = np.maximum(
        distances / walker.speed - _SPARE_TICKS * TICK - takeoff_speed(jump, walker.gravity) / walker.gravity, 0
    )
    speeding_up = np.minimum(falling, FASTEST_FALL / walker.gravity)
    fallen = walker.gravity * speeding_up**2 / 2 + FASTEST_FALL * (falling - speeding_up)
    bound: Floats = jump + _SPARE_HEIGHT - fallen
    return bound


def _widened(mask: Mask) -> Mask:
    padded = np.pad(mask, 1)
    return mask | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def _may_boost(world: SolverWorld, entity: SolverEntity) -> bool:
    hits = world.can_hurt_player(entity) or bool(entity.parts.attack and world.player.health)
    return hits or (entity.is_mobile and world.can_block(entity))
