"""Going through a door."""

from doorsmith.ecs.entity import Entity
from doorsmith.model.components import Door
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Move


def lock_latch(scene_id: str | None, entity_id: str, door: Door) -> str:
    """The latch that is set once a door has been unlocked for good."""
    return f"lock:{door.lock}" if door.lock else f"door:{scene_id}/{entity_id}"


def try_door(stage: Stage, entity: Entity, door: Door) -> None:
    """Ask for the move if the door opens, or emit `door.locked`."""
    if door.to is None:
        stage.notices.emit("notice", text="This door leads nowhere yet.")
        return
    latch = lock_latch(stage.scene_id, entity.id, door)
    needs = None if latch in stage.state.latches else door.needs
    if needs and stage.state.inventory[needs] <= 0:
        stage.events.emit("door.locked", entity=entity.id, needs=needs)
    elif not stage.holds(door.when):
        stage.events.emit("door.locked", entity=entity.id, needs=None)
    elif stage.request(Move(door.to, door.at, needs, latch) if needs and door.consumes else Move(door.to, door.at)):
        stage.sounds.play_effect(door.sound)
