"""From the deeds that the search found to a short, whole list of moves."""

from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from doorsmith_editor.analysis.solver.budget import Budget
from doorsmith_editor.analysis.solver.facts import Fact, Facts
from doorsmith_editor.analysis.solver.moves import Move, MoveGraph, Position
from doorsmith_editor.analysis.solver.outcomes import Pairs

State = Mapping[Fact, Any]
IsEnd = Callable[[Position, State], bool]
_MOST_TO_SHORTEN = 250


def done(facts: Facts, state: State, move: Move) -> State:
    """The state after a move. The same object if that changes nothing."""
    changes = dict(move.writes) | {fact: facts.capped(fact, state[fact] + amount) for fact, amount in move.adds}
    return state if changes.items() <= state.items() else {**state, **changes}


def allows(guard: Pairs, state: State) -> bool:
    return all(state[fact] == value for fact, value in guard)


class Planner:
    def __init__(self, graph: MoveGraph, moves: Sequence[Move], start: Position, first: State, budget: Budget) -> None:
        self._facts, self._start, self._first, self._budget = graph.facts, start, first, budget
        self._goals = {scene: graph.goal(scene) for scene in graph.cast.rooms}
        self._ways: dict[Position, list[Move]] = defaultdict(list)
        self._by_deed: dict[object, list[Move]] = defaultdict(list)
        for move in moves:
            self._by_deed[move.deed].append(move)
            if move.source != move.target:
                self._ways[move.source].append(move)

    def is_won(self, position: Position, state: State) -> bool:
        return any(allows(guard, state) for guard in self._goals[position[0]])

    def plan(self, deeds: Sequence[Move], is_end: IsEnd) -> list[Move] | None:
        """It stops as soon as `is_end` holds, and leaves out each deed that it can do without."""
        kept, state = [], self._first
        for move in deeds:
            if (after := done(self._facts, state, move)) is not state:
                kept.append(move)
            state = after
        best = self._walk(kept, is_end)
        for index in reversed(range(len(kept))) if best and len(kept) <= _MOST_TO_SHORTEN else ():
            if (shorter := self._walk(fewer := kept[:index] + kept[index + 1 :], is_end)) is not None:
                kept, best = fewer, shorter
        return best

    def _walk(self, deeds: Sequence[Move], is_end: IsEnd) -> list[Move] | None:
        self._budget.check()
        position, state, plan = self._start, self._first, list[Move]()
        for wanted in deeds:
            if is_end(position, state):
                return plan
            # With other deeds left out, the same one may have another of its outcomes.
            alike = (move for move in (wanted, *self._by_deed[wanted.deed]) if move.source == wanted.source)
            move = next((move for move in alike if move.target == wanted.target and allows(move.guard, state)), None)
            route = self._route(position, state, wanted.source.__eq__) if move else None
            if move is None or route is None or self.is_won(move.source, state):
                return None
            plan += [*route, move]
            position, state = move.target, done(self._facts, state, move)
        route = self._route(position, state, lambda there: is_end(there, state))
        return None if route is None else plan + route

    def _route(self, start: Position, state: State, is_there: Callable[[Position], bool]) -> list[Move] | None:
        """The fewest moves that change nothing. Those that the bot cannot make are tried last."""
        came_by: dict[Position, Move | None] = {}
        easy, hard = deque[tuple[Position, Move | None]]([(start, None)]), deque[tuple[Position, Move | None]]()
        while easy or hard:
            position, last = (easy or hard).popleft()
            if position in came_by:
                continue
            came_by[position] = last
            if is_there(position):
                route = []
                while last := came_by[position]:
                    route.append(last)
                    position = last.source
                return route[::-1]
            for move in () if self.is_won(position, state) else self._ways[position]:
                if move.target not in came_by and allows(move.guard, state) and done(self._facts, state, move) is state:
                    (easy if move.deed.steps is not None else hard).append((move.target, move))
        return None
