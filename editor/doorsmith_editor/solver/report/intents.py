"""Checking a designer's intents: looking for a way to each subject for a player who never has what it needs."""

import math
import re
from collections.abc import Callable, Sequence

from doorsmith_editor.solver.actions.intents import StatedIntent
from doorsmith_editor.solver.assumptions import Assumption, prove_one
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.titles import sentence
from doorsmith_editor.solver.report.tour_runner import TourRunner, hedged_cause
from doorsmith_editor.solver.report.tour_writer import TourLine, Unplayable, write_tour
from doorsmith_editor.solver.report.verdict import IntentResult
from doorsmith_editor.solver.search.move_graph import MoveGraph
from doorsmith_editor.solver.search.moves import START, Move, Position
from doorsmith_editor.solver.search.plans import Planner, allows
from doorsmith_editor.solver.search.search import Search, State
from doorsmith_editor.solver.search.states import States

NewGame = Callable[[Budget], TourRunner]
_THE_SAME_IN_EVERY_SCENE = {"has", "count", "latch", "var", "visited", "not", "and", "or"}


def undecided(intent: StatedIntent, why: str) -> IntentResult:
    return _result(intent, None, f"Undecided whether {intent.title} needs {intent.need}. {why}".strip())


def check_intent(
    graph: MoveGraph, intent: StatedIntent, unmodelled: Sequence[Assumption], new_game: NewGame, budget: Budget
) -> IntentResult:
    """With anything `unmodelled` in the game, an intent can be broken but cannot be shown to hold."""
    if not set(re.findall(r"(\w+)\s*\(", re.sub(r"'[^']*'|\"[^\"]*\"", "", intent.having))) <= _THE_SAME_IN_EVERY_SCENE:
        return undecided(intent, "The ability's condition depends on more than items, latches and variables.")
    possible = _Attempt(graph, intent, graph.moves, (), budget)
    failure = ""
    if possible.end:
        sure = _with_proven_steps(graph, intent, budget)
        if isinstance(played := sure.play(new_game) if sure.end else "", IntentResult):
            return played
        failure = played
        possible = _Attempt(graph, intent, graph.moves, (), budget)  # steps may have been ruled out
    if possible.end:
        doubts = (move.assumption.text for move in possible.plan() or () if move.assumption)
        return undecided(intent, failure or next(doubts, ""))
    if doubt := next(iter([*unmodelled, *possible.search.unmodelled(possible.search.reached)]), None):
        return undecided(intent, doubt.text)
    return _result(intent, True, sentence(f"{intent.title} needs {intent.need}, as intended"))


def _result(intent: StatedIntent, holds: bool | None, message: str, tour: str | None = None) -> IntentResult:
    return IntentResult(*intent.subject, intent.number, holds, message, tour)


def _with_proven_steps(graph: MoveGraph, intent: StatedIntent, budget: Budget) -> "_Attempt":
    """It settles the steps that lead on, until it gets to the subject or none is left."""
    while True:
        likely = [move for move in graph.moves if move.is_likely]
        waiting = [move for move in likely if move.step]
        attempt = _Attempt(graph, intent, [move for move in likely if not move.step], waiting, budget)
        if attempt.end:
            return attempt
        search = attempt.search
        playing = {zone: search.reached[zone] & ~search.surely_won[zone] for zone in search.won}
        useful = (move.step for move in waiting if search.can_make(move, playing) and search.would_add_states(move))
        prove_one(sorted(filter(None, useful), key=lambda step: step.cost))
        if not graph.renew():
            return attempt


class _Attempt:
    """A search in which play ends as soon as the player has what the intent asks for."""

    def __init__(
        self, graph: MoveGraph, intent: StatedIntent, moves: Sequence[Move], watched: Sequence[Move], budget: Budget
    ) -> None:
        self._intent = intent
        self._budget = budget
        broken, having = map(graph.outcomes, intent.tests)
        self._guards = [each.guard for each in broken]
        tests = [Move(START, START, intent.tests[0], guard, frozenset(), frozenset(), None) for guard in self._guards]
        until = [each.guard for each in having if not each.assumption]
        self.search = search = Search(graph, moves, budget, watched=[*watched, *tests], until=until)
        wanted = search.space.any_of(self._guards)
        zones = {zone for position, zone in search.zones.items() if self._is_there(position)}
        ends = ((zone, search.reached[zone] & wanted) for zone in search.rounds if zone in zones)
        self.end: tuple[Position, States] | None = next((end for end in ends if end[1].satisfiable()), None)

    def plan(self) -> list[Move] | None:
        return self.end and Planner(self.search, self._budget).plan(self.search.way_to(*self.end), self._is_broken)

    def play(self, new_game: NewGame) -> IntentResult | str:
        """The intent as broken, or else why the tour does not show that."""
        intent = self._intent
        if (plan := self.plan()) is None:
            return "There may be a way round, but the solver could not write a tour for it."
        try:
            lines = write_tour(self.search, plan)
        except Unplayable:
            return "There may be a way round, but the bot has no steps that would show it."
        if not intent.visits and f"expect {intent.reaching}" not in [line.text for line in lines[-1:]]:
            lines.append(TourLine(f"expect {intent.reaching}", len(plan) - 1))
        lines.append(TourLine(f"expect not ({' '.join(intent.having.split())})", len(plan) - 1))
        had_it: dict[int, bool] = {}

        def watch() -> None:
            self._budget.check()
            if (tick := runner.run.context.state.tick) not in had_it:
                had_it[tick] = runner.run.context.holds(intent.having)

        with new_game(Budget(math.inf, watch)) as runner:
            if failure := runner.play(lines):
                return f"The tour of a way round failed at “{lines[failure.line].text}”: {hedged_cause(failure.cause)}."
        if any(had_it.values()):
            return f"The tour of a way round came by {intent.need}."
        message = sentence(f"{intent.title} can be reached without {intent.need}")
        tour = "\n".join([f"# {' '.join(message.split())}", *(line.text for line in lines), ""])
        return _result(intent, False, message, tour if runner.used_only_input else None)

    def _is_there(self, position: Position) -> bool:
        return bool(position[0]) and self._intent.subject.scene in (None, position[0])

    def _is_broken(self, position: Position, state: State) -> bool:
        return self._is_there(position) and any(allows(guard, state) for guard in self._guards)
