"""Finding a tour that wins in the real runtime."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.report.fights import hits_near, surviving
from doorsmith_editor.solver.report.second_tries import lucky_tour, needs_chance
from doorsmith_editor.solver.report.tour_runner import Failure, TourRunner, hedged_cause
from doorsmith_editor.solver.report.tour_writer import TourLine, Unplayable, write_tour
from doorsmith_editor.solver.search.moves import Move
from doorsmith_editor.solver.search.plans import Planner, allows, state_after, state_after_plan
from doorsmith_editor.solver.search.search import Search

_MOST_TRIES = 4
_LONGEST_LONG_SHOT = 12
"""In moves."""
_MOST_FIGHTS_LOST = 12
_WAITS_FOR_THE_WIN = ("wait 2", "wait 120")


class Win(NamedTuple):
    tour: str | None
    """None if it crosses a designer's passage that has no input."""
    notes: tuple[str, ...] = ()
    """What was trusted on the way."""


def find_win(
    search: Search, moves: Sequence[Move], new_game: Callable[[], TourRunner], budget: Budget, doubts: list[Assumption]
) -> Win | None:
    """When a tour fails, it adds the step in doubt to `doubts`, and looks for a way without that step."""
    graph = search.graph
    for tries_left in reversed(range(_MOST_TRIES)):
        if (end := search.first_end()) is None:
            break
        planner = Planner(search, budget)
        if (plan := planner.plan(search.way_to(*end), planner.is_won)) is None:
            break
        if hopeless := _beyond_the_bot(search, plan, is_first_try=tries_left == _MOST_TRIES - 1):
            doubts.append(hopeless)
            break
        try:
            lucky = lucky_tour(search, plan, new_game, budget) if any(map(needs_chance, plan)) else None
            lines, outcome = _play_surviving_fights(lucky or write_tour(search, plan), new_game)
        except Unplayable as error:
            failed = error.move
            cause = "The bot has no step for that."
        else:
            if isinstance(outcome, Win):
                notes = (graph.world.noted(move.action.scene, move.action.note) for move in plan if move.action.note)
                return outcome._replace(notes=tuple(dict.fromkeys((*notes, *outcome.notes))))
            failed = min(lines[outcome.line].move if outcome.line < len(lines) else len(plan), len(plan) - 1)
            cause = _describe_failure(lines, outcome)
        culprit, doubt = blame(search, plan, failed)
        doubts.append(doubt._replace(text=f"{doubt.text} {cause}"))
        if tries_left:
            moves = [move for move in moves if not _is_alike(search, move, culprit)]
            search = Search(graph, moves, budget)
    return None


def _beyond_the_bot(search: Search, plan: Sequence[Move], is_first_try: bool) -> Assumption | None:
    """A jump that no search has proven is worth one short tour, since each that fails takes many seconds."""
    scenes = search.graph.world.scenes
    moves = [move for move in plan if move.assumption and move.assumption.chance is Chance.UNLIKELY]
    moves = [move for move in moves if scenes[move.action.scene].is_side_view]
    if not moves or (is_first_try and len(plan) <= _LONGEST_LONG_SHOT):
        return None
    # A plan may go from scene to scene in an unlikely way where a likely one would do, so such a move is named last.
    return min(moves, key=lambda move: (move.source[0] != move.target[0], move.action.kind == "death")).assumption


def _play_surviving_fights(
    lines: list[TourLine], new_game: Callable[[], TourRunner]
) -> tuple[list[TourLine], Win | Failure]:
    """Where creatures kill the bot or knock it off its way, it plays again with steps that survive them."""
    runners: list[TourRunner] = []

    def watched_game() -> TourRunner:
        runners[:] = [new_game()]
        return runners[0]

    outcome = play_to_win(lines, watched_game, "A way to win.")
    for _ in range(_MOST_FIGHTS_LOST):
        if isinstance(outcome, Win):
            break
        hits = runners[0].hits if runners[0].has_died else hits_near(lines, runners[0].hits, outcome.line)
        if (safer := surviving(lines, hits, outcome.line)) == lines:
            break
        outcome = play_to_win(lines := safer, watched_game, "A way to win.")
    return lines, outcome


def play_to_win(lines: Sequence[TourLine], new_game: Callable[[], TourRunner], heading: str) -> Win | Failure:
    with new_game() as runner:
        failure = runner.play_whole(lines)
        context = runner.run.context
        if failure is None:
            texts = [f"# {heading}", *(line.text for line in lines)]
            for wait in _WAITS_FOR_THE_WIN:
                if context.state.won:
                    break
                texts.append(wait)
                runner.play([TourLine(wait, 0)])
            if not context.state.won:
                return Failure(len(lines), "")
            goal = " ".join((context.build.game.goal or "").splitlines()).strip()
            can_expect_goal = goal and "#" not in goal and context.holds(goal)
            last = f"expect {goal}" if can_expect_goal else f"expect scene() == {context.scene_id!r}"
            if last != texts[-1]:
                texts.append(last)
            notes = (
                f"{scene}: the player is trusted to survive the fight with {foe!r}, which the tour passes unhurt."
                for scene, foe in runner.survived
            )
            return Win("\n".join([*texts, ""]) if runner.used_only_input else None, tuple(notes))
        first_win = runner.first_win
    if first_win is not None and first_win < failure.line:  # it won sooner than was planned
        return play_to_win(lines[: first_win + 1], new_game, heading)
    return failure


def blame(search: Search, plan: Sequence[Move], failed: int) -> tuple[Move, Assumption]:
    """The move that most likely made a tour fail, and what was assumed of it."""
    graph = search.graph
    state = state_after_plan(search, plan[:failed])
    move = plan[failed]
    scene = move.source[0] or graph.start.scene
    unproven = [(each, each.assumption) for each in reversed(plan[: failed + 1]) if each.assumption]
    threats = [each.why for each in graph.threats[scene] if allows(each.guard, state)]
    automatic = (each for each in graph.moves if each.source == move.source and (each.writes or each.adds))
    threats += (each.action.automatic for each in automatic if each.action.automatic and allows(each.guard, state))
    goals = (
        each.assumption
        for each in graph.goals[move.target[0]]
        if allows(each.guard, state_after(graph.facts, state, move))
    )
    suspects = [
        *(each for each in unproven if each[0].source[0] == scene),
        *((move, threat) for threat in threats),
        *unproven,
        *((move, each) for each in goals if each),
    ]
    bot_failed = graph.world.scenes[scene].assume("the bot could not do what the solver planned", move.action.entity)
    return suspects[0] if suspects else (move, bot_failed)


def _describe_failure(lines: Sequence[TourLine], failure: Failure) -> str:
    if failure.line >= len(lines):
        return "The tour ran to its end, and did not win."
    return f"The bot tried, and gave up at “{lines[failure.line].text}”: {hedged_cause(failure.cause)}."


def _is_alike(search: Search, move: Move, culprit: Move) -> bool:
    if move.action is not culprit.action or move.assumption != culprit.assumption:
        return False
    if move.action.kind == "walk":
        return (move.source, move.target) == (culprit.source, culprit.target)
    return search.zones.get(move.source) == search.zones[culprit.source]
