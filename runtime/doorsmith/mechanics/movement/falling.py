"""Platformer scenes: steering the player, and moving every body that falls."""

from typing import NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import obstacles, turn, walker_of
from doorsmith.model.base import Switch, Whole
from doorsmith.physics import platformer
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state_fields import RecordField


class JumpState(NamedTuple):
    """The fields of `PlatformerState` that are not in the entity's columns, in the same order."""

    coyote_ticks: int = 0
    jump_buffer_ticks: int = 0
    climbing: bool = False
    rising: bool = False


JUMP = RecordField("runner", JumpState, (Whole, Whole, Switch, Switch))


def platformer_map(stage: Stage, entity: Entity | None = None, within: float | None = None) -> CollisionMap:
    """With the bodies that are in this entity's way, if one is given, and no further off than `within` tiles."""
    land = stage.scene._land
    if entity is None:
        return CollisionMap(land.blocked, (), *land.footholds())
    boxes, me = obstacles(stage, entity), Box.of(entity)
    if within is not None and len(boxes):
        boxes = boxes[(np.abs(boxes[:, :2] - me[:2]) <= boxes[:, 2:] + me[2:] + within).all(axis=1)]
    return CollisionMap(land.blocked, boxes, *land.footholds())


def platformer_state(entity: Entity) -> PlatformerState:
    vx, vy = entity.velocity
    return PlatformerState(Box.of(entity), vx, vy, *(JUMP.get(entity) or JumpState()))


def steer_player(stage: Stage) -> None:
    player, abilities = stage.player, walker_of(stage.player)
    before = platformer_state(player)
    after = platformer.steer(before, stage.controls, abilities, platformer_map(stage))
    if after.rising and after.vy < before.vy:
        stage.sounds.play_effect(abilities.jump_sound)
    _apply(player, after)
    turn(player, stage.controls.move[0], 0)


def move_falling_bodies(stage: Stage) -> list[int]:
    """Gives their slots, for the bulk step to pass over."""
    columns, gravity = stage.world.columns, walker_of(stage.player).gravity
    falling = columns.active & columns.falls
    falling[stage.player.slot] = stage.player.active
    slots = np.flatnonzero(falling)
    ordered: list[int] = slots[np.argsort(columns.order[slots])].tolist()
    for entity in stage.world.at_slots(ordered):
        before = platformer_state(entity)
        level = platformer_map(stage, entity, within=1 + entity.velocity.length * TICK)
        after = platformer.move(
            before, gravity, level, entity is stage.player and platformer.drops_through(stage.controls)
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
