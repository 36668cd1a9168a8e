"""The grid controller: one cell a step."""

import math
from typing import NamedTuple

from doorsmith.core.input import Controls
from doorsmith.core.loop import TICK
from doorsmith.ecs.vec import Vec
from doorsmith.model.components.movement import Walker
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.physics import top_down
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.surfaces import WADING

_SPARE_TICKS = 10
_DEAD_ZONE = 0.3
_STILL = Vec(0.0, 0.0)


class Slide(NamedTuple):
    """A step that is under way."""

    x: float
    y: float
    ticks_left: int
    """It is given up after these, should something hold the body up."""
    pace: float = 1.0
    """Its speed, as a share of the walker's."""


class GridState(NamedTuple):
    box: Box
    velocity: Vec = _STILL
    facing: Facing = "south"
    slide: Slide | None = None
    queued: Vec | None = None
    """A direction that was tapped during the step, kept so that quick taps are not lost."""
    bump: Vec | None = None
    """The direction in which a step was refused in this tick."""


def step(state: GridState, controls: Controls, abilities: Walker, level: CollisionMap) -> GridState:
    """One tick. A run calls the three parts apart, since blocks, scripts and knockback come between them."""
    after = keep_sliding(state, abilities.speed)
    state = carry(after, state.slide is not None, abilities, level) or steer(after, controls, abilities, level)
    return state._replace(box=top_down.move(state.box, state.velocity, level))


def carry(state: GridState, has_arrived: bool, abilities: Walker, level: CollisionMap) -> GridState | None:
    """The step that a conveyor forces, or ice that it has just arrived on. None where the player chooses."""
    if state.slide:
        return None
    there = _carried_to(state.box, Vec(*DIRECTIONS[state.facing]) if has_arrived else _STILL, level)
    if there is None:
        return None
    pace = Vec(*level.surface_in(state.box).flow).length / abilities.speed or 1.0
    return start_slide(GridState(state.box, facing=state.facing), (there.x, there.y), abilities.speed, pace=pace)


def cells_of_step(box: Box, direction: Vec, level: CollisionMap) -> list[Box]:
    """Those that one step goes through until it comes to rest. There are none if it is refused, or never ends."""
    if not level.can_step(box, first := next_cell(box, direction)):
        return []
    there: Box | None = first
    moves: dict[tuple[Box, Box], None] = {}
    while there is not None:
        if (box, there) in moves:
            return []
        moves[box, there] = None
        box, there = there, _carried_to(there, Vec(there.x - box.x, there.y - box.y), level)
    return [cell for _, cell in moves]


def _carried_to(box: Box, heading: Vec, level: CollisionMap) -> Box | None:
    surface = level.surface_in(box)
    if any(surface.flow):
        heading = main_direction(Controls(Vec(*surface.flow).unit()))
    elif surface.grip == 1 or not any(heading):
        return None
    there = next_cell(box, heading)
    return there if level.can_step(box, there) else None


def steer(state: GridState, controls: Controls, abilities: Walker, level: CollisionMap) -> GridState:
    if state.slide:
        way = main_direction(controls)
        is_tap = any(way) and controls.pressed & {"up", "down", "left", "right"}
        return state._replace(queued=way if is_tap else state.queued, bump=None)
    way = next_direction(state, controls)
    # A slight tilt only turns.
    state = GridState(state.box, facing=top_down.turned(state.facing, *(way if any(way) else controls.move)))
    if not any(way):
        return state
    there = next_cell(state.box, way)
    if not level.can_step(state.box, there):
        return state._replace(bump=way)
    pace = WADING if level.surface_in(there).water else 1.0
    return start_slide(state, (there.x, there.y), abilities.speed, pace=pace)


def next_direction(state: GridState, controls: Controls) -> Vec:
    """Of the step that `steer` would begin. It is zero if there is none."""
    return _STILL if state.slide else state.queued or main_direction(controls)


def next_cell(box: Box, direction: Point) -> Box:
    return box.at(cell_centre((box.x, box.y)) + direction)


def main_direction(controls: Controls) -> Vec:
    """The one axis that the stick is mostly along. On a diagonal, the key that was pressed last wins."""
    x, y = controls.move
    if max(abs(x), abs(y)) < _DEAD_ZONE:
        return Vec(0, 0)
    is_across = abs(x) > abs(y) or (abs(x) == abs(y) and not controls.pressed & {"up", "down"})
    return Vec(math.copysign(1, x), 0) if is_across else Vec(0, math.copysign(1, y))


def start_slide(state: GridState, point: Point, speed: float, falls: bool = False, pace: float = 1.0) -> GridState:
    ticks = math.ceil(math.dist(state.box[:2], point) / (speed * pace * TICK))
    return keep_sliding(state._replace(slide=Slide(*point, ticks + _SPARE_TICKS, pace)), speed, falls)


def keep_sliding(state: GridState, speed: float, falls: bool = False) -> GridState:
    """Its velocity for this tick. For a body that `falls`, up and down are left to gravity."""
    if state.slide is None:
        return state
    box, (x, y, ticks_left, pace) = state.box, state.slide
    velocity, ticks = top_down.velocity_to_cover(
        Vec(x - box.x, 0 if falls else y - box.y), speed * pace if ticks_left > 0 else 0
    )
    if not ticks and math.dist(box[:2], (x, y)) < 1e-4:
        box = box.at((x, y))  # or rounding would build up, step by step
    return state._replace(
        box=box,
        velocity=Vec(velocity.x + 0.0, state.velocity.y if falls else velocity.y + 0.0),
        facing=top_down.turned(state.facing, *velocity),
        slide=Slide(x, y, ticks_left - 1, pace) if ticks else None,
    )
