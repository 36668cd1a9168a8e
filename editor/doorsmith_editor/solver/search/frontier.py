"""Settling the steps in doubt that a win needs, the easiest first."""

from collections.abc import Iterator

from doorsmith_editor.solver.assumptions import Chance, Step, prove_one
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.search.moves import Move, MoveGraph
from doorsmith_editor.solver.search.search import Search


def search_with_proven_steps(graph: MoveGraph, budget: Budget) -> Search | None:
    """Of the likely moves, less the steps that are not proven. None if there are no such steps.

    It proves more of them until it reaches a win, or none that leads anywhere new is left.
    """
    while True:
        likely = [move for move in graph.moves if not move.assumption or move.assumption.chance is Chance.LIKELY]
        if not (waiting := [move for move in likely if move.step]):
            return None
        search = Search(graph, [move for move in likely if not move.step], budget, watched=waiting)
        if search.first_end():
            return search
        prove_one(_leading_on(search, waiting))
        if not graph.renew():
            return search


def _leading_on(search: Search, moves: list[Move]) -> Iterator[Step]:
    """Those that lead to a new place come first."""

    def rank(move: Move) -> tuple[bool, float]:
        is_known = move.target != move.source and search.zones.get(move.target) in search.rounds
        return is_known, move.step.cost if move.step else 0

    return (move.step for move in sorted(moves, key=rank) if move.step and search.would_add_states(move))
