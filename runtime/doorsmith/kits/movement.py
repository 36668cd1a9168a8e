"""Steering the player, and moving every entity by its velocity."""

from collections.abc import Iterable

import numpy as np

from doorsmith.ecs.columns import Floats, Slots
from doorsmith.ecs.entity import Entity
from doorsmith.kits.collision import limit_by_bodies, limit_by_walls, overlapping
from doorsmith.kits.ground import Ground
from doorsmith.model.base import DIRECTIONS
from doorsmith.scenes.mirrors import WALLS
from doorsmith.scenes.stage import Stage

WALKING_SPEED = 5.0
"""Tiles a second."""


def ground_for(stage: Stage, body: Entity, also_avoiding: Iterable[Entity] = ()) -> Ground:
    """The current scene's walls, and the bodies that are in this one's way."""
    columns, slot = stage.world.columns, body.slot
    in_the_way = columns.active & columns.solid & (columns.family != columns.family[slot]) & columns.solid[slot]
    in_the_way &= (columns.layer & columns.mask[slot]) != 0
    in_the_way[[entity.slot for entity in also_avoiding]] = True
    return Ground(stage.scene._land.blocked, np.hstack((columns.position[in_the_way], columns.half[in_the_way])))


def steer_player(stage: Stage) -> None:
    player, (x, y) = stage.player, stage.controls.move
    player.velocity = (x * WALKING_SPEED + 0.0, y * WALKING_SPEED + 0.0)  # adding 0.0 turns -0.0 into 0.0
    ahead_x, ahead_y = DIRECTIONS[player.facing]
    # On a diagonal the player keeps facing the same way, so the sprite does not flicker.
    if (x or y) and ahead_x * x + ahead_y * y < 0.9 * max(abs(x), abs(y)):
        player.facing = ("east" if x > 0 else "west") if abs(x) >= abs(y) else ("south" if y > 0 else "north")


def move_entities(stage: Stage, dt: float) -> None:
    """One axis after the other, so that a body slides along what stops it."""
    columns, blocked = stage.world.columns, stage.scene._land.blocked
    movers = np.flatnonzero(columns.active & ((columns.velocity[:, 0] != 0) | (columns.velocity[:, 1] != 0)))
    if not len(movers):
        return
    start = columns.position[movers]
    steps = np.zeros_like(columns.position)
    longest = float(max(blocked.shape))
    steps[movers] = np.clip(columns.velocity[movers] * dt, -longest, longest)
    bodies = movers[columns.has_body[movers]]
    pairs = _may_collide(stage, bodies, steps)
    walled = bodies[(columns.mask[bodies] & np.uint64(WALLS)) != 0]
    for axis in (0, 1):
        along = steps[:, axis]
        if along.any():
            along[walled] = limit_by_walls(blocked, columns.position[walled], columns.half[walled], along[walled], axis)
            if len(pairs[0]):
                along = limit_by_bodies(columns.position, columns.half, along, pairs, axis)
            columns.position[:, axis] += along
    _carry_children(stage, movers, columns.position[movers] - start)


def _may_collide(stage: Stage, bodies: Slots, steps: Floats) -> tuple[Slots, Slots]:
    columns = stage.world.columns
    movers, solids = bodies[columns.solid[bodies]], np.flatnonzero(columns.active & columns.solid)
    swept = columns.half + np.abs(steps)
    a, b = overlapping(columns.position[movers], swept[movers], columns.position[solids], swept[solids])
    a, b = movers[a], solids[b]
    collide = (columns.family[a] != columns.family[b]) & ((columns.mask[a] & columns.layer[b]) != 0)
    return a[collide], b[collide]


def _carry_children(stage: Stage, movers: Slots, moved: Floats) -> None:
    columns = stage.world.columns
    parents = np.flatnonzero(columns.has_children[movers])
    for index in parents[np.argsort(columns.order[movers[parents]])]:
        (parent,) = stage.world.at_slots([int(movers[index])])
        columns.position[[member.slot for member in parent.subtree()][1:]] += moved[index]
