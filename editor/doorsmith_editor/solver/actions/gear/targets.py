"""What a hit does to each kind of thing."""

from collections.abc import Iterator

from doorsmith.model.schema.base import PLAYER
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.tile_gates import TileGate


def targets_in(scene: SolverScene) -> Iterator[SolverEntity]:
    for entity in scene.entities.values():
        if isinstance(entity, TileGate):
            yield from [entity] if entity.breakable else []
        elif entity.parts.health or is_struck(entity):
            yield entity


def is_struck(entity: SolverEntity) -> bool:
    """Whether it responds to any hit at all."""
    return "strike" in entity.triggers or entity.parts.harvest is not None


def is_affected(target: SolverEntity, damage: int, kind: str | None) -> bool:
    if isinstance(target, TileGate):
        return target.is_broken_by(kind)
    return is_struck(target) or bool(target.parts.health and target.parts.health.suffered(damage, kind))


def aim_at(target: SolverEntity) -> str:
    """As a tour names it."""
    return "{:g},{:g}".format(*target.box[:2]) if isinstance(target, TileGate) else target.tour_name


def finish(target: SolverEntity, damage: int, game: RuleInterpreter) -> None:
    """The hit that breaks it, flips it, reaps it or kills it. `damage` is what gets through, if it is to die."""
    require(game.is_active(target))
    if isinstance(target, TileGate):
        game.write("off", target)
    elif damage:
        game.kill(target, PLAYER, damage)
    elif target.parts.harvest:
        interactions.harvest(target, game)
    else:
        game.respond(target, "strike")


def wound(target: SolverEntity, damage: int, game: RuleInterpreter) -> None:
    require(game.is_active(target))
    game.write("moved", target, target.displaceable)
    game.emit("hurt", target, by=PLAYER, amount=damage)


def bystander(scene: SolverScene, target: SolverEntity, distance: float) -> SolverEntity | None:
    """Something near it, on which a stray hit may do harm to the player's plans."""
    for other in targets_in(scene):
        is_delicate = "strike" in other.triggers or (other.parts.health and not other.is_enemy and has_a_part(other))
        if other is not target and is_delicate and (other.is_mobile or other.box.distance(target.box) < distance):
            return other
    return None


def has_a_part(entity: SolverEntity) -> bool:
    """Whether the game may need it to stay as it is."""
    parts = entity.parts
    return bool(parts.rules or parts.blast or parts.tags or parts.follow or entity.triggers or parts.children)
