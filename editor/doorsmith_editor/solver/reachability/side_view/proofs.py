"""Proving steps in one scene. Each proof is input that did it, from rest to rest, and touched nothing on the way."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product

from doorsmith.core.input import Controls
from doorsmith.navigation.forecast import Moment
from doorsmith.navigation.routes import Pause
from doorsmith.physics.platformer import PlatformerState
from doorsmith_editor.solver.reachability.side_view import jumps
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold, Footholds
from doorsmith_editor.solver.reachability.side_view.level import NO_KIT, Kit, Mark
from doorsmith_editor.solver.reachability.side_view.trials import Course, Effort, Goal, Trial

Attempt = tuple[Foothold, Goal]
_QUICK_JUMPS = 4
_MOST_JUMPS = 24
_QUICK_ATTEMPTS = 1
_MOST_ATTEMPTS = 4
_MOST_TICKS_RIDDEN = 20_000


class Prover:
    def __init__(self, footholds: Footholds) -> None:
        self._footholds = footholds
        self._level = footholds.level

    def quickly(self, source: Foothold, target: Foothold, pause: Pause) -> bool:
        """With a few plain jumps, and no gated ability."""

        def trials(kit: Kit) -> Iterator[Trial | None]:
            course = Course(self._footholds, source, Goal([target]), kit, frozenset())
            return jumps.try_jumps(course, None, _QUICK_JUMPS * (1 if target.platform == source.platform else 2), pause)

        return self._used(trials, NO_KIT, lambda _: True) is not None

    def any_of(
        self,
        attempts: Sequence[Attempt],
        kit: Kit,
        open_gates: frozenset[Mark],
        effort: Effort,
        accepts: Callable[[Trial], bool] = lambda _: True,
    ) -> Kit | None:
        """The abilities used, if one can be done in a way that `accepts` agrees to. The likeliest comes first."""

        def trials(kit: Kit) -> Iterator[Trial | None]:
            most = _MOST_ATTEMPTS if effort.searches > 1 else _QUICK_ATTEMPTS
            courses = [Course(self._footholds, *each, kit, open_gates) for each in attempts[:most]]
            return trials_of(courses, None, effort)

        return self._used(trials, kit, accepts)

    def from_the_air(
        self,
        player: PlatformerState,
        ledges: Collection[Foothold],
        kit: Kit,
        open_gates: frozenset[Mark],
        effort: Effort,
    ) -> Kit | None:
        """As on arriving. Nobody can wait in the air, so no platform that moves is counted on."""

        def trials(kit: Kit) -> Iterator[Trial | None]:
            course = Course(self._footholds, None, Goal(ledges), kit, open_gates)
            return trials_of([course], course.at_tick(player, 0), effort)

        return self._used(trials, kit, lambda _: True)

    def can_be_ridden(self, ride: Foothold) -> bool:
        """Whether a whole trip on it is safe, so that a rider can wait for any moment of it."""
        course = Course(self._footholds, ride, Goal([ride]), NO_KIT, frozenset())
        timetable = self._level.spec.platforms[ride.platform or 0].timetable
        if ride not in course.rides or (timetable and timetable.period > _MOST_TICKS_RIDDEN):
            return False
        trial = Trial(course, course.standing(ride.spots[0]))
        for _ in range(timetable.period if timetable else 1):
            trial.step(Controls())
            if trial.has_failed or trial.standing_on() is not ride:
                return False
        return True

    def _used(
        self, trials: Callable[[Kit], Iterator[Trial | None]], kit: Kit, accepts: Callable[[Trial], bool]
    ) -> Kit | None:
        """The player may also have an ability that acts unasked, as swimming does. The step must then work too."""
        trial = next((each for each in trials(kit) if each and accepts(each)), None)
        if trial is None:
            return None
        used = kit & trial.used
        for wider in (kit | {name} for name in sorted(trial.passives - kit)):
            if wider in self._level.kits:
                if (more := self._used(trials, wider, accepts)) is None:
                    return None
                used |= more & kit
        return used


def trials_of(courses: Sequence[Course], start: Moment | None, effort: Effort) -> Iterator[Trial | None]:
    """The cheapest first. A search that fails gives None."""
    pause = effort.pause
    for course in courses[:_QUICK_ATTEMPTS]:
        yield from jumps.try_jumps(course, start, _QUICK_JUMPS, pause)
    yield from (jumps.search(each, start, False, pause) for each in courses if effort.searches)
    if effort.searches > 1:
        for at, course in enumerate(courses):
            yield from jumps.try_jumps(course, start, _MOST_JUMPS, pause, _QUICK_JUMPS * (at < _QUICK_ATTEMPTS))
        yield from (jumps.search(each, start, True, pause) for each in courses[:1])


def gap_between(one: Foothold, other: Foothold) -> float:
    """A measure of how hard the step from one to the other is."""

    def gap(here: tuple[float, float, float], there: tuple[float, float, float]) -> float:
        rise = here[2] - there[2]
        return math.hypot(max(here[0] - there[1], there[0] - here[1], 0), rise if rise > 0 else rise / 3)

    spans = ([(each.left, each.right, each.top) for each in foothold.takeoffs] for foothold in (one, other))
    return min(gap(*pair) for pair in product(*spans))
