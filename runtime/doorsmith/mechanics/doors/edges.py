"""Crossing the edge of a scene into the one beside it."""

import math
from typing import Any

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import walker_of
from doorsmith.mechanics.movement.falling import runner_of
from doorsmith.model.base import DIRECTIONS, Facing
from doorsmith.physics.box import Box, CollisionMap, Point
from doorsmith.scenes.stage import Stage

Crossing = dict[str, Any]
"""How the player went through an edge door, as JSON data, since a move that is pending is saved."""

_CLEARANCE = 0.02
_LEAST_RISE = 1.0
"""Tiles that a jump through a top edge still rises: enough to land beside a hole in a floor."""


def along_axis(edge: Facing) -> int:
    return 0 if edge in ("north", "south") else 1


def crossing(player: Entity, door: Entity, edge: Facing) -> Crossing:
    box, axis = Box.of(door), along_axis(edge)
    return {
        "share": (Box.of(player)[axis] - box[axis]) / (box[2 + axis] or 1),
        "velocity": list(player.velocity),
        "climbing": runner_of(player).climbing,
    }


def is_heading_out(stage: Stage, edge: Facing) -> bool:
    player, (dx, dy) = stage.player, DIRECTIONS[edge]
    x, y = player._notes.get("bump") or player.velocity
    if edge == "south" and stage.scene.movement == "platformer" and not runner_of(player).climbing:
        return bool(y >= 0)  # the bottom of the scene has stopped the fall, but it is no floor here
    return bool(x * dx + y * dy > 0)


def mouth(ground: CollisionMap, body: Box, door: Box, edge: Facing, share: float, on_grid: bool) -> Point:
    """Where a body comes in by an edge door. `share` runs from -1 at one end of the door to 1 at the other."""
    axis, inwards = along_axis(edge), -sum(DIRECTIONS[edge])
    slack = max(door[2 + axis] - body[2 + axis], 0)
    along = door[axis] + min(max(share * door[2 + axis], -slack), slack)
    rim, half = door[1 - axis] - inwards * door[3 - axis], body[3 - axis]
    # Clear of the door if there is room, or else in the outermost cell, which is open.
    depths = [0.5] if on_grid else [2 * door[3 - axis] + half + _CLEARANCE, max(half, 0.5)]
    spots = [body.at((rim + inwards * depth, along) if axis else (along, rim + inwards * depth)) for depth in depths]
    spot = next(filter(ground.fits, spots), spots[-1])
    return ground.nearest_free(spot) or (spot.x, spot.y)


def carry_on(stage: Stage, came: Crossing, edge: Facing) -> None:
    """Give the player the speed that they left with. `edge` is the one that they came in by."""
    player, (x, y) = stage.player, came["velocity"]
    if stage.scene.movement == "platformer":
        if came["climbing"]:
            player._notes["runner"] = list(runner_of(player)._replace(climbing=True)[3:])
        elif edge == "south":
            y = min(y, -math.sqrt(2 * walker_of(player).gravity * _LEAST_RISE))
    if stage.scene.movement != "grid":
        player.velocity = (x, y)
