"""Going through a door."""

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.doors import edges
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
    else:
        takes, unlocks = (needs, latch) if needs and door.consumes else (None, None)
        crossing = edges.crossing(stage.player, entity, door.edge) if door.edge else None
        if stage.request(Move(door.to, door.at, takes, unlocks, crossing=crossing)):
            stage.sounds.play_effect(door.sound)


def lean_on_edges(stage: Stage) -> None:
    """A player who already touches an edge door, as after coming in by it, leaves by heading out of the scene."""
    if stage.state.pending or not stage.player.active:
        return
    for entity in filter(None, map(stage.world.find, sorted(stage.state.touching))):
        door = entity.get(Door)
        if (
            door
            and door.edge
            and door.on == "touch"
            and edges.is_heading_out(stage, door.edge)
            and opens(stage, entity, door)
        ):
            try_door(stage, entity, door)


def opens(stage: Stage, entity: Entity, door: Door) -> bool:
    """Asked first where a refusal would otherwise be announced at every tick."""
    unlocked = lock_latch(stage.scene_id, entity.id, door) in stage.state.latches
    has_key = not door.needs or unlocked or stage.state.inventory[door.needs] > 0
    return bool(has_key and door.to and stage.build.entry(door.to) and stage.holds(door.when, me=entity.id))


def refusal(stage: Stage, entity_id: str | None, needs: str | None) -> str:
    """What to tell the player of a door, a chest or a crop that would not yield."""
    entity = stage.world.find(entity_id or "")
    if entity and (door := entity.get(Door)) and door.locked_text:
        return stage.words(door.locked_text, me=entity.id)
    if needs is None:
        return "It will not open."
    title = stage.words(stage.build.game.item_title(needs))
    return f"It needs: {title}" if entity and entity.get(Harvest) else f"Locked. It needs: {title}"
