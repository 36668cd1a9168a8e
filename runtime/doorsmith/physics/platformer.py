"""The physics of a platformer, as pure functions of one body, so that the bot can try jumps before it makes them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.model.danger import Walker
from doorsmith.model.terrain import Mask
from doorsmith.physics.box import Box, Point
from doorsmith.physics.bulk import SKIN

COYOTE_TICKS = 6
"""Ticks for which a jump still works after leaving a ledge, and for which a press before landing is kept."""
FASTEST_FALL = 20.0
_LET_GO = 0.45


class Course(NamedTuple):
    blocked: Mask
    platforms: Mask
    ladders: Mask
    boxes: Sequence[Box]


class PlatformerState(NamedTuple):
    box: Box
    vx: float = 0.0
    vy: float = 0.0
    coyote_ticks: int = 0
    """Ticks left in which it may jump. It is GRACE while it stands."""
    jump_buffer_ticks: int = 0
    """Ticks left for a press of jump to take effect."""
    climbing: bool = False
    rising: bool = False
    """In a jump that letting go would cut short."""


def steer(
    runner: PlatformerState, course: Course, walker: Walker, move: Point, pressed: bool, held: bool
) -> PlatformerState:
    """Its velocity for this tick, from the stick and the jump key."""
    box, _, vy, coyote_ticks, jump_buffer_ticks, climbing, rising = runner
    # The stick's diagonals are shortened for top-down play; here each axis stands alone.
    stretch = math.sqrt(move[0] ** 2 + move[1] ** 2) / max(abs(move[0]), abs(move[1]), 1e-9)
    x, y = move[0] * stretch, move[1] * stretch
    jump_buffer_ticks, vx = COYOTE_TICKS if pressed else max(jump_buffer_ticks - 1, 0), x * walker.speed
    if abs(y) > 0.5 and not (rising and vy < 0):
        climbing = _on_ladder(course, box.shifted(0, 0.01 if y > 0 else 0))
    climbing = climbing and _on_ladder(course, box.shifted(0, 0.01 if y > 0 else 0))
    if jump_buffer_ticks and (coyote_ticks or climbing) and walker.jump:
        # Half a tick's pull is added, since gravity acts before each step; the peak is then the height asked for.
        speed = math.sqrt(2 * walker.gravity * walker.jump) + walker.gravity * TICK / 2
        return PlatformerState(box, vx + 0.0, -speed, rising=True)
    if climbing:
        to_rungs = (math.floor(box.x) + 0.5 - box.x) / TICK
        vx = x * walker.climb if x else max(-walker.climb, min(to_rungs, walker.climb))
        return PlatformerState(box, vx + 0.0, y * walker.climb + 0.0, 0, jump_buffer_ticks, True)
    if runner.climbing:
        vy = 0.0
    if rising and (not held or vy >= 0):
        vy, rising = vy * _LET_GO if vy < 0 else vy, False
    return PlatformerState(box, vx + 0.0, vy, coyote_ticks, jump_buffer_ticks, False, rising)


def advance(runner: PlatformerState, course: Course, gravity: float, dropping: bool = False) -> PlatformerState:
    """One tick of falling and moving. `dropping` passes down through platforms."""
    box, vx, vy, coyote_ticks, jump_buffer_ticks, climbing, rising = runner
    if not climbing:
        vy = min(vy + gravity * TICK, FASTEST_FALL)
    box = box.shifted(_allowed(course, box, vx * TICK, 0, False), 0)
    down = _allowed(course, box, vy * TICK, 1, vy > 0 and not dropping)
    stopped = abs(down - vy * TICK) > 1e-12
    landed = stopped and vy > 0
    coyote_ticks = COYOTE_TICKS if landed else max(coyote_ticks - 1, 0)
    return PlatformerState(
        box.shifted(0, down),
        vx,
        0.0 if stopped else vy,
        coyote_ticks,
        jump_buffer_ticks,
        climbing and not landed,
        rising,
    )


def has_floor(course: Course, x: float, feet: float) -> bool:
    column, row = math.floor(x), math.floor(feet + 0.1)
    height, width = course.blocked.shape
    inside = 0 <= column < width and 0 <= row < height
    return not inside or bool(course.blocked[row, column] or course.platforms[row, column])


def _on_ladder(course: Course, box: Box) -> bool:
    (height, width), column = course.ladders.shape, math.floor(box.x)
    return 0 <= column < width and any(0 <= row < height and course.ladders[row, column] for row in box.cells()[1])


def _allowed(course: Course, box: Box, step: float, axis: int, platforms_stop: bool) -> float:
    """As much of a step along one axis as walls, platforms and bodies leave room for."""
    if not step:
        return 0.0
    sign, room = (1 if step > 0 else -1), abs(step)
    edge, length, breadth = sign * box[axis] + box[2 + axis], course.blocked.shape[1 - axis], course.blocked.shape[axis]
    line = math.ceil(edge - SKIN)
    while line < edge + room:
        along = line if sign > 0 else -line - 1
        across = [at for at in box.cells()[1 - axis] if 0 <= at < breadth]
        cells = [(along, at) if axis else (at, along) for at in across] if 0 <= along < length else []
        leaves = along >= length if sign > 0 else along < 0
        if leaves or any(course.blocked[cell] or (platforms_stop and course.platforms[cell]) for cell in cells):
            room = max(line - edge, 0.0)
            break
        line += 1
    for other in course.boxes:
        gap = sign * other[axis] - other[2 + axis] - edge
        if -SKIN < gap < room and abs(other[1 - axis] - box[1 - axis]) < other[3 - axis] + box[3 - axis] - SKIN:
            room = max(gap, 0.0)
    return sign * room
