"""Rays and boxes that scripts send through a scene."""

import math
from typing import NamedTuple

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.model.scene.pieces import Piece
from doorsmith.physics import casts
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import RAY, CollisionMap
from doorsmith.scenes.context import RunContext

_FARTHEST = 1e6


class CastHit(NamedTuple):
    """What a ray or a box met first."""

    point: Vec
    """Where the ray, or the box's centre, stopped."""
    normal: Vec
    """The unit vector that points out of the edge that was met."""
    distance: float
    entity: Entity | None
    """None for a wall, a shape, a platform or the scene's edge."""


def cast(
    context: RunContext, start: Point, end: Point, size: Point, bodies: bool, platforms: bool, ignore: Entity | None
) -> CastHit | None:
    if not all(abs(number) <= _FARTHEST for number in (*start, *end, *size)) or min(size) < 0:
        raise ValueError(f"a cast needs points within a million tiles and a size of 0 or more, not {start, end, size}")
    box = Box(*start, max(size[0] / 2, RAY), max(size[1] / 2, RAY))
    dx, dy = end[0] - start[0], end[1] - start[1]
    land = context.scene.tilemap
    contact = CollisionMap(land.blocked, (), *land.footholds()).cast(box, dx, dy, platforms)
    entity = None
    owners = _solid_bodies(context, box, dx, dy, ignore) if bodies else {}
    if (met := casts.first_contact(box, dx, dy, owners)) and (contact is None or met.share <= contact.share):
        contact, entity = met, owners[met.piece]
    if contact is None:
        return None
    point = Vec(start[0] + dx * contact.share, start[1] + dy * contact.share)
    distance = math.sqrt(dx * dx + dy * dy) * contact.share
    return CastHit(point, Vec(contact.nx + 0.0, contact.ny + 0.0), distance, entity)


def _solid_bodies(context: RunContext, box: Box, dx: float, dy: float, ignore: Entity | None) -> dict[Piece, Entity]:
    """Those near the way. Of two in one place, the older."""
    columns = context.world.columns
    bounds = casts.swept(box, dx, dy)
    near = (columns.position - columns.half <= bounds[2:]) & (columns.position + columns.half >= bounds[:2])
    wanted = near.all(axis=1) & columns.active & columns.solid
    if ignore is not None and ignore.alive:
        wanted &= columns.family != columns.family[ignore.slot]
    slots = np.flatnonzero(wanted)
    owners: dict[Piece, Entity] = {}
    for entity in context.world.at_slots(slots[np.argsort(columns.order[slots])].tolist()):
        owners.setdefault(Piece(*casts.swept(Box.of(entity), 0, 0)), entity)
    return owners
