"""A side-view scene as regions. Footholds that are proven to lead to each other with no ability are one region."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Box, Point
from doorsmith.physics.platformer import PlatformerState
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view.exact import rules_out_landing, rules_out_touch
from doorsmith_editor.solver.reachability.side_view.flights import Flights, Range
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold, Footholds
from doorsmith_editor.solver.reachability.side_view.level import NO_KIT, Kit, Level, Mark
from doorsmith_editor.solver.reachability.side_view.outlooks import Means, Outlook
from doorsmith_editor.solver.reachability.side_view.proofs import Attempt, Prover, gap_between
from doorsmith_editor.solver.reachability.side_view.trials import Effort, Goal, Trial
from doorsmith_editor.solver.strong_components import strong_components

_LONGEST_LEG = 9
_LONGEST_RUN_UP = 4
_MOST_FAILURES = 2
"""Quick proofs that may fail from one foothold before its harder steps are left until an answer needs them."""


class Thing(NamedTuple):
    entity: str
    box: Box
    reach: Reach
    anew: bool = False
    """Whether only a new touch counts."""


class SceneMap:
    """Regions are numbered from 1. It remembers each proof."""

    def __init__(self, level: Level, pause: Pause) -> None:
        self.level = level
        self.footholds = footholds = Footholds(level, pause)
        self.token = object()
        """Stands for it in other maps' proofs, which so do not keep it alive."""
        self._failures: dict[Hashable, list[Means]] = defaultdict(list)
        self._successes: dict[Hashable, list[Means]] = defaultdict(list)
        self._ends: dict[tuple[int, int], dict[Kit, tuple[Point, Point]]] = defaultdict(dict)
        self._prover = Prover(footholds)
        self._results: dict[object, bool] = {}
        self._outlooks: dict[object, Outlook] = {}
        self._ranges: dict[tuple[Foothold, Means], Range] = {}
        for ride in [each for each in footholds.all if each.platform is not None and each.is_firm]:
            if not self._prover.can_be_ridden(ride):
                footholds.give_up(ride)
        self.flights = Flights(footholds)
        self.hops = self._prove_easy_steps(pause)
        """From each foothold, those that a proven step leads to."""
        alike = {one: [x for x in others if _are_alike(one, x)] for one, others in self.hops.items()}
        leaders = strong_components(alike)
        numbers = {leader: number for number, leader in enumerate(dict.fromkeys(map(leaders.get, footholds.all)), 1)}
        self.region_of = {each: numbers[leaders[each]] for each in footholds.all}
        self.regions: dict[int, list[Foothold]] = {number: [] for number in numbers.values()}
        for foothold, region in self.region_of.items():
            self.regions[region].append(foothold)

    def region_at(self, point: Point) -> int | None:
        """None unless the player stands on a ledge there."""
        foothold = self.footholds.at(point)
        return self.region_of[foothold] if foothold else None

    def marks_of(self, region: int) -> frozenset[Mark]:
        return self.regions[region][0].marks

    def outlook_from(self, region: int, pause: Pause) -> Outlook:
        if region not in self._outlooks:
            takeoffs = [takeoff for each in self.regions[region] for takeoff in each.takeoffs]
            inside = self._gates_around(region)
            self._outlooks[region] = Outlook(self.level, self.flights, takeoffs, takeoffs, inside, pause)
        return self._outlooks[region]

    def outlook_on_arrival(self, points: tuple[Point, ...], rise: float, most_rise: float, pause: Pause) -> Outlook:
        """The player rises as far as `rise`, or with luck `most_rise`."""
        if (key := (points, rise, most_rise)) not in self._outlooks:
            likely = [self.footholds.takeoff_at(points, rise)]
            lucky = likely if rise == most_rise else [self.footholds.takeoff_at(points, most_rise)]
            bodies = [self.level.body.at(point) for point in points]
            inside = frozenset(gate for gate in self.level.barriers if any(map(gate.box.overlaps, bodies)))
            self._outlooks[key] = Outlook(self.level, self.flights, likely, lucky, inside, pause)
        return self._outlooks[key]

    def stops_between(self, here: Point, region: int, there: Point, jumps_off: bool) -> list[Point]:
        """For a tour within a region. They keep each of the bot's searches to a jump or two.

        If the player `jumps_off` from there, the last is at the takeoff.
        """
        ledges = self.regions[region]
        first, last = (min(ledges, key=partial(_distance_to, each)) for each in (here, there))
        came_from: dict[Foothold, Foothold] = {first: first}
        waiting = [first]
        for one in waiting:
            fresh = [each for each in self.hops[one] if each not in came_from and self.region_of[each] == region]
            came_from |= dict.fromkeys(fresh, one)
            waiting += fresh
        path = [last]
        while path[-1] is not first:
            path.append(came_from[path[-1]])
        stops = [here]
        for ledge in (each for each in path[-2::-1] if each.suits_tours):
            stops.append(ledge.spot_near(stops[-1]))
        kept = [here]
        for stop, after in pairwise([*stops[1:], there]):
            if abs(after[0] - kept[-1][0]) + 2 * abs(after[1] - kept[-1][1]) > _LONGEST_LEG:
                kept.append(stop)
        if jumps_off and last.suits_tours and math.dist(kept[-1], last.spot_near(there)) > _LONGEST_RUN_UP:
            kept.append(last.spot_near(there))
        return kept[1:]

    def ends_of_proof(self, source: int, target: int, kit: Kit) -> tuple[Point, Point] | None:
        """Of a step between regions that uses an ability. It may begin far from the nearest spot."""
        return next((ends for used, ends in self._ends[source, target].items() if used and used <= kit), None)

    def dead_end(self, pause: Pause) -> Point | None:
        """A spring or a ladder that leads to no foothold, and so might hold the player for ever."""
        if self.level.geometry.open_bottom or self.level.geometry.has_pits:
            return None
        for waypoint in (each for each in self.footholds.waypoints if not (each.doubt or each.needs)):
            if not self.flights.range_from(
                waypoint.takeoffs, NO_KIT, frozenset(self.level.barriers), False, pause
            ).footholds:
                return waypoint.takeoffs[0].left, waypoint.takeoffs[0].top
        return None

    def prove_walk(self, source: int, target: int, means: Means, effort: Effort) -> Kit | None:
        def prove() -> Kit | None:
            pairs = sorted(self._pairs(source, target, means, effort.pause), key=lambda pair: gap_between(*pair))
            pairs.sort(
                key=lambda pair: _has_a_ride(pair) and not self._is_within_a_jump(pair[0], pair[1], means, effort.pause)
            )
            ledges = [each for each in self.regions[target] if each.platform is None]
            attempts = [
                (one, Goal([other, *(each for each in ledges if each is not other)]))
                for one, other in pairs
                if one.is_firm and _can_be_entered(other)
            ]
            return self._prover.any_of(attempts, means.kit, means.gates, effort, note_ends)

        def note_ends(trial: Trial) -> bool:
            start, end = trial.course.source, trial.standing_on()
            if start and end and start.suits_tours and end.suits_tours:
                ends = trial.path[0], end.spot_near(trial.path[-1])
                self._ends[source, target].setdefault(means.kit & trial.used, ends)
            return True

        return self._proven(("walk", source, target), means, effort, prove)

    def prove_reach(self, source: int, thing: Thing, means: Means, effort: Effort) -> Kit | None:
        """There, and back to the region."""

        def prove() -> Kit | None:
            home = [each for each in self.regions[source] if _is_open(each) and each.platform is None]
            attempts = self._attempts_at(source, thing, home, means, effort.pause) if home else []
            return self._prover.any_of(attempts, means.kit, means.gates, effort)

        return self._proven(("reach", source, thing), means, effort, prove)

    def prove_exit(
        self,
        source: int,
        door: Thing,
        means: Means,
        effort: Effort,
        beyond: Hashable = None,
        accepts: Callable[[Trial], bool] = lambda _: True,
    ) -> Kit | None:
        """`beyond` stands for all that `accepts` depends on."""

        def prove() -> Kit | None:
            attempts = self._attempts_at(source, door, (), means, effort.pause)
            return self._prover.any_of(attempts, means.kit, means.gates, effort, accepts)

        return self._proven(("exit", source, door, beyond), means, effort, prove)

    def prove_landing(self, player: PlatformerState, target: int, means: Means, effort: Effort) -> Kit | None:
        def prove() -> Kit | None:
            ledges = [each for each in self.regions[target] if _can_be_entered(each) and each.platform is None]
            kit = means.kit & self.level.kits[-1]
            return self._prover.from_the_air(player, ledges, kit, means.gates, effort) if ledges else None

        return self._proven(("landing", player, target), means, effort, prove)

    def rules_out_walk(self, source: int, target: int, means: Means, pause: Pause) -> bool:
        def refute() -> bool:
            opened = means.gates | self._gates_around(source)
            return all(
                rules_out_landing(self.level, means.kit, opened, one, self._range_of(one, means, pause), other, pause)
                for one, other in self._pairs(source, target, means, pause)
            )

        return self._remembered(("no walk", source, target, means), refute)

    def rules_out_reach(self, source: int, thing: Thing, means: Means, pause: Pause) -> bool:
        def refute() -> bool:
            opened = means.gates | self._gates_around(source)
            near = thing.box.grown(max(thing.reach.ahead, thing.reach.sideways or 0))
            target = self.flights.target(thing.box, thing.reach)
            ranges = ((one, self._range_of(one, means, pause)) for one in self.regions[source])
            return all(
                rules_out_touch(self.level, means.kit, opened, one, found, near, target, pause)
                for one, found in ranges
                if found.comes_near(target)
            )

        return self._remembered(("no reach", source, thing, means), refute)

    def _proven(self, claim: Hashable, means: Means, effort: Effort, prove: Callable[[], Kit | None]) -> Kit | None:
        """The abilities that a proof uses. What a search did not find is not looked for again with less."""
        if known := next((each for each in self._successes[claim] if each.is_within(means)), None):
            return known.kit
        failed = (each for searches in range(max(effort.searches, 1), 3) for each in self._failures[claim, searches])
        if any(map(means.is_within, failed)) or means in self._failures[claim, effort.searches]:
            return None
        if (used := prove()) is None:
            self._failures[claim, effort.searches].append(means)
        else:
            self._successes[claim].append(means._replace(kit=used))
        return used

    def _remembered(self, key: object, work: Callable[[], bool]) -> bool:
        if key not in self._results:
            self._results[key] = work()
        return self._results[key]

    def _prove_easy_steps(self, pause: Pause) -> dict[Foothold, list[Foothold]]:
        """The shortest first, and none that those already imply."""
        hops: dict[Foothold, list[Foothold]] = {each: [] for each in self.footholds.all}
        for pair in self.footholds.neighbours:
            for one, other in (pair, pair[::-1]):
                hops[one] += [other] if one.is_firm and _can_be_entered(other) else []
        firm = [each for each in self.footholds.all if each.is_firm]
        pairs = [(one, other) for one in firm for other in self._one_jump_from(one, pause)]
        pairs = [(one, other) for one, other in pairs if other.is_plain or _are_alike(one, other)]
        failures = dict.fromkeys(firm, 0)
        for one, other in sorted(pairs, key=lambda pair: gap_between(*pair)):
            if failures[one] < _MOST_FAILURES and other not in _reachable(hops, one, until=other):
                if self._prover.quickly(one, other, pause):
                    hops[one].append(other)
                else:
                    failures[one] += 1
        return hops

    def _one_jump_from(self, foothold: Foothold, pause: Pause) -> list[Foothold]:
        own = self._range_of(foothold, Means(), pause).flights[: len(foothold.takeoffs)]
        return list({each: None for flight in own for each in flight.met if isinstance(each, Foothold)})

    def _is_within_a_jump(self, one: Foothold, other: Foothold, means: Means, pause: Pause) -> bool:
        return any(other in each.met for each in self._range_of(one, means, pause).flights[: len(one.takeoffs)])

    def _gates_around(self, region: int) -> frozenset[Mark]:
        return frozenset(mark for mark in self.marks_of(region) if mark.is_barrier)

    def _range_of(self, foothold: Foothold, means: Means, pause: Pause) -> Range:
        if (foothold, means) not in self._ranges:
            gates = means.gates | {mark for mark in foothold.marks if mark.is_barrier}
            self._ranges[foothold, means] = self.flights.range_from(foothold.takeoffs, means.kit, gates, False, pause)
        return self._ranges[foothold, means]

    def _pairs(self, source: int, target: int, means: Means, pause: Pause) -> Iterator[tuple[Foothold, Foothold]]:
        for one in self.regions[source]:
            reached = self._range_of(one, means, pause).footholds
            yield from ((one, other) for other in reached if self.region_of[other] == target)

    def _attempts_at(
        self, source: int, thing: Thing, home: Sequence[Foothold], means: Means, pause: Pause
    ) -> list[Attempt]:
        target = self.flights.target(thing.box, thing.reach)
        firm = (each for each in self.regions[source] if each.is_firm)
        near = [each for each in firm if self._range_of(each, means, pause).comes_near(target)]
        near.sort(key=lambda each: min(self.level.body.at(spot).distance(thing.box) for spot in each.spots))
        return [(each, Goal(home, (thing.box, thing.reach), thing.entity, thing.anew)) for each in near]


