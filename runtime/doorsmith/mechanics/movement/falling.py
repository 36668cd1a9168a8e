"""Platformer scenes: steering the player, and moving every body that falls."""

from typing import NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import obstacles, turn, walker_of
from doorsmith.model.schema.base import Boolean, Integer
from doorsmith.physics import platformer
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import RecordField


class JumpState(NamedTuple):
    """The fields of `PlatformerState` that are not in the entity's columns, in the same order."""

    coyote_ticks: int = 0
    jump_buffer_ticks: int = 0
    climbing: bool = False
    rising: bool = False


JUMP = RecordField("runner", JumpState, (Integer, Integer, Boolean, Boolean))


def platformer_map(context: RunContext, entity: Entity | None = None, within: float | None = None) -> CollisionMap:
    """With the bodies that are in this entity's way, if one is given, and no further off than `within` tiles."""
    land = context.scene.tilemap
    if entity is None:
        return CollisionMap(land.blocked, (), *land.footholds())
    boxes = obstacles(context, entity)
    me = Box.of(entity)
    if within is not None and len(boxes):
        boxes = boxes[(np.abs(boxes[:, :2] - me[:2]) <= boxes[:, 2:] + me[2:] + within).all(axis=1)]
    return CollisionMap(land.blocked, boxes, *land.footholds())


def platformer_state(entity: Entity) -> PlatformerState:
    vx, vy = entity.velocity
    return PlatformerState(Box.of(entity), vx, vy, *(JUMP.get(entity) or JumpState()))


def steer_player(context: RunContext) -> None:
    player = context.player
    abilities = walker_of(context.player)
    before = platformer_state(player)
    after = platformer.steer(before, context.controls, abilities, platformer_map(context))
    if after.rising and after.vy < before.vy:
        context.sounds.play_effect(abilities.jump_sound)
    _apply(player, after)
    turn(player, context.controls.move[0], 0)


def move_falling_bodies(context: RunContext) -> list[int]:
    """Gives their slots, for the bulk step to pass over."""
    columns = context.world.columns
    gravity = walker_of(context.player).gravity
    falling = columns.active & columns.falls
    falling[context.player.slot] = context.player.active
    slots = np.flatnonzero(falling)
    ordered: list[int] = slots[np.argsort(columns.order[slots])].tolist()
    for entity in context.world.at_slots(ordered):
        before = platformer_state(entity)
        level = platformer_map(context, entity, within=1 + entity.velocity.length * TICK)
        after = platformer.move(
            before, gravity, level, entity is context.player and platformer.drops_through(context.controls)
        )
        for member in entity.subtree():
            columns.position[member.slot] += np.subtract(after.box[:2], before.box[:2])
        columns.position[entity.slot] = after.box[:2]
        _apply(entity, after)
    return ordered


def motion_clip(entity: Entity) -> str | None:
    """What a falling body shows in place of idle or walk."""
    if not JUMP.is_set(entity):
        return None
    state = platformer_state(entity)
    return "climb" if state.climbing else None if state.on_ground else "jump" if state.vy < 0 else "fall"


def _apply(entity: Entity, state: PlatformerState) -> None:
    entity.velocity = (state.vx, state.vy)
    JUMP.set(entity, JumpState(*state[3:]))
