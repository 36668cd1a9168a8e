"""Converting LDtk's entity definitions and instances."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from doorsmith.model.components.sprite import Sprite
from doorsmith_editor.exchange.importers.common.builder import display_name
from doorsmith_editor.exchange.importers.common.roles import guess_role, words_of
from doorsmith_editor.exchange.importers.common.source import ObjectType, Role, SourceObject, Vector
from doorsmith_editor.exchange.importers.ldtk.document import (
    EntityDef,
    EntityInstance,
    LayerInstance,
    LdtkLevel,
    LdtkProject,
    TileRect,
)
from doorsmith_editor.exchange.importers.ldtk.fields import definitions_of, values_of
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkTilesetConverter

_INVISIBLE_WORDS = {"region", "area", "zone", "trigger", "label", "labels", "light", "ladder", "exit"}


def object_types(project: LdtkProject, tile_size: int) -> list[ObjectType]:
    levels = (level for world in project.worlds for level in world.levels)
    entities = [entity for level in levels for _, entity in _instances(level)]
    counts = Counter(each.identifier for each in entities)
    paired = _paired_kinds(entities)
    return [
        ObjectType(
            _kind_name(each.identifier),
            counts[each.identifier],
            guess_role(each.identifier, each.identifier in paired),
            definitions_of(each.field_defs, project.defs),
            (max(1, each.width) / tile_size, max(1, each.height) / tile_size),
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
    objects = dict[str, SourceObject]()
    for number, (layer, entity) in enumerate(_instances(level)):
        name = _kind_name(entity.identifier)
        definition = definitions.get(entity.identifier)
        if definition and entity.width is None:
            entity = entity.model_copy(update={"width": definition.width, "height": definition.height})
        pos, size = box_of(entity, layer, tile_size)
        sprite = _sprite(entity, definition, size, sheets, tile_size) if definition else None
        if definition and not sprite and roles[name] in ("none", "door") and not _is_region(definition):
            sprite = Sprite(image=sheets.swatch(definition), size=size)
        values = values_of(
            entity.field_instances, dict(kinds[name].fields) if definition else {}, layer, tile_size, note
        )
        # Before 1.0, entities had no ids.
        source_id = entity.iid if entity.iid and entity.iid not in objects else f"#{number}"
        objects[source_id] = SourceObject(source_id, name if definition else "", pos, size, "", sprite, values)
    return list(objects.values())


def box_of(entity: EntityInstance, layer: LayerInstance, tile_size: int) -> tuple[Vector, Vector]:
    """An entity's centre and size, in tiles."""
    width, height = entity.width or layer.grid_size, entity.height or layer.grid_size
    x = entity.px[0] + layer.offset_x + (0.5 - entity.pivot[0]) * width
    y = entity.px[1] + layer.offset_y + (0.5 - entity.pivot[1]) * height
    return (x / tile_size, y / tile_size), (width / tile_size, height / tile_size)


def _is_region(definition: EntityDef) -> bool:
    """Whether an entity is an invisible area, which LDtk draws only so that it can be edited."""
    return "region" in definition.tags or not _INVISIBLE_WORDS.isdisjoint(words_of(definition.identifier))


def _kind_name(identifier: str) -> str:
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
    width = min(rect.w, sheet.alpha.width - rect.x)
    height = min(rect.h, sheet.alpha.height - rect.y)
    if min(width, height) <= 0:
        return None
    scale = min(box[0] / width, box[1] / height) if definition.tile_render_mode == "FitInside" else 1 / tile_size
    fills = definition.tile_render_mode in ("Stretch", "Cover", "Repeat", "NineSlice")
    size = box if fills else (width * scale, height * scale)
    sprite = Sprite(image=sheet.tileset.image, rect=(rect.x, rect.y, width, height), size=size)
    offset = [round((pivot - 0.5) * (room - own), 4) for pivot, room, own in zip(entity.pivot, box, size, strict=True)]
    return sprite.changed(offset=offset) if any(offset) else sprite
