"""Writing the files that `schema` describes."""

import json
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from doorsmith.model.entities.hierarchy import ResolvedEntity, plain_instance, resolve_hierarchy
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_values import PaintedTerrain
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, Tile, TileGrid
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.schema.base import Model
from doorsmith.model.schema.json_schema import PublishedNames
from doorsmith_editor.analysis.index.file_index import Link
from doorsmith_editor.exchange.exporters.cell_shapes import exact_cells
from doorsmith_editor.exchange.exporters.folder import asset_file, file_stem, write_folder
from doorsmith_editor.exchange.exporters.plain.schema import SceneFile, WorldFile
from doorsmith_editor.exchange.exporters.progress import ExportProgress, ExportResult
from doorsmith_editor.exchange.exporters.resolved import (
    ResolvedGame,
    ResolvedScene,
    TypedValue,
    components_with_defaults,
    typed_fields,
)
from doorsmith_editor.project.document.naming import counted

Data = dict[str, Any]
_AS_AUTHORED = {"background", "ambient", "music", "music_volume", "movement", "revisit", "seed", "spawn", "places"}
_AS_AUTHORED |= {"systems", "zones", "rules", "timelines", "open_bottom", "parallax_origin"}
_OF_A_LAYER = {
    "id",
    "visible",
    "opacity",
    "depth",
    "offset",
    "parallax",
    "repeat",
    "drift",
    "backdrop",
    "markers",
    "props",
}
_ONE_A_LINE = ("scenes", "links", "layers", "terrains", "tiles", "cells", "collision", "entities", "rules", "left_out")


def export_json(project: ProjectSource, folder: Path, progress: ExportProgress) -> ExportResult:
    """Check the project, and export it as JSON. Raises `InputError`."""
    game = ResolvedGame(project, folder, progress)
    build = game.build
    left_out = tuple(game.left_out())
    assets = {path: asset_file(path) for path in sorted(game.contents.files)}
    files = {file: build.read_asset(path) for path, file in assets.items()}
    entries = []
    for scene in game.each_scene(progress):
        data = _scene(game, scene)
        file = f"scenes/{file_stem(scene.model.id)}.json"
        files[file] = _encode(data)
        entries.append({"file": file} | {key: data[key] for key in ("id", "name", "world", "pixel_size")})
    archetypes = {name: resolve_hierarchy(plain_instance(name, name), build.archetypes) for name in build.archetypes}
    files["world.json"] = _encode(
        {
            "format": 1,
            "game": build.game.model_dump(mode="json", exclude={"scenes", "world", "editor", "format", "include"}),
            "scenes": entries,
            "links": _links(link for file_index in game.index.game_files() for link in file_index.links),
            "archetypes": {name: list(map(_entity, members)) for name, members in archetypes.items()},
            "tilesets": {name: tileset.model_dump(mode="json") for name, tileset in build.tilesets.items()},
            "assets": assets,
            "left_out": list(left_out),
        }
    )
    files |= {"schema/world.json": _schema(WorldFile), "schema/scene.json": _schema(SceneFile)}
    write_folder(folder, "json", files, progress)
    return ExportResult(f"{counted(len(entries), 'scene')} as JSON", (*game.unused, *left_out))


def _scene(game: ResolvedGame, scene: ResolvedScene) -> Data:
    model = scene.model
    dimensions = scene.dimensions
    masks = scene.collision()
    return {
        "format": 1,
        "id": model.id,
        "name": model.title,
        "size": dimensions.size,
        "tile_size": dimensions.tile_size,
        "pixel_size": dimensions.pixel_size,
        "world": scene.world,
        **model.model_dump(mode="json", include=_AS_AUTHORED),
        "fields": _fields(typed_fields(model.fields, model.props)),
        "layers": [_layer(scene, layer, grid, game.build.tilesets) for layer, grid in scene.tilemap.layers],
        "terrains": [_values(scene, painted) for painted in scene.source.model.terrains],
        "collision": (masks["solid"] + masks["platform"] * np.uint8(2) + masks["ladder"] * np.uint8(4)).tolist(),
        "shapes": [shape.model_dump(mode="json") for shape in (*model.shapes, *exact_cells(scene.tilemap))],
        "entities": list(map(_entity, scene.members)),
        "links": _links(game.index.scenes[scene.source].links),
    }


