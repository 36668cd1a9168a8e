"""Where the player starts in an imported scene."""

import re
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from doorsmith.model.scene.tilemap import Mask, Tilemap
from doorsmith_editor.exchange.importers.common.source import Role, SourceLevel, SourceObject

_PLAYER = re.compile(r"(player|hero)1?(start|spawn)?(point|pos|position)?|(start|spawn)(player|hero)")
_START = re.compile(r"start(ing)?(point|pos|position|location)?")
_SPAWN = re.compile(r"spawn(point|pos|position|location)?")


@lru_cache(maxsize=1024)
def start_rank(name: str, kind: str) -> int:
    """How surely an object's name and type say that the player starts there: from 0, not at all, to 3."""
    words = [word for text in (name, kind) if (word := re.sub(r"[\W_]", "", text).lower())]
    if any(map(_PLAYER.fullmatch, words)):
        return 3
    if any(map(_START.fullmatch, words)):
        return 2
    # A "spawn" named "goblin" is not the player's.
    return 1 if words and all(map(_SPAWN.fullmatch, words)) else 0


def object_start_rank(obj: SourceObject, roles: Mapping[str, Role]) -> float:
    role = roles.get(obj.kind)
    if role == "player":
        return start_rank(obj.name, obj.kind) or 0.5
    # An earlier import's types have no roles here.
    return start_rank(obj.name, "" if role else obj.kind) if role in (None, "none", "place") else 0


def marked_start(level: SourceLevel, roles: Mapping[str, Role]) -> SourceObject | None:
    if level.exported and level.exported.spawn:
        places = (obj for obj in level.objects if obj.exported and not obj.exported.placement)
        return next((obj for obj in places if obj.name == level.exported.spawn), None)
    # Thousands of objects share a few names and types, and most are no start.
    examples = {(obj.name, obj.kind): obj for obj in level.objects}
    marks = {key: rank for key, obj in examples.items() if (rank := object_start_rank(obj, roles))}
    if not marks:
        return None
    ranks = {x: marks[x.name, x.kind] for x in level.objects if not x.exported and (x.name, x.kind) in marks}
    return max(ranks, key=lambda obj: (ranks[obj], not obj.size), default=None)


def painted_cells(tilemap: Tilemap) -> Mask:
    """The scene's cells that have a visible tile under their centre."""
    painted = np.zeros(tilemap.walls.shape, np.bool_)
    for layer, grid in tilemap.layers:
        if not layer.visible or layer.backdrop:
            continue
        painted |= tilemap.covered(layer, grid)
    return painted


def nearest_cell(allowed: Mask, point: tuple[float, float]) -> tuple[float, float] | None:
    """The centre of the allowed cell that is nearest to `point`."""
    if not allowed.any():
        return None
    x, y = int(point[0] // 1), int(point[1] // 1)
    if point[0] % 1 and point[1] % 1 and 0 <= y < len(allowed) and 0 <= x < allowed.shape[1] and allowed[y, x]:
        return x + 0.5, y + 0.5
    across = (np.arange(allowed.shape[1], dtype=np.float32) + 0.5 - point[0]) ** 2
    down = (np.arange(allowed.shape[0], dtype=np.float32) + 0.5 - point[1]) ** 2
    distances = down[:, None] + across
    distances[~allowed] = np.inf
    y, x = divmod(int(distances.argmin()), allowed.shape[1])
    return x + 0.5, y + 0.5
