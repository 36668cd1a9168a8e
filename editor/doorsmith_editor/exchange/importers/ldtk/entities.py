"""Converting LDtk's entity definitions and instances."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from doorsmith.model.components.sprite import Sprite
from doorsmith_editor.exchange.importers.common.builder import display_name
from doorsmith_editor.exchange.importers.common.collision_names import collision_role, meaning_of_name
from doorsmith_editor.exchange.importers.common.draw_order import keep_draw_order
from doorsmith_editor.exchange.importers.common.roles import guess_role, words_of
from doorsmith_editor.exchange.importers.common.source import ObjectType, Role, SourceObject, Vector
from doorsmith_editor.exchange.importers.ldtk.document import (
    Definitions,
    EntityDef,
    EntityInstance,
    LayerDef,
    LayerInstance,
    LdtkLevel,
    LdtkProject,
    TileRect,
)
from doorsmith_editor.exchange.importers.ldtk.fields import definitions_of, values_of
from doorsmith_editor.exchange.importers.ldtk.tile_layers import parallax_of
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkTilesetConverter
from doorsmith_editor.exchange.importers.ldtk.walls import is_ladder

_SCALED = ("FitInside", "Cover")
_SHOWN_ROLES = ("none", "door", "platform", "hazard")
_INVISIBLE_WORDS = {"region", "area", "zone", "trigger", "label", "labels", "light", "ladder", "exit"}


def object_types(project: LdtkProject, tile_size: int) -> list[ObjectType]:
    levels = (level for world in project.worlds for level in world.levels)
    entities = [entity for level in levels for _, entity in _instances(level)]
    counts = Counter(each.identifier for each in entities)
    paired = _paired_kinds(entities)
    return [
        ObjectType(
            kind_name(each.identifier),
            counts[each.identifier],
            _collision_role(each) or guess_role(each.identifier, each.identifier in paired),
            definitions_of(each.field_defs, project.defs),
            (max(1, each.width) / tile_size, max(1, each.height) / tile_size),
            tags=tuple(dict.fromkeys(display_name(tag, "tag") for tag in each.tags)),
        )
        for each in {each.identifier: each for each in project.defs.entities}.values()
    ]


def convert_entities(
    level: LdtkLevel,
    project: LdtkProject,
    kinds: Mapping[str, ObjectType],
    roles: Mapping[str, Role],
    sheets: LdtkTilesetConverter,
    tile_size: int,
    note: Callable[[str, str], None],
) -> list[SourceObject]:
    definitions = {each.identifier: each for each in project.defs.entities}
    layers = {each.uid: each for each in project.defs.layers}
    objects = dict[str, SourceObject]()
    for number, (layer, entity) in enumerate(_instances(level)):
        name = kind_name(entity.identifier)
        definition = definitions.get(entity.identifier)
        pos, size = box_of(entity, layer, project.defs, tile_size)
        sprite = _sprite(entity, definition, size, sheets, tile_size) if definition else None
        has_picture = bool(sprite)
        if definition and not sprite and roles[name] in _SHOWN_ROLES and not _is_region(definition):
            sprite = Sprite(image=sheets.swatch(definition), size=size)
        sprite = sprite and _on_layer(sprite, layer, layers.get(layer.layer_def_uid))
        values = values_of(
            entity.field_instances, dict(kinds[name].fields) if definition else {}, layer, tile_size, note
        )
        # Before 1.0, entities had no ids.
        source_id = entity.iid if entity.iid and entity.iid not in objects else f"#{number}"
        objects[source_id] = SourceObject(source_id, name if definition else "", pos, size, "", sprite, values)
        objects[source_id].has_swatch = bool(sprite) and not has_picture
    made = list(objects.values())
    keep_draw_order(made, range(len(made)))
    return made


def box_of(entity: EntityInstance, layer: LayerInstance, defs: Definitions, tile_size: int) -> tuple[Vector, Vector]:
    """An entity's centre and size, in tiles."""
    sized: EntityInstance | EntityDef = entity
    if entity.width is None:  # as before entities could be resized
        sized = next((each for each in defs.entities if each.identifier == entity.identifier), entity)
    width, height = sized.width or layer.grid_size, sized.height or layer.grid_size
    x = entity.px[0] + layer.offset_x + (0.5 - entity.pivot[0]) * width
    y = entity.px[1] + layer.offset_y + (0.5 - entity.pivot[1]) * height
    return (x / tile_size, y / tile_size), (width / tile_size, height / tile_size)


