"""Crossing the edge of a scene into the one beside it."""

from typing import Any

from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.movement.bodies import walker_of
from doorsmith.mechanics.movement.falling import JUMP, JumpState, platformer_state
from doorsmith.mechanics.movement.sliding import BUMP
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import takeoff_speed
from doorsmith.scenes.context import RunContext

Crossing = dict[str, Any]
"""How the player went through an edge door, as JSON data, since a move that is pending is saved."""

_CLEARANCE = 0.02
LEAST_RISE = 1.0
"""Tiles that a jump through a top edge still rises: enough to land beside a hole in a floor."""


def along_axis(edge: Facing) -> int:
    return 0 if edge in ("north", "south") else 1


def share_along(player: Box, door: Box, edge: Facing) -> float:
    axis = along_axis(edge)
    return (player[axis] - door[axis]) / (door[2 + axis] or 1)


def entry_speed(vy: float, edge: Facing, gravity: float) -> float:
    """Downwards, for one who comes into a platformer scene and is not on a ladder."""
    return min(vy, -takeoff_speed(LEAST_RISE, gravity)) if edge == "south" else vy


def crossing(player: Entity, door: Entity, edge: Facing) -> Crossing:
    return {
        "share": share_along(Box.of(player), Box.of(door), edge),
        "velocity": list(player.velocity),
        "climbing": platformer_state(player).climbing,
    }


def is_heading_out(context: RunContext, edge: Facing) -> bool:
    player, (dx, dy) = context.player, DIRECTIONS[edge]
    x, y = BUMP.get(player) or player.velocity
    if edge == "south" and context.scene.movement == "platformer" and not platformer_state(player).climbing:
        return bool(y >= 0)  # the bottom of the scene has stopped the fall, but it is no floor here
    return bool(x * dx + y * dy > 0)


def entry_point(level: CollisionMap, body: Box, door: Box, edge: Facing, share: float, on_grid: bool) -> Point:
    """Where a body comes in by an edge door. `share` runs from -1 at one end of the door to 1 at the other."""
    axis = along_axis(edge)
    inwards = -sum(DIRECTIONS[edge])
    slack = max(door[2 + axis] - body[2 + axis], 0)
    along = door[axis] + min(max(share * door[2 + axis], -slack), slack)
    rim = door[1 - axis] - inwards * door[3 - axis]
    half = body[3 - axis]
    # Clear of the door if there is room, or else in the outermost cell, which is open.
    depths = [0.5] if on_grid else [2 * door[3 - axis] + half + _CLEARANCE, max(half, 0.5)]
    spots = [body.at((rim + inwards * depth, along) if axis else (along, rim + inwards * depth)) for depth in depths]
    spot = next(filter(level.fits, spots), spots[-1])
    return level.nearest_free(spot) or (spot.x, spot.y)


def keep_velocity(context: RunContext, came: Crossing, edge: Facing) -> None:
    """Give the player the speed that they left with. `edge` is the one that they came in by."""
    player, (x, y) = context.player, came["velocity"]
    if context.scene.movement == "platformer":
        if came["climbing"]:
            JUMP.set(player, (JUMP.get(player) or JumpState())._replace(climbing=True))
        else:
            y = entry_speed(y, edge, walker_of(player).gravity)
    if context.scene.movement != "grid":
        player.velocity = (x, y)
