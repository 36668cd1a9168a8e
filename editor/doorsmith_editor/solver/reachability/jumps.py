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
from doorsmith.model.components.abilities import Abilities
from doorsmith.model.components.movement import Walker
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Box, Point
from doorsmith.physics.paths import Polyline
from doorsmith.physics.platformer import COYOTE_TICKS, NO_ABILITIES, takeoff_speed
from doorsmith.worlds.masks import label_regions
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.lattice import Labels, Reach, Window, regions_by_label
from doorsmith_editor.solver.reachability.regions import Area, RegionGraph

_MOST_WORK = 400_000_000
"""Ledges times lattice points. Above it, all open air is taken to be within reach."""
_SPARE_TICKS = 3
_SPARE_HEIGHT = 0.05
_LATTICE_GAP = 0.5
_BOUNDED_ABILITIES = ("air_jump", "dash")
"""Those that lengthen a jump by so much. With any other, all open air may be within reach."""
_TOUCHING = Reach(0.01)
_FLOOR = 0
_LADDER = 1


class _Takeoff(NamedTuple):
    rows: Labels
    columns: Labels
    jump: float
    kit: Abilities
    """The abilities that the flight may use."""
    home: int
    """The region that it leaves from."""


class JumpGraph(RegionGraph):
    """Beside the regions of open air, it has one for each ledge, ladder and point of arrival.

    Each of those has a copy for every set of gated abilities, which is entered only while their conditions hold.
    """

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
        self._abilities = abilities = world.player.abilities or NO_ABILITIES
        self._gated = [name for name in _BOUNDED_ABILITIES if (each := getattr(abilities, name)) and each.when]
        self._ungated = abilities.model_copy(update=dict.fromkeys(self._gated))
        self._takeoffs: dict[int, _Takeoff] = {}
        self._flights: dict[int, tuple[Window, NDArray[np.uint8]]] = {}
        self._arrivals: dict[Point, int] = {}
        if not self.regions.size:
            return
        air_borders = self.borders
        air = dict(self.areas)
        self._ledges, supports = self._find_ledges(world, scene, first=max(air, default=0) + 1)
        if len(supports) * 2 ** len(self._gated) * self.lattice.size > _MOST_WORK:
            return
        self.borders = {}
        self.areas |= supports
        self._add_takeoffs(arrivals, _rise_on_arrival(world))
        lifts = self._add_lifts(scene)
        self._add_gated_takeoffs()
        for region, takeoff in self._takeoffs.items():
            budget.check()
            self._fly(region, takeoff)
        for region, box in lifts.items():
            self.borders |= {(start, region): None for start in self.near(box, _TOUCHING) - {region}}
        self._open_the_air(world, scene, air, air_borders)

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
        rows, columns, *_ = self._takeoffs[region]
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

    def _add_takeoffs(self, arrivals: Collection[Point], rise_on_arrival: float) -> None:
        """A gate's own region counts as one, since the player may be anywhere in it."""
        kit = self._ungated
        numbered = np.where(self.labels > 0, self.regions, self._ledges)
        rows, columns = np.nonzero(numbered)
        order = np.argsort(numbered[rows, columns], kind="stable")
        for members in (
            np.split(order, np.flatnonzero(np.diff(numbered[rows, columns][order])) + 1) if len(order) else ()
        ):
            ys, xs = rows[members], columns[members]
            region = int(numbered[ys[0], xs[0]])
            self._takeoffs[region] = _Takeoff(ys, xs, self._walker.jump, kit, region)
        for point in arrivals:
            corners = self.lattice.around(point)
            if corners and not any(self.labels[corner] for corner in corners):
                self._arrivals[point] = region = max(self.areas) + 1
                self.areas[region] = frozenset()
                self._takeoffs[region] = _Takeoff(
                    np.array(corners)[:, 0], np.array(corners)[:, 1], rise_on_arrival, kit, region
                )

    def _add_lifts(self, scene: SolverScene) -> dict[int, Box]:
        """A region for each spring and platform, with the box that it sweeps.

        They only guide tours: the open air stays possible too.
        """
        lifts = {}
        region = max(self.areas, default=0)
        for entity in filter(_is_made_to_lift, scene.entities.values()):
            path, spring = entity.parts.path, entity.parts.spring
            box = Polyline(path.corners).swept(entity.box) if path and entity.parts.mover else entity.box
            window, touching = self.lattice.within(box, _TOUCHING)
            rows, columns = np.nonzero(touching & self.lattice.free[window] & (self.labels[window] == 0))
            if len(rows):
                region += 1
                rise = max(spring.height if spring else 0, self._walker.jump)
                self._takeoffs[region] = _Takeoff(
                    rows + window[0].start, columns + window[1].start, rise, self._ungated, region
                )
                self.areas[region] = frozenset()
                lifts[region] = box
        return lifts

    def _add_gated_takeoffs(self) -> None:
        """Abilities are added one at a time, since a flight may gain one and lose another."""
        last = max(self.areas, default=0)
        for home, takeoff in list(self._takeoffs.items()):
            regions = {frozenset[str](): home}
            for name in self._gated:
                for names, region in list(regions.items()):
                    last += 1
                    kit = self._takeoffs[region].kit.model_copy(update={name: getattr(self._abilities, name)})
                    self._takeoffs[last] = takeoff._replace(kit=kit)
                    self.areas[last] = self.areas[home]
                    regions[names | {name}] = last
            for names, region in regions.items():
                for name in (name for name in self._gated if name not in names):
                    border = region, regions[names | {name}]
                    self.borders[border] = None
                    self.conditions[border] = (getattr(self._abilities, name).when,)

    def _open_the_air(
        self,
        world: SolverWorld,
        scene: SolverScene,
        air: dict[int, frozenset[Area]],
        air_borders: Collection[tuple[int, int]],
    ) -> None:
        """Open air is entered only by a boost, by an ability with no bound, or by an arrival that may be anywhere."""
        ways_up: list[tuple[Assumption, tuple[str | None, ...]]] = []
        if booster := next((each for each in scene.entities.values() if _may_boost(world, each)), None):
            text = f"the player may be thrown by {booster.title}, or stand on it"
            ways_up.append((scene.assume(text, booster, Chance.UNLIKELY), ()))
        if wall_jump := self._abilities.wall_jump:
            why = scene.assume("wall jumps may take the player anywhere in the open air")
            ways_up.append((why, (wall_jump.when,)))
        surfaces = (each.surface for each in geometry_of(world.build, scene).kinds)
        if (swim := self._abilities.swim) and any(each and each.water for each in surfaces):
            ways_up.append((scene.assume("swimming may take the player anywhere in the open air"), (swim.when,)))
        ways_out = [(one, other) for one, other in air_borders if air[one]]
        self.borders |= {border: None for border in air_borders if not air[border[0]]}
        for region, takeoff in self._takeoffs.items():
            if takeoff.home not in air:
                around = int(self.regions[takeoff.rows[0], takeoff.columns[0]])
                ways_out.append((region, around))
                if region == takeoff.home:
                    self.borders[around, region] = None
        for one, other in (border for border in ways_out if border not in self.borders):
            for index, (why, conditions) in enumerate(ways_up):
                start = self._add_stopover(one) if index else one  # a border has only one assumption
                self.borders[start, other] = why
                self.conditions[start, other] = conditions

    def _add_stopover(self, region: int) -> int:
        stopover = max(self.areas) + 1
        self.areas[stopover] = self.areas[region]
        self._takeoffs[stopover] = self._takeoffs[region]
        self.borders[region, stopover] = None
        return stopover

    def _fly(self, region: int, takeoff: _Takeoff) -> None:
        lattice, (rows, columns, *_) = self.lattice, takeoff
        top = lattice.ys[rows.min()]
        # A ledge bears the player up to the next line, on which they no longer overlap it.
        left, right = lattice.xs.take([columns.min() - 1, columns.max() + 1], mode="clip")
        distances = np.maximum(np.maximum(left - lattice.xs, lattice.xs - right), 0)
        highest = top - _height_bound(self._walker, takeoff, distances)
        loosely = top - _height_bound(self._walker, takeoff, np.maximum(distances - _LATTICE_GAP, 0)) - _LATTICE_GAP
        inside = np.flatnonzero(loosely <= lattice.ys[-1])
        window = slice(int(lattice.ys.searchsorted(loosely.min())), len(lattice.ys)), slice(inside[0], inside[-1] + 1)
        ys = lattice.ys[window[0], None]
        own = self.regions[window]
        start = rows - window[0].start, columns - window[1].start
        is_open = lattice.free[window] & ((self.labels[window] == 0) | (own == takeoff.home))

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


