"""An IntGrid layer becomes a terrain, and each layer of rules that reads it one of that terrain's arts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from doorsmith.model.map.terrain_set import RuleGroup, TerrainArt, TerrainSet, TerrainValue
from doorsmith.model.schema.error_messages import COLOUR_PATTERN
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.ldtk import walls
from doorsmith_editor.exchange.importers.ldtk.document import Definitions, LayerDef, RuleGroupDef
from doorsmith_editor.exchange.importers.ldtk.rules import convert_rule, group_code
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkSheet, LdtkTilesetConverter
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.painting.cell_shapes import Cell


@dataclass(frozen=True)
class ConvertedArt:
    """A terrain's art, with the LDtk layer and rules that it came from."""

    art: TerrainArt
    layer: LayerDef
    rule_indices: dict[int, int]
    """By uid."""
    optional_groups: dict[str, RuleGroupDef]
    """By their names in the art."""


@dataclass(frozen=True)
class ConvertedTerrain:
    """A terrain, with the mapping from LDtk's value numbers and layers."""

    terrain: TerrainSet
    value_ids: dict[int, str]
    """By LDtk's number."""
    arts: list[ConvertedArt]


def is_above_entities(layer_uid: int, definitions: Definitions) -> bool:
    """Whether a layer is above all entity layers. LDtk lists the topmost first."""
    first = next((i for i, each in enumerate(definitions.layers) if each.type == "Entities"), 0)
    return any(each.uid == layer_uid for each in definitions.layers[:first])


def pivot_shift(layer: LayerDef, sheet: LdtkSheet) -> Cell:
    """The offset for tiles that differ in size from their cells. LDtk anchors them at a pivot, not the bottom left."""
    spare = layer.grid_size - sheet.side
    return round(layer.tile_pivot_x * spare), round(layer.tile_pivot_y * spare) - spare


def add_terrain(
    source: LayerDef,
    defs: Definitions,
    tile_size: int,
    solid: Mapping[str, bool],
    sheets: LdtkTilesetConverter,
    builder: ImportBuilder,
) -> ConvertedTerrain:
    groups: dict[int, str] = {}
    for group in source.int_grid_values_groups:
        groups[group.uid] = unique_name(slug(group.identifier or "", f"group_{group.uid}"), groups.values(), "_")
    values = _values(source, groups, solid)
    value_ids = {number: value.id for number, value in values.items()}
    words = {group_code(uid): f"@{name}" for uid, name in groups.items()} | value_ids
    arts: list[ConvertedArt] = []
    for layer in reversed(defs.layers):
        reads = layer is source or (layer.type == "AutoLayer" and layer.auto_source_layer_def_uid == source.uid)
        if reads and (sheet := sheets.get(layer.tileset_uid, layer.identifier)):
            name = display_name(layer.identifier, "Art")
            x, y = pivot_shift(layer, sheet)
            offset = layer.px_offset_x - source.px_offset_x + x, layer.px_offset_y - source.px_offset_y + y
            art_id = unique_name(slug(name, "art"), (each.art.id for each in arts), "_")
            art = TerrainArt(id=art_id, name=name, tileset=sheet.tileset.id).changed(
                **_truthy(
                    depth=is_above_entities(layer.uid, defs) and "above",
                    grid=layer.grid_size != source.grid_size and (layer.grid_size,) * 2,
                    offset=any(offset) and offset,
                )
            )
            art = art.changed(opacity=layer.display_opacity) if layer.display_opacity < 1 else art
            arts.append(_with_rules(art, layer, words, sheet, builder))
    name = display_name(source.identifier, "Terrain")
    offset = (source.px_offset_x, source.px_offset_y)
    terrain = TerrainSet(id=slug(name, "terrain"), name=name, values=tuple(values.values())).changed(
        **_truthy(
            art=[each.art for each in arts],
            grid=source.grid_size != tile_size and (source.grid_size,) * 2,
            offset=any(offset) and offset,
        )
    )
    return ConvertedTerrain(builder.add_terrain(terrain, str(source.uid)), value_ids, arts)


def _values(layer: LayerDef, groups: Mapping[int, str], solid: Mapping[str, bool]) -> dict[int, TerrainValue]:
    values: dict[int, TerrainValue] = {}
    for number, value in walls.numbered_values(layer).items():
        is_wall = solid[walls.wall_key(layer, number, value)]
        value_id = unique_name(slug(value.identifier or "", f"value_{number}"), (x.id for x in values.values()), "_")
        values[number] = TerrainValue(
            id=value_id, name=display_name(value.identifier or "", f"Value {number}")
        ).changed(
            **_truthy(
                colour=re.fullmatch(COLOUR_PATTERN, value.color) and value.color,
                solid=is_wall,
                ladder=not is_wall and walls.is_ladder(value.identifier),
                platform=not is_wall and walls.is_platform(value.identifier),
                groups=value.group_uid in groups and [groups[value.group_uid]],
            )
        )
    return values


def _with_rules(
    art: TerrainArt, layer: LayerDef, words: Mapping[int, str], sheet: LdtkSheet, builder: ImportBuilder
) -> ConvertedArt:
    groups = list[RuleGroup]()
    indices = dict[int, int]()
    optional = dict[str, RuleGroupDef]()
    count = 0
    for group in layer.auto_rule_groups:
        rules = []
        for each in group.rules:
            if (rule := convert_rule(each, words, sheet)) is None:
                builder.note("Rules whose patterns are not squares of up to 9 cells were left out", layer.identifier)
                continue
            if rule.chance < 1 or rule.patches or len(rule.choices) > 1 or any((*rule.jitter_x, *rule.jitter_y)):
                builder.note("Where you paint, rules that use chance choose other tiles than in LDtk", layer.identifier)
            indices[each.uid] = count
            count = count + 1
            rules.append(rule)
        name = display_name(group.name, "Rules")
        if group.is_optional or (group.required_biome_values and layer.biome_field_uid is not None):
            # A scene asks for groups by name alone, whichever art they are in.
            name = unique_name(f"{name[:120]} ({art.id})", optional)
            optional[name] = group
        settings = _truthy(optional=name in optional) | ({} if group.active else {"active": False})
        groups.append(RuleGroup(name=name, rules=tuple(rules), **settings))
    if layer.auto_tiles_killed_by_other_layer_uid is not None:
        builder.note("Where you paint, rules draw even under the tiles of another layer", layer.identifier)
    return ConvertedArt(art.changed(groups=groups), layer, indices, optional)


def _truthy(**fields: Any) -> dict[str, Any]:
    """The fields that have a value. The others stay unset, so that files do not store their defaults."""
    return {name: value for name, value in fields.items() if value}
