"""Field definitions for values whose types were not declared."""

from collections.abc import Iterable, Mapping
from typing import Any

from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.exchange.importers.common.source import Reference, Value

_TYPES: dict[type, str] = {bool: "switch", int: "number", float: "number", str: "text", Reference: "entity"}


def inferred_fields(sets: Iterable[Mapping[str, Value]]) -> dict[str, FieldDefinition]:
    """A definition for each name whose values all have one type. Other names stay untyped props."""
    seen: dict[str, set[tuple[str, str] | None]] = {}
    for values in sets:
        for name, value in values.items():
            if value is not None and value != []:
                seen.setdefault(name, set()).add(_type_of(value))
    fields = {}
    for name, (first, *others) in seen.items():
        if first and not others and is_field_name(name):
            parts: dict[str, Any] = {"type": first[0]} | ({"of": first[1]} if first[1] else {})
            fields[name] = FieldDefinition(**parts)
    return fields


def is_field_name(name: str) -> bool:
    return 0 < len(name) <= 200 and name == name.strip() and name.isprintable()


def _type_of(value: Value) -> tuple[str, str] | None:
    if not isinstance(value, list):
        return (_TYPES[type(value)], "") if type(value) in _TYPES else None
    kinds = {"point" if _type_of(member) == ("list", "number") else _TYPES.get(type(member)) for member in value}
    member_type = kinds.pop() if len(kinds) == 1 else None
    return ("list", member_type) if member_type else None
