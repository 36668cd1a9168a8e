"""Bodies: finding what is in their way, and setting them walking."""

import math
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Columns, Floats, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.listing import Row
from doorsmith.ecs.vec import Vec, new_tuple
from doorsmith.mechanics.base.declarations import Mechanic, ToTheSolver
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics import top_down
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.live_tilemap import LiveTilemap

_PLAIN_WALKER = Walker.model_construct()
_AHEAD_X, _AHEAD_Y = np.array(list(DIRECTIONS.values()), np.float64).T


def walker_of(entity: Entity) -> Walker:
    return entity.get(Walker) or _PLAIN_WALKER


def scene_map(context: RunContext, boxes: Floats | Sequence[Box] = ()) -> CollisionMap:
    """The current scene's walls and shapes, and these boxes."""
    land = context.scene.tilemap
    return CollisionMap(land.blocked, boxes, None, None, land.geometry) if len(boxes) else land.derived(_bare_map)


def _bare_map(land: LiveTilemap) -> CollisionMap:
    return CollisionMap(land.blocked, (), None, None, land.geometry)


def collision_map_for(
    context: RunContext, body: Entity, also_avoiding: Collection[Entity] = (), ignoring: Collection[Entity] = ()
) -> CollisionMap:
    """The current scene's walls, and the bodies that are in this one's way."""
    if not also_avoiding and (listing := context.world.listing()) and (row := listing.by_slot.get(body.slot)):
        return scene_map(context, boxes_in_the_way(context, row, listing.solid, ignoring))
    return scene_map(context, obstacles(context, body, also_avoiding, ignoring))


def boxes_in_the_way(
    context: RunContext, body: Row, others: list[Row], ignoring: Collection[Entity], within: float = math.inf
) -> list[Box]:
    """Of those others that stop this body, and are no further off than `within` tiles along either axis."""
    columns = context.world.columns
    xs, ys = columns.x, columns.y
    x, y, across, down = xs[body.slot], ys[body.slot], body.half_width, body.half_height
    return [
        new_tuple(Box, (xs[other.slot], ys[other.slot], other.half_width, other.half_height))
        for other in (others if body.solid else ())
        if abs(xs[other.slot] - x) <= other.half_width + across + within
        and abs(ys[other.slot] - y) <= other.half_height + down + within
        and body.heeds(other)
        and other.entity not in ignoring
    ]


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


def entities_in(context: RunContext, box: Box, apart_from: Entity, having: type | None = None) -> list[Entity]:
    """The active entities that overlap a box, oldest first, but for one entity's family. `having` is a component."""
    world = context.world
    columns = world.columns
    x, y, across, down = box
    family = columns.families[apart_from.slot]
    if listing := world.listing():
        xs, ys = columns.x, columns.y
        left, right = x - across - listing.reach, x + across + listing.reach
        return [
            row.entity
            for row in (listing.having(having) if having else listing.oldest_first)
            if left < xs[row.slot] < right
            and abs(xs[row.slot] - x) < row.half_width + across - SKIN
            and abs(ys[row.slot] - y) < row.half_height + down - SKIN
            and row.family != family
        ]
    position, half = columns.position[: len(world.slots)], columns.half
    found = (np.abs(position[:, 0] - x) < columns.derived(_largest_half_width) + across).nonzero()[0]
    found = found[np.abs(position[found, 1] - y) < half[found, 1] + down - SKIN]
    found = found[columns.family[found] != family]
    if len(found):
        found = found[columns.active[found] & (np.abs(position[found, 0] - x) < half[found, 0] + across - SKIN)]
    entities = world.at_slots(found[np.argsort(columns.order[found])].tolist()) if len(found) else []
    return [each for each in entities if each.get(having) is not None] if having else entities


def _largest_half_width(columns: Columns) -> float:
    return float(columns.half[:, 0].max())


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


def head_all_along(columns: Columns, slots: Slots, x: Floats, y: Floats, speed: Floats) -> Floats:
    """`head_for`, for many, each given the offset to its point. Gravity is left to the caller."""
    distance = np.sqrt(x * x + y * y)
    going = (speed > 0) & (distance > SKIN)
    ticks = np.ceil(np.divide(distance, speed * TICK, out=np.zeros(len(x)), where=going) - 1e-6)
    seconds = np.where(ticks > 0, ticks * TICK, np.inf)
    columns.velocity[slots, 0] = x = x / seconds + 0.0
    columns.velocity[slots, 1] = y = y / seconds + 0.0
    facings = columns.facing[slots]
    across = np.abs(x)
    down = np.abs(y)
    turning = _AHEAD_X[facings] * x + _AHEAD_Y[facings] * y < 0.9 * np.maximum(across, down)
    columns.facing[slots] = np.where(turning, np.where(across >= down, np.where(x > 0, 1, 3), (y > 0) * 2), facings)
    return ticks


def head_for(context: RunContext, entity: Entity, point: Point, speed: float) -> int:
    """Walk it towards a point, at the pace that lands on it after whole ticks. Gives their number: 0 if it is there."""
    offset = Vec(*point) - entity.position
    velocity, ticks = top_down.velocity_to_cover(Vec(offset.x, 0) if falls(context, entity) else offset, speed)
    walk(context, entity, *velocity)
    return ticks


BODY = Mechanic(Body, ToTheSolver.MODELLED)
WALKER = Mechanic(Walker, ToTheSolver.MODELLED)
