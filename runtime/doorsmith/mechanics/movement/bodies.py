"""Bodies: finding what is in their way, setting them walking, and moving each by its velocity."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import numpy as np

from doorsmith.ecs.columns import Columns, Floats, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics import top_down
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.bulk import crossing_lines, limit_by_bodies, marked_at, overlapping
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.column_sync import WALLS

_PLAIN_WALKER = Walker.model_construct()
_AHEAD_X, _AHEAD_Y = np.array(list(DIRECTIONS.values()), np.float64).T


def walker_of(entity: Entity) -> Walker:
    return entity.get(Walker) or _PLAIN_WALKER


def scene_map(context: RunContext, boxes: Floats | Sequence[Box] = ()) -> CollisionMap:
    """The current scene's walls and shapes, and these boxes."""
    land = context.scene.tilemap
    return CollisionMap(land.blocked, boxes, geometry=land.geometry)


def collision_map_for(
    context: RunContext, body: Entity, also_avoiding: Iterable[Entity] = (), ignoring: Iterable[Entity] = ()
) -> CollisionMap:
    """The current scene's walls, and the bodies that are in this one's way."""
    return scene_map(context, obstacles(context, body, also_avoiding, ignoring))


def obstacles(
    context: RunContext, body: Entity, also_avoiding: Iterable[Entity] = (), ignoring: Iterable[Entity] = ()
) -> Floats:
    """A row for each body that is in this one's way, in the order of `Box`."""
    columns = context.world.columns
    slot = body.slot
    in_the_way = columns.active & columns.solid & (columns.family != columns.family[slot]) & columns.solid[slot]
    in_the_way &= (columns.layer & columns.mask[slot]) != 0
    in_the_way[[entity.slot for entity in also_avoiding]] = True
    in_the_way[[entity.slot for entity in ignoring]] = False
    return np.hstack((columns.position[in_the_way], columns.half[in_the_way]))


def entities_in(context: RunContext, box: Box, apart_from: Entity) -> list[Entity]:
    """The active entities that overlap a box, oldest first, but for one entity's family."""
    columns = context.world.columns
    count = len(context.world.slots)
    found = np.flatnonzero(np.abs(columns.position[:count, 0] - box[0]) < columns.half[:count, 0] + box[2] - SKIN)
    found = found[np.abs(columns.position[found, 1] - box[1]) < columns.half[found, 1] + box[3] - SKIN]
    found = found[columns.active[found] & (columns.family[found] != columns.family[apart_from.slot])]
    return context.world.at_slots(found[np.argsort(columns.order[found])].tolist()) if len(found) else []


def clear_line(context: RunContext, start: Point, end: Point) -> bool:
    """Whether no wall lies between two points."""
    return scene_map(context).raycast(start, end) is None


def falls(context: RunContext, entity: Entity) -> bool:
    return context.scene.movement == "platformer" and (
        entity is context.player or bool((b := entity.get(Body)) and b.falls)
    )


def walk(context: RunContext, entity: Entity, x: float, y: float) -> None:
    """Set its velocity, and turn it that way. Where it falls, up and down are left to gravity."""
    falling = falls(context, entity)
    entity.velocity = (x + 0.0, entity.velocity.y if falling else y + 0.0)  # adding 0.0 turns -0.0 into 0.0
    turn(entity, x, 0 if falling else y)


def turn(entity: Entity, x: float, y: float) -> None:
    if (facing := top_down.turned(entity.facing, x, y)) != entity.facing:
        entity.facing = facing


def turn_all(columns: Columns, slots: Slots, x: Floats, y: Floats) -> None:
    """`turn`, for many."""
    facings = columns.facing[slots]
    across = np.abs(x)
    down = np.abs(y)
    turning = _AHEAD_X[facings] * x + _AHEAD_Y[facings] * y < 0.9 * np.maximum(across, down)
    columns.facing[slots] = np.where(turning, np.where(across >= down, np.where(x > 0, 1, 3), (y > 0) * 2), facings)


def head_for(context: RunContext, entity: Entity, point: Point, speed: float) -> int:
    """Walk it towards a point, at the pace that lands on it after whole ticks. Gives their number: 0 if it is there."""
    offset = Vec(*point) - entity.position
    velocity, ticks = top_down.velocity_to_cover(Vec(offset.x, 0) if falls(context, entity) else offset, speed)
    walk(context, entity, *velocity)
    return ticks


