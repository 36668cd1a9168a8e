"""The top-down controller: eight directions, sliding along whatever is in the way."""

import math
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.ecs.vec import Vec, new_tuple
from doorsmith.model.components.movement import Walker
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.collision_map import CollisionMap

_FEELER = 0.1


class TopDownState(NamedTuple):
    box: Box
    velocity: Vec = Vec(0.0, 0.0)
    facing: Facing = "south"


def step(state: TopDownState, controls: Controls, abilities: Walker, level: CollisionMap) -> TopDownState:
    """One tick. A run calls the two halves apart, since scripts and knockback come between them."""
    state = ease_round_corner(steer(state, controls, abilities), abilities, level)
    return state._replace(box=move(state.box, state.velocity, level))


def steer(state: TopDownState, controls: Controls, abilities: Walker) -> TopDownState:
    x, y = controls.move[0] * abilities.speed, controls.move[1] * abilities.speed
    velocity = new_tuple(Vec, (x + 0.0, y + 0.0))  # adding 0.0 makes -0.0 into 0.0
    return new_tuple(TopDownState, (state.box, velocity, turned(state.facing, x, y)))


def ease_round_corner(state: TopDownState, abilities: Walker, level: CollisionMap) -> TopDownState:
    """Walking straight into the very edge of a wall goes sideways instead, until it is clear. Bodies do not count."""
    box, (x, y), _ = state
    if not abilities.corner_ease or bool(x) == bool(y):
        return state
    walls = level.cells_alone()
    along, across = (0, 1) if x else (1, 0)
    ahead = math.copysign(_FEELER, x or y)
    if abs(walls.sweep(box, ahead, along)) > 2 * SKIN:
        return state
    low, high = box[across] - box[2 + across], box[across] + box[2 + across]
    for shift in sorted((math.ceil(low) - low, math.floor(high) - high), key=abs):
        beside = box.shifted(*((0, shift) if x else (shift, 0)))
        if SKIN < abs(shift) <= abilities.corner_ease and walls.sweep(beside, ahead, along) == ahead:
            speed = math.copysign(min(abs(x or y), abs(shift) / TICK), shift)
            return state._replace(velocity=Vec(0.0, speed) if x else Vec(speed, 0.0))
    return state


def move(box: Box, velocity: Vec, level: CollisionMap) -> Box:
    """One axis after the other. A run does this for all its entities at once, with `CollisionMap.sweep_many`."""
    if level.meets_shape(box, velocity.x * TICK, velocity.y * TICK):
        return level.glide(box, velocity.x * TICK, velocity.y * TICK)
    box = box.shifted(level.sweep(box, velocity.x * TICK, 0), 0)
    return box.shifted(0, level.sweep(box, velocity.y * TICK, 1))


def turned(facing: Facing, x: float, y: float) -> Facing:
    """On a diagonal it keeps facing the same way, so the sprite does not flicker."""
    ahead_x, ahead_y = DIRECTIONS[facing]
    if (x or y) and ahead_x * x + ahead_y * y < 0.9 * max(abs(x), abs(y)):
        return ("east" if x > 0 else "west") if abs(x) >= abs(y) else ("south" if y > 0 else "north")
    return facing


def velocity_to_cover(offset: Vec, speed: float) -> tuple[Vec, int]:
    """The velocity that covers an offset in whole ticks at no more than this speed, and their number."""
    ticks = math.ceil(offset.length / (speed * TICK) - 1e-6) if speed and offset.length > SKIN else 0
    return offset / (ticks * TICK) if ticks else Vec(0, 0), ticks
