"""Steering a crowd of chasers, seen from above, by one field of distances for each target and size of body."""

import numpy as np

from doorsmith.ecs.columns import Columns, Floats, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.ecs.vec import Vec
from doorsmith.mechanics.ai.ai_movement import THINK_TICKS, add_sway
from doorsmith.mechanics.ai.brain_memory import note_stopped
from doorsmith.mechanics.ai.walk_queue import WalkQueue
from doorsmith.mechanics.movement.bodies import head_all_along, scene_map
from doorsmith.navigation.distance_field import DistanceField, TileLattice
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.column_sync import WALLS

CROWD = 100
"""From this many creatures that can chase, they share their routes. Recordings depend on it."""
_MOST_FIELDS = 64


def _count_chasers(columns: Columns) -> int:
    return int(np.count_nonzero(columns.can_chase & columns.active))


class CrowdChase:
    """The fields only save time: each is a function of the scene, its solid bodies and the target's tile."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._fields: dict[object, tuple[object, DistanceField]] = {}
        """Each with what its lattice was made from."""

    def is_crowded(self) -> bool:
        world = self._context.world
        return self._context.scene.movement != "platformer" and world.columns.derived(_count_chasers) >= CROWD

    def steer(self, target: str, queue: WalkQueue) -> None:
        context = self._context
        columns = context.world.columns
        slots, minds = queue.take()
        here = columns.position.take(slots, axis=0)
        aims = here if (goal := context.target(target)) is None else self._aims(slots, here, target, goal)
        speed, _, most_sleep = columns.gait.take(slots, axis=0).T[3:]
        ticks = head_all_along(columns, slots, aims[:, 0] - here[:, 0], aims[:, 1] - here[:, 1], speed)
        sleep = np.where(ticks > 0, np.minimum(ticks, THINK_TICKS), THINK_TICKS)
        columns.wake[slots] = context.state.tick + np.maximum(1, np.minimum(sleep, most_sleep))
        for slot, state, memory in minds:
            memory["wake"] = columns.wake.item(slot)
            memory.pop("route", None)
            note_stopped(state, memory, not (columns.vx[slot] or columns.vy[slot]))
            if state.sway:
                (entity,) = context.world.at_slots([slot])
                add_sway(context, entity, state, memory, memory["wake"] - context.state.tick)

    def _aims(self, slots: Slots, here: Floats, target: str, goal: Entity | Vec) -> Floats:
        """The point that each heads for."""
        columns = self._context.world.columns
        point = goal.position if isinstance(goal, Entity) else goal
        aims = np.full_like(here, point)
        masks, solid, halves = columns.mask[slots], columns.solid[slots], columns.half.take(slots, axis=0)
        left = columns.has_body[slots] & (masks & np.uint64(WALLS) != 0)
        while left[first := left.argmax()]:
            alike = left & (masks == masks[first]) & (solid == solid[first])
            alike &= (halves[:, 0] == halves[first, 0]) & (halves[:, 1] == halves[first, 1])
            left &= ~alike
            rows = np.flatnonzero(alike)
            aims[rows] = self._field(int(slots[first]), target, goal, point).aims(here[rows], point)
        return aims

    def _field(self, slot: int, target: str, goal: Entity | Vec, point: Vec) -> DistanceField:
        """For bodies like the one in this slot. Creatures and the player are no obstacles to it."""
        context = self._context
        columns = context.world.columns
        in_the_way = columns.solid & columns.active & (columns.wake == 0) & (columns.family == columns.order)
        in_the_way[[context.player.slot, *([goal.slot] if isinstance(goal, Entity) else [])]] = False
        others = np.flatnonzero(in_the_way & columns.solid[slot])
        others = others[columns.layer[others] & columns.mask[slot] != 0]
        boxes = np.hstack((columns.position[others], columns.half[others]))
        half = columns.half_width[slot], columns.half_height[slot]
        key = target, half, columns.mask.item(slot), columns.solid.item(slot)
        land = context.scene.tilemap
        source = land, land.revision, land.geometry, boxes.tobytes()
        old_source, field = self._fields.get(key, (None, None))
        lattice = field.lattice if field and source == old_source else TileLattice(scene_map(context, boxes), *half)
        if field is None or field.lattice is not lattice or field.goal != lattice.node_at(point):
            if len(self._fields) >= _MOST_FIELDS:
                self._fields.clear()
            field = DistanceField(lattice, lattice.node_at(point))
            self._fields[key] = source, field
        return field
