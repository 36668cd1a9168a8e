"""The player using and touching things."""

import math

from doorsmith.ecs.entity import Entity
from doorsmith.kits.cues import first_page, start_talk
from doorsmith.kits.poses import Poses
from doorsmith.mechanics.doors.door import try_door
from doorsmith.mechanics.items import harvest
from doorsmith.mechanics.movement.bodies import entities_in
from doorsmith.mechanics.story.rules import has_rule_for
from doorsmith.model.base import DIRECTIONS, Trigger
from doorsmith.model.components import Door, Pickup
from doorsmith.model.dialogue import Dialogue
from doorsmith.model.things import Chest, Harvest, Lever, Prompt
from doorsmith.physics.box import Box
from doorsmith.scenes.stage import Stage

REACH = 0.6
"""How far from a thing, in tiles between the bodies, the player can use it."""
_LEAN, _BUMP = 0.005, 0.25
_VERBS: dict[type, str] = {Door: "Enter", Dialogue: "Talk", Pickup: "Take", Chest: "Open", Harvest: "Harvest"}


def responds_to(stage: Stage, entity: Entity, trigger: Trigger) -> bool:
    if entity._events is not None and entity._events.has_listeners(trigger):
        return True
    if any(part and part.on == trigger for part in (entity.get(Door), entity.get(Pickup))):
        return True
    if (lever := entity.get(Lever)) and lever.on == trigger and harvest.can_flip(stage, entity, lever):
        return True
    if trigger == "use" and any(map(entity.get, (Chest, Harvest))) and not harvest.is_done(entity):
        return True
    return (trigger == "use" and first_page(stage, entity, 0) is not None) or has_rule_for(stage, entity, trigger)


def verb_for(entity: Entity) -> str:
    """The word in the use prompt."""
    if prompt := entity.get(Prompt):
        return prompt.text
    return next((verb for kind, verb in _VERBS.items() if entity.get(kind)), "Use")


def step(stage: Stage, poses: Poses) -> None:
    if stage.player.active:
        _touch(stage, poses)
        _use(stage, poses)


def usable_now(stage: Stage) -> Entity | None:
    """What Use would act on: the nearest thing in reach, and among equals the one that the player faces."""
    dx, dy = DIRECTIONS[stage.player.facing]
    ahead = Box.of(stage.player).shifted(dx * 0.3, dy * 0.3)
    return min(_in_reach(stage), key=lambda entity: ahead.distance(Box.of(entity)), default=None)


def touched_by_player(stage: Stage) -> list[Entity]:
    """What the player overlaps or leans on. Leaning lets a solid door, or one set in a wall, be touched."""
    player, me = stage.player, Box.of(stage.player)
    bump = player._notes.get("bump")  # on a grid, the player stays in the middle of the cell
    x, y = (math.copysign(_BUMP if bump else _LEAN, way) if way else 0.0 for way in bump or player.velocity)
    return entities_in(stage, Box(me.x + x, me.y + y, me.half_width + abs(x), me.half_height + abs(y)), player)


def _use(stage: Stage, poses: Poses) -> None:
    """Act on this tick's Use or click."""
    target = None
    if stage.controls.clicked is not None:
        target = next((entity for entity in _in_reach(stage) if entity.id == stage.controls.clicked), None)
    elif "use" in stage.controls.pressed:
        target = usable_now(stage)
    if target:
        _trigger(stage, target, "use", poses)


def _touch(stage: Stage, poses: Poses) -> None:
    """Act on what the player has run into. A pickup responds at once; all else only as the touch begins."""
    before, touched = stage.state.touching, touched_by_player(stage)
    stage.state.touching = {entity.id for entity in touched}
    for entity in touched:
        fresh = entity.id not in before or (entity.get(Pickup) is not None and entity.get(Door) is None)
        if fresh and responds_to(stage, entity, "touch"):
            _trigger(stage, entity, "touch", poses)


def _in_reach(stage: Stage) -> list[Entity]:
    me = Box.of(stage.player)
    near = entities_in(stage, me.grown(REACH + _LEAN), stage.player)
    return [entity for entity in near if me.distance(Box.of(entity)) <= REACH and responds_to(stage, entity, "use")]


def _trigger(stage: Stage, entity: Entity, trigger: Trigger, poses: Poses) -> None:
    # The game's events get it only if somebody waits for it: a door or a pickup says more with an event of its own.
    wanted = stage.events.has_listeners(trigger) or has_rule_for(stage, entity, trigger)
    (stage.announce if wanted else stage.tell)(entity, trigger)
    if (pickup := entity.get(Pickup)) and pickup.on == trigger:
        stage.world.defer(lambda: harvest.take(stage, entity, pickup), entity)
    if (lever := entity.get(Lever)) and lever.on == trigger:
        harvest.flip(stage, entity, lever)
    if (door := entity.get(Door)) and door.on == trigger:
        try_door(stage, entity, door)
    if trigger == "use":
        if chest := entity.get(Chest):
            harvest.open_chest(stage, entity, chest)
        if crop := entity.get(Harvest):
            harvest.work(stage, entity, crop, poses)
        start_talk(stage, entity)
