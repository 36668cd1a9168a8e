"""How the player comes into each scene."""

from collections import defaultdict
from dataclasses import dataclass, field

from doorsmith_editor.solver.actions.outcomes import Leaf
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.world import SolverWorld


@dataclass
class Visits:
    arrivals: dict[Arrival, bool] = field(default_factory=dict)
    """For each, whether the player may find the scene as earlier play left it."""
    is_walked: bool = False
    """Whether a timeline walks the player there."""

    @property
    def size(self) -> tuple[int, int, bool]:
        return len(self.arrivals), sum(self.arrivals.values()), self.is_walked


class VisitLog(defaultdict[str, Visits]):
    """By scene."""

    def __init__(self, world: SolverWorld) -> None:
        super().__init__(Visits)
        self._world = world

    def note(self, action: PlayerAction, leaf: Leaf) -> None:
        for scene in leaf.walked_in:
            self[scene].is_walked = True
        if isinstance(arrival := leaf.arrival, Arrival) and (scene := arrival.scene):
            was_forgotten = action.scene != scene and self._world.scenes[scene].model.revisit == "reset"
            is_fresh = was_forgotten or action.kind == "start" or scene in leaf.resets
            arrivals = self[scene].arrivals
            arrivals[arrival] = arrivals.get(arrival, False) or not is_fresh
