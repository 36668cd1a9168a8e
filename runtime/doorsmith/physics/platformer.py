"""The platformer controller: running, jumping, falling, climbing, and the abilities."""

import math
from typing import NamedTuple

from doorsmith.core.input import DASH, Controls
from doorsmith.core.loop import TICK
from doorsmith.ecs.vec import new_tuple
from doorsmith.model.components.abilities import Abilities, Dash, Swim, WallJump
from doorsmith.model.components.movement import Walker
from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.dash import dash_speed, dash_ticks, rest_ticks

COYOTE_TICKS = 6
"""For how long a jump still works after leaving a ledge or a wall."""
JUMP_BUFFER_TICKS = 6
"""For how long a press of jump is kept before landing."""
NO_ABILITIES = Abilities.model_construct()
JUMP_CUT = 0.45
"""The share of its upward speed that a jump keeps when the key is let go."""
_WALL_JUMP_LOCK_TICKS = 6
_WALL_REACH = 0.05
_LOOSE_RATE = 8.0
"""Times the walking speed: what stands for an instant acceleration on ice, in a throw and with less air control."""
_RECOVERY_RATE = 16.0
"""The same, for steering against a throw, so that a wall jump can come back to its wall."""
_WATER_RATE = 30.0
"""Tiles a second each second."""
_WADING_SPEED = 0.6
_SINKING_SPEED = 4.0


class PlatformerState(NamedTuple):
    """The fields after `rising` keep their defaults until an ability or a throw is used, so old hashes hold."""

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
    air_jumps: int = 0
    """Used since it last had a foothold, as are `air_dashes`."""
    air_dashes: int = 0
    dash_ticks: int = 0
    """Ticks of a dash that are left, this one included."""
    dash_rest: int = 0
    wall_ticks: int = 0
    """Ticks left in which it may jump off a wall. They are negative for one on the left."""
    wall_sliding: bool = False
    swimming: bool = False
    locked_ticks: int = 0
    """Ticks left in which the stick does not change `vx`."""
    coasting: bool = False
    """It was thrown, and eases back to the stick's speed."""
    facing: int = 1
    """-1 for left, or 1."""

    @property
    def on_ground(self) -> bool:
        return self.coyote_ticks == COYOTE_TICKS


def step(
    state: PlatformerState, controls: Controls, walker: Walker, level: CollisionMap, abilities: Abilities = NO_ABILITIES
) -> PlatformerState:
    """One tick. A run calls the two halves apart, since scripts, knockback and platforms come between them.

    `abilities` are those that it has now: their conditions are not looked at.
    """
    state = steer(state, controls, walker, level, abilities)
    return move(state, walker.gravity, level, drops_through(controls), walker.fall_speed)


def steer(
    state: PlatformerState, controls: Controls, walker: Walker, level: CollisionMap, abilities: Abilities = NO_ABILITIES
) -> PlatformerState:
    """Its velocity for this tick, from the stick and the keys."""
    x, y = controls.move
    if x or y:  # the stick's diagonals are shortened for top-down play; here each axis stands alone
        stretch = math.sqrt(x * x + y * y) / max(abs(x), abs(y), 1e-9)
        x, y = x * stretch, y * stretch
    box = state.box
    reaches_for_a_ladder = (y > 0.5 or y < -0.5) and not (state.rising and state.vy < 0)
    climbing = (state.climbing or reaches_for_a_ladder) and level.on_ladder(box.shifted(0, 0.01 if y > 0 else 0))
    in_water = level.surface_in(box).water
    swim = abilities.swim if in_water and not climbing else None
    has_foothold = state.on_ground or bool(climbing or swim)
    locked_ticks = state.locked_ticks - 1 if state.locked_ticks > 0 and not climbing else 0
    buffer_ticks = state.jump_buffer_ticks - 1 if state.jump_buffer_ticks > 0 else 0
    fields = (
        box,
        state.vx,
        0.0 if state.climbing else state.vy,
        state.coyote_ticks,
        JUMP_BUFFER_TICKS if "jump" in controls.pressed else buffer_ticks,
        climbing,
        state.rising,
        0 if has_foothold else state.air_jumps,
        0 if has_foothold else state.air_dashes,
        state.dash_ticks,
        state.dash_rest - 1 if state.dash_rest > 0 else 0,
        0 if has_foothold or not abilities.wall_jump else _wall_ticks(state, level),
        False,  # wall_sliding
        False,  # swimming
        locked_ticks,
        state.coasting and not (climbing or swim),
        state.facing if locked_ticks or state.dash_ticks > 1 or not x else 1 if x > 0 else -1,
    )
    state = new_tuple(PlatformerState, fields)
    if state.dash_ticks or (abilities.dash and DASH in controls.pressed):
        state = _dash(state, abilities.dash, walker, has_foothold)
        if state.dash_ticks:
            return state
    if swim and not (state.rising and state.vy < 0):
        return _swim(state, x, y, swim, walker, level)
    before = state
    state = _run(state, x * walker.speed * (_WADING_SPEED if in_water and not swim else 1), walker, level)
    if state.jump_buffer_ticks and (jumped := _jump(state, walker, abilities, level)):
        return jumped
    if climbing:
        to_rungs = (math.floor(box.x) + 0.5 - box.x) / TICK
        vx = x * walker.climb if x else max(-walker.climb, min(to_rungs, walker.climb))
        return before._replace(vx=vx + 0.0, vy=y * walker.climb + 0.0, coyote_ticks=0, rising=False)
    if state.rising and ("jump" not in controls.held or state.vy >= 0):
        state = state._replace(vy=state.vy * JUMP_CUT if state.vy < 0 else state.vy, rising=False)
    if abilities.wall_jump and state.vy >= 0 and abs(state.wall_ticks) == COYOTE_TICKS and x * state.wall_ticks > 0:
        # Gravity is yet to act in this tick.
        vy = min(state.vy, abilities.wall_jump.slide_speed - walker.gravity * TICK)
        return state._replace(vy=vy, wall_sliding=True)
    if in_water and state.vy > _SINKING_SPEED:
        return state._replace(vy=_towards(state.vy, _SINKING_SPEED, 2 * walker.gravity * TICK))
    return state


