"""Doors: they lead to a scene, and may be locked."""

from typing import Any

from doorsmith.core.texts import tr
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.mechanics.base.facts import Facts
from doorsmith.mechanics.base.live import LiveGame
from doorsmith.mechanics.doors import edges
from doorsmith.model.components.door import Door, lock_latch
from doorsmith.model.components.items import Harvest
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state import SceneChange


def leave_by_edge_doors(game: LiveGame) -> None:
    """A player who already touches an edge door, as after coming in by it, leaves by heading out of the scene."""
    context = game.context
    if not context.state.touching or context.state.pending or not context.player.active:
        return
    for entity in filter(None, map(context.world.find, sorted(context.state.touching))):
        door = entity.get(Door)
        if door and door.edge and edges.is_heading_out(context, door.edge) and _opens_on_touch(game, entity, door):
            _go_through(game, entity, door)


def locked_message(context: RunContext, entity_id: str | None, needs: str | None) -> str:
    """What to tell the player of a door, a chest or a crop that would not yield."""
    entity = context.world.find(entity_id or "")
    if entity and (door := entity.get(Door)) and door.locked_text:
        return context.words(door.locked_text, me=entity.id, kind="message")
    if needs is None:
        return tr("It will not open.", "message")
    title = context.words(context.build.game.item_title(needs), kind="item")
    if entity and entity.get(Harvest):
        return tr("It needs: {item}", "message", item=title)
    return tr("Locked. It needs: {item}", "message", item=title)


def key_needed(game: Facts, entity: Any, door: Door) -> str | None:
    return None if not door.needs or game.latch(lock_latch(game.scene_id, entity.id, door)) else door.needs


def _go_through(game: Facts, entity: Any, door: Door) -> None:
    if door.to is None:
        game.notify(tr("This door leads nowhere yet.", "message"))
    elif not game.has(key := key_needed(game, entity, door)):
        game.announce(entity, "door.locked", needs=key)
    elif not game.holds(door.when, entity):
        game.announce(entity, "door.locked", needs=None)
    else:
        takes, unlocks = (key, lock_latch(game.scene_id, entity.id, door)) if key and door.consumes else (None, None)
        if game.change_scene(SceneChange(door.to, door.at, takes, unlocks), (entity, door.edge) if door.edge else None):
            game.play_sound(door.sound)


def _opens_on_touch(game: LiveGame, entity: Entity, door: Door) -> bool:
    leads_somewhere = door.on == "touch" and door.to is not None and game.context.build.entry(door.to) is not None
    return leads_somewhere and game.has(key_needed(game, entity, door)) and game.holds(door.when, entity)


DOOR = Mechanic(
    Door,
    ToTheSolver.SHARED,
    triggers=lambda door: [door.on],
    respond=_go_through,
    spends=lambda door: door.needs if door.consumes else None,
    prompt=(10, tr("Enter", "prompt")),
    bot_avoids=_opens_on_touch,
)
