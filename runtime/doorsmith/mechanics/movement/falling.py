"""Platformer scenes: steering the player, and moving every body that falls."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Floats
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import new_tuple
from doorsmith.mechanics.movement.abilities import TOP_DOWN_DASH, granted_abilities
from doorsmith.mechanics.movement.bodies import boxes_in_the_way, obstacles, turn, walker_of
from doorsmith.model.components.abilities import Abilities, AirJump, WallJump
from doorsmith.model.components.movement import Walker
from doorsmith.model.schema.base import Boolean, Integer
from doorsmith.physics import platformer
from doorsmith.physics.box import SKIN, Box, Point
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
    air_jumps: int = 0
    air_dashes: int = 0
    dash_ticks: int = 0
    dash_rest: int = 0
    wall_ticks: int = 0
    wall_sliding: bool = False
    swimming: bool = False
    locked_ticks: int = 0
    coasting: bool = False


JUMP = RecordField("runner", JumpState, (Integer, Integer, Boolean, Boolean))
_NO_JUMP = JumpState()


def platformer_map(
    context: RunContext,
    entity: Entity | None = None,
    within: float = math.inf,
    ignoring: Collection[Entity] = (),
    one_way: bool = True,
) -> CollisionMap:
    """With the bodies that are in this entity's way, if one is given, and no further off than `within` tiles.

    `one_way` adds the one-way bodies that it is above now, so such a map holds for one step.
    """
    land = context.scene.tilemap
    if entity is None:
        return CollisionMap(land.blocked, (), *land.footholds())
    me = Box.of(entity)
    if (listing := context.world.listing()) and (row := listing.by_slot.get(entity.slot)):
        near = boxes_in_the_way(context, row, listing.solid, ignoring, within)
        if one_way and listing.one_way:
            tops = boxes_in_the_way(context, row, listing.one_way, ignoring, within)
            near += [each for each in tops if me.y + me.half_height < each.y - each.half_height + SKIN]
        return CollisionMap(land.blocked, near, *land.footholds())
    boxes = obstacles(context, entity, ignoring=ignoring)
    if one_way and context.world.columns.one_way.any():
        ledges = one_way_bodies(context, entity, ignoring)
        boxes = np.vstack((boxes, ledges[me.y + me.half_height < ledges[:, 1] - ledges[:, 3] + SKIN]))
    if within < math.inf and len(boxes):
        boxes = boxes[(np.abs(boxes[:, :2] - me[:2]) <= boxes[:, 2:] + me[2:] + within).all(axis=1)]
    return CollisionMap(land.blocked, boxes, *land.footholds())


def one_way_bodies(context: RunContext, entity: Entity, ignoring: Collection[Entity] = ()) -> Floats:
    """A row for each that it can land on, in the order of `Box`."""
    columns = context.world.columns
    slot = entity.slot
    found = columns.active & columns.one_way & (columns.family != columns.family[slot]) & columns.solid[slot]
    found &= (columns.layer & columns.mask[slot]) != 0
    found[[each.slot for each in ignoring]] = False
    return np.hstack((columns.position[found], columns.half[found]))


def platformer_state(entity: Entity) -> PlatformerState:
    vx, vy = entity.velocity
    facing = -1 if entity.facing == "west" else 1
    return new_tuple(PlatformerState, (Box.of(entity), vx, vy, *(JUMP.get(entity) or _NO_JUMP), facing))


def has_foothold(entity: Entity) -> bool:
    state = platformer_state(entity)
    return state.on_ground or state.climbing or state.swimming


def apply_state(entity: Entity, state: PlatformerState) -> None:
    """All but its position. It turns only while a dash or a throw decides the way that it goes."""
    entity.velocity = (state.vx, state.vy)
    JUMP.set(entity, new_tuple(JumpState, state[3:-1]))
    if state.dash_ticks or state.locked_ticks:
        turn(entity, state.facing, 0)


def shift_subtree(context: RunContext, entity: Entity, point: Point) -> None:
    """Move it to a point, with its children. Unlike setting `position`, this is drawn as motion."""
    columns, slot = context.world.columns, entity.slot
    if entity.record.children:
        columns.position[[member.slot for member in entity.subtree()]] += point - columns.position[slot]
    columns.x[slot], columns.y[slot] = point


def steer_player(context: RunContext) -> None:
    player = context.player
    walker = walker_of(player)
    abilities = granted_abilities(context, player)
    before = platformer_state(player)
    # Only abilities and momentum ask what bodies are near, so a plain walker is spared finding them.
    looks_around = abilities is not platformer.NO_ABILITIES or before.coasting or context.scene.tilemap.geometry
    level = platformer_map(context, player if looks_around or platformer.has_momentum(walker) else None, within=4)
    after = platformer.steer(before, context.controls, walker, level, abilities)
    context.sounds.play_effect(_sound_of(before, after, walker, abilities))
    turn(player, context.controls.move[0], 0)
    apply_state(player, after)


def move_falling_bodies(context: RunContext) -> list[int]:
    """Gives their slots, for the bulk step to pass over."""
    gravity = walker_of(context.player).gravity
    falling = _falling_bodies(context)
    for entity in falling:
        is_player = entity is context.player
        dropping = is_player and platformer.drops_through(context.controls)
        level = platformer_map(context, entity, 1 + entity.velocity.length * TICK, one_way=not dropping)
        before = platformer_state(entity)
        after = platformer.move(before, gravity, level, dropping, walker_of(entity).fall_speed)
        if after.coasting and not is_player:
            after = _coast(after)
        shift_subtree(context, entity, after.box[:2])
        apply_state(entity, after)
    return [entity.slot for entity in falling]


def _falling_bodies(context: RunContext) -> list[Entity]:
    """Oldest first."""
    if listing := context.world.listing():
        return [row.entity for row in listing.oldest_first if row.falls or row.entity is context.player]
    columns = context.world.columns
    falling = columns.active & columns.falls
    falling[context.player.slot] = context.player.active
    slots = np.flatnonzero(falling)
    return context.world.at_slots(slots[np.argsort(columns.order[slots])].tolist())


def motion_clips(entity: Entity) -> tuple[str, ...]:
    """What it shows in place of idle or walk: the first of these that its sprite has."""
    if (dash := TOP_DOWN_DASH.get(entity)) and dash.ticks:
        return ("dash",)
    if not JUMP.is_set(entity):
        return ()
    state = platformer_state(entity)
    if state.climbing:
        return ("climb",)
    in_the_air = () if state.on_ground else ("jump",) if state.vy < 0 else ("fall",)
    if state.dash_ticks:
        return ("dash", *in_the_air)
    if state.on_ground:
        return ()
    if state.swimming or state.wall_sliding:
        return ("swim" if state.swimming else "wall_slide", "fall")
    return ("air_jump", "jump") if state.air_jumps and state.vy < 0 else in_the_air


def _coast(state: PlatformerState) -> PlatformerState:
    """Nothing steers a crate, so a throw ends where it lands."""
    if state.on_ground:
        return state._replace(vx=0.0, locked_ticks=0, coasting=False)
    return state._replace(locked_ticks=max(state.locked_ticks - 1, 0))


def _sound_of(before: PlatformerState, after: PlatformerState, walker: Walker, abilities: Abilities) -> str | None:
    if abilities.dash and after.dash_ticks > before.dash_ticks:
        return abilities.dash.sound
    if abilities.swim and after.swimming and not before.swimming:
        return abilities.swim.sound
    is_off_a_wall = after.locked_ticks > before.locked_ticks
    is_in_the_air = after.air_jumps > before.air_jumps
    if not (after.rising and (after.vy < before.vy or is_off_a_wall or is_in_the_air)):
        return None
    used: AirJump | WallJump | None = (
        abilities.wall_jump if is_off_a_wall else abilities.air_jump if is_in_the_air else None
    )
    return (used and used.sound) or walker.jump_sound
