"""Converting a map into a level: its layers, terrains, collision and objects."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import SceneSize, Tilemap
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.collision import SceneCollision
from doorsmith_editor.exchange.importers.common.source import ImportOptions, SourceLevel
from doorsmith_editor.exchange.importers.tiled.collision_layers import (
    CollisionLayers,
    is_collision,
    is_markers,
    is_off_grid,
    layer_meaning,
)
from doorsmith_editor.exchange.importers.tiled.collision_objects import CollisionObjects
from doorsmith_editor.exchange.importers.tiled.image_layers import image_layer
from doorsmith_editor.exchange.importers.tiled.layers import MapFrame, drawn_layers, layer_gids, tile_grid
from doorsmith_editor.exchange.importers.tiled.objects import convert_objects
from doorsmith_editor.exchange.importers.tiled.parse.custom_types import with_class
from doorsmith_editor.exchange.importers.tiled.parse.document import Corner, MapLayer, Properties, TiledMap
from doorsmith_editor.exchange.importers.tiled.scenery import with_scenery_as_images
from doorsmith_editor.exchange.importers.tiled.terrains import SceneLayers, WangTerrainConverter
from doorsmith_editor.exchange.importers.tiled.tilesets import TiledTilesetConverter, TileUse
from doorsmith_editor.project.document.naming import unique_name

_DEFAULT_BACKGROUND = (0x14, 0x16, 0x1C)


class MapConverter:
    """Converts the maps of one import, which share their tilesets and terrains."""

    def __init__(
        self, maps: Sequence[TiledMap], collision: CollisionLayers, options: ImportOptions, builder: ImportBuilder
    ) -> None:
        self._collision = collision
        self._options = options
        self._builder = builder
        grids = defaultdict(set)
        for source in maps:
            for tileset in source.gid_table.tilesets.values():
                grids[tileset].add(source.tile_size)
        use = TileUse(grids, collision.off_grid_tiles(), collision.collision_tiles(options.choices), options.markers)
        self._sheets = TiledTilesetConverter(builder, collision.pictures, use)
        self._terrains = WangTerrainConverter(self._sheets, builder)
        layers = ((source, x) for source in maps for x in source.layers if is_markers(x, options.choices))
        self._marker_tilesets = {tileset for each in layers for tileset, _ in collision.tiles_of(*each)}

    def level(self, source_id: str, source: TiledMap, corner: Corner | None) -> SourceLevel:
        """`corner` is the map's place in its world, if it is in one. Raises `InputError`."""
        frame = MapFrame.of(source)
        source = with_scenery_as_images(source, self._sheets.pictures, self._builder)
        scene = self._scene(source, frame)
        collision = SceneCollision(scene.walls, self._builder)
        shapes = CollisionObjects(collision, frame, self._sheets.pictures, self._options, self._builder)
        objects = [(one, layer) for layer in source.layers for one in layer.objects if not shapes.take(one, layer)]
        collision.add_to(scene)
        if corner:
            corner = corner[0] + frame.area.left * frame.grid[0], corner[1] + frame.area.top * frame.grid[1]
        converted = convert_objects(objects, frame, self._sheets, self._builder)
        values = self._values(source)
        return SourceLevel(source_id, source.name, scene, converted, values, corner, "", frame.grid, frame.area[:2])

    def _values(self, source: TiledMap) -> Properties:
        """The map's properties, and those of its object layers, which a scene does not have."""
        for fault in source.unreadable_types:
            self._builder.note(f"Default values of classes may be missing: {fault}")
        layers: Properties = {
            x.name: own for x in source.layers if x.kind == "objects" and (own := with_class(x.type, x.properties))
        }
        values = with_class(source.type, source.properties)
        if not layers:
            return values
        key = unique_name("layers", values, "_")
        self._builder.note(f"Properties of object layers are in the scene's props, under {key!r}")
        return values | {key: layers}

    def _scene(self, source: TiledMap, frame: MapFrame) -> SceneSource:
        builder = self._builder
        for tileset in source.gid_table.tilesets.values():
            if tileset.wang_sets or tileset not in self._marker_tilesets:
                self._terrains.add_all(tileset)  # including unused ones, so that they can be painted with
        background = f"#{bytes(source.background or _DEFAULT_BACKGROUND).hex()}"
        model = SceneModel(id="map", size=frame.size, tile_size=frame.tile_size, background=background)
        if frame.grid[0] != frame.grid[1]:
            model = model.changed(pixel_size=frame.pixel_size)
        if any(layer.parallax != (1, 1) for layer in source.layers):
            model = model.changed(parallax_origin=frame.to_tiles(source.parallax_origin))
        dimensions = SceneSize.of(model, builder.project.game.model, frame.size)
        made = SceneLayers(dimensions, np.zeros(frame.size[::-1], np.bool_))
        for layer, settings in drawn_layers(source, frame, self._options.choices, builder):
            if layer.image:
                picture = self._sheets.pictures.image(layer.image)
                made.layers.append(image_layer(layer, settings, picture, frame, builder))
            else:
                self._add_tile_layer(made, source, layer, settings, frame)
        parts = {"layers": [layer for layer, _ in made.layers], "terrains": [painted for painted, _ in made.painted]}
        model = model.changed(**{name: value for name, value in parts.items() if value})
        grids = {layer.id: grid for layer, grid in made.layers}
        return SceneSource("", model, made.walls, grids, values={each.id: grid for each, grid in made.painted})

    def _add_tile_layer(
        self, made: SceneLayers, source: TiledMap, layer: MapLayer, settings: Layer, frame: MapFrame
    ) -> None:
        gids = layer_gids(layer, frame.area, self._builder)
        sheet_of = partial(self._sheets.of, tint=layer.tint)
        blocks = is_collision(layer, self._options.choices)
        if blocks and (settings.markers or not self._is_plain_walls(source, layer)):
            # Its tiles carry the collision, so that painting on the layer changes that too.
            marker_sheet_of = partial(sheet_of, markers=layer_meaning(layer))
            made.layers.append((settings, tile_grid(gids, layer, source, marker_sheet_of, self._builder)))
            return
        grid = tile_grid(gids, layer, source, sheet_of, self._builder)
        if blocks:
            made.walls |= Tilemap(made.dimensions, None, made.walls, []).covered(settings, grid)
        self._terrains.add_layer(made, source, layer, settings, gids, grid)

    def _is_plain_walls(self, source: TiledMap, layer: MapLayer) -> bool:
        """Whether each of its tiles blocks just its own cell of the scene."""
        meaning = layer_meaning(layer)
        return not is_off_grid(source, layer) and all(
            set(self._sheets.marker_collision(tile, meaning)) <= {"block"}
            and (not (picture := self._sheets.pictures.tile(*tile)) or picture.size == source.tile_size)
            for tile in self._collision.tiles_of(source, layer)
        )
