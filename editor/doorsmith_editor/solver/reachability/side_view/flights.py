"""Where a flight may lead. It is a bound, and errs only towards the player: what it rules out cannot be reached."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Floats
from doorsmith.mechanics.combat.health import KNOCKBACK_HOP, KNOCKBACK_TICKS
from doorsmith.model.components.abilities import AirJump, Dash
from doorsmith.model.components.movement import Walker
from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.platformer import COYOTE_TICKS, takeoff_speed
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold, Footholds, Takeoff, Waypoint
from doorsmith_editor.solver.reachability.side_view.level import Kit, Knockback, Mark, Points, meet

_SPARE_TICKS = 3
_SPARE_HEIGHT = 0.05
_LATTICE_GAP = 0.5
_STEPS_A_TILE = 16
_MOST_HITS = 12
"""In one flight. Where more could help, there is taken to be no limit."""


class Lifts(NamedTuple):
    """All that can lengthen one flight."""

    air_jump: AirJump | None
    dash: Dash | None
    knockback: Knockback | None


class Flight(NamedTuple):
    air: Points
    peak: float
    met: list[Foothold | Waypoint]
    gates: frozenset[Mark]
    """The shut gates that it comes up against."""

    def comes_near(self, target: "Target") -> bool:
        return self.peak <= target.lowest and meet(self.air, target.points)


class Range(NamedTuple):
    """All that the player may get to from somewhere, until they next stand on a foothold."""

    flights: list[Flight]
    footholds: dict[Foothold, None]
    gates: frozenset[Mark]
    waypoints: list[Waypoint]
    near: dict["Target", bool]
    """The answers of `comes_near`."""

    def meets(self, foothold: Foothold) -> bool:
        return any(foothold in each.met for each in self.flights)

    def comes_near(self, target: "Target") -> bool:
        if target not in self.near:
            self.near[target] = any(each.comes_near(target) for each in self.flights)
        return self.near[target]


@dataclass(eq=False)
class Target:
    points: Points
    lowest: float


class Flights:
    def __init__(self, footholds: Footholds) -> None:
        self._level = level = footholds.level
        self._flights: dict[tuple[object, ...], Flight] = {}
        self._targets: dict[tuple[Box, Reach], Target] = {}
        self._by_row: dict[int, list[tuple[int, Foothold | Waypoint]]] = defaultdict(list)
        places: list[Foothold | Waypoint] = [*footholds.all, *footholds.waypoints]
        for place in places:
            for row, bits in place.points.items():
                self._by_row[row].append((bits, place))
        self._rims = {gate: level.points_in(level.lattice.overlapping(gate.box.grown(0.01))) for gate in level.barriers}
        everything = slice(0, None), slice(0, None)
        self._water = level.points_in(everything, footholds.water) if level.has_water else {}
        self.has_long_shots = bool(level.spec.knockback or self._water or any(x.doubt for x in footholds.waypoints))

    def target(self, box: Box, reach: Reach) -> Target:
        """A thing is touched from between the lattice's rows too, so the row below counts."""
        if (known := self._targets.get((box, reach))) is not None:
            return known
        lower = Box(box.x, box.y + _LATTICE_GAP / 2, box.half_width, box.half_height + _LATTICE_GAP / 2)
        lowest = box.y + box.half_height + self._level.body.half_height + max(reach.ahead, reach.sideways or 0)
        points = self._level.points_in(*self._level.lattice.within(lower, reach))
        self._targets[box, reach] = found = Target(points, lowest)
        return found

    def range_from(
        self,
        takeoffs: Sequence[Takeoff],
        kit: Kit,
        open_gates: frozenset[Mark],
        long_shots: bool,
        pause: Callable[[], None],
        goes_on: bool = False,
    ) -> Range:
        """`long_shots` counts being knocked about, and the waypoints in doubt. With `goes_on`, no foothold ends it."""
        abilities = self._level.abilities(kit)
        lifts = Lifts(abilities.air_jump, abilities.dash, self._level.spec.knockback if long_shots else None)
        usable = {None, *(name for name, each in abilities if each)}
        flights = []
        footholds: dict[Foothold, None] = {}
        waypoints: dict[Waypoint, None] = {}
        waiting = list(takeoffs)
        for takeoff in waiting:
            pause()
            flights.append(flight := self._flight(takeoff, lifts, open_gates, long_shots))
            for place in flight.met:
                if isinstance(place, Foothold):
                    waiting += place.takeoffs if goes_on and place not in footholds else ()
                    footholds[place] = None
                elif place not in waypoints and place.needs in usable and (long_shots or not place.doubt):
                    waypoints[place] = None
                    waiting += place.takeoffs
        return Range(flights, footholds, frozenset().union(*(each.gates for each in flights)), list(waypoints), {})

    def _flight(self, takeoff: Takeoff, lifts: Lifts, open_gates: frozenset[Mark], long_shots: bool) -> Flight:
        sinks = long_shots and bool(self._water)
        key = takeoff, lifts, open_gates, sinks
        if key not in self._flights:
            if open_gates:
                shut = self._flight(takeoff, lifts, frozenset(), long_shots)
                is_inside = any(meet(takeoff.points, self._rims[gate]) for gate in open_gates)
                if shut.gates.isdisjoint(open_gates) and not is_inside:
                    return shut
            flight = self._fly(takeoff, lifts, open_gates, math.inf)
            wet = [row for row, bits in flight.air.items() if bits & self._water.get(row, 0)] if sinks else []
            # One who sinks slowly goes further across than the bound allows.
            self._flights[key] = self._fly(takeoff, lifts, open_gates, self._level.ys[min(wet)]) if wet else flight
        return self._flights[key]

    def _fly(self, takeoff: Takeoff, lifts: Lifts, open_gates: frozenset[Mark], surface: float) -> Flight:
        level = self._level
        lattice = level.lattice
        heights, hops = _heights(level.walker, takeoff.rise, takeoff.speed, lifts, level.map.width, level.map.height)
        peak = takeoff.top - float(heights[0])
        first = bisect_left(level.ys, peak - SKIN)
        ys = lattice.ys[first:]
        distances = np.searchsorted(-heights, ys - takeoff.top + SKIN, "right") / _STEPS_A_TILE
        distances[ys >= surface - sum(hops) - _LATTICE_GAP] = level.map.width
        # Out to the next line, since whatever lies beyond the last one may be met between the two.
        lefts = (lattice.xs.searchsorted(takeoff.left - distances, "right") - 1).clip(0).tolist()
        rights = (lattice.xs.searchsorted(takeoff.right + distances) + 1).tolist()
        open_rows = level.open_rows(open_gates)
        within = zip(open_rows[first:], lefts, rights, strict=True)
        allowed = [*[0] * first, *(bits & (1 << right) - (1 << left) for bits, left, right in within), 0]
        air = {row: bits & open_rows[row] for row, bits in takeoff.points.items() if bits & open_rows[row]}
        for height in (takeoff.rise, *[max(hops, default=0)] * len(hops)) if air else ():
            before, air = air, _fall(_rise(air, height + _LATTICE_GAP, level.ys, allowed), allowed)
            if air == before and height != takeoff.rise:
                break
        met = {place: None for row, bits in air.items() for own, place in self._by_row.get(row, ()) if own & bits}
        gates = frozenset(gate for gate, rim in self._rims.items() if gate not in open_gates and meet(air, rim))
        return Flight(air, peak, list(met), gates)


