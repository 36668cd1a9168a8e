"""Settling the steps in doubt that a win needs."""

from collections.abc import Sequence

from doorsmith_editor.solver.assumptions import Step
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import Move
from doorsmith_editor.solver.search.plans import Planner
from doorsmith_editor.solver.search.search import Search


def search_with_proven_steps(graph: MoveGraph, budget: Budget) -> Search | None:
    """Of the likely moves, less the steps that are not proven. None if there are no such steps.

    It first settles the steps of one plan after another, until they are all proven or no plan is left. A step that a
    short search does not prove is left out for as long as there is a plan without it.
    """
    while any(move.step for move in _likely(graph)):
        easy = [move for move in _likely(graph) if not (move.step and move.step.is_hard)]
        if (steps := _steps_of_a_win(graph, easy, budget)) is not None:
            for step in steps:
                step.try_briefly()
        elif steps := _steps_of_a_win(graph, _likely(graph), budget):
            all(step.settle() for step in steps if step.is_hard)
        graph.renew()
        if all(step.is_proven for step in steps or ()):
            return Search(graph, [move for move in _likely(graph) if not move.step], budget)
    return None


def _likely(graph: MoveGraph) -> list[Move]:
    return [move for move in graph.moves if move.is_likely]


def _steps_of_a_win(graph: MoveGraph, moves: Sequence[Move], budget: Budget) -> list[Step] | None:
    search = Search(graph, moves, budget)
    if (end := search.first_end()) is None:
        return None
    planner = Planner(search, budget)
    plan = planner.plan(search.way_to(*end), planner.is_won)
    return None if plan is None else list(dict.fromkeys(move.step for move in plan if move.step))
