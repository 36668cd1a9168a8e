"""Guessing from names and properties what a layer, a type or a tile does to the player."""

import re
from collections.abc import Mapping

from doorsmith_editor.exchange.importers.common.source import Meaning, Role, Value

_NAMES: dict[Meaning, re.Pattern[str]] = {
    "block": re.compile(
        r"(map|world|level|static|wall|ground|tile|player)?"
        r"(collision|collider|collidable|collide|solid|blocked|blocking|blocker|obstacle|impassable|unwalkable)"
    ),
    "one-way": re.compile(r"(collision)?(oneway|semisolid|jumpthrough|dropthrough)(platform|collision)?"),
    "ladder": re.compile(r"(collision)?(ladder|climbable)"),
    "hazard": re.compile(r"(collision)?(hazard|spike|deadly|killzone|deathzone)"),
}
_SHAPE_NAMES: dict[str, Meaning] = {"wall": "block", "barrier": "block", "slope": "block", "platform": "one-way"}
"""These say so only of plain shapes. A tile layer named "Walls" is as likely to be their art."""
_FILLER = re.compile(r"^is|s?(layer|line|object|shape|area|box|boxe|rect|polygon|tile|map|mask)?s?$")
_OPEN = {"walkable", "passable", "traversable", "enterable", "enter", "enterfrom", "passablefrom"}
_MARKERS = re.compile(r"colli[sd]|marker|meta(?!l)|mask", re.IGNORECASE)

ROLE_MEANINGS: dict[Role, Meaning] = {"wall": "block", "platform": "one-way", "ladder": "ladder", "hazard": "hazard"}


def meaning_of_name(name: str, of_shapes: bool = False) -> Meaning | None:
    """What a name such as "Collisions 2" or "one_way" says. `of_shapes` is for objects that have no picture."""
    word = _FILLER.sub("", _letters(name))
    found = next((meaning for meaning, pattern in _NAMES.items() if pattern.fullmatch(word)), None)
    return found or (_SHAPE_NAMES.get(word) if of_shapes else None)


def meaning_of_properties(kind: str, properties: Mapping[str, Value]) -> Meaning | None:
    """What a type, or a property such as `collides: true` or `walkable: false`, says."""
    found = {meaning_of_name(kind)}
    for name, value in properties.items():
        text = str(value).strip().lower()
        if text in ("true", "1", "yes"):
            found.add(meaning_of_name(name))
        elif text in ("false", "0", "no", "none", "") and _letters(name) in _OPEN:
            found.add("block")
        elif isinstance(value, str) and _letters(name) in ("type", "collision", "collisiontype"):
            found.add(meaning_of_name(value))
    # "collides" beside "oneway" is a platform.
    return next((meaning for meaning in reversed(_NAMES) if meaning in found), None)


def collision_role(name: str) -> Role | None:
    """The role of a type whose objects are plain shapes, if its name says that they are collision."""
    meaning = meaning_of_name(name, of_shapes=True)
    return next((role for role, each in ROLE_MEANINGS.items() if each == meaning), None)


def names_markers(name: str) -> bool:
    """Whether a layer or a tileset of this name may hold markers and not art."""
    return bool(_MARKERS.search(name))


def _letters(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name).lower()
