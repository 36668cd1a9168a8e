"""JSON laid out for git: one grid row, entity, place or rule a line."""

import json
from typing import Any

_ANY = "*"
_SPREAD = {
    "": {"scenes", "walls", "layers", "places", "entities", "rules", "systems", "components", "tiles"}
    | {"timelines", "items", "latches", "variables", "hud", "screens", "music", "world", "zones"}
    | {"terrains", "values", "art", "banks", "assets", "archetypes", "tilesets"},
    "terrains": {"[]"},
    "art": {"[]"},
    "groups": {"[]"},
    "components": {"rules", "dialogue", "brain"},
    "dialogue": {"pages"},
    "brain": {"states"},
    "hud": {"readouts"},
    "timelines": {_ANY},
    _ANY: {"steps"},
    "layers": {"[]"},
    "[]": {"rows", "groups", "rules"},
}
"""For each container that is written one member a line, the members that are written so too."""


def write_json(data: dict[str, Any]) -> bytes:
    # A lone surrogate cannot be UTF-8; the escape that replaces it is also how JSON spells it.
    return (_spread(data, "", "") + "\n").encode(errors="backslashreplace")


def _spread(value: dict[str, Any] | list[Any], key: str, indent: str) -> str:
    inner = indent + "  "

    def member(name: str, item: Any) -> str:
        spread = _SPREAD.get(key, set())
        if item and isinstance(item, dict | list) and spread & {name, _ANY}:
            return _spread(item, _ANY if _ANY in spread else name, inner)
        return _inline(item)

    if isinstance(value, dict):
        lines, brackets = [f"{_inline(name)}: {member(name, item)}" for name, item in value.items()], "{}"
    else:
        lines, brackets = [member("[]", item) for item in value], "[]"
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{brackets[1]}"


def _inline(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
