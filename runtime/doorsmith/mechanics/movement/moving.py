"""Moving every body that does not fall by its velocity: one by one if few move, or else in bulk."""

from collections.abc import Mapping
from itertools import compress

import numpy as np

from doorsmith.ecs.columns import Columns, Floats, Slots
from doorsmith.ecs.listing import Listing, Row
from doorsmith.ecs.vec import new_tuple
from doorsmith.mechanics.movement.bodies import scene_map
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.bulk import crossing_lines, limit_by_bodies, marked_at, overlapping
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.entities.column_sync import WALLS

_FEW_MOVERS = 16
_Steps = dict[Row, list[float]]
_STILL = [0.0, 0.0]


class _BodyKinds:
    """What the bulk path needs of the columns that seldom change."""

    def __init__(self, columns: Columns) -> None:
        self.inactive = np.flatnonzero(~columns.active & (columns.order > 0))
        self.parents = np.flatnonzero(columns.has_children)
        self.solids = np.flatnonzero(columns.active & columns.solid)
        self.heeds_walls = columns.has_body & (columns.mask & np.uint64(WALLS) != 0)


def move_entities(context: RunContext, dt: float, moved_already: list[int], drifts: Mapping[int, Point]) -> None:
    """`top_down.move`, for all that do not fall. Two bodies that approach each other share the gap.

    `drifts` are added to the velocities of some slots, for this step only.
    """
    if listing := context.world.listing():
        steps = _listed_steps(context.world.columns, listing, dt, moved_already, drifts)
        if not steps:
            return
        if len(steps) <= _FEW_MOVERS and _are_plain(context, steps):
            _move_one_by_one(context, listing, steps)
            return
    _move_in_bulk(context, dt, moved_already, drifts)


def _listed_steps(
    columns: Columns, listing: Listing, dt: float, moved_already: list[int], drifts: Mapping[int, Point]
) -> _Steps:
    vx, vy = columns.vx, columns.vy
    steps = {}
    for slot, row in listing.by_slot.items():
        if (vx[slot] or vy[slot]) and slot not in moved_already:
            steps[row] = [vx[slot] * dt + 0.0, vy[slot] * dt + 0.0]
    for slot, (drift_x, drift_y) in drifts.items():
        if slot not in moved_already and (drifting := listing.by_slot.get(slot)):
            steps[drifting] = [vx[slot] * dt + drift_x * dt, vy[slot] * dt + drift_y * dt]
    return steps


def _are_plain(context: RunContext, steps: _Steps) -> bool:
    """Whether each step is inside the scene, and meets no shape. Only the bulk path takes the others."""
    columns = context.world.columns
    width, height = context.scene.size
    geometry = context.scene.tilemap.geometry
    shapes = scene_map(context) if geometry and geometry.has_shapes else None
    for row, (dx, dy) in steps.items():
        x, y = columns.x[row.slot], columns.y[row.slot]
        if not (0 <= x < width and 0 <= y < height and 0 <= x + dx < width and 0 <= y + dy < height):
            return False
        if shapes and row.has_body and row.mask & WALLS and shapes.meets_shape(Box.of(row.entity), dx, dy):
            return False
    return True


def _move_one_by_one(context: RunContext, listing: Listing, steps: _Steps) -> None:
    """It gives the bulk path's results to the last bit, so it keeps the order of that arithmetic."""
    columns = context.world.columns
    walls = scene_map(context).cells_alone()
    xs, ys = centres = columns.x, columns.y
    parents = [row.slot for row in steps if row.entity.record.children]
    start = columns.position[parents] if parents else None
    pairs = _listed_pairs(columns, listing, steps)
    for axis in (0, 1):
        for row, step in steps.items():
            if step[axis] and row.has_body and row.mask & WALLS:
                box = new_tuple(Box, (xs[row.slot], ys[row.slot], row.half_width, row.half_height))
                step[axis] = walls.sweep(box, step[axis], axis)
        limited: dict[Row, float] = {}
        for mover, other in pairs:
            step_left = _step_up_to(mover, other, steps, axis)
            limited[mover] = min(limited.get(mover, step_left), step_left, key=abs)
        for row, step in steps.items():
            centres[axis][row.slot] += limited.get(row, step[axis])
    if start is not None:
        _carry_children(context, np.array(parents), columns.position[parents] - start)


