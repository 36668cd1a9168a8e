"""Going through a door."""

from doorsmith.ecs.entity import Entity
from doorsmith.model.components import Door
from doorsmith.model.things import Harvest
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
        stage.announce(entity, "door.locked", needs=needs)
    elif not stage.holds(door.when, me=entity.id):
        stage.announce(entity, "door.locked", needs=None)
    elif stage.request(Move(door.to, door.at, needs, latch) if needs and door.consumes else Move(door.to, door.at)):
        stage.sounds.play_effect(door.sound)


def refusal(stage: Stage, entity_id: str | None, needs: str | None) -> str:
    """What to tell the player of a door, a chest or a crop that would not yield."""
    entity = stage.world.find(entity_id or "")
    if entity and (door := entity.get(Door)) and door.locked_text:
        return stage.words(door.locked_text, me=entity.id)
    if needs is None:
        return "It will not open."
    title = stage.build.game.item_title(needs)
    return f"It needs: {title}" if entity and entity.get(Harvest) else f"Locked. It needs: {title}"
