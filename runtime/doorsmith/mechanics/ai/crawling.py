"""Crawling round walls, floors and ceilings."""

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.ai.brain_memory import BrainMemory
from doorsmith.mechanics.movement.bodies import collision_map_for, turn
from doorsmith.model.components.brain import State
from doorsmith.model.schema.base import DIRECTIONS, FACINGS
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.context import RunContext

_SIDES = [Vec(*DIRECTIONS[facing]) for facing in FACINGS]
"""Clockwise."""
_DOWN = FACINGS.index("south")
_TOUCH = 1e-4
_REACH = 3.0
"""In steps: a wall that is no further off is a slope, and not a corner."""
_FARTHEST_WALL = 64.0


def crawl(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    """It moves along one axis a tick, so a slope is a staircase of steps too small to see."""
    level = collision_map_for(context, entity, ignoring=[context.player])
    box = Box.of(entity)
    step = state.speed * TICK
    hand = memory.setdefault("hand", 1 if entity.facing == "west" else -1)
    grip = memory.get("grip", _DOWN)
    gap = _room(level, box, grip, _REACH * step)
    is_loose = gap > _REACH * step - _TOUCH
    if is_loose and memory.get("clings"):  # round an outer corner
        side, distance = grip, step
        grip = (grip - hand) % 4
    elif is_loose:  # it was placed in the air, or knocked off
        side = grip = min((_DOWN, 0, 1, 3), key=lambda each: _room(level, box, each, _FARTHEST_WALL))
        distance = step
    elif gap > _TOUCH:
        side, distance = grip, min(gap, step)
    else:
        if _room(level, box, (grip + hand) % 4, step) <= _TOUCH:  # into an inner corner
            grip = (grip + hand) % 4
        side, distance = (grip + hand) % 4, step
    memory["grip"], memory["clings"] = grip, gap <= _TOUCH
    x, y = _SIDES[side] * (_room(level, box, side, distance) / TICK)
    entity.velocity = (x + 0.0, y + 0.0)
    turn(entity, *_SIDES[(grip + hand) % 4])
    return 1


def _room(level: CollisionMap, box: Box, side: int, most: float) -> float:
    x, y = _SIDES[side]
    return abs(level.sweep(box, (x + y) * most, 0 if x else 1))