def _height_bound(walker: Walker, takeoff: _Takeoff, distances: Floats) -> Floats:
    """The greatest height above the takeoff at which the player can be, so far from it or further.

    Each air jump and each dash stops the fall, and falls lose the least height when they share the time equally.
    """
    air_jump, dash = takeoff.kit.air_jump, takeoff.kit.dash
    rises = [takeoff.jump, *([air_jump.height] * air_jump.count if air_jump else [])]
    dashes = [dash.distance] * (dash.in_air + 1) if dash else []  # one may begin on the ledge
    falls = len(rises) + len(dashes)
    rising = sum(takeoff_speed(height, walker.gravity) for height in rises) / walker.gravity
    spare = (COYOTE_TICKS + _SPARE_TICKS * falls) * TICK
    falling = np.maximum((distances - sum(dashes)) / walker.speed - spare - rising, 0) / falls
    speeding_up = np.minimum(falling, walker.fall_speed / walker.gravity)
    fallen = walker.gravity * speeding_up**2 / 2 + walker.fall_speed * (falling - speeding_up)
    bound: Floats = sum(rises) + _SPARE_HEIGHT * len(rises) - fallen * falls
    return bound


def _rise_on_arrival(world: SolverWorld) -> float:
    """One who comes in by an edge keeps their upward speed, whatever gave it, and rises at least a tile."""
    walker = world.player.walker or Walker()
    abilities = world.player.abilities or NO_ABILITIES
    jumps = (abilities.air_jump, abilities.wall_jump, *(each.parts.spring for each in world.entities()))
    stroke = abilities.swim.speed**2 / (2 * walker.gravity) if abilities.swim else 0
    return max(walker.jump, LEAST_RISE, stroke, *(each.height for each in jumps if each))


def _widened(mask: Mask) -> Mask:
    padded = np.pad(mask, 1)
    return mask | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]


def _may_boost(world: SolverWorld, entity: SolverEntity) -> bool:
    hits = world.can_hurt_player(entity) or bool(entity.parts.attack and world.player.health)
    return hits or _is_made_to_lift(entity) or (entity.is_mobile and world.can_block(entity))


def _is_made_to_lift(entity: SolverEntity) -> bool:
    parts = entity.parts
    return bool(parts.spring or parts.mover or parts.crumble or (parts.body and parts.body.one_way))
