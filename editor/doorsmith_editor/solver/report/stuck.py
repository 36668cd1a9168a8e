"""The second question: whether the player can get stuck."""

from collections.abc import Callable

from doorsmith_editor.solver.actions.combat import can_be_dodged
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.model.titles import listed
from doorsmith_editor.solver.report.tour_runner import TourRunner
from doorsmith_editor.solver.report.traps import find_traps
from doorsmith_editor.solver.report.verdict import Trap, Verdict
from doorsmith_editor.solver.search.proof import gaps_in_the_proof
from doorsmith_editor.solver.search.search import Search
from doorsmith_editor.solver.search.searches import Searches


class StuckCheck:
    """It fills in the verdict as it goes."""

    def __init__(
        self, searches: Searches, verdict: Verdict, unmodelled: list[Assumption], new_game: Callable[[], TourRunner]
    ) -> None:
        self._searches = searches
        self._budget = searches.budget
        self._verdict = verdict
        self._unmodelled = unmodelled
        self._new_game = new_game

    def decide(self) -> None:
        verdict = self._verdict
        if self._searches.graph.has_goal and not verdict.winnable:
            return
        known = len(verdict.doubts)
        self._budget.tell("Looking for traps")
        self._look_for_traps_and_proof()
        # A step that was ruled out, or a pickup that was not counted, may have hidden a trap.
        while verdict.can_get_stuck is None and (
            self._searches.renew() or self._searches.count_more(verdict.doubts[known:])
        ):
            del verdict.doubts[known:]
            self._look_for_traps_and_proof()
        if verdict.can_get_stuck is None and not self._unmodelled:
            self._look_for_fatal_deaths(known)

    def _look_for_fatal_deaths(self, first_doubt: int) -> None:
        """Tours do not plan to die, so the likely moves hide a trap that only a death leads to."""
        verdict = self._verdict
        found = self._fatal_death()
        while isinstance(found, Assumption) and self._searches.renew():
            found = self._fatal_death()
        if isinstance(found, Trap):
            verdict.traps.append(found)
            verdict.can_get_stuck = True
            del verdict.doubts[first_doubt:]
        elif found:
            verdict.doubts.insert(first_doubt, found)

    def _fatal_death(self) -> Trap | Assumption | None:
        if not (deaths := [move for move in self._searches.graph.moves if move.action.kind == "death"]):
            return None
        search = Search(self._searches.graph, [*self._searches.likely_moves, *deaths], self._budget)
        return next(find_traps(search, False, self._new_game, self._budget, only_deaths=True), None)

    def _look_for_traps_and_proof(self) -> None:
        graph = self._searches.graph
        verdict = self._verdict
        suspected = self.list_traps() if not graph.has_goal or self._searches.likely.first_end() else []
        verdict.doubts += suspected
        if not verdict.traps:
            verdict.doubts += self._unmodelled or gaps_in_the_proof(graph, self._searches.likely, self._budget)
            # A move that is not proven may matter to no proof, so a suspicion alone keeps nothing undecided.
            if len(verdict.doubts) == len(suspected):
                verdict.doubts = []
                verdict.can_get_stuck = False
                verdict.trusted = list(dict.fromkeys([*verdict.trusted, *self._trusted_by_the_proof()]))

    def _trusted_by_the_proof(self) -> list[str]:
        graph, world = self._searches.graph, self._searches.graph.world
        notes = [(move.action.scene, move.action.note) for move in self._searches.likely.moves if move.action.note]
        fought = (action.entity for each in graph.actions.values() for action in each if action.kind == "fight")
        creatures = [each for each in fought if each and each.is_mobile]
        creatures += (each for each in world.entities() if can_be_dodged(world, each))
        trusted = [world.noted(*each) for each in notes]
        if titles := list(map(world.title, dict.fromkeys(each.scene for each in creatures))):
            trusted.append(f"The player is trusted to get past the creatures of {listed(titles)}, or to kill them.")
        return trusted

    def list_traps(self) -> list[Assumption]:
        """Gives those that it could not confirm."""
        is_complete = self._searches.are_all_likely
        suspected = []
        for found in find_traps(
            self._searches.likely, is_complete, None if self._unmodelled else self._new_game, self._budget
        ):
            if isinstance(found, Trap) and any(_begins_with(found, told) for told in self._verdict.traps):
                continue  # its tour goes through another trap first
            if isinstance(found, Trap):
                self._verdict.traps.append(found)
                self._verdict.can_get_stuck = True
            else:
                suspected.append(found)
        return suspected


def _begins_with(trap: Trap, earlier: Trap) -> bool:
    steps, first = (
        [s for s in (each.tour or "").splitlines() if not s.startswith(("#", "expect"))] for each in (trap, earlier)
    )
    return bool(first) and steps[: len(first)] == first
