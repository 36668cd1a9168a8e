"""The fields of entities and levels."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from pydantic import JsonValue

from doorsmith.model.schema.custom_fields import FieldDefinition, MemberType
from doorsmith_editor.exchange.importers.common.builder import display_name
from doorsmith_editor.exchange.importers.common.source import Reference, Value
from doorsmith_editor.exchange.importers.ldtk.document import Definitions, FieldDef, FieldInstance, LayerInstance

NO_CHOICE = "none"
"""Stands for an enum field that is not set."""

_TYPES: dict[str, MemberType] = {
    "Int": "number",
    "Float": "number",
    "Bool": "switch",
    "Point": "point",
    "EntityRef": "entity",
}


def definitions_of(fields: Sequence[FieldDef], defs: Definitions) -> dict[str, FieldDefinition]:
    """Convert field definitions. Colours, paths, tiles and unknown types become text fields."""
    return {display_name(each.identifier, "field"): _definition(each, defs) for each in fields}


def values_of(
    instances: Sequence[FieldInstance],
    fields: dict[str, FieldDefinition],
    layer: LayerInstance | None,
    tile_size: int,
    note: Callable[[str, str], None],
) -> dict[str, Value]:
    """Convert field values, leaving out unset ones so that they take their defaults. Points are in `layer`'s cells."""
    grid, x, y = (layer.grid_size, layer.offset_x, layer.offset_y) if layer else (tile_size, 0, 0)

    def convert(value: JsonValue, field: FieldDefinition | None) -> Value:
        match value:
            case list():
                return [None if each is None or isinstance(each, list) else convert(each, field) for each in value]
            case str() if field and field.member_type == "choice" and value not in field.choices:
                # LDtk tidies an enum's names, but not always the fields that hold them.
                if (tidied := re.sub(r"\W+", "_", value)) in field.choices:
                    return tidied
                note("Values that their enum no longer has were left out", display_name(value, ""))
                return None
            case {"entityIid": str(entity), "levelIid": str(level)}:
                return Reference(entity, level)
            case {"cx": int(column), "cy": int(row)} if max(abs(column), abs(row)) < 1 << 24:
                return [((column + 0.5) * grid + x) / tile_size, ((row + 0.5) * grid + y) / tile_size]
            case dict():
                return " ".join(f"{key}={each}" for key, each in value.items())
        return str(value) if field and field.member_type == "text" else value

    named = ((display_name(each.identifier, "field"), each.value) for each in instances if each.value is not None)
    return {name: convert(value, fields.get(name)) for name, value in named}


def _definition(field: FieldDef, defs: Definitions) -> FieldDefinition:
    is_list = field.type.startswith("Array<")
    name = field.type.removeprefix("Array<").removesuffix(">")
    enums = {f"LocalEnum.{x.identifier}": x for x in defs.enums}
    enums |= {f"ExternEnum.{x.identifier}": x for x in defs.external_enums}
    member = "choice" if name in enums else _TYPES.get(name, "text")
    settings: dict[str, Any] = {"type": "list", "of": member} if is_list else {"type": member}
    if is_list and member != "entity":
        settings["gaps"] = True  # LDtk writes null for a member that is not set yet, whatever the field allows
    if name in enums:
        choices = [display_name(each.id, NO_CHOICE) for each in enums[name].values]
        settings["choices"] = list(dict.fromkeys(choices if is_list else [NO_CHOICE, *choices]))
    if field.doc:
        settings["note"] = field.doc.encode(errors="replace").decode()
    definition = FieldDefinition(**settings)
    default = next(iter(field.default_override.params), None) if field.default_override else None
    if name == "Color" and isinstance(default, int):
        default = f"#{default & 0xFFFFFF:06X}"
    return definition if default is None or definition.type_mismatch(default) else definition.changed(default=default)
