"""The player using and touching things."""

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.kits.collision import overlapping
from doorsmith.kits.doors import try_door
from doorsmith.kits.ground import Box
from doorsmith.model.base import DIRECTIONS, Trigger
from doorsmith.model.components import Door, Pickup
from doorsmith.scenes.stage import Stage

REACH = 0.6
"""How far from a thing, in tiles between the bodies, the player can use it."""
_LEAN = 0.005


def responds_to(entity: Entity, trigger: Trigger) -> bool:
    scripted = entity._events is not None and entity._events.has_listeners(trigger)
    return scripted or any(part and part.on == trigger for part in (entity.get(Door), entity.get(Pickup)))


def step(stage: Stage) -> None:
    if stage.player.active:
        _touch(stage)
        _use(stage)


def usable_now(stage: Stage) -> Entity | None:
    """What Use would act on: the nearest thing in reach, and among equals the one that the player faces."""
    me, (dx, dy) = Box.of(stage.player), DIRECTIONS[stage.player.facing]
    ahead = me.at((me.x + dx * 0.3, me.y + dy * 0.3))
    return min(_in_reach(stage), key=lambda entity: ahead.distance(Box.of(entity)), default=None)


def _use(stage: Stage) -> None:
    """Act on this tick's Use or click."""
    target = None
    if stage.controls.clicked is not None:
        target = next((entity for entity in _in_reach(stage) if entity.id == stage.controls.clicked), None)
    elif "use" in stage.controls.pressed:
        target = usable_now(stage)
    if target:
        _trigger(stage, target, "use")


def _touch(stage: Stage) -> None:
    """Act on what the player has run into. A pickup responds at once; all else only as the touch begins."""
    before, touched = stage.state.touching, touched_by_player(stage)
    stage.state.touching = {entity.id for entity in touched}
    for entity in touched:
        if entity.id not in before or (entity.get(Pickup) is not None and entity.get(Door) is None):
            _trigger(stage, entity, "touch")


def touched_by_player(stage: Stage) -> list[Entity]:
    """What the player overlaps or leans on. Leaning lets a solid door, or one set in a wall, be touched."""
    columns, slot = stage.world.columns, stage.player.slot
    lean = np.sign(columns.velocity[slot]) * _LEAN
    return _overlapping(stage, columns.position[slot] + lean, columns.half[slot] + np.abs(lean))


def _in_reach(stage: Stage) -> list[Entity]:
    columns, slot, me = stage.world.columns, stage.player.slot, Box.of(stage.player)
    near = _overlapping(stage, columns.position[slot], columns.half[slot] + REACH + _LEAN)
    return [entity for entity in near if responds_to(entity, "use") and me.distance(Box.of(entity)) <= REACH]


def _overlapping(stage: Stage, centre: np.ndarray, half: np.ndarray) -> list[Entity]:
    """The active entities in a box, but for the player's own, oldest first."""
    columns = stage.world.columns
    others = np.flatnonzero(columns.active & (columns.family != columns.family[stage.player.slot]))
    found = others[overlapping(centre[None], half[None], columns.position[others], columns.half[others])[1]]
    return stage.world.at_slots(found[np.argsort(columns.order[found])].tolist())


def _trigger(stage: Stage, entity: Entity, trigger: Trigger) -> None:
    stage.tell(entity, trigger)
    if (pickup := entity.get(Pickup)) and pickup.on == trigger:
        stage.world.defer(lambda: _take(stage, entity, pickup), entity)
    if (door := entity.get(Door)) and door.on == trigger:
        try_door(stage, entity, door)


def _take(stage: Stage, entity: Entity, pickup: Pickup) -> None:
    stage.sounds.play_effect(pickup.sound)
    stage.world.destroy(entity)
    if pickup.item:
        stage.state.inventory[pickup.item] += pickup.count
    stage.events.emit("pickup", entity=entity.id, item=pickup.item, count=pickup.count)
