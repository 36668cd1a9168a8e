"""Reading which sides of a tile stop the player, from properties such as `enter_from: up,left` or `collideUp`."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from doorsmith.model.map.polygons import Polygon
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import Value

_SPELLINGS = {"top": "up north n u t", "bottom": "down south s d b", "left": "west w l", "right": "east e r"}
_SIDES = {word: side for side, words in _SPELLINGS.items() for word in (side, *words.split())}
ALL_SIDES = frozenset(_SPELLINGS)
_CLOSING = {"collide", "collides", "collision", "collisions", "solid", "block", "blocks", "blocked", "wall", "walls"}
_ENTERING = {"enter", "enterable", "passable", "walkable", "traversable"}


class Sides(NamedTuple):
    """What a tile's properties say of its sides."""

    closed: frozenset[str]
    is_one_way: bool = False
    """Whether a side that is not closed may be crossed in one direction only, as a ledge is."""


def stated_sides(properties: Mapping[str, Value]) -> Sides | None:
    """None if no property speaks of sides."""
    entries: set[str] = set()
    exits: set[str] = set()
    closed: dict[str, bool] = {}
    for name, value in properties.items():
        words = set(words_of(name))
        text = str(value).strip().lower()
        closes, opens = bool(words & _CLOSING), bool(words & _ENTERING)
        if named := _sides_in(word for word in words if len(word) > 1):
            if (closes or opens) and text in ("true", "1", "false", "0"):
                closed |= dict.fromkeys(named, closes == (text in ("true", "1")))
        # A lone letter is as likely to stand for "true" or "no".
        elif len(text) > 1 and (listed := words_of(text)) and all(word in _SIDES for word in listed):
            if closes:
                closed |= dict.fromkeys(_sides_in(listed), True)
            elif opens or words == {"exit", "from"}:
                (entries if opens else exits).update(_sides_in(listed))
    if entries:
        return Sides(ALL_SIDES - entries - exits, bool(exits) and exits != entries)
    if not closed:
        return None
    # A tile that names only its open sides is closed on the others.
    rest = not any(closed.values())
    return Sides(frozenset(side for side in ALL_SIDES if closed.get(side, rest)))


def side_walls(sides: Iterable[str], size: tuple[int, int]) -> list[Polygon]:
    """A thin wall along each, in a picture's pixels."""
    width, height = size
    walls: dict[str, Polygon] = {
        "top": ((0, 0), (width, 0)),
        "bottom": ((0, height), (width, height)),
        "left": ((0, 0), (0, height)),
        "right": ((width, 0), (width, height)),
    }
    return [walls[side] for side in sorted(sides)]


def _sides_in(words: Iterable[str]) -> set[str]:
    return {_SIDES[word] for word in words if word in _SIDES}