def _reachable(hops: dict[Foothold, list[Foothold]], start: Foothold, until: Foothold) -> set[Foothold]:
    """By proven steps that pass over nothing that matters."""
    found = {start}
    waiting = [start]
    for foothold in waiting:
        if until in found:
            break
        fresh = [each for each in hops[foothold] if each not in found]
        found.update(fresh)
        waiting += (each for each in fresh if each.is_plain or _are_alike(each, start))
    return found


def _distance_to(place: Point, foothold: Foothold) -> float:
    """Up to it, since what is below a ledge is seldom reached from there."""
    return min(abs(x - place[0]) + max(y - place[1], 3 * (place[1] - y)) for x, y in foothold.spots)


def _has_a_ride(footholds: Sequence[Foothold]) -> bool:
    return any(each.platform is not None for each in footholds)


def _is_open(foothold: Foothold) -> bool:
    """Whether staying on it, and moving about on it, has no effect."""
    return foothold.is_firm and all(mark.is_tall_trigger for mark in foothold.marks)


def _are_alike(one: Foothold, other: Foothold) -> bool:
    return _is_open(one) and _is_open(other) and one.marks == other.marks


def _can_be_entered(foothold: Foothold) -> bool:
    return foothold.is_firm and not any(mark.kind == "avoided" for mark in foothold.marks)
