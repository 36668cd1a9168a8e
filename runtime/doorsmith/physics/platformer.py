"""The platformer controller: running, jumping, falling and climbing."""

import math
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.model.components.movement import Walker
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap

COYOTE_TICKS = 6
"""For how long a jump still works after leaving a ledge."""
JUMP_BUFFER_TICKS = 6
"""For how long a press of jump is kept before landing."""
FASTEST_FALL = 20.0
_JUMP_CUT = 0.45
"""The share of its upward speed that a jump keeps when the key is let go."""


class PlatformerState(NamedTuple):
    box: Box
    vx: float = 0.0
    vy: float = 0.0
    coyote_ticks: int = 0
    """Ticks left in which it may jump."""
    jump_buffer_ticks: int = 0
    """Ticks left for a press of jump to take effect."""
    climbing: bool = False
    rising: bool = False
    """In a jump that letting go would cut short."""

    @property
    def on_ground(self) -> bool:
        return self.coyote_ticks == COYOTE_TICKS


def step(state: PlatformerState, controls: Controls, abilities: Walker, level: CollisionMap) -> PlatformerState:
    """One tick. A run calls the two halves apart, since scripts and knockback come between them."""
    return move(steer(state, controls, abilities, level), abilities.gravity, level, drops_through(controls))


def steer(state: PlatformerState, controls: Controls, abilities: Walker, level: CollisionMap) -> PlatformerState:
    """Its velocity for this tick, from the stick and the jump key."""
    box, _, vy, coyote_ticks, jump_buffer_ticks, climbing, rising = state
    x, y = controls.move
    # The stick's diagonals are shortened for top-down play; here each axis stands alone.
    stretch = math.sqrt(x**2 + y**2) / max(abs(x), abs(y), 1e-9)
    x, y = x * stretch, y * stretch
    vx = x * abilities.speed
    jump_buffer_ticks = JUMP_BUFFER_TICKS if "jump" in controls.pressed else max(jump_buffer_ticks - 1, 0)
    reaches_for_a_ladder = abs(y) > 0.5 and not (rising and vy < 0)
    climbing = (climbing or reaches_for_a_ladder) and level.on_ladder(box.shifted(0, 0.01 if y > 0 else 0))
    if jump_buffer_ticks and (coyote_ticks or climbing) and abilities.jump:
        # Half a tick's pull is added, since gravity acts before each step; the peak is then the height asked for.
        speed = takeoff_speed(abilities.jump, abilities.gravity) + abilities.gravity * TICK / 2
        return PlatformerState(box, vx + 0.0, -speed, rising=True)
    if climbing:
        to_rungs = (math.floor(box.x) + 0.5 - box.x) / TICK
        vx = x * abilities.climb if x else max(-abilities.climb, min(to_rungs, abilities.climb))
        return PlatformerState(box, vx + 0.0, y * abilities.climb + 0.0, 0, jump_buffer_ticks, True)
    if state.climbing:
        vy = 0.0
    if rising and ("jump" not in controls.held or vy >= 0):
        vy = vy * _JUMP_CUT if vy < 0 else vy
        rising = False
    return PlatformerState(box, vx + 0.0, vy, coyote_ticks, jump_buffer_ticks, False, rising)


def move(state: PlatformerState, gravity: float, level: CollisionMap, dropping: bool = False) -> PlatformerState:
    """One tick of falling and moving. `dropping` passes down through platforms."""
    box, vx, vy, coyote_ticks, jump_buffer_ticks, climbing, rising = state
    if not climbing:
        vy = min(vy + gravity * TICK, FASTEST_FALL)
    box = box.shifted(level.sweep(box, vx * TICK, 0), 0)
    down = level.sweep(box, vy * TICK, 1, platforms_stop=vy > 0 and not dropping)
    stopped = abs(down - vy * TICK) > 1e-12
    landed = stopped and vy > 0
    coyote_ticks = COYOTE_TICKS if landed else max(coyote_ticks - 1, 0)
    vy = 0.0 if stopped else vy
    return PlatformerState(
        box.shifted(0, down), vx, vy, coyote_ticks, jump_buffer_ticks, climbing and not landed, rising
    )


def drops_through(controls: Controls) -> bool:
    return controls.move[1] > 0.5


def takeoff_speed(height: float, gravity: float) -> float:
    return math.sqrt(2 * gravity * height)
