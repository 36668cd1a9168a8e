"""Which ledges of a side view the player can get to with some abilities, and by what jump."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from itertools import count, islice, takewhile
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.mechanics.doors.edges import LEAST_RISE
from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Point
from doorsmith.physics.platformer import PlatformerState, takeoff_speed
from doorsmith_editor.solver.actions.player_actions import USE
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.reachability.lattice import Reach
from doorsmith_editor.solver.reachability.side_view import jumps
from doorsmith_editor.solver.reachability.side_view.exact import rules_out_landing
from doorsmith_editor.solver.reachability.side_view.flights import Flights, Range
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold, Footholds
from doorsmith_editor.solver.reachability.side_view.level import Kit, Level
from doorsmith_editor.solver.reachability.side_view.proofs import gap_between, trials_of
from doorsmith_editor.solver.reachability.side_view.trials import Course, Effort, Goal, Trial

MOST_SLACK = 30
_TOUCH = Reach(0.009, sideways=0)
_TRIES_A_LEDGE = 3
_POINTING_RANGE = 1.25
_RUN_UP = 4


class Status(Enum):
    REACHED = "Reached"
    MAYBE = "Perhaps"
    TRAP = "No way out"
    OUT_OF_REACH = "Out of reach"


class Way(NamedTuple):
    """How the player gets to a ledge."""

    path: Sequence[Point]
    abilities: Kit
    is_a_jump: bool
    slack: int | None
    """For how many ticks in a row the press of Jump works, up to `MOST_SLACK`. None if that was not measured."""


class LedgeReach:
    """At first it has only the bound. `settle` then proves steps, and rules others out."""

    def __init__(
        self, level: Level, kit: Kit, arrivals: Collection[Arrival], doors: Collection[SolverEntity], pause: Pause
    ) -> None:
        self.level = level
        self.statuses: dict[Foothold, Status] = {}
        self.revision = 0
        self._kit = kit & level.kits[-1]
        self._footholds = Footholds(level, pause)
        self._flights = Flights(self._footholds)
        self._ranges: dict[Foothold, Range] = {}
        self._refuted: set[tuple[Foothold, Foothold]] = set()
        self._trials: dict[Foothold, Trial | None] = {}
        self._ways: dict[Foothold, Way] = {}
        self._exits = [self._flights.target(x.box, _TOUCH if "touch" in x.triggers else USE) for x in doors]
        self._entrances = [self._entrance(each, pause) for each in arrivals if each.points]
        self._update(pause)

    def settle(self, pause: Pause) -> None:
        for player, found in self._entrances:
            self._land(player, found, pause)
        for searches in (0, 1, 2):
            tries = dict.fromkeys(self.statuses, 0)
            failed: set[tuple[Foothold, Foothold]] = set()
            while steps := [x for x in self._frontier() if x not in failed and tries[x[1]] < _TRIES_A_LEDGE]:
                failed.add(step := min(steps, key=lambda each: gap_between(*each)))
                tries[step[1]] += 1
                self._try(*step, Effort(pause, searches))
        self._rule_out_ways_up(pause)

    def ledge_at(self, point: Point) -> Foothold | None:
        """The one that a pointer is on, or just above."""
        x, y = point[0], point[1] - self.level.body.half_height / 2
        distances = {each: min(abs(x - at[0]) + abs(y - at[1]) for at in each.spots) for each in self.statuses}
        nearest = min(distances, key=distances.__getitem__, default=None)
        return nearest if nearest and distances[nearest] < _POINTING_RANGE else None

    def way_to(self, ledge: Foothold, pause: Pause) -> Way | None:
        """None unless a step to it has been proven."""
        if (trial := self._trials.get(ledge)) is None:
            return None
        if ledge not in self._ways:
            is_timed = trial.jump is not None and trial.jump.hold > 0 and trial.course.source is not None
            slack, trial = _with_most_slack(trial, pause) if is_timed else (None, trial)
            self._ways[ledge] = Way(trial.path, self._kit & trial.used, is_timed, slack)
        return self._ways[ledge]

    def _entrance(self, arrival: Arrival, pause: Pause) -> tuple[PlatformerState, Range]:
        walker = self.level.walker
        is_from_below = arrival.in_flight_at is not None and arrival.in_flight_at.edge == "south"
        rise = max(walker.jump, LEAST_RISE) if is_from_below else 0
        takeoff = self._footholds.takeoff_at(arrival.points, rise)
        player = PlatformerState(self.level.body.at(arrival.points[0]), 0, -takeoff_speed(rise, walker.gravity))
        return player, self._flights.range_from([takeoff], self._kit, frozenset(), False, pause)

    def _land(self, player: PlatformerState, found: Range, pause: Pause) -> None:
        ledges = [each for each in found.footholds if each.platform is None]
        course = Course(self._footholds, None, Goal(ledges), self._kit, frozenset())
        trials = trials_of([course], course.at_tick(player, 0), Effort(pause, 1)) if ledges else ()
        if (trial := next(filter(None, trials), None)) and (ledge := trial.standing_on()):
            self._trials.setdefault(ledge, None)
            self._update(pause)

    def _frontier(self) -> Iterable[tuple[Foothold, Foothold]]:
        return ((one, other) for one in self._trials for other in self._onward(one) if other not in self._trials)

    def _try(self, source: Foothold, target: Foothold, effort: Effort) -> None:
        if (source, target) in self._footholds.neighbours or (target, source) in self._footholds.neighbours:
            self._trials[target] = None
        elif effort.searches == 1 and self._is_ruled_out(source, target, effort.pause):
            self._refuted.add((source, target))
        else:
            course = Course(self._footholds, source, Goal([target]), self._kit, frozenset())
            if (trial := next(filter(None, trials_of([course], None, effort)), None)) is None:
                return
            self._trials[target] = trial
        self._update(effort.pause)

    def _rule_out_ways_up(self, pause: Pause) -> None:
        """A way out that only just fails would hide a trap. Only those that a ledge depends on are looked at."""
        heights = {each: min(y for _, y in each.spots) - self.level.walker.jump / 2 for each in self._trials}
        unsure = {(one, x): None for one in heights for x in self._onward(one) if x.middle[1] < heights[one]}
        for target, trial in self._trials.items():
            if trial and trial.course.source:
                unsure.pop((trial.course.source, target), None)
        while True:
            leaving = self._leaving(list(self._ranges), unsure)
            if (step := next((x for x in unsure if x[0] not in leaving and x[1] in leaving), None)) is None:
                return
            del unsure[step]
            if self._is_ruled_out(*step, pause):
                self._refuted.add(step)
                self._update(pause)

    def _leaving(self, ledges: Sequence[Foothold], without: Collection[tuple[Foothold, Foothold]]) -> set[Foothold]:
        """Those from which the player may get to a door, or else back to the start."""
        starts = (each for _, found in self._entrances for each in found.footholds)
        waiting = [each for each in ledges if any(map(self._ranges[each].comes_near, self._exits))]
        waiting += () if self._exits else islice(starts, 1)
        sources: dict[Foothold, list[Foothold]] = defaultdict(list)
        for one in ledges:
            for other in self._onward(one):
                sources[other] += [one] * ((one, other) not in without)
        leaving = set(waiting)
        for ledge in waiting:
            waiting += (fresh := [each for each in sources[ledge] if each not in leaving])
            leaving.update(fresh)
        return leaving

    def _is_ruled_out(self, source: Foothold, target: Foothold, pause: Pause) -> bool:
        return rules_out_landing(self.level, self._kit, frozenset(), source, self._ranges[source], target, pause)

    def _onward(self, ledge: Foothold) -> list[Foothold]:
        return [each for each in self._ranges[ledge].footholds if (ledge, each) not in self._refuted]

    def _update(self, pause: Pause) -> None:
        possible = list(dict.fromkeys(each for _, found in self._entrances for each in found.footholds))
        for ledge in possible:
            if ledge not in self._ranges:
                self._ranges[ledge] = self._flights.range_from(ledge.takeoffs, self._kit, frozenset(), False, pause)
            possible += [each for each in self._onward(ledge) if each not in possible]
        leaving = self._leaving(possible, ())
        self.statuses = dict.fromkeys(self._footholds.all, Status.OUT_OF_REACH)
        self.statuses |= {each: Status.REACHED if each in self._trials else Status.MAYBE for each in possible}
        self.statuses |= {each: Status.TRAP for each in possible if each not in leaving and each in self._trials}
        self.revision += 1


def _with_most_slack(trial: Trial, pause: Pause) -> tuple[int, Trial]:
    """The same jump is made a tick sooner, or later, for as long as it works. Gives the one in the middle."""
    jump, course = trial.jump, trial.course
    assert jump is not None and course.source is not None
    if course.source.platform is not None:
        return 1, trial
    x = trial.path[trial.takeoff_tick][0]
    behind = min(course.source.spots, key=lambda spot: abs(spot[0] - x + jump.way * _RUN_UP))
    start = jump.start._replace(player=jump.start.player._replace(box=course.level.body.at(behind)))
    stride = jump.way * course.level.walker.speed * TICK

    def shifted(ticks: int) -> Trial | None:
        pause()
        tried = jumps.play(course, jump._replace(start=start, takeoff=x + stride * ticks))
        return tried if abs(ticks) <= MOST_SLACK and jumps.has_succeeded(tried) else None

    tries = (each for way in (-1, 1) for each in takewhile(bool, map(shifted, count(way < 0 and -1, way))))
    working = sorted({each.takeoff_tick: each for each in tries if each}.items())
    return (min(len(working), MOST_SLACK), working[len(working) // 2][1]) if working else (1, trial)
