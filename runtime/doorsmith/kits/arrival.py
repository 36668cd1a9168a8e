"""Setting the player down in a scene."""

from doorsmith.ecs.entity import Entity
from doorsmith.kits import edges
from doorsmith.kits.ground import Box
from doorsmith.kits.interaction import touched_by_player
from doorsmith.kits.movement import ground_for
from doorsmith.kits.steering import cell_centre
from doorsmith.model.components import Door
from doorsmith.scenes.stage import Stage


def place_player(stage: Stage, at: str | None, crossing: edges.Crossing | None = None) -> None:
    """At a place, beside an entity, or else at the scene's spawn; and never in a wall if there is room nearby."""
    player, target = stage.player, stage.target(at)
    ground, body = ground_for(stage, player), Box.of(player)
    if isinstance(target, Entity) and (door := target.get(Door)) and door.edge:
        share, on_grid = crossing["share"] if crossing else 0.0, stage.scene.movement == "grid"
        player.position = edges.mouth(ground, body, Box.of(target), door.edge, share, on_grid)
        if crossing:
            edges.carry_on(stage, crossing, door.edge)
        else:
            player.facing = target.facing
    elif isinstance(target, Entity) and target is not player:
        player.position, player.facing = ground.beside(body, Box.of(target), target.facing)
    else:
        point = target if isinstance(target, tuple) else stage.spawn_point()
        player.position = ground.nearest_free(body.at(point)) or point
    if stage.scene.movement == "grid":
        player.position = ground.nearest_free(body.at(cell_centre(player.position))) or player.position
    elif stage.scene.movement == "platformer" and player.facing in ("north", "south"):
        player.facing = "east"
    # What the player lands on counts as touched already, so arriving never sets off a touch door.
    stage.state.touching = {entity.id for entity in touched_by_player(stage)}


def player_is_walled_in(stage: Stage) -> bool:
    return ground_for(stage, stage.player).in_wall(Box.of(stage.player))


def free_player(stage: Stage) -> None:
    """After a load, out of a wall that the designer has built since. From outside the scene, to its spawn."""
    player, (width, height) = stage.player, stage.scene.size
    if not (0 <= player.position.x < width and 0 <= player.position.y < height):
        place_player(stage, None)
    elif player_is_walled_in(stage):
        player.position = ground_for(stage, player).nearest_free(Box.of(player)) or player.position
