"""Every state that a player can reach, and those of them from which the end can be."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from doorsmith_editor.analysis.solver.budget import Budget
from doorsmith_editor.analysis.solver.facts import Fact
from doorsmith_editor.analysis.solver.moves import Move, MoveGraph, Position
from doorsmith_editor.analysis.solver.plans import done
from doorsmith_editor.analysis.solver.states import States, StateSpace
from doorsmith_editor.analysis.solver.zones import Stride, fact_order, strides_of, zones_of

Sets = dict[Position, States]
"""By zone."""


class Search:
    """With a goal, the end is a won state, which is final. With none, it is the startup scene."""

    def __init__(self, graph: MoveGraph, budget: Budget) -> None:
        self.graph, self._budget, self.moves, opening = graph, budget, graph.moves(), graph.first_move()
        self.start, facts = opening.target, graph.facts
        self.first_state = done(facts, {fact: facts.capped(fact, facts.first(fact)) for fact in graph.tracked}, opening)
        self.zones = zones_of(graph, self.moves, self.start)
        self.strides = strides_of(graph, self.moves, self.zones)
        self._out: dict[Position, list[Stride]] = defaultdict(list)
        self._in: dict[Position, list[Stride]] = defaultdict(list)
        for stride in self.strides:
            self._out[stride.source].append(stride)
            self._in[stride.target].append(stride)
        self.space = space = StateSpace(facts, fact_order(graph, self.strides, self.zones[self.start]))
        self.won: Sets = {zone: space.any_of(graph.goal(zone[0])) for zone in self.zones.values()}
        self.rounds: dict[Position, int] = {}
        """How many rounds of deeds it takes to open each zone."""
        self._history: dict[Position, list[tuple[int, States]]] = defaultdict(list)
        self._clock = 0
        self.reached: Sets = defaultdict(lambda: space.none)
        self._spread({self.zones[self.start]: space.only(self.first_state)}, self.reached, self.won)

    def hopeful(self) -> Sets:
        """The reached states from which the end can be reached."""
        space, home = self.space, self.start[0] if self.graph.has_goal else self.graph.start.scene
        homes = {zone for position, zone in self.zones.items() if position[0] == home}
        hopeful: Sets = defaultdict(lambda: space.none)
        for zone, states in list(self.reached.items()):
            hopeful[zone] = states & self.won[zone] if self.graph.has_goal else states if zone in homes else space.none
        waiting = dict.fromkeys(zone for zone, states in hopeful.items() if states.satisfiable())
        while waiting:
            del waiting[zone := next(iter(waiting))]
            for stride in self._in[zone]:
                self._budget.check()
                earlier = space.before(hopeful[zone], stride.guard, stride.writes, stride.adds)
                if (wider := hopeful[stride.source] | (earlier & self.reached[stride.source])) != hopeful[
                    stride.source
                ]:
                    hopeful[stride.source], waiting[stride.source] = wider, None
        return hopeful

    def beyond_the_win(self) -> Sets:
        """With the states that play reaches if it goes on after winning. Call it last: it adds to the history."""
        every = defaultdict(lambda: self.space.none, self.reached)
        self._spread(dict(every), every, dict.fromkeys(self.won, self.space.none))
        return every

    def way_to(self, zone: Position, states: States) -> tuple[list[Move], Mapping[Fact, Any]]:
        """The deeds that lead to one of these reached states, and that state. Free walks between them are left out."""
        space, moves = self.space, list[Move]()
        last = state = space.one_of(states & self._history[zone][self._first_with(zone, states)][1])
        while True:
            self._budget.check()
            here = space.only(state)
            time = self._history[zone][self._first_with(zone, here)][0]
            earliest: tuple[int, Stride, States] | None = None
            for stride in self._in[zone]:
                earlier = space.before(here, stride.guard, stride.writes, stride.adds) & ~self.won[stride.source]
                if (earlier & self.reached[stride.source]).satisfiable():
                    when, known = self._history[stride.source][self._first_with(stride.source, earlier)]
                    if when < (earliest[0] if earliest else time):
                        earliest = when, stride, earlier & known
            if earliest is None:
                return moves[::-1], last
            moves += reversed(earliest[1].moves)
            zone, state = earliest[1].source, space.one_of(earliest[2])

    def _first_with(self, zone: Position, states: States) -> int:
        return bisect_left(self._history[zone], True, key=lambda entry: (entry[1] & states).satisfiable())

    def _spread(self, seeds: Sets, reached: Sets, final: Sets) -> None:
        """Each round goes wherever the player can, and then does whatever can be done there."""
        space, moving, acting, round_number = self.space, dict.fromkeys(seeds), dict.fromkeys(seeds), 0

        def grow(zone: Position, states: States) -> None:
            if (wider := reached[zone] | states) != reached[zone]:
                self._clock += 1
                self._history[zone].append((self._clock, wider))
                self.rounds.setdefault(zone, round_number)
                reached[zone], moving[zone], acting[zone] = wider, None, None

        def take(zone: Position, leaving: bool) -> None:
            for stride in self._out[zone]:
                if (stride.target != zone) == leaving:
                    self._budget.check()
                    grow(
                        stride.target,
                        space.after(reached[zone] & ~final[zone], stride.guard, stride.writes, stride.adds),
                    )

        for zone, states in seeds.items():
            grow(zone, states)
        while moving or acting:
            while moving:
                del moving[zone := next(iter(moving))]
                take(zone, leaving=True)
            round_number += 1
            for zone in list(acting):
                del acting[zone]
                take(zone, leaving=False)
