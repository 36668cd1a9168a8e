"""Drawing bodies with their feet on a slope. A box stands on one by its corner, which leaves its middle in the air."""

import numpy as np

from doorsmith.ecs.columns import Floats, Slots
from doorsmith.mechanics.movement.falling import platformer_map
from doorsmith.physics.box import Box
from doorsmith.physics.bulk import marked_at
from doorsmith.physics.casts import WALKABLE
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.slopes import STEEPEST
from doorsmith.scenes.context import RunContext

_FEET = 0.3
"""The width of a sprite's feet, as a share of its body's."""
_LIFT = 0.1
"""Casts begin this much higher, since a position between two ticks may cut the corner of a hill."""


def sink_onto_slopes(context: RunContext, slots: Slots, positions: Floats) -> None:
    """Lower the positions of the falling bodies among these slots."""
    geometry = context.scene.tilemap.geometry
    if not (geometry and geometry.has_shapes and context.scene.movement == "platformer"):
        return
    columns = context.world.columns
    falls = columns.falls[slots] | (slots == context.player.slot)
    level = platformer_map(context)
    for row in np.flatnonzero(falls & marked_at(geometry.near_shapes, positions)).tolist():
        positions[row, 1] += _sinking(level, Box(*positions[row].tolist(), *columns.half[slots[row]].tolist()))


def _sinking(level: CollisionMap, box: Box) -> float:
    """How much lower its feet would rest than its corner. It fades out as the box leaves the ground."""
    deepest = STEEPEST * box.half_width
    reach = _LIFT + 2 * deepest
    raised = box.shifted(0, -_LIFT)
    corner = level.cast(raised, 0, reach, platforms_stop=True)
    feet = corner and level.cast(raised._replace(half_width=box.half_width * _FEET), 0, reach, platforms_stop=True)
    if not (corner and feet and (corner.piece.slants or feet.piece.slants) and feet.ny < WALKABLE):
        return 0.0
    height = max(corner.share * reach - _LIFT, 0)
    gap = (feet.share - corner.share) * reach
    return max(gap - height, 0) if gap <= deepest else 0.0