def _listed_pairs(columns: Columns, listing: Listing, steps: _Steps) -> list[tuple[Row, Row]]:
    """As `_may_collide`."""
    xs, ys = columns.x, columns.y
    margin = listing.reach
    for dx, dy in steps.values():
        margin += abs(dx) + abs(dy)
    pairs = []
    for mover, (dx, dy) in steps.items():
        if not mover.solid:
            continue
        x, y, across, down = xs[mover.slot], ys[mover.slot], mover.half_width + abs(dx), mover.half_height + abs(dy)
        left, right = x - across - margin, x + across + margin
        for other in listing.solid:
            if left < xs[other.slot] < right and other is not mover:
                other_dx, other_dy = steps.get(other, _STILL)
                if (
                    abs(y - ys[other.slot]) < down + (other.half_height + abs(other_dy)) - SKIN
                    and abs(x - xs[other.slot]) < across + (other.half_width + abs(other_dx)) - SKIN
                    and mover.heeds(other)
                ):
                    pairs.append((mover, other))
    return pairs


def _step_up_to(mover: Row, other: Row, steps: _Steps, axis: int) -> float:
    """As `limit_by_bodies`, for one pair."""
    step = steps[mover][axis]
    box, its = Box.of(mover.entity), Box.of(other.entity)
    sign = 1 if step > 0 else -1
    gap = sign * (its[axis] - box[axis]) - (its[2 + axis] + box[2 + axis])
    closing = abs(step) + max(-sign * steps.get(other, _STILL)[axis], 0)
    is_level = abs(its[1 - axis] - box[1 - axis]) < its[3 - axis] + box[3 - axis] - SKIN
    if step and is_level and -SKIN < gap < closing:
        return sign * min(abs(step), max(gap, 0) * (abs(step) / closing))
    return step


def _move_in_bulk(context: RunContext, dt: float, moved_already: list[int], drifts: Mapping[int, Point]) -> None:
    columns = context.world.columns
    count = len(context.world.slots)
    level = scene_map(context)
    position = columns.position[:count]
    half = columns.half[:count]
    steps = columns.velocity[:count] * dt
    for slot, drift in drifts.items():
        steps[slot] += (drift[0] * dt, drift[1] * dt)
    kinds = columns.derived(_BodyKinds)
    if len(kinds.inactive):
        steps[kinds.inactive] = 0
    if moved_already:
        steps[moved_already] = 0
    sizes = np.abs(steps)
    if not (farthest := np.maximum.reduce(sizes, None, initial=0)):
        return
    if farthest > (longest := max(level.width, level.height)):
        steps = np.clip(steps, -longest, longest)
    parents = _those_moving(kinds.parents, steps)
    start = position[parents]
    heeds_walls = kinds.heeds_walls
    if level.geometry and level.geometry.has_shapes:
        _glide_along_shapes(context, level, level.geometry.near_shapes, np.flatnonzero(heeds_walls), steps)
    pairs = _may_collide(context, steps)
    crossing = crossing_lines(position, half, steps, sizes)
    crossing &= heeds_walls[:count]
    for axis in (0, 1):
        along = steps[:, axis]
        if len(near := crossing[axis].nonzero()[0]):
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
    solids = columns.derived(_BodyKinds).solids
    if len(solids) < 2 or not len(movers := _those_moving(solids, steps)):
        return solids[:0], solids[:0]
    return _pairs(columns, movers, np.abs(steps))


def _pairs(columns: Columns, movers: Slots, reach: Floats) -> tuple[Slots, Slots]:
    """Each of these solid bodies, with each that could stop it if every slot moved as far as its reach."""
    solids = columns.derived(_BodyKinds).solids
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
