"""Every state that some moves can reach, and those of them from which the end can be."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from doorsmith_editor.solver.actions.outcomes import Pairs
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.facts import Fact
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import START, Move, Position
from doorsmith_editor.solver.search.states import States, StateSpace
from doorsmith_editor.solver.search.zones import Edge, edges_of, fact_order, relevant_moves, zones_of

Sets = dict[Position, States]
"""By zone."""
State = Mapping[Fact, Any]


class _Bundle(NamedTuple):
    """The edges that differ only in their guards, as those of a jump that several abilities allow."""

    source: Position
    target: Position
    allowed: States
    writes: Pairs
    adds: Pairs


class Search:
    """With a goal, the end is a won state, which is final. With none, it is the startup scene."""

    def __init__(
        self,
        graph: MoveGraph,
        moves: Sequence[Move],
        budget: Budget,
        origin: tuple[Position, State] | None = None,
        for_proof: bool = False,
        watched: Sequence[Move] = (),
        until: Sequence[Pairs] = (),
    ) -> None:
        """It begins at `origin`, or else at a new game. `for_proof` keeps proven moves apart from the others.

        The `watched` moves are not made, but can be asked about. Play goes no further once a guard of `until` holds.
        """
        self.graph = graph
        self._budget = budget
        self._for_proof = for_proof
        self.start, state = origin or (START, graph.first_state)
        goals = {scene: frozenset(each.guard for each in outcomes) for scene, outcomes in graph.goals.items()}
        conditions = list(dict.fromkeys(goals.values()))
        if for_proof:
            conditions += {frozenset(o.guard for o in each if not o.assumption) for each in graph.goals.values()}
            conditions += (frozenset([threat.guard]) for threats in graph.threats.values() for threat in threats)
        conditions += {frozenset([move.guard]) for move in watched}
        conditions += (frozenset([guard]) for guard in until)
        self.moves, facts = relevant_moves(moves, (guard for guards in conditions for guard in guards))
        conditions += (frozenset([move.guard]) for move in self.moves if _is_unmodelled(move))
        self.first_state: State = {fact: value for fact, value in state.items() if fact in facts}
        kinds = _kinds_for_proof(graph, self.moves) if for_proof else goals
        self.zones = zones_of(self.moves, self.start, kinds, for_proof)
        self.edges = edges_of(
            graph.facts, self.moves, self.zones, conditions, self.first_state, for_proof, graph.plenty.batched
        )
        self._in: dict[Position, list[Edge]] = defaultdict(list)
        for edge in self.edges:
            self._in[edge.target].append(edge)
        guards = [guard for guards in conditions for guard in guards]
        guards += (move.guard for move in self.moves if for_proof and move.action.automatic)
        self.space = space = StateSpace(graph.facts, fact_order(self.edges, guards, self.zones[self.start]))
        self._out: dict[Position, list[_Bundle]] = defaultdict(list)
        for bundle in self._bundled(self.edges):
            self._out[bundle.source].append(bundle)
        self.won: Sets = {zone: space.any_of(goals[zone[0]]) for zone in self.zones.values()}
        # A goal that rests on a guess may not be met, so play can go on from there.
        self.surely_won: Sets = {
            zone: space.any_of([*(each.guard for each in graph.goals[zone[0]] if not each.assumption), *until])
            for zone in self.won
        }
        self.rounds: dict[Position, int] = {}
        """How many rounds of actions it takes to open each zone. A search for a proof does not count them."""
        self._found: list[Position] = []
        """The zones, in the order in which they were reached."""
        self._history: dict[Position, list[tuple[int, States]]] = defaultdict(list)
        self._clock = 0
        self.reached = self._empty()
        self._spread({self.zones[self.start]: space.only(self.first_state)}, self.reached, self.surely_won)

    def ends(self, only_proven: bool = False) -> Sets:
        """The reached states that are an end."""
        homes = {
            zone for position, zone in self.zones.items() if position[0] == self.graph.start.scene and position[1] > 0
        }
        won = self.surely_won if only_proven else self.won
        ends = self._empty()
        for zone, states in list(self.reached.items()):
            ends[zone] = states & won[zone] if self.graph.has_goal else states if zone in homes else self.space.none
        return ends

    def first_end(self) -> tuple[Position, States] | None:
        ends = self.ends()
        return next(((zone, ends[zone]) for zone in self.rounds if ends[zone].satisfiable()), None)

    def leading_to(
        self, targets: Sets, usable: Callable[[Edge], States] | None = None, opened: Iterable[Edge] | None = None
    ) -> Sets:
        """Adds to `targets` the reached states that lead to them. `usable` gives the states in which an edge counts.

        If `targets` came from here, `opened` may name the only edges that have become usable since.
        """
        seeds = targets if opened is None else (edge.target for edge in opened)
        waiting = dict.fromkeys(zone for zone in seeds if targets[zone].satisfiable())

        @cache
        def arriving(zone: Position) -> list[_Bundle]:
            bundles = self._bundled(self._in[zone], usable)
            reached = (each._replace(allowed=each.allowed & self.reached[each.source]) for each in bundles)
            return [each for each in reached if each.allowed.satisfiable()]

        for zone in _in_sweeps(waiting, list(dict.fromkeys([*self._found, *waiting]))):
            for source, _, allowed, writes, adds in arriving(zone):
                self._budget.check()
                wider = targets[source] | self.space.before(targets[zone], allowed, writes, adds)
                if wider != targets[source]:
                    targets[source], waiting[source] = wider, None
        return targets

    def before(self, edge: Edge, states: States) -> States:
        """The reached states from which an edge leads to these."""
        space = self.space
        return space.before(states, space.where(edge.guard), edge.writes, edge.adds) & self.reached[edge.source]

    def unmodelled(self, reached: Sets) -> list[Assumption]:
        """What can happen in these states, and has no model."""
        moves = (move for move in self.moves if _is_unmodelled(move) and self.can_make(move, reached))
        return list(dict.fromkeys(move.assumption for move in moves if move.assumption))

    def can_make(self, move: Move, reached: Sets) -> bool:
        return (
            move.source in self.zones
            and (reached[self.zones[move.source]] & self.space.where(move.guard)).satisfiable()
        )

    def would_add_states(self, move: Move) -> bool:
        """For one that is watched."""
        if not self.can_make(move, self.reached):
            return False
        writes, adds = (frozenset(pair for pair in each if pair[0] in self.space) for each in (move.writes, move.adds))
        after = self.space.after(self.reached[self.zones[move.source]], self.space.where(move.guard), writes, adds)
        return move.target not in self.zones or (after & ~self.reached[self.zones[move.target]]).satisfiable()

    def beyond_the_win(self) -> Sets:
        """With the states that play reaches if it goes on after winning. Call it last: it adds to the history."""
        every = self._empty()
        every.update(self.reached)
        self._spread(dict(every), every, dict.fromkeys(self.won, self.space.none))
        return every

    def way_to(self, zone: Position, states: States) -> list[Move]:
        """The moves that lead to one of these reached states. Free walks between them are left out."""
        space = self.space
        moves = list[Move]()
        state = space.one_of(states & self._history[zone][self._first_with(zone, states)][1])
        while True:
            self._budget.check()
            here = space.only(state)
            time = self._history[zone][self._first_with(zone, here)][0]
            best: tuple[tuple[int, int], Edge, States] | None = None
            for edge in self._in[zone]:
                if (earlier := self.before(edge, here) & ~self.surely_won[edge.source]).satisfiable():
                    when, known = self._history[edge.source][self._first_with(edge.source, earlier)]
                    rank = assumption.chance if (assumption := edge.moves[0].assumption) else 0, when
                    if when < time and (best is None or rank < best[0]):
                        best = rank, edge, earlier & known
            if best is None:
                return moves[::-1]
            moves += reversed(best[1].moves)
            zone = best[1].source
            state = space.one_of(best[2])

    def _bundled(self, edges: Iterable[Edge], usable: Callable[[Edge], States] | None = None) -> list[_Bundle]:
        allowed: dict[tuple[Position, Position, Pairs, Pairs], States] = defaultdict(lambda: self.space.none)
        for edge in edges:
            states = self.space.where(edge.guard)
            allowed[edge.source, edge.target, edge.writes, edge.adds] |= states & usable(edge) if usable else states
        return [_Bundle(source, target, each, writes, adds) for (source, target, writes, adds), each in allowed.items()]

    def _empty(self) -> Sets:
        none = self.space.none
        return defaultdict(lambda: none)

    def _first_with(self, zone: Position, states: States) -> int:
        return bisect_left(self._history[zone], True, key=lambda entry: (entry[1] & states).satisfiable())

    def _spread(self, seeds: Sets, reached: Sets, final: Sets) -> None:
        """Each round goes wherever the player can, and then does whatever can be done there."""
        space = self.space
        moving = dict.fromkeys(seeds)
        acting = dict.fromkeys(seeds)
        round_number = 0

        def grow(zone: Position, states: States) -> None:
            if (wider := reached[zone] | states) != reached[zone]:
                self._clock += 1
                self._history[zone].append((self._clock, wider))
                if zone not in self.rounds:
                    self.rounds[zone] = round_number
                    self._found.append(zone)
                reached[zone], moving[zone], acting[zone] = wider, None, None

        def take(zone: Position, leaving: bool) -> None:
            self._budget.check()
            playing = reached[zone] & ~final[zone]
            for _, target, allowed, writes, adds in self._out[zone]:
                if (target != zone) == leaving:
                    grow(target, space.after(playing, allowed, writes, adds))
                    if not leaving:
                        self._budget.check()
                        playing = reached[zone] & ~final[zone]

        for zone, states in seeds.items():
            grow(zone, states)
        if self._for_proof:  # no tour is read from it, so any order will do
            for zone in _in_sweeps(moving, self._found):
                take(zone, leaving=False)
                take(zone, leaving=True)
            return
        while moving or acting:
            while moving:
                del moving[zone := next(iter(moving))]
                take(zone, leaving=True)
            round_number += 1
            for zone in list(acting):
                del acting[zone]
                take(zone, leaving=False)


def _in_sweeps(waiting: dict[Position, None], order: list[Position]) -> Iterator[Position]:
    """Takes zones out of `waiting`, to and fro along `order`, until none is left. Both may grow meanwhile.

    A sweep carries a change across the whole game, where a queue would carry each a step at a time.
    """
    is_forward = True
    while waiting:
        for zone in order if is_forward else reversed(order):
            if zone in waiting:
                del waiting[zone]
                yield zone
        is_forward = not is_forward


def _is_unmodelled(move: Move) -> bool:
    return move.assumption is not None and move.assumption.chance is Chance.UNMODELLED


def _kinds_for_proof(graph: MoveGraph, moves: Iterable[Move]) -> dict[str, Hashable]:
    """Scenes may share a zone only if the same things can happen to a player who waits in either."""
    automatic: dict[str, set[tuple[Pairs, Pairs, Pairs, Position | None]]] = defaultdict(set)
    for move in (move for move in moves if move.action.automatic):
        elsewhere = move.target if move.target != move.source else None
        automatic[move.source[0]].add((move.guard, move.writes, move.adds, elsewhere))
    return {
        scene: (
            frozenset((each.guard, bool(each.assumption)) for each in goals),
            frozenset(automatic[scene]),
            scene if graph.threats[scene] else None,
        )
        for scene, goals in graph.goals.items()
    }
