"""The `tiles` action."""

import math

from doorsmith.mechanics.movement.bodies import collision_map_for
from doorsmith.model.logic.actions import TilesAction
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile
from doorsmith.model.scene.tilemap import CellRect, SceneSize
from doorsmith.physics.box import Box
from doorsmith.scenes.context import Actor, RunContext


def set_tiles(context: RunContext, action: TilesAction, me: Actor | None) -> None:
    """What lies outside the scene is left out. A player who would be walled in is moved to the nearest free spot."""
    origin = (0, 0) if action.at is None else context.point(action.at, me)
    if origin is None:
        return
    tilemap = context.scene.tilemap
    dimensions = tilemap.terrain.dimensions
    area = area_of(action, origin)
    if action.walls != "unchanged":
        for x, y in _cells(area.within(*dimensions.size)):
            tilemap.set_wall(x, y, action.walls == "add")
    if action.layer is not None:
        layer = next((each for each, _ in tilemap.terrain.layers if each.id == action.layer), None)
        if layer is None:
            context.report(f"An action sets tiles on the layer {action.layer!r}, which this scene lacks.")
        elif action.tileset and action.tileset not in context.build.tilesets:
            context.report(f"An action sets tiles from {action.tileset!r}, but there is no such tileset.")
        else:
            for x, y in _cells(_on_layer(area, layer, dimensions)):
                tilemap.set_tile(layer.id, x, y, Tile(action.tileset, *action.tile) if action.tileset else None)
    player = context.player
    if area.expanded(1).contains(*player.position):
        player.position = collision_map_for(context, player).nearest_free(Box.of(player)) or player.position


def area_of(action: TilesAction, origin: tuple[float, float]) -> CellRect:
    """The cells of the scene that an action changes, when its `at` is at `origin`."""
    left, top, width, height = action.tiles
    return CellRect(0, 0, width, height).moved(left + math.floor(origin[0]), top + math.floor(origin[1]))


def _on_layer(area: CellRect, layer: Layer, dimensions: SceneSize) -> CellRect:
    """A layer may have a grid of its own. These are its cells whose middles are in the area."""
    cell = dimensions.grid(layer)
    pixels = (edge * dimensions.tile_size for edge in area)
    edges = (math.ceil((edge - layer.offset[i % 2]) / cell[i % 2] - 0.5) for i, edge in enumerate(pixels))
    return CellRect(*edges).within(*dimensions.cells(layer))


def _cells(area: CellRect) -> list[tuple[int, int]]:
    return [(x, y) for y in range(area.top, area.bottom) for x in range(area.left, area.right)]
