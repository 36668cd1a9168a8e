"""The ready ways for a brain to move. Each sets the velocity, and gives the ticks until it should be asked again."""

import math
from collections.abc import Callable

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity, Vec
from doorsmith.mechanics.movement.bodies import collision_map_for, falls, head_for, walk
from doorsmith.model.base import DIRECTIONS
from doorsmith.model.brain import State
from doorsmith.navigation.routes import route_to
from doorsmith.physics.box import Box, CollisionMap
from doorsmith.physics.platformer import Course, has_floor
from doorsmith.scenes.mirrors import WALLS
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Data

GLANCE = 6
"""Ticks between two looks at a world that may have changed."""
_LONG_REST, _REPLAN = 600, 30
_MOST_ROUTE_NODES = 3000
COMPASS = [Vec(x, y).unit() for x, y in ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))]


def idle(stage: Stage, entity: Entity, state: State, mind: Data) -> int:
    return _LONG_REST


def wander(stage: Stage, entity: Entity, state: State, mind: Data) -> int:
    """Keeps to the leg that `Wanderers` chose."""
    tick = stage.state.tick
    if not falls(stage, entity):
        return int(mind["until"] - tick)
    if _at_ledge(stage, entity, entity.velocity.x):
        walk(stage, entity, 0, 0)
    return min(GLANCE, int(mind["until"] - tick))


def patrol(stage: Stage, entity: Entity, state: State, mind: Data) -> int:
    if not state.route:
        return _pace(stage, entity, state)
    for _ in state.route:
        goal = stage.target(state.route[mind.setdefault("leg", 0) % len(state.route)])
        near = isinstance(goal, Entity) and Box.of(entity).distance(Box.of(goal)) <= 0.5
        if goal is not None and not near and (ticks := _go_to(stage, entity, goal, state.speed, mind)):
            return ticks
        mind["leg"] = (mind["leg"] + 1) % len(state.route)
        mind.pop("route", None)
    walk(stage, entity, 0, 0)
    return _REPLAN


def chase(stage: Stage, entity: Entity, state: State, mind: Data) -> int:
    goal = stage.target(state.target)
    if goal is not None and (ticks := _go_to(stage, entity, goal, state.speed, mind)):
        return ticks
    walk(stage, entity, 0, 0)
    return GLANCE


def flee(stage: Stage, entity: Entity, state: State, mind: Data) -> int:
    threat, me = stage.point(state.target) or entity.position, Box.of(entity)
    ground, stride = collision_map_for(stage, entity), max(0.3, state.speed * GLANCE * TICK)
    ways = [way for way in COMPASS if not (falls(stage, entity) and (way.y or _at_ledge(stage, entity, way.x)))]
    free = [way for way in ways if not _heeds_walls(stage, entity) or ground.fits(me.shifted(*(way * stride)))]
    best = max(free, key=lambda way: (entity.position + way * stride - threat).length, default=None)
    cornered = best is None or (entity.position + best * stride - threat).length < (entity.position - threat).length
    walk(stage, entity, *((0, 0) if best is None or cornered else best * state.speed))
    return GLANCE


GAITS: dict[str, Callable[[Stage, Entity, State, Data], int]] = {
    "idle": idle,
    "wander": wander,
    "patrol": patrol,
    "chase": chase,
    "flee": flee,
}


def _pace(stage: Stage, entity: Entity, state: State) -> int:
    way = Vec(*DIRECTIONS[entity.facing])
    way = Vec(way.x or 1, 0) if falls(stage, entity) else way
    ahead = Box.of(entity).shifted(*(way * (state.speed * GLANCE * TICK)))
    # The player is no obstacle, or a guard would turn just short of them, and never hurt anyone.
    if not collision_map_for(stage, entity, ignoring=[stage.player]).fits(ahead) or _at_ledge(
        stage, entity, way.x * state.speed
    ):
        way = -way
    walk(stage, entity, *(way * state.speed))
    return GLANCE


def _go_to(stage: Stage, entity: Entity, goal: Entity | Vec, speed: float, mind: Data) -> int:
    """0 if it is there already."""
    point = goal.position if isinstance(goal, Entity) else goal
    if falls(stage, entity) and _at_ledge(stage, entity, math.copysign(speed, point.x - entity.position.x)):
        return 0
    if not falls(stage, entity) and _heeds_walls(stage, entity):
        ground = collision_map_for(stage, entity, ignoring=[goal] if isinstance(goal, Entity) else [])
        if _is_clear(ground, Box.of(entity), point):
            mind.pop("route", None)
        else:
            return _follow_route(stage, entity, ground, goal, speed, mind)
    return min(GLANCE, head_for(stage, entity, point, speed))


def _follow_route(
    stage: Stage, entity: Entity, ground: CollisionMap, goal: Entity | Vec, speed: float, mind: Data
) -> int:
    tick = stage.state.tick
    if "route" not in mind or tick >= mind["replan"]:
        corners = route_to(
            ground, Box.of(entity), Box.of(goal) if isinstance(goal, Entity) else goal, _MOST_ROUTE_NODES
        )
        # A search that fails is the dearest, so it is not tried again soon.
        mind["route"], mind["replan"] = [list(each) for each in corners or ()], tick + _REPLAN * (1 if corners else 4)
        if len(mind["route"]) > 1 and _is_clear(ground, Box.of(entity), Vec(*mind["route"][1])):
            del mind["route"][0]  # it may lie a little behind
    while mind["route"]:
        if ticks := head_for(stage, entity, mind["route"][0], speed):
            return min(GLANCE, ticks)
        del mind["route"][0]
    return min(GLANCE, head_for(stage, entity, goal.position if isinstance(goal, Entity) else goal, speed))


def _is_clear(ground: CollisionMap, body: Box, point: Vec) -> bool:
    """Whether the body can go straight there. The last stretch is let off, since the goal may stand by a wall."""
    way = point - body[:2]
    steps = math.ceil(way.length * 4)
    return steps < 160 and all(ground.fits(body.shifted(*(way * (step / steps)))) for step in range(1, steps - 1))


def _heeds_walls(stage: Stage, entity: Entity) -> bool:
    columns = stage.world.columns
    return bool(columns.has_body[entity.slot] and int(columns.mask[entity.slot]) & WALLS)


def _at_ledge(stage: Stage, entity: Entity, speed: float) -> bool:
    if not (speed and falls(stage, entity)):
        return False
    me, land = Box.of(entity), stage.scene._land
    course, feet = Course(land.blocked, *land.footholds(), ()), me.y + me.half_height
    toes = me.x + math.copysign(me.half_width, speed) + speed * GLANCE * TICK
    return has_floor(course, me.x, feet) and not has_floor(course, toes, feet)
