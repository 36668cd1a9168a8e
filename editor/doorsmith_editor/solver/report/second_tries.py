"""Writing a tour that tries again where chance goes against it."""

from collections.abc import Callable, Sequence

from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.report.observer import FactObserver
from doorsmith_editor.solver.report.tour_runner import TourRunner
from doorsmith_editor.solver.report.tour_writer import TourLine, write_tour
from doorsmith_editor.solver.search.moves import Move
from doorsmith_editor.solver.search.plans import Planner, allows, state_after, state_after_plan
from doorsmith_editor.solver.search.search import Search, State

_TIMINGS = 10
_MOST_TRIES = 40
_PAUSE = 67
"""Ticks by which each try waits longer, since a drop may depend on when it comes."""


def needs_chance(move: Move) -> bool:
    return bool(move.assumption and move.assumption.is_luck)


def timings_to_try(plan: Sequence[Move]) -> int:
    """Only a drop depends on when it comes."""
    return _TIMINGS if any(needs_chance(move) and move.action.kind == "fight" for move in plan) else 1


def lucky_tour(
    search: Search, plan: list[Move], new_game: Callable[[], TourRunner], budget: Budget
) -> list[TourLine] | None:
    """None if chance leaves no win, however long the player waits at first."""
    tours = (_try_until_lucky(search, plan, first, new_game, budget) for first in range(timings_to_try(plan)))
    return next(filter(None, tours), None)


def _try_until_lucky(
    search: Search, plan: list[Move], first: int, new_game: Callable[[], TourRunner], budget: Budget
) -> list[TourLine] | None:
    """It plays up to each chance, looks at what came of it, and plans on from there."""
    done: list[Move] = []
    lines: list[TourLine] = []
    with new_game() as runner:
        observer = FactObserver(search.graph, runner.run)
        for tries in range(first, _MOST_TRIES):
            at = next((index for index, move in enumerate(plan) if needs_chance(move)), len(plan))
            new = [line for line in write_tour(search, [*done, *plan[: at + 1]]) if line.move >= len(done)]
            if at == len(plan):
                return lines + new
            new = after_a_pause(new, len(done) + at, tries if timings_to_try([plan[at]]) > 1 else 0)
            if runner.play(new):
                return None
            lines += new
            done += plan[:at]
            seen = observer.position_and_state()
            if runner.run.context.state.won or seen is None:
                outcome: Move | None = plan[at]
            else:
                outcome = _what_happened(search, state_after_plan(search, done), plan[at], seen[1])
            done += [outcome] if outcome else []
            if outcome == plan[at]:
                plan = plan[at + 1 :]
                continue
            origin = outcome.target if outcome else plan[at].source, state_after_plan(search, done)
            onward = Search(search.graph, search.moves, budget, origin=origin)
            planner = Planner(onward, budget)
            if not (end := onward.first_end()) or (rest := planner.plan(onward.way_to(*end), planner.is_won)) is None:
                return None
            plan = rest
    return None


def after_a_pause(lines: Sequence[TourLine], move: int, tries: int) -> list[TourLine]:
    """With a wait before a move, which is longer at each try."""
    at = next((index for index, line in enumerate(lines) if line.move >= move), len(lines))
    return [*lines[:at], *[TourLine(f"wait {tries * _PAUSE}", move)] * bool(tries), *lines[at:]]


def _what_happened(search: Search, before: State, planned: Move, seen: State) -> Move | None:
    """The outcome that is nearest to what is seen. None if nothing that matters has changed."""
    alike = (each for each in search.moves if each.action is planned.action and each.source == planned.source)

    def differences(move: Move | None) -> int:
        after = state_after(search.graph.facts, before, move) if move else before
        return sum(seen.get(fact, value) != value for fact, value in after.items())

    return min((planned, *(each for each in alike if allows(each.guard, before)), None), key=differences)
