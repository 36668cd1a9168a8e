"""Guessing from names and properties what a layer, a type or a tile does to the player."""

import re
from collections.abc import Mapping

from doorsmith_editor.exchange.importers.common.roles import words_of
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
_WHOLE = {"full", "all", "block", "box", "square"}
_SLOPE = re.compile(r"[lr]?(slope[ds]?|ramp)[lr]?|slope(left|right|up|down)")
_PART = re.compile(r"(half|quarter)(top|bottom|left|right).*")
_NO = ("false", "0", "no", "none", "")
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
        elif text in _NO and _letters(name) in _OPEN:
            found.add("block")
        elif isinstance(value, str) and _letters(name) == "type":
            found.add(meaning_of_name(value))
        elif isinstance(value, str) and _names_a_collision(name):
            found.add("block" if text in _WHOLE else meaning_of_name(value, of_shapes=True))
    # "collides" beside "oneway" is a platform.
    return next((meaning for meaning in reversed(_NAMES) if meaning in found), None)


def meaning_of_tile(kind: str, properties: Mapping[str, Value]) -> Meaning | None:
    """As `meaning_of_properties`. Unlike a layer, a tile that is called a wall or a platform is one."""
    names = (kind, str(properties.get("type", "")), *(name for name, value in properties.items() if value is True))
    loosely = (meaning_of_name(name, of_shapes=True) for name in names)
    return meaning_of_properties(kind, properties) or next(filter(None, loosely), None)


def names_a_slope(kind: str, properties: Mapping[str, Value]) -> bool:
    """Whether a tile's type or properties say that it is a slope, or another part of a block."""
    stated = {name: value for name, value in properties.items() if str(value).strip().lower() not in _NO}
    kinds = [
        kind,
        *(str(value) for name, value in stated.items() if "type" in name.lower() or _names_a_collision(name)),
    ]
    is_slope = any(_SLOPE.fullmatch(word) for name in (*kinds, *stated) for word in words_of(name))
    return is_slope or any(_PART.fullmatch(_letters(name)) for name in kinds)


def collision_role(name: str) -> Role | None:
    """The role of a type whose objects are plain shapes, if its name says that they are collision."""
    meaning = meaning_of_name(name, of_shapes=True)
    return next((role for role, each in ROLE_MEANINGS.items() if each == meaning), None)


def names_markers(name: str) -> bool:
    """Whether a layer or a tileset of this name may hold markers and not art."""
    return bool(_MARKERS.search(name))


def _names_a_collision(name: str) -> bool:
    return meaning_of_name(_letters(name).removesuffix("type")) == "block"


def _letters(name: str) -> str:
    return re.sub(r"[\W\d_]", "", name).lower()
