"""What using, touching and stepping on an entity does."""

from collections.abc import Sequence

from doorsmith.mechanics.items.harvest import reap
from doorsmith.mechanics.items.loot import LOOTED
from doorsmith.mechanics.switches.plate import PLATE_DOWN
from doorsmith.model.components.switches import own_latch
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.model.facts import CHECKPOINT
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.plate_latches import contested_latches
from doorsmith_editor.solver.model.vitality import ASTRAY, WOUNDS


def use(entity: SolverEntity, game: RuleInterpreter) -> None:
    require(game.is_active(entity))
    if entity.parts.harvest:
        game.assume(game.scene.assume(f"each use of {entity.title} also works it down", entity))
    game.respond(entity, "use")
    _let_plates_override(entity, game)


def touch_and_leave(entity: SolverEntity, game: RuleInterpreter) -> None:
    """Touch it, and step back."""
    require(game.is_active(entity))
    enter(entity, game)
    if game.pending is None:
        if game.scene.has_listener(entity, "area.left"):
            game.end_tick()
        leave(entity, game)


def enter(entity: SolverEntity, game: RuleInterpreter, on_arrival: bool = False) -> None:
    """What the player arrives on counts as touched already, unless it is a pickup."""
    if game.is_active(entity):
        if entity in game.scene.sensors:
            game.write("inside", entity)
        if entity.is_trigger:
            game.emit("area.entered", entity)
        if not on_arrival or (entity.parts.pickup and not entity.parts.door):
            game.respond(entity, "touch")
        _let_plates_override(entity, game)


def leave(entity: SolverEntity, game: RuleInterpreter) -> None:
    if (
        entity.is_trigger
        and game.scene.has_listener(entity, "area.left")
        and game.read("inside", entity)
        and game.exists(entity)
    ):
        game.emit("area.left", entity)
    if entity in game.scene.sensors:
        game.write("inside", entity, False)


def set_weight(entity: SolverEntity, game: RuleInterpreter, kind: str, on: bool) -> None:
    """`kind` is "pressed" for the player's weight on a plate, and "loaded" for any other."""
    plate = entity.parts.plate
    assert plate is not None
    if not game.is_active(entity) or (plate.stays and (not on or game.flag(entity, PLATE_DOWN))):
        return
    was_down = not plate.stays and game.plate_is_down(entity)
    if plate.stays:
        game.set_flag(entity, PLATE_DOWN)
        game.memory.write(("latch", own_latch(entity.scene, entity.id, plate)), True)
    else:
        game.write(kind, entity, on)
        game.write_plate_latch(entity)
    if (is_down := plate.stays or game.plate_is_down(entity)) != was_down:
        game.emit("switched", entity, on=is_down)


def weighed(latch: str, plates: Sequence[SolverEntity], game: RuleInterpreter) -> bool:
    """What the plates that share a latch make of it at their next tick."""
    active = [(each, part) for each in plates if (part := each.parts.plate) and game.is_active(each)]
    if any(game.flag(each, PLATE_DOWN) if part.stays else game.plate_is_down(each) for each, part in active):
        return True
    return (not active or any(part.stays for _, part in active)) and game.latch(latch)


def _let_plates_override(entity: SolverEntity, game: RuleInterpreter) -> None:
    """They are weighed in the same tick as a use or a touch, unless that opens a panel."""
    for latch, plates in contested_latches(game.world, game.scene).items():
        if ("latch", latch) in game.memory.writes and not (entity.parts.dialogue or entity.parts.shop):
            game.set_latch(latch, weighed(latch, plates, game))


def reach_checkpoint(entity: SolverEntity, game: RuleInterpreter) -> None:
    require(game.is_active(entity))
    spot = (entity.scene, entity.id)
    is_new = game.scene.has_listener(entity, "checkpoint") and game.memory.read(CHECKPOINT) != spot
    game.memory.write(CHECKPOINT, spot)
    game.memory.write(ASTRAY, len(game.scene.checkpoints) > 1)
    if entity.parts.checkpoint and entity.parts.checkpoint.heals:
        game.memory.write(WOUNDS, 0)
    if is_new:
        game.emit("checkpoint", entity)


def harvest(entity: SolverEntity, game: RuleInterpreter) -> None:
    crop = entity.parts.harvest
    assert crop is not None
    require(game.is_active(entity) and not (crop.remains and game.flag(entity, LOOTED)))
    if not game.has(crop.needs):
        game.announce(entity, "door.locked", needs=crop.needs)
        return
    if game.scene.has_listener(entity, "use") or entity.parts.dialogue:
        game.assume(game.scene.assume(f"harvesting {entity.title} also uses it", entity))
    reap(game, entity, crop)
