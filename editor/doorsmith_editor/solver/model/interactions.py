"""What using, touching and stepping on an entity does."""

from functools import partial

from doorsmith.mechanics.doors.door import lock_latch
from doorsmith.model.things import own_latch
from doorsmith_editor.solver.model.dialogue import talk
from doorsmith_editor.solver.model.facts import CHECKPOINT
from doorsmith_editor.solver.model.interpreter import RuleInterpreter, Travel
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverEntity


def use(entity: SolverEntity, game: RuleInterpreter) -> None:
    require(game.is_active(entity))
    if entity.parts.harvest:
        game.assume(game.scene.assume(f"each use of {entity.title} also works it down", entity))
    _respond(entity, game, "use")
    if (chest := entity.parts.chest) and not game.flag("done", entity):
        if game.has(chest.needs):
            if chest.needs and chest.consumes:
                game.memory.add(("item", chest.needs), -1)
            game.set_flag("done", entity)
            _give(game, "opened", entity, chest.item, chest.count)
        else:
            game.emit("door.locked", entity, needs=chest.needs)
    if entity.parts.dialogue and not game.pending:
        talk(entity, 0, game)


def brush(entity: SolverEntity, game: RuleInterpreter) -> None:
    """Touch it, and step back."""
    require(game.is_active(entity))
    enter(entity, game)
    if game.pending is None:
        if game.scene.hears(entity, "area.left"):
            game.end_tick()
        leave(entity, game)


def enter(entity: SolverEntity, game: RuleInterpreter, on_arrival: bool = False) -> None:
    """What the player arrives on counts as touched already, unless it is a pickup."""
    if game.is_active(entity):
        if entity in game.scene.sensors:
            game.set_flag("inside", entity)
        if entity.is_trigger:
            game.emit("area.entered", entity)
        if not on_arrival or (entity.parts.pickup and not entity.parts.door):
            _respond(entity, game, "touch")


def leave(entity: SolverEntity, game: RuleInterpreter) -> None:
    if (
        entity.is_trigger
        and game.scene.hears(entity, "area.left")
        and game.flag("inside", entity)
        and game.exists(entity)
    ):
        game.emit("area.left", entity)
    if entity in game.scene.sensors:
        game.set_flag("inside", entity, False)


def set_weight(entity: SolverEntity, game: RuleInterpreter, kind: str, on: bool) -> None:
    """`kind` is "pressed" for the player's weight on a plate, and "loaded" for any other."""
    plate = entity.parts.plate
    assert plate is not None
    if not game.is_active(entity) or (plate.stays and (not on or game.flag("done", entity))):
        return
    was_down = not plate.stays and game.plate_is_down(entity)
    if plate.stays:
        game.set_flag("done", entity)
        game.memory.write(("latch", own_latch(entity.scene, entity.id, plate)), True)
    else:
        game.set_flag(kind, entity, on)
        game.write_plate_latch(entity)
    if (is_down := plate.stays or game.plate_is_down(entity)) != was_down:
        game.emit("switched", entity, on=is_down)


def reach_checkpoint(entity: SolverEntity, game: RuleInterpreter) -> None:
    require(game.is_active(entity))
    spot = (entity.scene, entity.id)
    is_new = game.scene.hears(entity, "checkpoint") and game.memory.read(CHECKPOINT) != spot
    game.memory.write(CHECKPOINT, spot)
    if is_new:
        game.emit("checkpoint", entity)


def harvest(entity: SolverEntity, game: RuleInterpreter) -> None:
    crop = entity.parts.harvest
    assert crop is not None
    require(game.is_active(entity) and not (crop.remains and game.flag("done", entity)))
    if not game.has(crop.needs):
        game.emit("door.locked", entity, needs=crop.needs)
        return
    if game.scene.hears(entity, "use") or entity.parts.dialogue:
        game.assume(game.scene.assume(f"harvesting {entity.title} also uses it", entity))
    if crop.remains:
        game.set_flag("done", entity)
    else:
        game.remove(entity)
    _give(game, "harvest", entity, crop.item, crop.count)


def flip(entity: SolverEntity, game: RuleInterpreter) -> None:
    lever = entity.parts.switch
    assert lever is not None
    was_on = game.memory.read(latch := ("latch", own_latch(entity.scene, entity.id, lever)))
    if not (was_on and lever.stays):
        game.memory.write(latch, not was_on)
        game.emit("switched", entity, on=not was_on)


def _respond(entity: SolverEntity, game: RuleInterpreter, trigger: str) -> None:
    parts = entity.parts
    game.emit(trigger, entity)
    if parts.pickup and parts.pickup.on == trigger:
        game.defer(partial(_take, entity, game))
    if parts.switch and parts.switch.on == trigger:
        flip(entity, game)
    if (door := parts.door) and door.on == trigger and door.to:
        latch = lock_latch(entity.scene, entity.id, door)
        needs = None if door.needs and game.memory.read(("latch", latch)) else door.needs
        if not game.has(needs):
            game.emit("door.locked", entity, needs=needs)
        elif not game.holds(door.when, entity):
            game.emit("door.locked", entity, needs=None)
        elif door.to in game.world.scenes:
            game.pending = Travel(door.to, door.at, *((needs, latch) if needs and door.consumes else (None, None)))


def _take(entity: SolverEntity, game: RuleInterpreter) -> None:
    if (pickup := entity.parts.pickup) and game.exists(entity):
        game.remove(entity)
        _give(game, "pickup", entity, pickup.item, pickup.count)


def _give(game: RuleInterpreter, event: str, entity: SolverEntity, item: str | None, count: int) -> None:
    if item:
        game.memory.add(("item", item), count)
    game.emit(event, entity, item=item, count=count)
