"""Solving a game: which search answers which question, and what has to be shown before an answer is given."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial

from oxidd.util import DDMemoryError

from doorsmith.banks.build import Build
from doorsmith.core.files import decode_text
from doorsmith.core.gc_pause import gc_paused
from doorsmith.core.problems import InputError
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith_editor.solver.actions.intents import has_intents, stated_intents
from doorsmith_editor.solver.assumptions import PLAY_A_TOUR, Assumption, Chance
from doorsmith_editor.solver.budget import SECONDS, Budget, OutOfBudget
from doorsmith_editor.solver.causes.finding import find_causes
from doorsmith_editor.solver.model.luck import notes_on_fixed_drops
from doorsmith_editor.solver.model.scripts import script_assumptions
from doorsmith_editor.solver.model.unmodelled import unmodelled
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.report.intents import check_intent, undecided
from doorsmith_editor.solver.report.stages import stages_of
from doorsmith_editor.solver.report.stuck import StuckCheck
from doorsmith_editor.solver.report.tour_cache import TourCache
from doorsmith_editor.solver.report.tour_runner import TourRunner, without_scripts
from doorsmith_editor.solver.report.tour_writer import TourLine
from doorsmith_editor.solver.report.unreached import find_unreached, opening_order
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.solver.report.wins import Win, find_win, play_to_win
from doorsmith_editor.solver.search.frontier import search_with_proven_steps
from doorsmith_editor.solver.search.searches import Searches
from doorsmith_editor.solver.search.whole_graph import WholeGraph

_SHARE_FOR_A_LATE_CAUSE = 0.25


def solve(
    build: Build,
    seconds: float = SECONDS,
    pause: Callable[[], None] = lambda: None,
    *,
    tours: Mapping[str, str] | None = None,
    run_scripts: bool = False,
    tell: Callable[[str], None] = lambda _: None,
    on_win: Callable[[Verdict], None] = lambda _: None,
) -> Verdict:
    """`pause` is called often, and may wait, or raise to cancel.

    The project's own `tours`, by path, are tried if the solver finds none that wins. They get `seconds` of their own.
    So do the causes, and the intents. `tell` is told what is being done, and `on_win` is called as soon as a tour wins.
    """
    solver = _Solver(build, run_scripts, Budget(seconds, pause, tell))
    tell("Reading the game")
    verdict = solver.verdict
    is_in_time = solver.attempt(solver.decide_win)
    if verdict.has_goal and not verdict.winnable:  # real play overrules the model
        with suppress(OutOfBudget):
            solver.try_tours(tours or {}, Budget(seconds, pause, tell))
    if verdict.winnable:
        on_win(Verdict(winnable=True, tour=verdict.tour, won_without_scripts=verdict.won_without_scripts))
    solver.explain(Budget(seconds, pause, tell))
    if is_in_time and solver.attempt(solver.decide_stuck):
        solver.attempt(solver.list_unreached)
    if is_in_time:
        solver.name_fixed_drops()
    solver.check_intents()
    if verdict.has_goal and verdict.winnable is None:
        first = verdict.doubts[0]
        verdict.doubts[0] = first._replace(remedy=f"{first.remedy} {PLAY_A_TOUR}".strip())
    texts = [doubt.text for doubt in verdict.doubts]
    # One that another repeats and goes on from says nothing more.
    verdict.doubts = [
        d._replace(step=None, rest=None)
        for at, d in enumerate(verdict.doubts)
        if not any(t != d.text and t.startswith(d.text) for t in texts) and d.text not in texts[:at]
    ]
    return verdict


def find_faults(build: Build, seconds: float, pause: Callable[[], None]) -> Verdict:
    """Quicker than `solve`, since it looks only for proof that the game cannot be won or has traps."""
    solver = _Solver(build, False, Budget(seconds, pause))
    solver.attempt(solver.find_faults)
    return solver.verdict


def tours_of(files: ProjectFiles) -> dict[str, str]:
    """Those that can be read."""
    tours = {}
    for path in files.find("tours", ".tour"):
        with suppress(InputError):
            tours[path] = decode_text(files.read(path), path)
    return tours


class _Solver:
    """It fills in the verdict as it goes, so that what is proven stands if time runs out."""

    def __init__(self, build: Build, run_scripts: bool, budget: Budget) -> None:
        self.verdict = Verdict()
        self._build = build
        self._playable = build if run_scripts else without_scripts(build)
        self._run_scripts = run_scripts
        self._budget = budget
        self._skips_scripts = not run_scripts and any(path.endswith(".py") for path in build.assets)
        self._unmodelled: list[Assumption] = []
        self._limit: Assumption | None = None

    def attempt(self, work: Callable[[], None]) -> bool:
        """False if it met a limit."""
        try:
            work()
        except (OutOfBudget, DDMemoryError, RecursionError) as error:
            cause = error if isinstance(error, OutOfBudget) else "the game has too many states to hold"
            self._limit = Assumption(f"The search ran out of its budget, as {cause}.")
            if self.verdict.is_undecided:
                self.verdict.doubts.append(self._limit)
            return False
        return True

    def decide_win(self) -> None:
        graph = self._searches.graph
        verdict = self.verdict
        doubts = self.verdict.doubts
        self._read_the_game()
        if not graph.has_goal:
            return
        self._searches.count_enough_to_win()
        win = None
        self._budget.tell("Looking for a way to win")
        if (sure := search_with_proven_steps(graph, self._budget)) is not None:
            win = find_win(
                sure,
                [each for each in self._searches.likely_moves if not each.step],
                self._new_game,
                self._budget,
                doubts,
            )
        win = win or find_win(
            self._searches.likely, self._searches.likely_moves, self._new_game, self._budget, [] if doubts else doubts
        )
        if win is None and self._searches.possible is not self._searches.likely:
            win = find_win(self._searches.possible, graph.moves, self._new_game, self._budget, [] if doubts else doubts)
        if win:
            self._take(win)
            return
        doubts += [*self._unmodelled, *self._searches.possible.unmodelled(self._searches.possible.reached)]
        if not doubts and self._searches.possible.first_end():
            doubts.append(Assumption("A win may exist, but the solver could not write a tour for it."))
        verdict.winnable = None if doubts else False

    def find_faults(self) -> None:
        self._read_the_game()
        if self._unmodelled:
            return
        if self._searches.graph.has_goal:
            self._searches.count_enough_to_win()
            search_with_proven_steps(self._searches.graph, self._budget)
        if not self._searches.graph.has_goal or self._searches.likely.first_end():
            self._stuck_check().list_traps()
        elif not (
            self._searches.possible.first_end() or self._searches.possible.unmodelled(self._searches.possible.reached)
        ):
            self.verdict.winnable = False
            self.explain(self._budget)
            self.list_unreached()

    def try_tours(self, tours: Mapping[str, str], budget: Budget) -> None:
        for path, text in tours.items():
            lines = [TourLine(line, 0) for line in text.splitlines()]
            if isinstance(
                win := play_to_win(lines, partial(TourRunner, self._playable, budget, False), f"From {path}."), Win
            ):
                self._take(win._replace(notes=(f"The solver found no win of its own, but {path} wins.",)))
                return

    def explain(self, budget: Budget) -> None:
        """What it cannot finish in time is left out, which changes no answer."""
        verdict = self.verdict
        if "_searches" not in vars(self):  # time ran out while it was being made
            return
        if self._limit:
            self._budget.restart(_SHARE_FOR_A_LATE_CAUSE)  # the graph and the searches go by it
        with suppress(OutOfBudget, DDMemoryError, RecursionError):
            verdict.stages = stages_of(likely := self._searches.likely, budget)
            if verdict.has_goal and not verdict.winnable:
                budget.tell("Looking for the cause")
                if verdict.winnable is False:
                    verdict.causes = find_causes(self._searches.graph, self._searches.possible, Chance.UNLIKELY, budget)
                elif not (
                    self._unmodelled
                    or self._searches.likely.first_end()
                    or self._searches.likely.unmodelled(self._searches.likely.reached)
                ):
                    verdict.causes = find_causes(self._searches.graph, likely, Chance.LIKELY, budget)

    def name_fixed_drops(self) -> None:
        world, moves = self._searches.graph.world, self._searches.graph.moves
        killed = (move.action.entity for move in moves if move.action.kind == "fight" and move.action.entity)
        given = (each.action.entity for each in moves if each.action.entity and each.action.entity.spawned)
        self.verdict.trusted += notes_on_fixed_drops(world, killed, {each.archetype for each in given})

    def check_intents(self) -> None:
        budget = self._budget
        new_game = partial(TourRunner, self._playable, trusts_notes=self._skips_scripts)
        graph = None if self._limit else self._searches.graph  # it may have been left half made
        budget.restart()
        if graph is None and not has_intents(self._build):
            return
        intents = graph.intents if graph else list(stated_intents(SolverWorld(self._build, Budget(math.inf))))
        for number, intent in enumerate(intents, 1):
            budget.tell(f"Checking intent {number} of {len(intents)}")
            result = undecided(intent, "The search ran out of its budget.")
            with suppress(OutOfBudget, DDMemoryError, RecursionError):
                result = check_intent(graph, intent, self._unmodelled, new_game, budget) if graph else result
            self.verdict.intents.append(result)

    def decide_stuck(self) -> None:
        self._stuck_check().decide()

    def list_unreached(self) -> None:
        unreached = list(find_unreached(self._searches.likely, reached := self._searches.likely.beyond_the_win()))
        self.verdict.order = opening_order(self._searches.likely)
        if unreached and not self._unmodelled:
            if self._searches.possible is not self._searches.likely:
                unreached = list(
                    find_unreached(self._searches.possible, reached := self._searches.possible.beyond_the_win())
                )
            self.verdict.unreached = [] if self._searches.possible.unmodelled(reached) else unreached

    def _read_the_game(self) -> None:
        graph = self._searches.graph
        self.verdict.has_goal = graph.has_goal
        scripts = script_assumptions(graph.world, graph.facts)
        self._skips_scripts = bool(scripts) and not self._run_scripts
        self._unmodelled = [each._replace(remedy="") if self._run_scripts else each for each in scripts]
        self._unmodelled += unmodelled(graph.world, graph.facts)

    def _take(self, win: Win) -> None:
        verdict = self.verdict
        if verdict.winnable is False:
            self._unmodelled.append(
                Assumption("A tour won in a way that the solver has no model of.", chance=Chance.UNMODELLED)
            )
        verdict.winnable = True
        verdict.tour = win.tour
        verdict.trusted = list(win.notes)
        verdict.won_without_scripts = self._skips_scripts
        verdict.doubts[:] = [self._limit] if self._limit else []  # it leaves the second question open

    def _new_game(self) -> TourRunner:
        cache = None if self._run_scripts else TourCache(self._build, self._skips_scripts)
        return TourRunner(self._playable, self._budget, self._skips_scripts, cache)

    @cached_property
    def _searches(self) -> Searches:
        with gc_paused():  # nearly all that it makes lasts as long as the search
            return Searches(WholeGraph(SolverWorld(self._build, self._budget), self._budget), self._budget)

    def _stuck_check(self) -> StuckCheck:
        return StuckCheck(self._searches, self.verdict, self._unmodelled, self._new_game)
