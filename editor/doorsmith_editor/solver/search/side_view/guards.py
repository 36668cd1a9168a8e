"""Actions that take abilities, or open gates, on the way."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions.player_actions import PlayerAction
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

    def around(self, action: PlayerAction, means: Means) -> PlayerAction:
        """The action, for a player who has the means."""
        if not (means.kit or means.gates):
            return action
        if (action, means) not in self._guarded:
            self._guarded[action, means] = guarded = self._wrap(action, means)
            self.means_of[guarded] = means
        return self._guarded[action, means]

    def _wrap(self, action: PlayerAction, means: Means) -> PlayerAction:
        conditions = [getattr(self._level.spec.abilities, name).when for name in sorted(means.kit)]
        gates = [self._areas[mark].entity for mark in sorted(means.gates)]
        points = tuple(self._points_near(action)) if action.kind != "walk" else ()

        def has_means(game: RuleInterpreter) -> bool:
            held = all(game.holds(each, game.world.player_entity) for each in conditions)
            return held and (any if means.any_gate else all)(not game.blocks(each) for each in gates)

        def run(game: RuleInterpreter) -> None:
            require(has_means(game))
            action.run(game)
            if points:
                game.settle()
                if game.arrival is None and not has_means(game):  # the way back has shut behind the player
                    game.arrival = Arrival(action.scene, points, in_flight_at=action.entity)

        return replace(action, run=run, abilities=means.kit)

    def _points_near(self, action: PlayerAction) -> Iterator[Point]:
        """From which it can be done, no more than half a tile apart."""
        assert action.entity and action.reach
        body = self._level.body
        x, y, across, down = action.entity.box.grown(max(action.reach.ahead, action.reach.sideways or 0))
        spans = (x, across + body.half_width), (y, down + body.half_height)
        lines = (np.linspace(at - half, at + half, int(half * 4) + 2).tolist() for at, half in spans)
        return ((x, y) for x, y in product(*lines) if self._level.lattice.around((x, y)))
