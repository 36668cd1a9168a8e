"""Actions that take abilities, or open gates, on the way."""

from collections.abc import Mapping
from dataclasses import replace

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.level import Level, Mark
from doorsmith_editor.solver.reachability.side_view.outlooks import Means


class Guards:
    def __init__(self, level: Level, areas: Mapping[Mark, Area]) -> None:
        self.means_of: dict[PlayerAction, Means] = {}
        self._level = level
        self._areas = areas
        self._guarded: dict[tuple[PlayerAction, Means], PlayerAction] = {}

    def around(self, action: PlayerAction, means: Means, entered: frozenset[Mark] = frozenset()) -> PlayerAction:
        """The action, for a player who has the means. `entered` are the marks whose effects it has already."""
        if not (means.kit or means.gates):
            return action
        if (action, means) not in self._guarded:
            self._guarded[action, means] = guarded = self._wrap(action, means, entered)
            self.means_of[guarded] = means
        return self._guarded[action, means]

    def _wrap(self, action: PlayerAction, means: Means, entered: frozenset[Mark]) -> PlayerAction:
        conditions = [getattr(self._level.spec.abilities, name).when for name in sorted(means.kit)]
        gates = [self._areas[mark].entity for mark in sorted(means.gates) if mark.kind == "gate"]
        triggers = [self._areas[mark].entity for mark in sorted(means.gates - entered) if mark.kind != "gate"]
        triggers = [each for each in triggers if each is not action.entity or action.kind != "touch"]
        may_pass = means.any_gate and len(gates) < len(means.gates)
        points = self._points_near(action, means) if action.kind != "walk" else ()

        def has_means(game: RuleInterpreter) -> bool:
            held = all(game.holds(each, game.world.player_entity) for each in conditions)
            return held and (may_pass or (any if means.any_gate else all)(not game.blocks(each) for each in gates))

        def run(game: RuleInterpreter) -> None:
            require(has_means(game))
            if triggers and action.kind not in ("walk", "touch"):  # a tour walks into the trigger first
                text = f"the player may set off {triggers[0].title}, and act, in one jump"
                game.assume(game.scene.assume(text, triggers[0], Chance.UNLIKELY))
            for trigger in triggers:
                if not means.any_gate or game.memory.choose([None, None]):
                    interactions.touch_and_leave(trigger, game)
            if game.pending is None:
                action.run(game)
            if points:
                game.settle()
                if game.arrival is None and not has_means(game):  # the way back has shut behind the player
                    game.arrival = Arrival(action.scene, points, in_flight_at=action.entity)

        return replace(action, run=run, abilities=means.kit, sets_off=tuple(triggers))

    def _points_near(self, action: PlayerAction, means: Means) -> tuple[Point, ...]:
        """From which it can be done."""
        assert action.entity and action.reach
        shut = () if means.any_gate else tuple(gate.box for gate in self._level.gates if gate not in means.gates)
        near = action.entity.box.grown(max(action.reach.ahead, action.reach.sideways or 0))
        return self._level.points_touching(near, shut)