def move_entities(context: RunContext, dt: float, moved_already: list[int], drifts: Mapping[int, Point]) -> None:
    """`top_down.move` in bulk, for all that do not fall. Two bodies that approach each other share the gap.

    `drifts` are added to the velocities of some slots, for this step only.
    """
    columns = context.world.columns
    count = len(context.world.slots)
    level = scene_map(context)
    position = columns.position[:count]
    half = columns.half[:count]
    steps = columns.velocity[:count] * dt
    for slot, drift in drifts.items():
        steps[slot] += (drift[0] * dt, drift[1] * dt)
    steps[np.flatnonzero(~columns.active[:count])] = 0
    if moved_already:
        steps[moved_already] = 0
    if not (farthest := max(steps.max(initial=0), -steps.min(initial=0))):
        return
    if farthest > (longest := max(level.width, level.height)):
        steps = np.clip(steps, -longest, longest)
    parents = _those_moving(np.flatnonzero(columns.has_children), steps)
    start = position[parents]
    heeds_walls = columns.has_body[:count] & (columns.mask[:count] & np.uint64(WALLS) != 0)
    if level.geometry and level.geometry.has_shapes:
        _glide_along_shapes(context, level, level.geometry.near_shapes, np.flatnonzero(heeds_walls), steps)
    pairs = _may_collide(context, steps)
    crossing = crossing_lines(position, half, steps)
    for axis in (0, 1):
        along = steps[:, axis]
        if len(near := np.flatnonzero(crossing[:, axis] & heeds_walls)):
            along[near] = level.sweep_many(position.take(near, 0), half.take(near, 0), along[near], axis)
        if len(pairs[0]):
            along = limit_by_bodies(position, half, along, pairs, axis)
        position[:, axis] += along
    if len(parents):
        _carry_children(context, parents, position[parents] - start)


def _glide_along_shapes(context: RunContext, level: CollisionMap, near: Mask, slots: Slots, steps: Floats) -> None:
    """Move those whose steps meet a shape, one by one, and take their steps out of the bulk."""
    columns = context.world.columns
    slots = _those_moving(slots, steps)
    is_large = (columns.half[slots] + np.abs(steps[slots])).max(axis=1) >= 1
    slots = slots[is_large | marked_at(near, columns.position[slots])]
    slots = slots[np.argsort(columns.order[slots])]
    rows = np.hstack((columns.position[slots], columns.half[slots], steps[slots])).tolist()
    meeting = [level.meets_shape(Box(*row[:4]), *row[4:]) for row in rows]
    if not len(slots := slots[np.array(meeting, np.bool_)]):
        return
    # A step may be turned any way, and those that go first may come nearer.
    reach = np.abs(steps).sum(axis=1, keepdims=True).repeat(2, axis=1)
    movers, others = _pairs(columns, slots[columns.solid[slots]], reach)
    for slot, row in zip(slots.tolist(), compress(rows, meeting), strict=True):
        beside = others[movers == slot]
        beside = beside[np.argsort(columns.order[beside])]
        own = scene_map(context, np.hstack((columns.position[beside], columns.half[beside]))) if len(beside) else level
        columns.position[slot] = own.glide(Box(*row[:4]), *row[4:])[:2]
    steps[slots] = 0


def _those_moving(slots: Slots, steps: Floats) -> Slots:
    return slots[(steps[slots, 0] != 0) | (steps[slots, 1] != 0)] if len(slots) else slots


def _may_collide(context: RunContext, steps: Floats) -> tuple[Slots, Slots]:
    columns = context.world.columns
    solids = np.flatnonzero(columns.active & columns.solid)
    if len(solids) < 2 or not len(movers := _those_moving(solids, steps)):
        return solids[:0], solids[:0]
    return _pairs(columns, movers, np.abs(steps))


def _pairs(columns: Columns, movers: Slots, reach: Floats) -> tuple[Slots, Slots]:
    """Each of these solid bodies, with each that could stop it if every slot moved as far as its reach."""
    solids = np.flatnonzero(columns.active & columns.solid)
    swept = columns.half[: len(reach)] + reach
    a, b = overlapping(columns.position[movers], swept[movers], columns.position[solids], swept[solids])
    a, b = movers[a], solids[b]
    collide = (columns.family[a] != columns.family[b]) & ((columns.mask[a] & columns.layer[b]) != 0)
    return a[collide], b[collide]


def _carry_children(context: RunContext, parents: Slots, moved: Floats) -> None:
    columns = context.world.columns
    for index in np.argsort(columns.order[parents]):
        (parent,) = context.world.at_slots([int(parents[index])])
        columns.position[[member.slot for member in parent.subtree()][1:]] += moved[index]


BODY = Mechanic(Body, ToTheSolver.MODELLED)
WALKER = Mechanic(Walker, ToTheSolver.MODELLED)
