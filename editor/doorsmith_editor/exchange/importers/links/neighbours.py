"""Laying out maps that name their neighbours in properties such as `north`, so that edge doors can join them."""

from collections.abc import Callable, Iterator, Sequence

from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import SourceLevel
from doorsmith_editor.exchange.importers.links.names import MapNames
from doorsmith_editor.exchange.importers.links.patterns import flattened
from doorsmith_editor.exchange.importers.links.vocabulary import LEADING, MAP
from doorsmith_editor.project.links.world_map import overlap

_Step = tuple[int, int]
_STEPS: dict[str, _Step] = {
    **dict.fromkeys(("north", "up", "top", "above"), (0, -1)),
    **dict.fromkeys(("south", "down", "bottom", "below"), (0, 1)),
    **dict.fromkeys(("west", "left"), (-1, 0)),
    **dict.fromkeys(("east", "right"), (1, 0)),
}
_AROUND_A_SIDE = LEADING | MAP | {"neighbor", "neighbour", "adjacent", "edge", "id", "name"}


def place_neighbours(
    levels: Sequence[SourceLevel], size_of: Callable[[SourceLevel], tuple[int, int]], note: Callable[[str, str], None]
) -> None:
    """Give a corner to each of the levels that name each other. Sizes are in pixels."""
    beside: dict[SourceLevel, list[tuple[_Step, SourceLevel]]] = {level: [] for level in levels}
    for level, (dx, dy), other in _named_neighbours(levels, note):
        beside[level].append(((dx, dy), other))
        beside[other].append(((-dx, -dy), level))
    for first in (level for level in levels if beside[level] and not level.corner):
        rects = {first: CellRect(0, 0, *size_of(first))}
        queue = [first]
        for level in queue:
            for step, other in beside[level]:
                rect = _next_to(rects[level], step, size_of(other))
                if other not in rects and not other.corner and not any(overlap(rect, x) for x in rects.values()):
                    rects[other] = rect
                    queue.append(other)
                elif other not in rects or not overlap(rect, rects[other]):
                    note(
                        "These neighbours do not fit in a flat world, and need a door", f"{level.name} and {other.name}"
                    )
        for level, rect in rects.items():
            level.corner, level.world = (rect.left, rect.top), f"around {first.source_id}"
            note("These maps were laid out by the neighbours that their properties name", level.name)


def _named_neighbours(
    levels: Sequence[SourceLevel], note: Callable[[str, str], None]
) -> Iterator[tuple[SourceLevel, _Step, SourceLevel]]:
    sides = [
        (level, _STEPS[words[0]], value)
        for level in levels
        for key, value in flattened(level.values).items()
        if len(words := [word for word in words_of(key) if word not in _AROUND_A_SIDE]) == 1 and words[0] in _STEPS
        if isinstance(value, str) and not value.lstrip("-").replace(".", "").isdecimal()
    ]
    names = MapNames(levels if sides else ())
    found = [(level, step, names.find(text, level), text) for level, step, text in sides]
    if any(other for _, _, other, _ in found):
        for level, step, other, text in found:
            if other is None:
                note("These neighbours are not among the maps", f"{text} of {level.name}")
            elif other is not level:
                yield level, step, other


def _next_to(rect: CellRect, step: _Step, size: tuple[int, int]) -> CellRect:
    left, top = (
        near if way == 0 else far if way > 0 else near - side
        for way, near, far, side in zip(step, rect[:2], rect[2:], size, strict=True)
    )
    return CellRect(left, top, left + size[0], top + size[1])