def _collision_role(definition: EntityDef) -> Role | None:
    """An entity named "Platform" may well move, so only what has no picture and no fields is taken for one."""
    if is_ladder(definition.identifier):
        return "ladder"
    is_plain = not (definition.tile_rect or definition.tileset_id or definition.field_defs)
    return collision_role(definition.identifier) if is_plain or meaning_of_name(definition.identifier) else None


def _on_layer(sprite: Sprite, layer: LayerInstance, definition: LayerDef | None) -> Sprite:
    if layer.opacity < 1:
        sprite = sprite.changed(opacity=round(sprite.opacity * layer.opacity, 4))
    return sprite.changed(parallax=rates) if definition and (rates := parallax_of(definition)) != (1, 1) else sprite


def _is_region(definition: EntityDef) -> bool:
    """Whether an entity is an invisible area, which LDtk draws only so that it can be edited."""
    return "region" in definition.tags or not _INVISIBLE_WORDS.isdisjoint(words_of(definition.identifier))


def kind_name(identifier: str) -> str:
    return display_name(identifier, "Entity")


def _instances(level: LdtkLevel) -> Iterator[tuple[LayerInstance, EntityInstance]]:
    return ((layer, each) for layer in reversed(level.layer_instances or []) for each in layer.entity_instances)


def _paired_kinds(entities: list[EntityInstance]) -> set[str]:
    """The kinds of which two entities refer to each other."""
    links = {
        (each.identifier, each.iid, str(field.value.get("entityIid")))
        for each in entities
        for field in each.field_instances
        if isinstance(field.value, dict)
    }
    return {kind for kind, start, end in links if start != end and (kind, end, start) in links}


def _share(value: float) -> float:
    return min(max(value, 0), 1)


def _sprite(
    entity: EntityInstance, definition: EntityDef, box: Vector, sheets: LdtkTilesetConverter, tile_size: int
) -> Sprite | None:
    rect = entity.tile if entity.tile and entity.tile.w else definition.tile_rect
    if (sheet := sheets.get(rect.tileset_uid if rect else definition.tileset_id, definition.identifier)) is None:
        return None
    if rect is None:
        if definition.tile_id is None or (cell := sheet.cell_of(definition.tile_id)) is None:
            return None
        rect = TileRect(**dict(zip("xywh", sheet.tileset.rect(*cell), strict=True)))
    width = min(rect.w, sheet.pixels.width - rect.x)
    height = min(rect.h, sheet.pixels.height - rect.y)
    if min(width, height) <= 0:
        return None
    mode = definition.tile_render_mode
    scale = (
        {"FitInside": min, "Cover": max}[mode](box[0] / width, box[1] / height) if mode in _SCALED else 1 / tile_size
    )
    x, y = rect.x, rect.y
    if mode in ("Cover", "FullSizeCropped"):
        kept = min(width, max(1, round(box[0] / scale))), min(height, max(1, round(box[1] / scale)))
        x, y = (
            x + round((width - kept[0]) * _share(entity.pivot[0])),
            y + round((height - kept[1]) * _share(entity.pivot[1])),
        )
        width, height = kept
    size = box if mode in ("Stretch", "Cover", "Repeat", "NineSlice") else (width * scale, height * scale)
    sprite = Sprite(image=sheet.tileset.image, rect=(x, y, width, height), size=size)
    if mode in ("Repeat", "NineSlice"):
        sprite = sprite.changed(tiled=True)
    if mode == "NineSlice" and len(definition.nine_slice_borders) == 4:
        top, right, bottom, left = definition.nine_slice_borders
        sprite = sprite.changed(slices=(left, top, right, bottom))
    if definition.tile_opacity < 1:
        sprite = sprite.changed(opacity=definition.tile_opacity)
    offset = [round((pivot - 0.5) * (room - own), 4) for pivot, room, own in zip(entity.pivot, box, size, strict=True)]
    return sprite.changed(offset=offset) if any(offset) else sprite
