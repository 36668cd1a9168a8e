"""From the moves that the search found to a short, whole list of them."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence

from doorsmith_editor.solver.actions.outcomes import Pairs
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.search.moves import Move, Position
from doorsmith_editor.solver.search.search import Search, State

IsEnd = Callable[[Position, State], bool]
_MOST_TO_SHORTEN = 250
_UNPROVEN_COST = 1000
_COST_OF_A_TILE = 60
"""Of a step that is not proven. The longer it is, the less likely it is to work."""


def state_after(facts: FactTable, state: State, move: Move) -> State:
    """The state after a move. The same object if that changes nothing."""
    changes = dict(move.writes) | {fact: facts.capped(fact, state[fact] + amount) for fact, amount in move.adds}
    return state if changes.items() <= state.items() else {**state, **changes}


def state_after_plan(search: Search, plan: Sequence[Move]) -> State:
    state = search.first_state
    for move in plan:
        state = state_after(search.graph.facts, state, move)
    return state


def allows(guard: Pairs, state: State) -> bool:
    """A fact that the state lacks allows anything. A range stands for each of its counts."""
    return all(
        state.get(fact, value) == value or (type(value) is range and state[fact] in value) for fact, value in guard
    )


class Planner:
    def __init__(self, search: Search, budget: Budget) -> None:
        self._facts = search.graph.facts
        self._goals = search.graph.goals
        self._start = search.start
        self._first = search.first_state
        self._budget = budget
        self._ways: dict[Position, list[Move]] = defaultdict(list)
        self._by_action: dict[object, list[Move]] = defaultdict(list)
        for move in search.moves:
            self._by_action[move.action].append(move)
            if move.source != move.target:
                self._ways[move.source].append(move)

    def is_won(self, position: Position, state: State) -> bool:
        return any(allows(each.guard, state) for each in self._goals[position[0]])

    def plan(self, moves: Sequence[Move], is_end: IsEnd) -> list[Move] | None:
        """It stops as soon as `is_end` holds, and leaves out each move that it can do without."""
        kept = []
        state = self._first
        for move in moves:
            if (after := state_after(self._facts, state, move)) is not state:
                kept.append(move)
            state = after
        best = self._walk(kept, is_end)
        for index in reversed(range(len(kept))) if best and len(kept) <= _MOST_TO_SHORTEN else ():
            shorter = self._walk(fewer := kept[:index] + kept[index + 1 :], is_end)
            if shorter is not None and _unproven(shorter) <= _unproven(best or ()):
                kept = fewer
                best = shorter
        return best

    def _is_over(self, position: Position, state: State) -> bool:
        return any(allows(each.guard, state) for each in self._goals[position[0]] if not each.assumption)

    def _walk(self, moves: Sequence[Move], is_end: IsEnd) -> list[Move] | None:
        self._budget.check()
        position = self._start
        state = self._first
        plan = list[Move]()
        for wanted in moves:
            if is_end(position, state):
                return plan
            # With other moves left out, the same action may have another of its outcomes.
            alike = (move for move in (wanted, *self._by_action[wanted.action]) if move.source == wanted.source)
            move = next((move for move in alike if move.target == wanted.target and allows(move.guard, state)), None)
            route = self._route(position, state, wanted.source.__eq__) if move else None
            if move is None or route is None or self._is_over(move.source, state):
                return None
            plan += [*route, move]
            position = move.target
            state = state_after(self._facts, state, move)
        route = self._route(position, state, lambda there: is_end(there, state))
        return None if route is None else plan + route

    def _route(self, start: Position, state: State, is_there: Callable[[Position], bool]) -> list[Move] | None:
        """The fewest moves that change nothing, with as few as can be that are unproven or beyond the bot."""
        came_by: dict[Position, Move | None] = {}
        waiting: list[tuple[int, int, Position, Move | None]] = [(0, 0, start, None)]
        count = 0
        while waiting:
            cost, _, position, last = heapq.heappop(waiting)
            if position in came_by:
                continue
            came_by[position] = last
            if is_there(position):
                route = []
                while last := came_by[position]:
                    route.append(last)
                    position = last.source
                return route[::-1]
            for move in () if self._is_over(position, state) else self._ways[position]:
                if (
                    move.target not in came_by
                    and allows(move.guard, state)
                    and state_after(self._facts, state, move) is state
                ):
                    count += 1
                    more = (
                        1 + _UNPROVEN_COST * _unproven([move]) + (_COST_OF_A_TILE * move.step.cost if move.step else 0)
                    )
                    heapq.heappush(waiting, (cost + max(int(more), 1), count, move.target, move))
        return None


def _unproven(moves: Sequence[Move]) -> int:
    return sum((move.assumption.chance**3 if move.assumption else 0) + (move.action.steps is None) for move in moves)
