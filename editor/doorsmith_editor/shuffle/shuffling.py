"""From a project and a seed to an arrangement that the solver has proven.

Only counts of tries decide which one that is. Running out of time is an error, so a slow machine never gets another.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from oxidd.util import DDMemoryError

from doorsmith.banks.compiler import Compiler
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.project.project import GAME_FILE, ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith_editor.analysis.checks.run import checked_build
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.shuffle.fill import fill, fixed_places
from doorsmith_editor.shuffle.logic import PlaceLogic
from doorsmith_editor.shuffle.places import Arrangement, ItemPlace, holding, marked_places
from doorsmith_editor.shuffle.spoilers import item_name, spoiler_list
from doorsmith_editor.shuffle.sweep import Sweep
from doorsmith_editor.solver.budget import Budget, OutOfBudget
from doorsmith_editor.solver.report.verdict import Verdict
from doorsmith_editor.solver.solving import solve

SECONDS = 600.0
HOW_TO_MARK = "Select a pickup or a chest, and turn on Shuffle in the inspector."
_MOST_FILLS = 200
_MOST_SOLVED = 6

Report = Callable[[str], None]
"""Is told often what is being done. It may raise to cancel."""


class Shuffled(NamedTuple):
    project: ProjectSource
    """It shares all that did not change with the original."""
    seed: int
    places: int
    moved: int
    """How many of the places hold something else now."""
    tour: str
    spoilers: str

    @property
    def summary(self) -> str:
        changed = f"{self.moved} of {self.places} places hold something else"
        return f"With seed {self.seed}, {changed}. The game can be won, and the player cannot get stuck."


class _OutOfTime(Exception):
    """The whole shuffle has used up its time."""


def shuffle(project: ProjectSource, seed: int, seconds: float = SECONDS, report: Report = lambda _: None) -> Shuffled:
    """Raises `InputError`, with the reason, if it finds no arrangement that is proven winnable and free of traps."""
    try:
        return _Shuffler(project, seed, seconds, report).run()
    except (_OutOfTime, OutOfBudget) as error:
        raise _failure(f"The shuffle gave up, as {error}.") from None
    except (DDMemoryError, RecursionError):
        raise _failure("The shuffle gave up, as the game has too many states to hold.") from None


def _failure(message: str) -> InputError:
    return InputError(Problem("no-shuffle", "", "", message))


class _Shuffler:
    def __init__(self, project: ProjectSource, seed: int, seconds: float, report: Report) -> None:
        self._original = project
        self._seed = seed
        self._report = report
        self._stage = "Working out what each place needs"
        self._clock = Budget(seconds)
        self._copy = replace(project, scenes=dict(project.scenes))
        self._compiler = Compiler(self._copy)  # one for all tries, so that scenes that do not change are mapped once
        self._places = marked_places(project)
        self._homeless = Counter[ItemPlace]()
        self._doubtful: list[Arrangement] = []

    def run(self) -> Shuffled:
        build = checked_build(ProjectIndex(self._copy), self._compiler)
        if not self._places:
            raise _failure(f"Nothing is marked for shuffling. {HOW_TO_MARK}")
        if len({place.contents for place in self._places}) == 1:
            raise _failure(f"A shuffle needs marked places that hold at least two different things. {HOW_TO_MARK}")
        logic = PlaceLogic(build, self._places, Budget(math.inf, self._pause))
        if not logic.graph.has_goal:
            raise _failure(f"The game has no goal, so no shuffle can be proven winnable. Set one in {GAME_FILE}.")
        verdicts: list[Verdict] = []
        for arrangement in self._candidates(logic):
            self._stage = f"Proving arrangement {len(verdicts) + 1}"
            verdicts.append(verdict := self._solve(arrangement))
            if verdict.is_fine and verdict.tour:
                moved = sum(place.contents != item.contents for place, item in arrangement.items())
                spoilers = spoiler_list(logic, arrangement, self._seed)
                return Shuffled(self._copy, self._seed, len(self._places), moved, verdict.tour, spoilers)
            if len(verdicts) == _MOST_SOLVED:
                break
        raise _failure(self._why_not(verdicts))

    def _candidates(self, logic: PlaceLogic) -> Iterator[Arrangement]:
        """Each differs from the designer's own. If none looks fine, one is solved anyway, to say what is wrong."""
        places = self._places
        fixed = fixed_places(logic, places)
        if not Sweep(logic, (place for place in places if place not in fixed), {}, is_thorough=True).wins:
            verdict = self._solve({})
            cause = "The solver finds no win even for a player who starts with every marked item."
            raise _failure(f"{cause} As the game is now: {_fault(verdict)}")
        chance = Random(f"shuffle {self._seed}")
        seen = {tuple(place.contents for place in places)}
        for _ in range(_MOST_FILLS):
            self._stage = "Choosing an arrangement"
            arrangement = fill(logic, places, fixed, chance)
            if isinstance(arrangement, ItemPlace):
                self._homeless[arrangement] += 1
            elif (contents := tuple(arrangement[place].contents for place in places)) not in seen:
                seen.add(contents)
                if logic.looks_fine(arrangement):
                    yield arrangement
                else:
                    self._doubtful.append(arrangement)
        yield from self._doubtful[:1]

    def _solve(self, arrangement: Arrangement) -> Verdict:
        for scene in dict.fromkeys(place.scene for place in self._places):
            self._copy.scenes[scene.path] = self._arranged(scene, arrangement)
        return solve(checked_build(ProjectIndex(self._copy), self._compiler), math.inf, self._pause)

    def _arranged(self, scene: SceneSource, arrangement: Arrangement) -> SceneSource:
        game = self._original.game.model
        catalogue = self._original.catalogue()
        here = (place for place in arrangement if place.scene is scene)
        changed = {place.entity.id: holding(place, arrangement[place], game, catalogue) for place in here}
        entities = tuple(changed.get(each.id, each) for each in scene.model.entities)
        if entities == scene.model.entities:
            return scene
        return replace(scene, model=scene.model.changed(entities=entities), original=None, derived={})

    def _why_not(self, verdicts: list[Verdict]) -> str:
        if verdicts:
            tried = len(verdicts) + len(self._doubtful[1:])
            which = (
                "The only other arrangement that it found fails." if tried == 1 else f"It tried {tried}. In the first:"
            )
            return f"No arrangement was proven fit to play. {which} {_fault(verdicts[0])}"
        if self._homeless.total() == _MOST_FILLS:
            name = item_name(self._original.game.model, self._homeless.most_common(1)[0][0])
            return f"No arrangement works: no marked place that is left for the {name} can be reached without it."
        return "No arrangement works but the one that the game has now. Mark more places that can be reached early."

    def _pause(self) -> None:
        self._report(self._stage)
        try:
            self._clock.check()
        except OutOfBudget as error:  # the solver would take that for a doubt, and the next arrangement would be tried
            raise _OutOfTime(str(error)) from None


def _fault(verdict: Verdict) -> str:
    if verdict.traps:
        return f"The player can get stuck. {verdict.traps[0].message}"
    if verdict.broken_intents:
        return f"An intent is broken. {verdict.broken_intents[0].message}"
    if verdict.is_fine and not verdict.tour:
        return "The win crosses a noted passage that has no input, so it has no tour."
    return verdict.reason
