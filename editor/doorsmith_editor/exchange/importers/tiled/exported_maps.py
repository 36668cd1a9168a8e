"""Reading back what Doorsmith's own Tiled exports say in their properties and their object layers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from doorsmith.model.game.editor_notes import EditorNotes
from doorsmith.model.map import polygons
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import MOST_CORNERS, SceneShape
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import MARKER_TILESET, CellRect, Mark, Mask
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.exported_values import take_prefixed, with_lists, with_settings
from doorsmith_editor.exchange.importers.common.outlines import simple_shapes, upright_box
from doorsmith_editor.exchange.importers.common.source import ExportedEntity, ExportedScene, SourceLevel, SourceObject
from doorsmith_editor.exchange.importers.tiled.exported_entities import exported_entity
from doorsmith_editor.exchange.importers.tiled.geometry import ObjectBounds, exact_outline, is_plain_shape
from doorsmith_editor.exchange.importers.tiled.layers import MapFrame
from doorsmith_editor.exchange.importers.tiled.levels import MapConverter
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    MAX_MAP_CELLS,
    Chunk,
    MapLayer,
    MapObject,
    TiledMap,
    Vector,
)
from doorsmith_editor.project.document.naming import slug, unique_name

_SCENE_SETTINGS = ("movement", "revisit", "ambient", "open_bottom", "parallax_origin", "pixel_size", "rules", "fields")
_LAYER_SETTINGS = ("depth", "repeat", "drift", "backdrop", "markers", "grid", "size")
_MARKS: tuple[Mark, ...] = ("platform", "ladder")


def is_exported(source: TiledMap) -> bool:
    return isinstance(source.properties.get("scene.id"), str)


class ExportedMap:
    """An exported map, split into what is restored exactly and the `rest`, which is converted as any map is.

    What was added in Tiled since is among the rest.
    """

    def __init__(self, source: TiledMap) -> None:
        self._source = source
        self._own = [(one, layer) for layer in source.layers for one in layer.objects if _is_own(one, layer, source)]
        own = {one for one, _ in self._own}
        layers = [
            replace(layer, objects=[one for one in layer.objects if one not in own], properties=dict(layer.properties))
            for layer in source.layers
            if not _is_tiles_as_objects(layer)
        ]
        self._cells = 0
        self.rest = replace(source, layers=layers)
        is_recent = "scene.ambient" in source.properties  # the first release did not name its layers
        added = [x for x in layers if x.kind != "tiles" or (is_recent and "layer.id" not in x.properties)]
        self.additions = replace(source, layers=added)
        """Only the layers of these can be taken for collision by their names."""

    def restore(self, level: SourceLevel, converter: MapConverter, builder: ImportBuilder) -> None:
        """Complete the level that was made from `rest`. Raises `InputError`."""
        frame = MapFrame.of(self._source)
        settings = take_prefixed(level.values, "scene.")
        scene = level.scene
        stated = {name: settings[name] for name in _SCENE_SETTINGS if name in settings}
        scene.model = with_settings(scene.model, stated, builder, level.name)
        level.values = with_lists(level.values, scene.model.fields)
        if not self._source.background:
            scene.model = scene.model.without("background")
        notes = with_settings(
            EditorNotes(), {x: settings[x] for x in ("world", "edge_doors") if x in settings}, builder, ""
        )
        if "ambient" in settings:  # the world file lists the scenes that stand nowhere too
            level.corner = notes.world and (level.corner or notes.world)
        if level.corner and not notes.edge_doors:
            scene.model = scene.model.changed(editor=notes)
        level.name = display_name(str(settings.get("name") or settings["id"]), level.name)
        level.exported = ExportedScene(
            str(settings["id"]), str(settings.get("spawn", "")), settings.get("startup") is True
        )
        self._restore_layers(scene, converter, builder)
        self._restore_collision(scene, frame, builder)
        things = [(one, layer) for one, layer in self._own if layer.name not in ("Collision", "Shapes")]
        level.objects[:0] = [_thing(one, layer, frame, builder) for one, layer in things]

    def _restore_layers(self, scene: SceneSource, converter: MapConverter, builder: ImportBuilder) -> None:
        converted = iter(scene.model.layers)
        pairs: list[tuple[Layer, TileGrid]] = []
        for source in self._source.layers:
            if _is_tiles_as_objects(source):
                pairs.append(self._tiles_from_objects(scene, source, converter, builder))
            elif (source.kind == "tiles" or source.image) and (layer := next(converted, None)):
                grid = scene.grids[layer.id]
                pairs.append((layer if source.image else _with_layer_settings(layer, source, builder), grid))
        pairs += [(layer, scene.grids[layer.id]) for layer in converted]
        scene.grids = {}
        layers = []
        for layer, grid in pairs:
            if grid.cells.any() or layer.opacity:  # a hidden layer of marks comes back from Collision
                layers.append(layer.changed(id=unique_name(layer.id, scene.grids, "_")))
                scene.grids[layers[-1].id] = grid
        scene.model = scene.model.changed(layers=layers) if layers else scene.model.without("layers")

    def _tiles_from_objects(
        self, scene: SceneSource, source: MapLayer, converter: MapConverter, builder: ImportBuilder
    ) -> tuple[Layer, TileGrid]:
        layer = Layer(id=slug(source.name, "layer"), name=display_name(source.name, "Layer"))
        stated = {"visible": source.visible, "opacity": source.opacity, "parallax": source.parallax}
        stated |= {"offset": tuple(map(round, source.offset))}
        layer = layer.changed(**{name: value for name, value in stated.items() if value != getattr(layer, name)})
        layer = _with_layer_settings(layer, source, builder)
        dimensions = scene.dimensions(builder.project.game.model)
        (columns, rows), (width, height) = dimensions.cells(layer), dimensions.grid(layer)
        self._cells += columns * rows
        if self._cells > MAX_MAP_CELLS or max(columns, rows) > MAX_SIDE:
            raise source.origin.error(
                f"a map can have at most {MAX_MAP_CELLS:,} cells in all its layers", "import-limit"
            )
        gids = np.zeros((rows, columns), np.uint32)
        for one in source.objects:
            x, y = round(one.position[0] / width), round(one.position[1] / height) - 1
            if 0 <= x < columns and 0 <= y < rows:
                gids[y, x] = one.gid
        # As the only layer of a map with its grid, so that its tiles are converted as all others are.
        tiles = replace(source, id=0, kind="tiles", name="", objects=[], chunks=[Chunk(0, 0, gids)], offset=(0, 0))
        alone = replace(self._source, size=(columns, rows), tile_size=(width, width), infinite=False, layers=[tiles])
        return layer, next(iter(converter.level("", alone, None).scene.grids.values()))

    def _restore_collision(self, scene: SceneSource, frame: MapFrame, builder: ImportBuilder) -> None:
        """The Collision layer has what tiles block too, so only the remainder becomes walls and marks."""
        masks: dict[str, Mask] = {kind: np.zeros_like(scene.walls) for kind in ("solid", *_MARKS)}
        shapes = {shape.id: shape for shape in scene.model.shapes}
        for one, layer in self._own:
            points = [frame.to_tiles(point) for point in exact_outline(one, layer.offset)]
            if layer.name == "Collision" and (box := upright_box(tuple(points))):
                masks[one.kind][CellRect(*map(round, box)).within(*frame.size).slices] = True
            elif layer.name == "Shapes":
                for shape in _shapes(one, points, builder):
                    name = unique_name(shape.id, shapes, "_")
                    shapes[name] = shape.changed(id=name)
        tilemap = scene.tilemap(builder.project.game.model)
        scene.walls |= masks["solid"] & ~tilemap.marked(builder.tilesets, "solid")
        platforms, ladders = (masks[mark] & ~tilemap.marked(builder.tilesets, mark) for mark in _MARKS)
        if platforms.any() or ladders.any():
            marks = TileGrid.empty(*frame.size)
            codes = np.array([0, *(marks.code(Tile(MARKER_TILESET.id, x, 0)) for x in (1, 2, 3))], np.uint32)
            marks.cells[:] = codes[platforms + 2 * ladders]
            layer_of_marks = Layer(id="@marks", name="Platforms and ladders", visible=False, opacity=0)
            scene.model = scene.model.changed(layers=[*scene.model.layers, layer_of_marks])
            scene.grids[layer_of_marks.id] = marks
        if shapes:
            scene.model = scene.model.changed(shapes=list(shapes.values()))


def _is_own(one: MapObject, layer: MapLayer, source: TiledMap) -> bool:
    if layer.name == "Collision" and one.kind in ("solid", *_MARKS):
        on_the_grid = all(length % min(source.tile_size) == 0 for length in (*one.position, *one.size, *layer.offset))
        return one.shape == "rectangle" and not (one.gid or one.rotation) and on_the_grid
    if layer.name == "Shapes":
        return one.kind in ("solid", "platform", "area") and is_plain_shape(one)
    return not one.gid and ("entity.facing" in one.properties or (layer.name == "Places" and one.kind == "place"))


def _shapes(one: MapObject, points: list[Vector], builder: ImportBuilder) -> Iterator[SceneShape]:
    """One shape, unless it has been redrawn in Tiled as an outline that a shape cannot have."""
    outline = tuple((round(x, 6), round(y, 6)) for x, y in points)
    is_closed = one.shape != "polyline"
    is_whole = len(outline) <= (MOST_CORNERS if is_closed else 2) and len(outline) > 1 and not polygons.fault(outline)
    stated = ({"kind": one.kind} if one.kind != "solid" else {}) | take_prefixed(dict(one.properties), "shape.")
    name = display_name(one.name, "shape")
    for part in [outline] if is_whole else simple_shapes(points, is_closed):
        yield with_settings(SceneShape(id=name, points=part), stated, builder, name)


def _is_tiles_as_objects(layer: MapLayer) -> bool:
    return layer.kind == "objects" and "layer.grid" in layer.properties


def _with_layer_settings(layer: Layer, source: MapLayer, builder: ImportBuilder) -> Layer:
    props = dict(source.properties)
    settings = take_prefixed(props, "layer.") | {"depth": props.pop("depth", "below")}
    if source.kind == "tiles":  # its cells are the map's
        settings = {name: value for name, value in settings.items() if name not in ("grid", "size")}
    stated = {name: settings[name] for name in ("id", *_LAYER_SETTINGS) if name in settings}
    layer = with_settings(layer.without("props"), stated | ({"props": props} if props else {}), builder, layer.title)
    layer = layer.without("depth") if layer.depth == "below" else layer
    # The export hides a marker layer, so that other engines do not draw it.
    return layer.without("visible") if layer.markers else layer


def _thing(one: MapObject, layer: MapLayer, frame: MapFrame, builder: ImportBuilder) -> SourceObject:
    box = ObjectBounds.around(exact_outline(one, layer.offset) or [one.position])
    x, y = frame.to_tiles(box.centre)
    size = (round(box.size[0] / frame.tile_size, 4), round(box.size[1] / frame.tile_size, 4)) if all(box.size) else None
    obj = SourceObject(str(one.id), "", (round(x, 4), round(y, 4)), size, one.name, layer=layer.name)
    if "entity.facing" in one.properties:
        obj.kind = one.kind
        obj.values = dict(one.properties)
        obj.exported = exported_entity(obj, builder)
    else:
        obj.exported = ExportedEntity(None)
    return obj
