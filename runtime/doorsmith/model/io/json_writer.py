"""Writing JSON in a layout that diffs and merges well: one grid row, entity, place or rule a line."""

import json
from itertools import repeat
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
    pieces: list[str] = []
    _add_multiline(pieces, data, "", "")
    pieces.append("\n")
    # A lone surrogate cannot be UTF-8; the escape that replaces it is also how JSON spells it.
    return "".join(pieces).encode(errors="backslashreplace")


def _add_multiline(pieces: list[str], value: dict[str, Any] | list[Any], key: str, indent: str) -> None:
    """Pieces are joined only once, since a large scene has megabytes of them."""
    inner = indent + "  "
    expanded = _MULTILINE.get(key, set())
    is_object = isinstance(value, dict)
    members = value.items() if isinstance(value, dict) else zip(repeat("[]"), value)
    pieces.append(("{" if is_object else "[") + f"\n{inner}")
    separator = ""
    for name, item in members:
        pieces.append(f"{separator}{_inline(name)}: " if is_object else separator)
        separator = f",\n{inner}"
        if (name in expanded or _ANY in expanded) and item and isinstance(item, dict | list):
            _add_multiline(pieces, item, _ANY if _ANY in expanded else name, inner)
        else:
            pieces.append(_inline(item))
    pieces.append(f"\n{indent}" + ("}" if is_object else "]"))


def _inline(value: object) -> str:
    if isinstance(value, str) and value.isascii() and "\x7f" not in value:
        return encode_basestring_ascii(value)  # the same text, in a fraction of the time for long rows
    return _ENCODER.encode(value)
