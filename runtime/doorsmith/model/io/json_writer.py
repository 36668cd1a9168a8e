"""Writing JSON in a layout that diffs and merges well: one grid row, entity, place or rule a line."""

import json
from json.encoder import encode_basestring_ascii
from typing import Any

_ANY = "*"
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)
_MULTILINE = {
    "": {"scenes", "walls", "layers", "places", "entities", "rules", "systems", "components", "tiles"}
    | {"timelines", "routines", "items", "latches", "variables", "hud", "screens", "music", "world", "zones"}
    | {"terrains", "values", "art", "banks", "assets", "archetypes", "tilesets", "skin"},
    "terrains": {"[]"},
    "art": {"[]"},
    "groups": {"[]"},
    "components": {"rules", "dialogue", "brain"},
    "dialogue": {"pages"},
    "brain": {"states"},
    "hud": {"readouts"},
    "skin": {"boxes"},
    "timelines": {_ANY},
    "routines": {_ANY},
    _ANY: {"steps", "do"},
    "layers": {"[]"},
    "[]": {"rows", "groups", "rules"},
}
"""For each container that is written one member a line, the keys of its members that are also written that way."""


def write_json(data: dict[str, Any]) -> bytes:
    # A lone surrogate cannot be UTF-8; the escape that replaces it is also how JSON spells it.
    return (_multiline(data, "", "") + "\n").encode(errors="backslashreplace")


def _multiline(value: dict[str, Any] | list[Any], key: str, indent: str) -> str:
    inner = indent + "  "
    expanded = _MULTILINE.get(key, set())

    def member(name: str, item: Any) -> str:
        if item and isinstance(item, dict | list) and expanded & {name, _ANY}:
            return _multiline(item, _ANY if _ANY in expanded else name, inner)
        return _inline(item)

    if isinstance(value, dict):
        lines = [f"{_inline(name)}: {member(name, item)}" for name, item in value.items()]
        brackets = "{}"
    else:
        lines = [member("[]", item) for item in value] if expanded else list(map(_inline, value))
        brackets = "[]"
    members = f",\n{inner}".join(lines)
    return f"{brackets[0]}\n{inner}{members}\n{indent}{brackets[1]}"


def _inline(value: object) -> str:
    if isinstance(value, str) and value.isascii() and "\x7f" not in value:
        return encode_basestring_ascii(value)  # the same text, in a fraction of the time for long rows
    return _ENCODER.encode(value)
