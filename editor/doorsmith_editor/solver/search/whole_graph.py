"""The graph of moves, with what explaining a verdict takes."""

from collections.abc import Mapping

from doorsmith_editor.solver.actions.intents import stated_intents
from doorsmith_editor.solver.actions.outcomes import Tree
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.arrivals import Arrival, OpenPage
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.search.moves import Position
from doorsmith_editor.solver.search.races import TimedMoveGraph


class WholeGraph(TimedMoveGraph):
    """The facts that the designer's intents read matter too, and the outcomes that can never happen can be seen."""

    def __init__(self, world: SolverWorld, budget: Budget) -> None:
        self.intents = list(stated_intents(world))
        super().__init__(world, budget)

    @property
    def trees(self) -> Mapping[PlayerAction, Tree]:
        return self._trees

    @property
    def answers(self) -> Mapping[OpenPage, PlayerAction]:
        return self._answers

    def targets(self, arrival: Arrival) -> list[Position]:
        return list(self._targets(arrival))

    def _list_actions(self, scene: SolverScene) -> None:
        super()._list_actions(scene)
        visits = (each for intent in self.intents for each in intent.visits if each.scene == scene.id)
        self.actions[scene.id] += dict.fromkeys(visits)

    def _settle(self, is_draft: bool) -> None:
        self._track_intents()
        super()._settle(is_draft)
        while self._track_intents():
            super()._settle(is_draft)

    def _track_intents(self) -> bool:
        """Gives whether more facts matter now."""
        known = len(self.tracked)
        tests = [test for intent in self.intents for test in intent.tests]
        self._try(test for test in tests if test not in self._trees)
        for test in tests:
            self._filter.track_guards(self.outcomes(test))
        return len(self.tracked) > known

    def _divide(self, scene: SolverScene) -> list[PlayerAction]:
        if scene.id not in self.scene_regions:
            self._budget.tell(f"Mapping scene {len(self.scene_regions) + 1} of {len(self.world.scenes)}")
        return super()._divide(scene)
