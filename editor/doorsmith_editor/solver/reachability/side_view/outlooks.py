"""Where the player may get to from one place, by each of the means that they may have."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doorsmith.navigation.routes import Pause
from doorsmith_editor.solver.reachability.side_view.flights import Flights, Range
from doorsmith_editor.solver.reachability.side_view.footholds import Takeoff
from doorsmith_editor.solver.reachability.side_view.level import NO_KIT, Kit, Level, Mark

_MOST_OPENINGS = 12


class Means(NamedTuple):
    """What a flight takes."""

    kit: Kit = NO_KIT
    gates: frozenset[Mark] = frozenset()
    """The barriers that it passes: gates, which must be open, and triggers, which it sets off."""
    any_gate: bool = False
    """If so, one of them being open is taken to be enough."""

    def is_within(self, other: "Means") -> bool:
        if other.any_gate and self.gates:
            return self.kit <= other.kit and self.any_gate and self.gates == other.gates
        return self.kit <= other.kit and self.gates <= other.gates


class Option(NamedTuple):
    means: Means
    is_lucky: bool
    """Whether it counts on being knocked about, or on a waypoint in doubt."""


class Outlook:
    """Ranges are worked out only as they are asked for, since most are never needed."""

    def __init__(
        self,
        level: Level,
        flights: Flights,
        likely: Sequence[Takeoff],
        lucky: Sequence[Takeoff],
        inside: frozenset[Mark],
        pause: Pause,
    ) -> None:
        """`inside` are the gates in which the player stands."""
        self.takeoffs = likely
        self._flights = flights
        self._lucky = lucky
        self._inside = inside
        self._most = level.kits[-1]
        self._ranges: dict[object, Range] = {}
        self.has_luck = flights.has_long_shots or lucky is not likely
        self._gates = frozenset[Mark]()
        while fresh := self._met_with(self._gates, pause):
            self._gates |= fresh
        self._openings = [frozenset[Mark]()]
        """The sets of barriers that one flight might pass. Each is next to the last."""
        for opened in self._openings:
            if len(self._openings) <= _MOST_OPENINGS:
                wider = (opened | {gate} for gate in sorted(self._met_with(opened, pause)))
                self._openings += [each for each in wider if each not in self._openings]

    def options(self, kit: Kit) -> Iterator[Option]:
        are_many = len(self._openings) > _MOST_OPENINGS
        for opened in (each for each in self._openings if not are_many or len(each) < 2):
            yield from (Option(Means(kit, opened), is_lucky) for is_lucky in (False, True)[: 1 + self.has_luck])
        if are_many:
            nearest = frozenset[Mark]().union(*(each for each in self._openings if len(each) == 1))
            yield Option(Means(kit, nearest, any_gate=True), True)

    def range(self, option: Option, pause: Pause, goes_on: bool = False) -> Range:
        """With `goes_on`, no foothold ends it."""
        if (option, goes_on) not in self._ranges:
            means, is_lucky = option
            gates = self._inside | (self._gates if means.any_gate else means.gates)
            takeoffs = self._lucky if is_lucky else self.takeoffs
            found = self._flights.range_from(takeoffs, means.kit, gates, is_lucky, pause, goes_on)
            self._ranges[option, goes_on] = found
        return self._ranges[option, goes_on]

    def direct(self, option: Option, pause: Pause) -> Range:
        """With only the flights that take no ladder, wall or the like."""
        found = self.range(option, pause)
        return found._replace(flights=found.flights[: len(self.takeoffs)], near={})

    def widest(self, means: Means, pause: Pause, goes_on: bool = False) -> Range:
        """With the same gates open, every ability, and luck."""
        return self.range(Option(means._replace(kit=self._most), self.has_luck or means.any_gate), pause, goes_on)

    def everywhere(self, pause: Pause, goes_on: bool = False) -> Range:
        return self.widest(Means(self._most, self._gates), pause, goes_on)

    def luck_in(self, option: Option, pause: Pause) -> str:
        """What the player would do."""
        doubts = (each.doubt for each in self.range(option, pause).waypoints if each.doubt)
        return "pass several gates at once" if option.means.any_gate else next(doubts, "be knocked or carried there")

    def _met_with(self, opened: frozenset[Mark], pause: Pause) -> frozenset[Mark]:
        return self._flights.range_from(self._lucky, self._most, opened | self._inside, True, pause).gates
