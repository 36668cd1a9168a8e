"""Guessing whether a game is seen from the side."""

import math
from collections.abc import Callable, Collection, Sequence

from doorsmith.model.scene.tilemap import Mask
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import ImportOptions, SourceLevel, SourceObject
from doorsmith_editor.exchange.importers.common.spawn_point import marked_start
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells

_SIDE_WORDS = {"gravity", "platformer", "platform", "oneway", "slope", "ladder", "jump", "jumping", "sidescroller"}
_LARGEST_ACTOR = 4
"""In tiles. A larger object is an area, which stands on nothing."""
_MOST_OBJECTS = 300


def is_side_view(
    levels: Sequence[SourceLevel],
    doors: Collection[SourceObject],
    options: ImportOptions,
    walkable: Callable[[SourceLevel], WalkableCells],
) -> bool:
    """Whether two of these hold: things stand on ground, skies are open, there are platforms, names tell of jumps."""
    stands = hangs = counted = open_skies = 0
    names = set(options.roles)
    for level in levels:
        names.update(level.values, (layer.title for layer in level.scene.model.layers if layer.id[0] != "@"))
        start = marked_start(level, options.roles)
        names.update(obj.layer for obj in level.objects)
        footing = walkable(level).footing
        open_skies += footing[0].mean() < 0.3 and footing[-2:].any(axis=0).mean() > 0.6
        actors = [obj for obj in level.objects if obj is start or obj in doors]
        for obj in [*actors, *(x for x in level.objects[:_MOST_OBJECTS] if x.kind and x not in actors)]:
            if max(obj.size or (1, 1)) <= _LARGEST_ACTOR and walkable(level).is_open(*obj.pos):
                counted += 1
                stands += _touches(footing, obj, 1)
                hangs += _touches(footing, obj, -1)
    has_words = any(word.removesuffix("s") in _SIDE_WORDS for name in names for word in words_of(name))
    is_grounded = stands > counted / 2 and stands - hangs >= 0.4 * counted
    is_surely_grounded = stands - hangs >= max(5, 0.7 * counted)
    signs = is_grounded + is_surely_grounded + (2 * open_skies >= len(levels)) + has_words
    return signs >= 2 or (signs == 1 and any(walkable(level).has_platforms for level in levels))


def _touches(footing: Mask, obj: SourceObject, way: int) -> bool:
    """Whether there is ground just under an object, or with a `way` of -1 just over it."""
    edge = obj.pos[1] + way * (obj.size[1] / 2 if obj.size else 0.5)
    rows = {math.floor(edge + way * reach) for reach in (0.1, 0.55)}
    return any(0 <= row < len(footing) and footing[row, int(obj.pos[0])] for row in rows)
