"""Walking into what hurts, across it, and into it until the player dies."""

from collections.abc import Iterable, Sequence

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.ground import Patch
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.vitality import ASTRAY, WOUNDS
from doorsmith_editor.solver.reachability.depths import Depth

_MOST_WOUNDS_COUNTED = 20


def is_dangerous(hazard: SolverEntity, game: RuleInterpreter) -> bool:
    if isinstance(hazard, Depth):
        return all(is_dangerous(each, game) for each in hazard.hazards)
    if isinstance(hazard, Patch):
        is_spared = hazard.surface.unless and game.holds(hazard.surface.unless, game.world.player_entity)
        return bool(hazard.surface.pit or hazard.surface.damage) and not is_spared
    return game.is_active(hazard)


def bars_the_way(entered: Iterable[SolverEntity], game: RuleInterpreter) -> bool:
    return any(isinstance(each, Depth) and is_dangerous(each, game) for each in entered)


def step_into(hazard: SolverEntity, game: RuleInterpreter) -> None:
    if not isinstance(hazard, Depth) and is_dangerous(hazard, game):
        is_pit = isinstance(hazard, Patch) and hazard.surface.pit
        how = "and the player may fall in" if is_pit else "which hurts, and the player may not get across alive"
        text = f"the way leads through {hazard.title}, {how}"
        game.assume(game.scene.assume(text, hazard, remedy="A way round it would settle that."))


def crossing(
    scene: SolverScene, hazards: Sequence[SolverEntity], start: Point, end: Point, damage: int
) -> PlayerAction:
    """For one that has been played, and cost this much health."""

    def run(game: RuleInterpreter) -> None:
        health = game.world.player.health
        assert health is not None
        require(all(is_dangerous(each, game) for each in hazards))
        require((wounds := game.memory.read(WOUNDS) + damage) < health.most)
        game.memory.write(WOUNDS, wounds if wounds <= _MOST_WOUNDS_COUNTED else health.most - 1)

    return PlayerAction("walk", scene.id, run, tuple(f"goto {x:g},{y:g}" for x, y in (start, end)), hazards[0])


def perishing(scene: SolverScene, hazards: Sequence[SolverEntity], start: Point) -> PlayerAction:
    """A player who is too hurt to cross can take hits until they die, and come back with full health."""

    def run(game: RuleInterpreter) -> None:
        require(all(is_dangerous(each, game) for each in hazards))
        require(game.world.game.respawn.at == "entrance" or not game.memory.read(ASTRAY))
        game.hurt_player(1, hazards[0].id or None, is_lethal=True)

    return PlayerAction("perish", scene.id, run, None, hazards[0], point=start)
