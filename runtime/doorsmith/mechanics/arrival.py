"""Setting the player down in a scene."""

import math

from doorsmith.ecs.columns import Floats
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.doors import edges
from doorsmith.mechanics.interaction import touched_by_player
from doorsmith.mechanics.movement.bodies import collision_map_for, obstacles
from doorsmith.mechanics.movement.sliding import SLIDE
from doorsmith.model.components import Door
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.updates.positions import connected_to

_NEARBY = 4
"""In tiles."""


def place_player(stage: Stage, at: str | None, crossing: edges.Crossing | None = None) -> None:
    """At a place, beside an entity, or else at the scene's spawn; and never in a wall if there is room nearby."""
    player, target = stage.player, stage.target(at)
    level, body = collision_map_for(stage, player), Box.of(player)
    if isinstance(target, Entity) and (door := target.get(Door)) and door.edge:
        share, on_grid = crossing["share"] if crossing else 0.0, stage.scene.movement == "grid"
        player.position = edges.entry_point(level, body, Box.of(target), door.edge, share, on_grid)
        if crossing:
            edges.keep_velocity(stage, crossing, door.edge)
        else:
            player.facing = target.facing
    elif isinstance(target, Entity) and target is not player:
        player.position, player.facing = level.beside(body, Box.of(target), target.facing)
    else:
        point = target if isinstance(target, tuple) else stage.spawn_point()
        player.position = level.nearest_free(body.at(point)) or point
    if stage.scene.movement == "grid":
        player.position = level.nearest_free(body.at(cell_centre(player.position))) or player.position
    elif stage.scene.movement == "platformer" and player.facing in ("north", "south"):
        player.facing = "east"
    # What the player lands on counts as touched already, so arriving never sets off a touch door.
    stage.state.touching = {entity.id for entity in touched_by_player(stage)}


def player_is_stuck(stage: Stage) -> bool:
    return not collision_map_for(stage, stage.player).fits(Box.of(stage.player))


def free_player(stage: Stage, walls_changed: bool) -> None:
    """After a load: out of a wall or a solid body that is new, and out of a space that new walls have sealed."""
    player, (width, height), land = stage.player, stage.scene.size, stage.scene._land
    if 0 <= player.position.x < width and 0 <= player.position.y < height:
        is_stuck, body = player_is_stuck(stage), Box.of(player)
        if not (is_stuck or walls_changed):
            return
        # Walls that play has built do not count: a script may have shut the player in on purpose.
        usable = connected_to(~(land.blocked & stage.scene._bank.blocked), _points_of_interest(stage))
        if not is_stuck and usable[int(body.y), int(body.x)]:
            return
        solids = obstacles(stage, player)
        point = _on_entrance_side(stage, body, solids) or CollisionMap(land.blocked | ~usable, solids).nearest_free(
            body
        )
        if point:
            player.position = point
            SLIDE.clear(player)
            stage.state.touching = {entity.id for entity in touched_by_player(stage)}
            return
    place_player(stage, _entrance(stage))


def _entrance(stage: Stage) -> str | None:
    entrance = stage.state.entrance
    return entrance[1] if entrance and entrance[0] == stage.scene_id else None


def _points_of_interest(stage: Stage) -> list[Point]:
    """A space with none of these in it has no way out."""
    exits = [each.position for each in stage.world if each.get(Door) or each in stage.spawner.rules]
    return [stage.spawn_point(), *stage.scene.places.values(), *exits]


def _on_entrance_side(stage: Stage, body: Box, solids: Floats) -> Point | None:
    """A free spot close by that leads to where the player came in, so that a new gate is not passed for nothing."""
    blocked = stage.scene._land.blocked.copy()
    for solid in solids.tolist():
        if (box := Box(*solid)).distance(body) < _NEARBY:
            columns, rows = box.cells()
            blocked[max(rows.start, 0) : max(rows.stop, 0), max(columns.start, 0) : max(columns.stop, 0)] = True
    side = connected_to(~blocked, [stage.point(_entrance(stage)) or stage.spawn_point()])
    point = CollisionMap(~side, solids).nearest_free(body)
    return point if point and math.dist(point, body[:2]) < _NEARBY else None