def move(
    state: PlatformerState, gravity: float, level: CollisionMap, dropping: bool = False, fall_speed: float = 20.0
) -> PlatformerState:
    """One tick of falling and moving. `dropping` passes down through platforms."""
    box, vx, vy = state[:3]
    on_ground = state.on_ground
    is_level = state.dash_ticks > 0 and vy == 0
    if not (state.climbing or state.swimming):
        vy = min(vy + gravity * TICK, fall_speed)
    dx, dy = vx * TICK, vy * TICK
    surface = level.surface_under(box) if on_ground else level.surface_in(box)
    if on_ground or surface.water:
        dx += surface.flow[0] * TICK
        dy += 0 if on_ground else surface.flow[1] * TICK
    slide = level.slide(box, dx, dy, on_ground and vy >= 0, not dropping)
    if is_level and not slide.landed:  # a dash follows the ground, but does not fall
        vy = 0.0
        slide = level.slide(box, dx, 0.0)
    box, landed, hit_ceiling, _ = slide
    coyote_ticks = COYOTE_TICKS if landed else state.coyote_ticks - 1 if state.coyote_ticks > 0 else 0
    vy = 0.0 if landed or hit_ceiling else vy
    fields = box, vx, vy, coyote_ticks, state.jump_buffer_ticks, state.climbing and not landed
    return new_tuple(PlatformerState, fields + state[6:])


def launch(state: PlatformerState, vx: float | None, vy: float, locked_ticks: int = 0) -> PlatformerState:
    """Throw it, which gives back its air jumps and dashes. With no `vx`, the stick goes on steering."""
    if vx is None:
        vx = 0.0 if state.dash_ticks else state.vx
        return PlatformerState(state.box, vx, vy, coasting=state.coasting, facing=state.facing)
    facing = state.facing if not vx else 1 if vx > 0 else -1
    return PlatformerState(state.box, vx + 0.0, vy + 0.0, locked_ticks=locked_ticks, coasting=True, facing=facing)


def wall_beside(box: Box, level: CollisionMap, first: int = 1) -> int:
    """-1 for a wall or a solid body on the left, 1 for one on the right, or 0. The scene's edge is no wall."""
    for side in (first, -first):
        is_inside = SKIN < box.x + side * (box.half_width + _WALL_REACH) < level.width - SKIN
        step = side * _WALL_REACH
        # The sweep is the cheaper test, but a slope stops it too.
        if is_inside and level.sweep(box, step, 0) != step and level.slide(box, step, 0.0).wall:
            return side
    return 0


def has_momentum(walker: Walker) -> bool:
    """Whether it changes speed gradually, even on plain ground or in the air."""
    return bool(walker.acceleration or walker.friction or walker.air_control < 1)


def steers_by_input_alone(walker: Walker, abilities: Abilities, level: CollisionMap) -> bool:
    """Whether `steer` gives the same anywhere, unless the body climbs, coasts, or has the stick up or down."""
    return not (level.geometry or has_momentum(walker) or abilities.wall_jump or abilities.air_jump)


def drops_through(controls: Controls) -> bool:
    return controls.move[1] > 0.5


def takeoff_speed(height: float, gravity: float) -> float:
    return math.sqrt(2 * gravity * height)


def jump_speed(height: float, gravity: float) -> float:
    """Half a tick's pull is added, since gravity acts before each step; the peak is then the height asked for."""
    return takeoff_speed(height, gravity) + gravity * TICK / 2


def _towards(value: float, target: float, most: float) -> float:
    return max(value - most, min(target, value + most))


def _wall_ticks(state: PlatformerState, level: CollisionMap) -> int:
    if not state.locked_ticks and (side := wall_beside(state.box, level, state.facing)):
        return side * COYOTE_TICKS
    return state.wall_ticks - (state.wall_ticks > 0) + (state.wall_ticks < 0)