def height_bound(walker: Walker, rises: Sequence[float], falls: int, seconds: Floats) -> Floats:
    """The greatest height above the takeoff after so long in the air.

    Each air jump, dash and hit stops the fall, and falls lose the least height when they share the time equally.
    """
    rising = sum(takeoff_speed(height, walker.gravity) for height in rises) / walker.gravity
    spare = (COYOTE_TICKS + _SPARE_TICKS * falls) * TICK
    falling = np.maximum(seconds - spare - rising, 0) / falls
    speeding_up = np.minimum(falling, walker.fall_speed / walker.gravity)
    fallen = walker.gravity * speeding_up**2 / 2 + walker.fall_speed * (falling - speeding_up)
    bound: Floats = sum(rises) + _SPARE_HEIGHT * len(rises) - fallen * falls
    return bound


@lru_cache(maxsize=1024)
def _heights(
    walker: Walker, rise: float, push: float, lifts: Lifts, width: int, height: int
) -> tuple[Floats, list[float]]:
    """The greatest height at each step across from a takeoff, and the heights of the hops that may follow the first."""
    air_jump, dash, knockback = lifts
    speed = max(walker.speed, push)
    distances = np.arange(width * _STEPS_A_TILE + 1) / _STEPS_A_TILE
    air_jumps = [air_jump.height] * air_jump.count if air_jump else []
    dashes = dash.in_air + 1 if dash else 0  # one may begin on the ledge
    hop = KNOCKBACK_HOP**2 / (2 * walker.gravity)
    bound = np.full_like(distances, -math.inf)
    for hits in range(_MOST_HITS + 1):
        hops = [*air_jumps, *[hop] * hits]
        seconds = (distances - (dash.distance * dashes if dash else 0)) / speed
        if knockback and hits:
            gained = max(knockback.distance - speed * KNOCKBACK_TICKS * TICK, 0) * hits
            dashing = dashes * (dash.distance / dash.speed + TICK) if dash else 0
            seconds = np.maximum(seconds - gained / speed, (hits - 1) * knockback.safe_for - dashing)
        more = height_bound(walker, [rise, *hops], 1 + len(hops) + dashes, seconds)
        if hits and more[0] < -height:
            return bound, hops[:-1]
        bound = np.maximum(bound, more)
        if knockback is None:
            return bound, hops
    if more[0] < 0:  # further hits only carry it across
        return np.maximum(bound, more[0]), hops
    return np.full_like(distances, height + rise), [float(height)] * (2 * _MOST_HITS)


