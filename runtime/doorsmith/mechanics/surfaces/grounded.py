"""Finding the bodies that surfaces act on."""

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.model.scene.geometry import Geometry
from doorsmith.physics.bulk import marked_at
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.column_sync import WALLS


def bodies_on_surfaces(context: RunContext, geometry: Geometry, ahead: float = 0.0) -> list[Entity]:
    """Those whose middles may be on a surface, now or `ahead` seconds from now, oldest first.

    Surfaces act on the player, and on solid bodies that walls stop. From the side, those must also fall.
    """
    columns = context.world.columns
    if listing := context.world.listing():
        is_side_view = context.scene.movement == "platformer"
        cells = geometry.surfaced
        bottom, right = cells.shape[0] - 1, cells.shape[1] - 1
        found = []
        for row in listing.oldest_first:
            is_grounded = (row.falls if is_side_view else row.solid) and row.mask & WALLS and row.family == row.order
            if is_grounded or row.entity is context.player:
                x = columns.x[row.slot] + columns.vx[row.slot] * ahead
                y = columns.y[row.slot] + columns.vy[row.slot] * ahead
                if cells[int(min(max(y, 0), bottom)), int(min(max(x, 0), right))]:
                    found.append(row.entity)
        return found
    grounded = columns.falls if context.scene.movement == "platformer" else columns.solid
    grounded = grounded & (columns.mask & np.uint64(WALLS) != 0) & (columns.family == columns.order)
    grounded[context.player.slot] = True
    slots = np.flatnonzero(grounded & columns.active)
    there = columns.position[slots] + columns.velocity[slots] * ahead
    slots = slots[marked_at(geometry.surfaced, there)]
    return context.world.at_slots(slots[np.argsort(columns.order[slots])].tolist())


def is_on_raft(context: RunContext, entity: Entity) -> bool:
    """From above, whether its middle is on a one-way body, which keeps it off the ground."""
    columns = context.world.columns
    if context.scene.movement == "platformer" or ((listing := context.world.listing()) and not listing.one_way):
        return False
    if not len(rafts := np.flatnonzero(columns.one_way & columns.active)):
        return False
    return bool((np.abs(columns.position[rafts] - entity.position) <= columns.half[rafts]).all(axis=1).any())
