"""Setting the player down in a scene."""

import math

from doorsmith.ecs.columns import Floats
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.doors import edges
from doorsmith.mechanics.interaction import touched_by_player
from doorsmith.mechanics.movement.bodies import collision_map_for, obstacles
from doorsmith.mechanics.movement.sliding import SLIDE
from doorsmith.model.components.door import Door
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.savegames.upgrade.positions import connected_to

_NEARBY = 4
"""In tiles."""


def place_player(context: RunContext, at: str | None, crossing: edges.Crossing | None = None) -> None:
    """At a place, beside an entity, or else at the scene's spawn; and never in a wall if there is room nearby."""
    player = context.player
    target = context.target(at)
    level = collision_map_for(context, player)
    body = Box.of(player)
    if isinstance(target, Entity) and (door := target.get(Door)) and door.edge:
        share = crossing["share"] if crossing else 0.0
        on_grid = context.scene.movement == "grid"
        player.position = edges.entry_point(level, body, Box.of(target), door.edge, share, on_grid)
        if crossing:
            edges.keep_velocity(context, crossing, door.edge)
        else:
            player.facing = target.facing
    elif isinstance(target, Entity) and target is not player:
        player.position, player.facing = level.beside(body, Box.of(target), target.facing)
    else:
        point = target if isinstance(target, tuple) else context.spawn_point()
        player.position = level.nearest_free(body.at(point)) or point
    if context.scene.movement == "grid":
        player.position = level.nearest_free(body.at(cell_centre(player.position))) or player.position
    elif context.scene.movement == "platformer" and player.facing in ("north", "south"):
        player.facing = "east"
    # What the player lands on counts as touched already, so arriving never sets off a touch door.
    context.state.touching = {entity.id for entity in touched_by_player(context)}


def player_is_stuck(context: RunContext) -> bool:
    return not collision_map_for(context, context.player).fits(Box.of(context.player))


def free_player(context: RunContext, walls_changed: bool) -> None:
    """After a load: out of a wall or a solid body that is new, and out of a space that new walls have sealed."""
    player, (width, height), land = context.player, context.scene.size, context.scene.tilemap
    if player.position.y >= height and land.geometry and land.geometry.open_bottom:
        return  # saved while falling out of the scene
    if 0 <= player.position.x < width and 0 <= player.position.y < height:
        is_stuck = player_is_stuck(context)
        body = Box.of(player)
        if not (is_stuck or walls_changed):
            return
        # Walls that play has built do not count: a script may have shut the player in on purpose.
        usable = connected_to(~(land.blocked & context.scene.bank.blocked), _points_of_interest(context))
        if not is_stuck and usable[int(body.y), int(body.x)]:
            return
        solids = obstacles(context, player)
        point = _on_entrance_side(context, body, solids) or CollisionMap(
            land.blocked | ~usable, solids, geometry=land.geometry
        ).nearest_free(body)
        if point:
            player.position = point
            SLIDE.clear(player)
            context.state.touching = {entity.id for entity in touched_by_player(context)}
            return
    place_player(context, _entrance(context))


def _entrance(context: RunContext) -> str | None:
    entrance = context.state.entrance
    return entrance[1] if entrance and entrance[0] == context.scene_id else None


def _points_of_interest(context: RunContext) -> list[Point]:
    """A space with none of these in it has no way out."""
    exits = [each.position for each in context.world if each.get(Door) or each in context.spawner.rules]
    return [context.spawn_point(), *context.scene.places.values(), *exits]


def _on_entrance_side(context: RunContext, body: Box, solids: Floats) -> Point | None:
    """A free spot close by that leads to where the player came in, so that a new gate is not passed for nothing."""
    blocked = context.scene.tilemap.blocked.copy()
    for solid in solids.tolist():
        if (box := Box(*solid)).distance(body) < _NEARBY:
            columns, rows = box.cells()
            blocked[max(rows.start, 0) : max(rows.stop, 0), max(columns.start, 0) : max(columns.stop, 0)] = True
    side = connected_to(~blocked, [context.point(_entrance(context)) or context.spawn_point()])
    point = CollisionMap(~side, solids, geometry=context.scene.tilemap.geometry).nearest_free(body)
    return point if point and math.dist(point, body[:2]) < _NEARBY else None