def _rise(air: Points, height: float, ys: Sequence[float], allowed: Sequence[int]) -> Points:
    """With all that lies up to this high above a point of it, by a way that never goes down."""
    risen = dict(air)
    rising: list[tuple[float, int]] = []
    highest = min(air)
    row = max(air)
    while row >= 0 and (rising or row >= highest):
        room = allowed[row]
        y = ys[row]
        rising = [(top, _spread(bits & room, room)) for top, bits in rising if y >= top and bits & room]
        if fresh := air.get(row):
            fresh |= _spread(fresh & room, room)
            top = math.floor((y - height) * 2) / 2
            if rising and rising[-1][0] == top:
                fresh |= rising.pop()[1]
            rising = [*(each for each in rising if each[1] & ~fresh), (top, fresh)]
        for _, bits in rising:
            risen[row] = risen.get(row, 0) | bits
        row -= 1
    return risen


def _fall(air: Points, allowed: Sequence[int]) -> Points:
    fallen = {}
    bits = 0
    lowest = max(air)
    row = min(air)
    while bits or row <= lowest:
        room = allowed[row]
        if bits := _spread((bits | air.get(row, 0)) & room, room) | air.get(row, 0):
            fallen[row] = bits
        row += 1
    return fallen


@lru_cache(maxsize=1 << 14)  # most rows of a flight are like the one before
def _spread(seeds: int, room: int) -> int:
    """Each run of bits in `room` that has a seed. Adding carries one bit out of the top of each such run."""
    filled = 0
    ends = (room + seeds) & ~room
    while ends:
        end = ends & -ends
        ends ^= end
        filled |= end - (1 << (~room & (end - 1)).bit_length())
    return filled
