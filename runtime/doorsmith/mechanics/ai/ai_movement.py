"""The ready ways for a brain to move. Each sets the velocity, and gives the ticks until it should be asked again."""

import math
from collections.abc import Callable

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.ai.brain_memory import BrainMemory
from doorsmith.mechanics.movement.bodies import collision_map_for, falls, head_for, walk
from doorsmith.mechanics.movement.falling import platformer_map
from doorsmith.model.components.brain import State
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.navigation.routes import route_to
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.column_sync import WALLS

THINK_TICKS = 6
"""Ticks between two looks at a world that may have changed."""
_LONG_REST = 600
_REPLAN = 30
_MOST_ROUTE_NODES = 3000
COMPASS = [Vec(x, y).unit() for x, y in ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))]


def idle(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    return _LONG_REST


def wander(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    """Keeps to the walk that `Wanderers` chose."""
    tick = context.state.tick
    if not falls(context, entity):
        return int(memory["until"] - tick)
    if _at_ledge(context, entity, entity.velocity.x):
        walk(context, entity, 0, 0)
    return min(THINK_TICKS, int(memory["until"] - tick))


def patrol(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    if not state.route:
        return _pace(context, entity, state)
    for _ in state.route:
        goal = context.target(state.route[memory.setdefault("leg", 0) % len(state.route)])
        near = isinstance(goal, Entity) and Box.of(entity).distance(Box.of(goal)) <= 0.5
        if goal is not None and not near and (ticks := _go_to(context, entity, goal, state.speed, memory)):
            return ticks
        memory["leg"] = (memory["leg"] + 1) % len(state.route)
        memory.pop("route", None)
    walk(context, entity, 0, 0)
    return _REPLAN


def chase(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    goal = context.target(state.target)
    if goal is not None and (ticks := _go_to(context, entity, goal, state.speed, memory)):
        return ticks
    walk(context, entity, 0, 0)
    return THINK_TICKS


def flee(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    threat = context.point(state.target) or entity.position
    me = Box.of(entity)
    level = collision_map_for(context, entity)
    stride = max(0.3, state.speed * THINK_TICKS * TICK)
    ways = [way for way in COMPASS if not (falls(context, entity) and (way.y or _at_ledge(context, entity, way.x)))]
    free = [way for way in ways if not _collides_with_walls(context, entity) or level.fits(me.shifted(*(way * stride)))]
    best = max(free, key=lambda way: (entity.position + way * stride - threat).length, default=None)
    cornered = best is None or (entity.position + best * stride - threat).length < (entity.position - threat).length
    walk(context, entity, *((0, 0) if best is None or cornered else best * state.speed))
    return THINK_TICKS


MOVEMENTS: dict[str, Callable[[RunContext, Entity, State, BrainMemory], int]] = {
    "idle": idle,
    "wander": wander,
    "patrol": patrol,
    "chase": chase,
    "flee": flee,
}


def _pace(context: RunContext, entity: Entity, state: State) -> int:
    way = Vec(*DIRECTIONS[entity.facing])
    way = Vec(way.x or 1, 0) if falls(context, entity) else way
    ahead = Box.of(entity).shifted(*(way * (state.speed * THINK_TICKS * TICK)))
    # The player is no obstacle, or a guard would turn just short of them, and never hurt anyone.
    if not collision_map_for(context, entity, ignoring=[context.player]).fits(ahead) or _at_ledge(
        context, entity, way.x * state.speed
    ):
        way = -way
    walk(context, entity, *(way * state.speed))
    return THINK_TICKS


def _go_to(context: RunContext, entity: Entity, goal: Entity | Vec, speed: float, memory: BrainMemory) -> int:
    """0 if it is there already."""
    point = goal.position if isinstance(goal, Entity) else goal
    if falls(context, entity) and _at_ledge(context, entity, math.copysign(speed, point.x - entity.position.x)):
        return 0
    if not falls(context, entity) and _collides_with_walls(context, entity):
        level = collision_map_for(context, entity, ignoring=[goal] if isinstance(goal, Entity) else [])
        if _is_clear(level, Box.of(entity), point):
            memory.pop("route", None)
        else:
            return _follow_route(context, entity, level, goal, speed, memory)
    return min(THINK_TICKS, head_for(context, entity, point, speed))


def _follow_route(
    context: RunContext, entity: Entity, level: CollisionMap, goal: Entity | Vec, speed: float, memory: BrainMemory
) -> int:
    tick = context.state.tick
    if "route" not in memory or tick >= memory["replan"]:
        corners = route_to(level, Box.of(entity), Box.of(goal) if isinstance(goal, Entity) else goal, _MOST_ROUTE_NODES)
        # A search that fails costs the most, so it is not tried again soon.
        memory["route"], memory["replan"] = (
            [list(each) for each in corners or ()],
            tick + _REPLAN * (1 if corners else 4),
        )
        if len(memory["route"]) > 1 and _is_clear(level, Box.of(entity), Vec(*memory["route"][1])):
            del memory["route"][0]  # it may lie a little behind
    while memory["route"]:
        if ticks := head_for(context, entity, Vec(*memory["route"][0]), speed):
            return min(THINK_TICKS, ticks)
        del memory["route"][0]
    return min(THINK_TICKS, head_for(context, entity, goal.position if isinstance(goal, Entity) else goal, speed))


def _is_clear(level: CollisionMap, body: Box, point: Vec) -> bool:
    """Whether the body can go straight there. The last stretch is not tested, since the goal may stand by a wall."""
    way = point - body[:2]
    steps = math.ceil(way.length * 4)
    return steps < 160 and all(level.fits(body.shifted(*(way * (step / steps)))) for step in range(1, steps - 1))


def _collides_with_walls(context: RunContext, entity: Entity) -> bool:
    columns = context.world.columns
    return bool(columns.has_body[entity.slot] and int(columns.mask[entity.slot]) & WALLS)


def _at_ledge(context: RunContext, entity: Entity, speed: float) -> bool:
    if not (speed and falls(context, entity)):
        return False
    me = Box.of(entity)
    level = platformer_map(context)
    feet = me.y + me.half_height
    toes = me.x + math.copysign(me.half_width, speed) + speed * THINK_TICKS * TICK
    return level.floor_at(me.x, feet) and not level.floor_at(toes, feet)
