"""The `SourceReader` for Tiled maps and worlds."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from doorsmith.model.map.tiles import Cells
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import Mask, SceneSize
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.reader import SourceReader
from doorsmith_editor.exchange.importers.common.roles import guess_role
from doorsmith_editor.exchange.importers.common.source import (
    SINGLE_MAP,
    ImportOffer,
    ImportOptions,
    ImportQuestion,
    ObjectType,
    Reference,
    Role,
    SourceLevel,
)
from doorsmith_editor.exchange.importers.common.spawn_point import start_rank
from doorsmith_editor.exchange.importers.tiled.geometry import ObjectBounds, shape_outline
from doorsmith_editor.exchange.importers.tiled.image_layers import image_layer
from doorsmith_editor.exchange.importers.tiled.layers import MapFrame, drawn_layers, layer_gids, tile_grid
from doorsmith_editor.exchange.importers.tiled.objects import convert_objects, kind_of
from doorsmith_editor.exchange.importers.tiled.parse.document import MapLayer, MapObject, TiledMap
from doorsmith_editor.exchange.importers.tiled.parse.tmx import read_map
from doorsmith_editor.exchange.importers.tiled.parse.tsx import LinkedFiles
from doorsmith_editor.exchange.importers.tiled.parse.worlds import Corner, read_world
from doorsmith_editor.exchange.importers.tiled.terrains import SceneLayers, WangTerrainConverter
from doorsmith_editor.exchange.importers.tiled.tilesets import TiledTilesetConverter

_DEFAULT_BACKGROUND = (0x14, 0x16, 0x1C)
_BLOCKING = re.compile(r"(collisions?|colliders?|solids?|blocked|obstacles?)([\W_]*layer)?", re.IGNORECASE)


@dataclass
class _Map:
    source_id: str
    source: TiledMap
    corner: Corner | None


def _name_in_world(file: Path, world: Path) -> str:
    try:
        return Path(os.path.relpath(file, world.parent)).as_posix()
    except ValueError:  # on Windows no relative path leads to another drive
        return file.name


def read_tiled(path: Path) -> SourceReader:
    """Read a map or a world, and every file that it refers to. Raises `InputError`."""
    files = LinkedFiles()
    if path.suffix.lower() != ".world":
        return _TiledReader([_Map(SINGLE_MAP, read_map(path, files), None)])
    return _TiledReader(
        [_Map(_name_in_world(file, path), read_map(file, files), corner) for file, corner in read_world(path).items()]
    )


@dataclass
class _TiledReader:
    maps: list[_Map]

    @property
    def is_single_map(self) -> bool:
        return self.maps[0].corner is None

    @cached_property
    def offer(self) -> ImportOffer:
        objects: dict[str, list[MapObject]] = defaultdict(list)
        paired: set[str] = set()
        for each in self.maps:
            own = [one for layer in each.source.layers for one in layer.objects]
            links = {str(one.id): (one, found) for one in own if (found := _references(one))}
            for one in own:
                objects[kind_of(one)].append(one)
            for own_id, (one, found) in links.items():
                others = (links[other] for other in found if other in links and other != own_id)
                if any(kind_of(other) == kind_of(one) and back == {own_id} for other, back in others):
                    paired.add(kind_of(one))
        kinds = [ObjectType(name, len(own), _role(name, own, name in paired)) for name, own in objects.items() if name]
        layers = (layer for each in self.maps for layer in each.source.layers)
        names = dict.fromkeys(x.name for x in layers if x.name and (x.kind == "tiles" or any(map(_is_box, x.objects))))
        choices = [
            ImportQuestion(f"walls/{x}", "Layers that are walls", x, bool(_BLOCKING.fullmatch(x))) for x in names
        ]
        return ImportOffer(kinds, choices)

    def levels(self, builder: ImportBuilder, options: ImportOptions) -> list[SourceLevel]:
        sheets = TiledTilesetConverter(builder)
        terrains = WangTerrainConverter(sheets, builder)
        return [_level(each, sheets, terrains, options, builder) for each in self.maps]


def _references(one: MapObject) -> set[str]:
    return {value.object_id for value in one.properties.values() if isinstance(value, Reference)}


def _role(name: str, objects: list[MapObject], is_paired: bool) -> Role:
    role = guess_role(name, is_paired)
    # An enemy's spawn point is not the player's.
    return "none" if role == "player" and not any(start_rank(one.name, name) for one in objects) else role


def _is_box(one: MapObject) -> bool:
    return one.shape == "rectangle" and all(one.size) and not (one.gid or one.kind or one.rotation % 90)


def _level(
    placed: _Map,
    sheets: TiledTilesetConverter,
    terrains: WangTerrainConverter,
    options: ImportOptions,
    builder: ImportBuilder,
) -> SourceLevel:
    source = placed.source
    frame = MapFrame.of(placed.source)
    for tileset in source.gid_table.tilesets.values():
        terrains.add_all(tileset)  # including unused ones, so that they can be painted with
    background = f"#{bytes(source.background or _DEFAULT_BACKGROUND).hex()}"
    model = SceneModel(id="map", size=frame.size, tile_size=frame.tile_size, background=background)
    if frame.grid[0] != frame.grid[1]:
        model = model.changed(pixel_size=frame.pixel_size)
    scene_layers = SceneLayers(
        SceneSize.of(model, builder.project.game.model, frame.size), np.zeros(frame.size[::-1], np.bool_)
    )
    for layer, settings in drawn_layers(source, frame, builder):
        if layer.image:
            scene_layers.layers.append(image_layer(layer, settings, sheets.picture(layer.image), frame, builder))
            continue
        gids = layer_gids(layer, frame.area, builder)
        if options.choices.get(f"walls/{layer.name}"):
            scene_layers.walls |= _covered(gids, layer, frame)
        terrains.add_layer(scene_layers, source, layer, settings, gids, tile_grid(gids, layer, source, sheets, builder))
    objects = []
    for layer in source.layers:
        blocks = options.choices.get(f"walls/{layer.name}")
        for one in layer.objects:
            if blocks and _is_box(one):
                _fill(scene_layers.walls, ObjectBounds.around(shape_outline(one, layer.offset)), frame)
                builder.note("Plain rectangles became walls, in whole cells, from", repr(layer.name))
            else:
                objects.append((one, layer))
    parts = {
        "layers": [layer for layer, _ in scene_layers.layers],
        "terrains": [painted for painted, _ in scene_layers.painted],
    }
    model = model.changed(**{name: value for name, value in parts.items() if value})
    grids = {x.id: grid for x, grid in scene_layers.layers}
    values = {x.id: grid for x, grid in scene_layers.painted}
    corner = placed.corner and (
        placed.corner[0] + frame.area.left * frame.grid[0],
        placed.corner[1] + frame.area.top * frame.grid[1],
    )
    scene = SceneSource("", model, scene_layers.walls, grids, values=values)
    source_objects = convert_objects(objects, frame, sheets, builder)
    return SourceLevel(placed.source_id, source.name, scene, source_objects, dict(source.properties), corner)


def _covered(gids: Cells, layer: MapLayer, frame: MapFrame) -> Mask:
    """The scene's cells that have one of a layer's tiles under their centre."""
    padded = np.pad(gids != 0, 1)
    under = []
    for axis in (1, 0):
        centres = (np.arange(frame.size[axis]) + 0.5) * frame.tile_size - layer.offset[axis]
        under.append(np.floor(centres / frame.grid[axis]).astype(np.intp).clip(-1, frame.cells[axis]) + 1)
    return padded[np.ix_(*under)]


def _fill(walls: Mask, box: ObjectBounds, frame: MapFrame) -> None:
    """The cells whose centres it covers; or, where it is thinner than a cell, those that its middle runs through."""
    spans = []
    for middle, pixels in zip(frame.to_tiles(box.centre), box.size, strict=True):
        half = max(pixels / frame.tile_size, 1) / 2
        spans.append(slice(max(0, int(np.floor(middle - half + 0.5))), max(0, int(np.floor(middle + half + 0.5)))))
    walls[spans[1], spans[0]] = True
