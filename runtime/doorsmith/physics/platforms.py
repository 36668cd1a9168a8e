"""What moving platforms, crumbling platforms and springs do to one body. A run and the bot's search share these."""

from doorsmith.core.loop import TICK
from doorsmith.model.components.platforms import Crumble, Spring
from doorsmith.physics import platformer
from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState

TOUCH = 1e-4
"""Boxes this close count as touching."""
_SPRING_LOCK_TICKS = 15


def is_above(box: Box, platform: Box) -> bool:
    """Whether a one-way body can stop it."""
    return box.y + box.half_height < platform.y - platform.half_height + SKIN


def stands_on(box: Box, vy: float, platform: Box) -> bool:
    across, down = box.gaps(platform)
    return vy >= 0 and across < -SKIN and down < TOUCH and is_above(box, platform)


def moved_along(box: Box, step: float, axis: int) -> Box:
    return box.shifted(0, step) if axis else box.shifted(step, 0)


def push_from(platform: Box, step: float, axis: int, box: Box, one_way: bool) -> float:
    """How far a box must go along the axis to stay clear of a platform that takes this step."""
    gaps = box.gaps(platform)
    is_ahead = (box[axis] - platform[axis]) * step > 0 and gaps[axis] > -SKIN and gaps[1 - axis] < -SKIN
    if not is_ahead or gaps[axis] >= abs(step) or (one_way and not (axis and step < 0)):
        return 0.0
    return step - gaps[axis] if step > 0 else step + gaps[axis]


def shoved(box: Box, step: float, axis: int, level: CollisionMap) -> Box:
    """Carried or pushed, as far as there is room. One-way tiles take a rider off a platform that sinks past them."""
    return moved_along(box, level.sweep(box, step, axis, platforms_stop=bool(axis and step > 0)), axis)


def is_gone(crumble: Crumble, ticks: int) -> bool:
    """`ticks` count from the first step on it, and are 0 while it is whole."""
    return ticks > round(crumble.after / TICK)


def next_crumble_ticks(crumble: Crumble, ticks: int, is_stood_on: bool, is_occupied: bool) -> int:
    if not is_gone(crumble, ticks):
        return ticks + 1 if ticks or is_stood_on else 0
    if crumble.back_after is None:
        return ticks
    if ticks < round((crumble.after + crumble.back_after) / TICK):
        return ticks + 1
    return ticks if is_occupied else 0


def bounce(state: PlatformerState, pad: Box, spring: Spring, gravity: float) -> PlatformerState | None:
    """None if the spring does not throw it now. One that throws only upwards lets a rising body pass."""
    if not state.box.overlaps(pad.grown(TOUCH)):
        return None
    if not spring.push:
        speed = platformer.jump_speed(spring.height, gravity)
        return platformer.launch(state, None, -speed) if state.vy >= 0 and spring.height else None
    if state.locked_ticks and state.vx == spring.push:
        return None
    return platformer.launch(state, spring.push, -platformer.jump_speed(spring.height, gravity), _SPRING_LOCK_TICKS)
