"""The entities and the tiles of Doorsmith's own Tiled exports."""

from collections.abc import Mapping
from typing import Any

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.movement import Body
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.map.tileset import TileInfo
from doorsmith.model.scene.geometry import rectangle
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.exported_values import (
    readings,
    take_prefixed,
    with_lists,
    with_settings,
)
from doorsmith_editor.exchange.importers.common.outlines import simple_shapes
from doorsmith_editor.exchange.importers.common.plain_values import plain_props
from doorsmith_editor.exchange.importers.common.source import ExportedEntity, SourceObject
from doorsmith_editor.exchange.importers.tiled.geometry import exact_outline
from doorsmith_editor.exchange.importers.tiled.parse.document import TileDefinition, TiledTileset

_NOT_RESTORED = ("fields", "props", "children", "scripts")
_TILE_MARKS = ("solid", "platform", "ladder")


def exported_entity(obj: SourceObject, builder: ImportBuilder) -> ExportedEntity:
    """Take an entity's settings and components out of its values, which keep its own fields and its door's ends."""
    values = obj.values
    settings = take_prefixed(values, "entity.")
    stated = {"facing": settings["facing"]} if settings["facing"] != "south" else {}
    stated |= {"active": False} if settings.get("active") is False else {}
    placement = with_settings(Placement(id="entity", pos=obj.pos), stated, builder, obj.name)
    # The first release did not list them, and a field of the designer's may have a component's name.
    listed = (
        str(settings["components"]).split() if "components" in settings else [x for x in values if values[x] is True]
    )
    values |= dict.fromkeys(str(settings.get("nulls", "")).split())
    parts: dict[str, Any] = {}
    for name in (name for name in listed if name in Components.model_fields):
        values.pop(name, None)
        parts[name] = _readable(take_prefixed(values, f"{name}."))
    door = parts.get("door", {})
    door.pop("map", None)
    ends = {f"door.{end}": door.pop(end) for end in ("to", "at") if door.get(end)}
    obj.values = {name.removeprefix("field."): value for name, value in values.items()}
    if "scripts" in parts:
        builder.note("An export has no scripts' code, so these lost their scripts", obj.name)
    # With no sprite it is drawn as a placeholder, which is right for one whose picture was left out.
    sprite = parts.pop("sprite", None)
    wanted = {name: part for name, part in parts.items() if name not in _NOT_RESTORED}
    wanted |= {name: settings[name] for name in ("rules", "fields") if name in settings}
    components = with_settings(Components(), wanted, builder, obj.name)
    obj.values = with_lists(obj.values, components.fields or {}) | ends
    if sprite is not None and not sprite.get("image"):
        components = components.changed(sprite=Sprite())
    if obj.size and (body := components.body or Body(solid=False)).size != obj.size:
        components = components.changed(body=body.changed(size=obj.size))  # it may have been resized in Tiled
    return ExportedEntity(placement.changed(components=components))


def _readable(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: readings(value)[0] for name, value in fields.items()}


def is_exported_tileset(tileset: TiledTileset) -> bool:
    return "tileset.id" in tileset.properties


def exported_tile(tile: TileDefinition, size: tuple[int, int], builder: ImportBuilder, tileset: str) -> dict[str, Any]:
    """The fields of its `TileInfo`, but for its animation."""
    props = dict(tile.properties)
    settings = take_prefixed(props, "tile.") | {mark: True for mark in _TILE_MARKS if props.pop(mark, None) is True}
    shapes = []
    for shape in tile.shapes:
        points = exact_outline(shape, (0, 0))
        if shape.kind or tuple(points) != rectangle(0, 0, *size):
            outlines = [points] if shape.kind and shape.points else simple_shapes(points, shape.shape != "polyline")
            kind = {"kind": shape.kind} if shape.kind in ("platform", "area") else {}
            shapes += [{"points": outline} | kind for outline in outlines]
        else:
            settings["solid"] = True
    settings |= {name: value for name, value in {"shapes": shapes, "props": plain_props(props)}.items() if value}
    info = with_settings(TileInfo(), settings, builder, f"a tile of {tileset}")
    return {name: getattr(info, name) for name in sorted(info.model_fields_set)}