def _layer(scene: ResolvedScene, layer: Layer, grid: TileGrid, tilesets: Mapping[str, Tileset]) -> Data:
    codes, kinds = np.unique(grid.cells, return_inverse=True)
    tiles = [tile if tile and tile.tileset in tilesets else None for tile in map(grid.tile, codes.tolist())]
    drawn = np.array([tile is not None for tile in tiles])
    return {
        "name": layer.title,
        **layer.model_dump(mode="json", include=_OF_A_LAYER),
        "grid": scene.dimensions.grid(layer),
        "size": grid.cells.shape[::-1],
        "tiles": [_tile(tile, tilesets[tile.tileset]) for tile in tiles if tile],
        "cells": (np.cumsum(drawn) * drawn)[kinds].reshape(grid.cells.shape).tolist(),
    }


def _values(scene: ResolvedScene, painted: PaintedTerrain) -> Data:
    grid = scene.source.values[painted.id]
    # Sorted, so that the output does not depend on the order of painting.
    used = sorted(grid.names[code - 1] for code in np.unique(grid.cells).tolist() if code)
    numbers = np.array([0, *(used.index(name) + 1 if name in used else 0 for name in grid.names)])
    special = (value for each in scene.tilemap.painted if each.layout.id == f"@{painted.id}" for value in each.values)
    layout: Data = {
        "special": {each.id: each.model_dump(mode="json", include={"surface", "breakable"}) for each in special}
    }
    layout |= {"id": painted.id, "grid": scene.dimensions.grid(painted.layout), "offset": painted.offset}
    return layout | {"values": used, "cells": numbers[grid.cells].tolist()}


def _tile(tile: Tile, tileset: Tileset) -> Data:
    flips = {"flip_d": FLIP_D, "flip_h": FLIP_H, "flip_v": FLIP_V}
    return {
        "tileset": tile.tileset,
        "column": tile.column,
        "row": tile.row,
        "image": asset_file(tileset.image),
        "rect": tileset.rect(tile.column, tile.row),
        **{name: bool(tile.flips & bit) for name, bit in flips.items()},
    }


def _entity(member: ResolvedEntity) -> Data:
    components = member.components
    fields = _fields(typed_fields(components.fields, components.props))
    return member._asdict() | {
        "pos": list(map(float, member.pos)),
        "components": components_with_defaults(components),
        "fields": fields,
    }


def _fields(fields: Mapping[str, TypedValue]) -> Data:
    return {
        name: {"type": kind, "value": value}
        | ({"of": definition.of} if definition and kind == "list" else {})
        | ({"choices": definition.choices} if definition and definition.member_type == "choice" else {})
        for name, (kind, value, definition) in fields.items()
    }


def _links(links: Iterable[Link]) -> list[Data]:
    return [
        {"kind": "door" if link.is_door else "travel", "scene": link.origin}
        | {key: getattr(link, key) for key in ("entity", "to", "at", "needs", "when", "edge")}
        for link in links
    ]


@cache
def _schema(model: type[Model]) -> bytes:
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **model.model_json_schema(schema_generator=PublishedNames),
    }
    return json.dumps(schema, indent=1).encode() + b"\n"


def _encode(data: Data) -> bytes:
    # A lone surrogate cannot be UTF-8; the escape that replaces it is also how JSON spells it.
    return (_format_json(data, "") + "\n").encode(errors="backslashreplace")


def _format_json(data: Data, indent: str) -> str:
    """One row, entity or link a line, so that an edit makes a small change in git."""
    inner = indent + "  "
    deeper = indent + "    "
    lines = []
    for key, value in data.items():
        if key in _ONE_A_LINE and value:
            members = (_format_json(each, deeper) if key in ("layers", "terrains") else _inline(each) for each in value)
            lines.append(f'"{key}": [\n{deeper}' + f",\n{deeper}".join(members) + f"\n{inner}]")
        else:
            lines.append(f'"{key}": {_inline(value)}')
    return f"{{\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}}}"


def _inline(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