def _run(state: PlatformerState, target: float, walker: Walker, level: CollisionMap) -> PlatformerState:
    if state.locked_ticks:
        return state
    vx = state.vx if state.coasting else max(-walker.speed, min(state.vx, walker.speed))
    share = level.surface_under(state.box).grip if state.on_ground else 1.0 if state.climbing else walker.air_control
    is_gaining = target * vx < 0 or abs(target) > abs(vx)
    rate = walker.acceleration if is_gaining else walker.friction
    if rate is None and share >= 1 and not state.coasting:
        return _running_at(state, target)
    rate = rate or (_RECOVERY_RATE if state.coasting and is_gaining and share >= 1 else _LOOSE_RATE) * walker.speed
    if target * vx < 0:  # turning round is never slower than stopping
        rate = max(rate, walker.friction or 0)
    if vx and level.slide(state.box, math.copysign(0.01, vx), 0.0, state.on_ground).wall:
        vx = 0.0
    vx = _towards(vx, target, rate * share * TICK)
    return _running_at(state._replace(coasting=False) if state.coasting and vx == target else state, vx)


def _running_at(state: PlatformerState, vx: float) -> PlatformerState:
    return new_tuple(PlatformerState, (state.box, vx + 0.0, *state[2:]))


def _jump(state: PlatformerState, walker: Walker, abilities: Abilities, level: CollisionMap) -> PlatformerState | None:
    """From the ground if it can, or else off a wall, or else in the air."""
    if state.coyote_ticks or state.climbing:
        return _take_off(state, walker.jump, walker) if walker.jump else None
    if abilities.wall_jump and state.wall_ticks:
        return _jump_off_wall(state, abilities.wall_jump, walker)
    air_jump = abilities.air_jump
    if air_jump and state.air_jumps < air_jump.count:
        # A press just before landing is kept for the ground, from which a jump is higher and costs nothing.
        if state.vy > 0 and level.slide(state.box, state.vx * 2 * TICK, state.vy * 2 * TICK).landed:
            return None
        return _take_off(state._replace(air_jumps=state.air_jumps + 1, locked_ticks=0), air_jump.height, walker)
    return None


def _take_off(state: PlatformerState, height: float, walker: Walker) -> PlatformerState:
    vy = -jump_speed(height, walker.gravity)
    return state._replace(vy=vy, coyote_ticks=0, jump_buffer_ticks=0, climbing=False, rising=True, wall_ticks=0)


def _jump_off_wall(state: PlatformerState, wall_jump: WallJump, walker: Walker) -> PlatformerState:
    away = -1 if state.wall_ticks > 0 else 1
    thrown = launch(state, away * wall_jump.push, 0.0, _WALL_JUMP_LOCK_TICKS)
    return _take_off(thrown._replace(dash_rest=state.dash_rest), wall_jump.height, walker)


def _dash(state: PlatformerState, dash: Dash | None, walker: Walker, has_foothold: bool) -> PlatformerState:
    """Begin one, go on with it, or end it."""
    if state.dash_ticks:
        # Whatever changes its velocity ends it: a blow, a spring or a script.
        is_undisturbed = dash and abs(state.vx) == dash_speed(dash) and state.vy == 0
        is_jumping = state.jump_buffer_ticks and state.coyote_ticks
        if state.dash_ticks > 1 and is_undisturbed and not is_jumping:
            return state._replace(dash_ticks=state.dash_ticks - 1, climbing=False)
        vx = max(-walker.speed, min(state.vx, walker.speed))
        return state._replace(vx=vx, dash_ticks=0, dash_rest=rest_ticks(dash) if dash else 0)
    if dash is None or state.dash_rest or not (has_foothold or state.air_dashes < dash.in_air):
        return state
    # Against a wall, the only way to go is off it.
    is_on_wall = abs(state.wall_ticks) == COYOTE_TICKS and state.wall_ticks * state.facing > 0
    facing = -state.facing if is_on_wall else state.facing
    return PlatformerState(
        state.box,
        facing * dash_speed(dash),
        0.0,
        state.coyote_ticks,
        state.jump_buffer_ticks,
        air_jumps=state.air_jumps,
        air_dashes=state.air_dashes + (not has_foothold),
        dash_ticks=dash_ticks(dash),
        facing=facing,
    )


def _swim(
    state: PlatformerState, x: float, y: float, swim: Swim, walker: Walker, level: CollisionMap
) -> PlatformerState:
    """It floats with its middle just under the surface, and jumps out from there."""
    most = _WATER_RATE * TICK
    if state.jump_buffer_ticks and walker.jump and not level.surface_in(state.box.shifted(0, -0.5)).water:
        return _take_off(state, walker.jump, walker)
    scale = swim.speed / max(math.sqrt(x * x + y * y), 1.0)
    # A plunge is slowed harder than a stroke.
    vy = _towards(state.vy, y * scale if y else swim.sink, most * (4 if state.vy > swim.speed else 1))
    if state.jump_buffer_ticks:
        vy = min(vy, -swim.speed)
    if vy < 0 and not level.surface_in(state.box.shifted(0, vy * TICK)).water:
        vy = 0.0
    return state._replace(vx=_towards(state.vx, x * scale, most) + 0.0, vy=vy + 0.0, rising=False, swimming=True)
