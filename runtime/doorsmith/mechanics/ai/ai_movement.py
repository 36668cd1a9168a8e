"""The ready ways for a brain to move. Each sets the velocity, and gives the ticks until it should be asked again."""

import math
from collections.abc import Callable

from doorsmith.core.loop import TICK
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.ai.brain_memory import BrainMemory, note_stopped
from doorsmith.mechanics.ai.crawling import crawl
from doorsmith.mechanics.ai.drawn_routes import corners_of, next_corner, pass_corner
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.mechanics.movement.bodies import collision_map_for, falls, head_for, turn, walk, walker_of
from doorsmith.mechanics.movement.falling import platformer_map
from doorsmith.model.components.brain import State
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.navigation.routes import route_to
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import takeoff_speed
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.column_sync import WALLS

THINK_TICKS = 6
"""Ticks between two looks at a world that may have changed."""
LONG_REST = 600
_SWAY_TICKS = 96
_REPLAN = 30
_MOST_ROUTE_NODES = 3000
COMPASS = [Vec(x, y).unit() for x, y in ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))]


def idle(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    if state.faces and (point := context.point(state.target)):
        x, y = point - entity.position
        turn(entity, x, 0 if context.scene.movement == "platformer" else y)
    return THINK_TICKS if state.faces else LONG_REST


def wander(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    """Keeps to the walk that `Wanderers` chose."""
    tick = context.state.tick
    if not falls(context, entity):
        return int(memory["until"] - tick)
    if _at_ledge(context, entity, entity.velocity.x):
        walk(context, entity, 0, 0)
    return min(THINK_TICKS, int(memory["until"] - tick))


def patrol(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    if (rest := memory.get("rest", 0) - context.state.tick) > 0:
        walk(context, entity, 0, 0)
        return rest
    if not state.route:
        return (_follow_path if corners_of(entity) else _pace)(context, entity, state, memory)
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
        note_stopped(state, memory, False)
        return ticks
    note_stopped(state, memory)
    walk(context, entity, 0, 0)
    return THINK_TICKS


def go_home(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    ticks = _go_to(context, entity, Vec(*memory["home"]), state.speed, memory)
    note_stopped(state, memory, not ticks)
    return ticks or THINK_TICKS


def charge(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    """Straight through where its target was when the state began, until something stops it."""
    if "way" not in memory:
        memory["way"] = list(_way_to_target(context, entity, state))
    velocity = Vec(*memory["way"]) * state.speed
    if not _can_go(context, entity, velocity * TICK):
        memory["way"], velocity = [0.0, 0.0], Vec(0, 0)
        note_stopped(state, memory)
    walk(context, entity, *velocity)
    return 1 if any(velocity) else LONG_REST


def hop(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    """Seen from above: a burst towards its target that lasts as long as a jump would, and a pause."""
    tick = context.state.tick
    if "way" in memory and tick >= memory.get("until", 0):
        del memory["way"]
        memory["rest"] = tick + max(1, ticks_in(state.pause))
        note_stopped(state, memory)
    if tick < memory.get("rest", 0):
        walk(context, entity, 0, 0)
        return 1 if memory.get("stopped") else memory["rest"] - tick
    if "way" not in memory:
        gravity = walker_of(context.player).gravity
        memory["way"] = list(_way_to_target(context, entity, state))
        memory["until"] = tick + max(1, ticks_in(2 * takeoff_speed(state.height, gravity) / gravity))
        note_stopped(state, memory, False)
    walk(context, entity, *(Vec(*memory["way"]) * state.speed))
    return memory["until"] - tick


def add_sway(context: RunContext, entity: Entity, state: State, memory: BrainMemory, ticks: int) -> None:
    """Weave across its course for the next so many ticks. Over a whole wave it comes to nothing."""
    age = context.state.tick - memory["since"]
    speed = state.sway * (_wave(age + ticks) - _wave(age)) / (ticks * TICK)
    x, y = entity.velocity
    if x or y:
        entity.velocity = (x, y + speed) if abs(x) >= abs(y) else (x + speed, y)


def flee(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    threat = context.point(state.target) or entity.position
    me = Box.of(entity)
    level = collision_map_for(context, entity)
    stride = max(0.3, state.speed * THINK_TICKS * TICK)
    ways = [way for way in COMPASS if not (falls(context, entity) and (way.y or _at_ledge(context, entity, way.x)))]
    free = [way for way in ways if not _collides_with_walls(context, entity) or level.fits(me.shifted(*(way * stride)))]
    best = max(free, key=lambda way: (entity.position + way * stride - threat).length, default=None)
    cornered = best is None or (entity.position + best * stride - threat).length < (entity.position - threat).length
    note_stopped(state, memory, cornered)
    walk(context, entity, *((0, 0) if best is None or cornered else best * state.speed))
    return THINK_TICKS


MOVEMENTS: dict[str, Callable[[RunContext, Entity, State, BrainMemory], int]] = {
    "idle": idle,
    "wander": wander,
    "patrol": patrol,
    "chase": chase,
    "flee": flee,
    "hop": hop,
    "charge": charge,
    "crawl": crawl,
    "return": go_home,
}


def _wave(tick: int) -> float:
    """Parabolas that stand in for a sine, whose last bits may differ between platforms."""
    share = tick % _SWAY_TICKS / _SWAY_TICKS * 2 - 1
    return 4 * share * (1 - abs(share))


def _way_to_target(context: RunContext, entity: Entity, state: State) -> Vec:
    point = context.point(state.target)
    return (point - entity.position).unit() if point and point != entity.position else Vec(*DIRECTIONS[entity.facing])


def _can_go(context: RunContext, entity: Entity, step: Vec) -> bool:
    level = collision_map_for(context, entity, ignoring=[context.player])
    ahead = Box.of(entity).shifted(*step)
    return not _collides_with_walls(context, entity) or (level.fits(ahead) and not _is_pit(context, level, ahead))


def _is_pit(context: RunContext, level: CollisionMap, box: Box) -> bool:
    return context.scene.movement != "platformer" and level.is_pit(box.x, box.y)


def _follow_path(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    for _ in corners_of(entity):
        if (corner := next_corner(entity, memory)) is None:
            note_stopped(state, memory)
            break
        is_far = (corner - entity.position).length > state.sway
        if is_far and (ticks := _go_to(context, entity, corner, state.speed, memory)):
            # A corner that is in a wall, or under a solid body, is as near as it gets.
            if ticks > 1 and not _can_go(context, entity, entity.velocity * TICK) and not memory.get("route"):
                pass_corner(context, entity, state, memory)
            return ticks
        pass_corner(context, entity, state, memory)
        if state.pause:
            break
    walk(context, entity, 0, 0)
    return THINK_TICKS


def _pace(context: RunContext, entity: Entity, state: State, memory: BrainMemory) -> int:
    way = Vec(*DIRECTIONS[entity.facing])
    if falls(context, entity) or (state.sway and context.scene.movement == "platformer"):
        way = Vec(way.x or 1, 0)
    ahead = Box.of(entity).shifted(*(way * (state.speed * THINK_TICKS * TICK)))
    # The player is no obstacle, or a guard would turn just short of them, and never hurt anyone.
    level = collision_map_for(context, entity, ignoring=[context.player])
    if not level.fits(ahead) or _is_pit(context, level, ahead) or _at_ledge(context, entity, way.x * state.speed):
        note_stopped(state, memory)
        if state.pause and memory.pop("rest", None) is None:
            memory["rest"] = context.state.tick + ticks_in(state.pause)
            walk(context, entity, 0, 0)
            return THINK_TICKS
        way = -way
    memory.pop("rest", None)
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
