"""Solving a game: which search answers which question, and what has to be shown before an answer is given."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property, partial

from oxidd.util import DDMemoryError

from doorsmith.banks.build import Build
from doorsmith.core.files import decode_text
from doorsmith.core.problems import InputError
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith_editor.solver.actions.combat import can_be_dodged
from doorsmith_editor.solver.actions.intents import has_intents, stated_intents
from doorsmith_editor.solver.assumptions import PLAY_A_TOUR, Assumption, Chance
from doorsmith_editor.solver.budget import SECONDS, Budget, OutOfBudget
from doorsmith_editor.solver.causes.finding import find_causes
from doorsmith_editor.solver.model.luck import notes_on_fixed_drops
from doorsmith_editor.solver.model.scripts import script_assumptions
from doorsmith_editor.solver.model.titles import listed
from doorsmith_editor.solver.model.unmodelled import unmodelled
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.report.intents import check_intent, undecided
from doorsmith_editor.solver.report.stages import stages_of
from doorsmith_editor.solver.report.tour_cache import TourCache
from doorsmith_editor.solver.report.tour_runner import TourRunner, without_scripts
from doorsmith_editor.solver.report.tour_writer import TourLine
from doorsmith_editor.solver.report.traps import find_traps
from doorsmith_editor.solver.report.unreached import find_unreached, opening_order
from doorsmith_editor.solver.report.verdict import Trap, Verdict
from doorsmith_editor.solver.report.wins import Win, find_win, play_to_win
from doorsmith_editor.solver.search.frontier import search_with_proven_steps
from doorsmith_editor.solver.search.moves import Move
from doorsmith_editor.solver.search.proof import gaps_in_the_proof
from doorsmith_editor.solver.search.search import Search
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


def _begins_with(trap: Trap, earlier: Trap) -> bool:
    steps, first = (
        [s for s in (each.tour or "").splitlines() if not s.startswith(("#", "expect"))] for each in (trap, earlier)
    )
    return bool(first) and steps[: len(first)] == first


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
        graph = self._graph
        verdict = self.verdict
        doubts = self.verdict.doubts
        self._read_the_game()
        if not graph.has_goal:
            return
        self._count_enough_to_win()
        win = None
        self._budget.tell("Looking for a way to win")
        if (sure := search_with_proven_steps(graph, self._budget)) is not None:
            win = find_win(
                sure, [each for each in self._likely_moves if not each.step], self._new_game, self._budget, doubts
            )
        win = win or find_win(self._likely, self._likely_moves, self._new_game, self._budget, [] if doubts else doubts)
        if win is None and self._possible is not self._likely:
            win = find_win(self._possible, graph.moves, self._new_game, self._budget, [] if doubts else doubts)
        if win:
            self._take(win)
            return
        doubts += [*self._unmodelled, *self._possible.unmodelled(self._possible.reached)]
        if not doubts and self._possible.first_end():
            doubts.append(Assumption("A win may exist, but the solver could not write a tour for it."))
        verdict.winnable = None if doubts else False

    def find_faults(self) -> None:
        self._read_the_game()
        if self._unmodelled:
            return
        if self._graph.has_goal:
            self._count_enough_to_win()
            search_with_proven_steps(self._graph, self._budget)
        if not self._graph.has_goal or self._likely.first_end():
            self._list_traps()
        elif not (self._possible.first_end() or self._possible.unmodelled(self._possible.reached)):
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
        if "_graph" not in vars(self):  # time ran out while it was being made
            return
        if self._limit:
            self._budget.restart(_SHARE_FOR_A_LATE_CAUSE)  # the graph and the searches go by it
        with suppress(OutOfBudget, DDMemoryError, RecursionError):
            verdict.stages = stages_of(likely := self._likely, budget)
            if verdict.has_goal and not verdict.winnable:
                budget.tell("Looking for the cause")
                if verdict.winnable is False:
                    verdict.causes = find_causes(self._graph, self._possible, Chance.UNLIKELY, budget)
                elif not (
                    self._unmodelled or self._likely.first_end() or self._likely.unmodelled(self._likely.reached)
                ):
                    verdict.causes = find_causes(self._graph, likely, Chance.LIKELY, budget)

    def name_fixed_drops(self) -> None:
        world, moves = self._graph.world, self._graph.moves
        killed = (move.action.entity for move in moves if move.action.kind == "fight" and move.action.entity)
        given = (each.action.entity for each in moves if each.action.entity and each.action.entity.spawned)
        self.verdict.trusted += notes_on_fixed_drops(world, killed, {each.archetype for each in given})

    def check_intents(self) -> None:
        budget = self._budget
        new_game = partial(TourRunner, self._playable, trusts_notes=self._skips_scripts)
        graph = None if self._limit else self._graph  # it may have been left half made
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
        verdict = self.verdict
        if self._graph.has_goal and not verdict.winnable:
            return
        known = len(verdict.doubts)
        self._budget.tell("Looking for traps")
        self._look_for_traps_and_proof()
        # A step that was ruled out, or a pickup that was not counted, may have hidden a trap.
        while verdict.can_get_stuck is None and (self._renew() or self._count_more(verdict.doubts[known:])):
            del verdict.doubts[known:]
            self._look_for_traps_and_proof()
        if verdict.can_get_stuck is None and not self._unmodelled:
            self._look_for_fatal_deaths(known)

    def _look_for_fatal_deaths(self, first_doubt: int) -> None:
        """Tours do not plan to die, so the likely moves hide a trap that only a death leads to."""
        verdict = self.verdict
        found = self._fatal_death()
        while isinstance(found, Assumption) and self._renew():
            found = self._fatal_death()
        if isinstance(found, Trap):
            verdict.traps.append(found)
            verdict.can_get_stuck = True
            del verdict.doubts[first_doubt:]
        elif found:
            verdict.doubts.insert(first_doubt, found)

    def _fatal_death(self) -> Trap | Assumption | None:
        if not (deaths := [move for move in self._graph.moves if move.action.kind == "death"]):
            return None
        search = Search(self._graph, [*self._likely_moves, *deaths], self._budget)
        return next(find_traps(search, False, self._new_game, self._budget, only_deaths=True), None)

    def _count_enough_to_win(self) -> None:
        graph = self._graph
        while graph.moves and graph.plenty.doubts and not self._likely.first_end() and self._possible.first_end():
            self._count_more(graph.plenty.doubts)

    def _count_more(self, doubts: list[Assumption]) -> bool:
        """If one of these comes from pickups that were not counted. Gives whether one does."""
        if is_needed := any(each.text in doubt.text for each in self._graph.plenty.doubts for doubt in doubts):
            self._graph.plenty.follow_more()
            self._renew()
        return is_needed

    def _renew(self) -> bool:
        if has_changed := self._graph.renew():
            for name in ("_likely_moves", "_likely", "_possible"):
                vars(self).pop(name, None)
        return has_changed

    def _look_for_traps_and_proof(self) -> None:
        graph = self._graph
        verdict = self.verdict
        suspected = self._list_traps() if not graph.has_goal or self._likely.first_end() else []
        verdict.doubts += suspected
        if not verdict.traps:
            verdict.doubts += self._unmodelled or gaps_in_the_proof(graph, self._likely, self._budget)
            # A move that is not proven may matter to no proof, so a suspicion alone keeps nothing undecided.
            if len(verdict.doubts) == len(suspected):
                verdict.doubts = []
                verdict.can_get_stuck = False
                verdict.trusted = list(dict.fromkeys([*verdict.trusted, *self._trusted_by_the_proof()]))

    def _trusted_by_the_proof(self) -> list[str]:
        graph, world = self._graph, self._graph.world
        notes = [(move.action.scene, move.action.note) for move in self._likely.moves if move.action.note]
        fought = (action.entity for each in graph.actions.values() for action in each if action.kind == "fight")
        creatures = [each for each in fought if each and each.is_mobile]
        creatures += (each for each in world.entities() if can_be_dodged(world, each))
        trusted = [world.noted(*each) for each in notes]
        if titles := list(map(world.title, dict.fromkeys(each.scene for each in creatures))):
            trusted.append(f"The player is trusted to get past the creatures of {listed(titles)}, or to kill them.")
        return trusted

    def list_unreached(self) -> None:
        unreached = list(find_unreached(self._likely, reached := self._likely.beyond_the_win()))
        self.verdict.order = opening_order(self._likely)
        if unreached and not self._unmodelled:
            if self._possible is not self._likely:
                unreached = list(find_unreached(self._possible, reached := self._possible.beyond_the_win()))
            self.verdict.unreached = [] if self._possible.unmodelled(reached) else unreached

    def _read_the_game(self) -> None:
        graph = self._graph
        self.verdict.has_goal = graph.has_goal
        scripts = script_assumptions(graph.world, graph.facts)
        self._skips_scripts = bool(scripts) and not self._run_scripts
        self._unmodelled = [each._replace(remedy="") if self._run_scripts else each for each in scripts]
        self._unmodelled += unmodelled(graph.world, graph.facts)

    def _list_traps(self) -> list[Assumption]:
        """Gives those that it could not confirm."""
        is_complete = len(self._likely_moves) == len(self._graph.moves)
        suspected = []
        for found in find_traps(self._likely, is_complete, None if self._unmodelled else self._new_game, self._budget):
            if isinstance(found, Trap) and any(_begins_with(found, told) for told in self.verdict.traps):
                continue  # its tour goes through another trap first
            if isinstance(found, Trap):
                self.verdict.traps.append(found)
                self.verdict.can_get_stuck = True
            else:
                suspected.append(found)
        return suspected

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
    def _graph(self) -> WholeGraph:
        return WholeGraph(SolverWorld(self._build, self._budget), self._budget)

    @cached_property
    def _likely_moves(self) -> list[Move]:
        return [move for move in self._graph.moves if not move.assumption or move.assumption.chance is Chance.LIKELY]

    @cached_property
    def _likely(self) -> Search:
        return Search(self._graph, self._likely_moves, self._budget)

    @cached_property
    def _possible(self) -> Search:
        """With every step that a player might take."""
        is_the_same = len(self._likely_moves) == len(self._graph.moves)
        return self._likely if is_the_same else Search(self._graph, self._graph.moves, self._budget)
