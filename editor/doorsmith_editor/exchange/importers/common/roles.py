"""Guessing what an object type is for, from its name."""

import re
from functools import lru_cache

from doorsmith_editor.exchange.importers.common.source import Role
from doorsmith_editor.exchange.importers.common.spawn_point import start_rank

_DOORS = {"door", "doorway", "gate", "exit", "teleport", "teleporter", "portal", "warp", "stairs", "entrance"}
_DOORS |= {"transition", "passage", "gateway", "teleportation", "staircase"}
_ARRIVALS = {"target", "destination", "dest", "arrival", "landing", "spawn", "marker", "anchor"}
"""After a word for a door, these name where it comes out."""
_PICKUPS = {"key", "item", "pickup", "coin", "gem", "collectible", "collectable", "loot", "powerup", "treasure"}


def words_of(name: str) -> list[str]:
    """The lower-case words of a name. "RedKey", "red_key" and "red key 2" all give red and key."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


@lru_cache(maxsize=1024)
def guess_role(name: str, refers_to_own_kind: bool = False) -> Role:
    """Guess a type's role. A type whose objects refer to each other in pairs is a door, whatever its name."""
    if start_rank("", name):
        return "player"
    # The last word that says anything decides: a "door key" is a key, and a "key door" a door.
    words = words_of(name)
    for word in reversed(words):
        if word in _DOORS or word.removesuffix("s") in _DOORS:
            return "place" if words[-1].removesuffix("s") in _ARRIVALS and not refers_to_own_kind else "door"
        if word.removesuffix("s") in _PICKUPS:
            return "pickup"
    return "door" if refers_to_own_kind else "none"
