"""The plain shapes that stand in for entities with no art."""

from itertools import groupby

from doorsmith.model.entities.appearance import Placeholder
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.shapes import (
    ArchShape,
    BoxShape,
    EllipseShape,
    FillShape,
    PolygonShape,
    Shape,
    Stroke,
    with_alpha,
)

_COLOURS = {
    "player": "#5cb8ff",
    "door": "#e0a458",
    "padlock": "#ffd95e",
    "pickup": "#ffe066",
    "solid": "#b39ddb",
    "loose": "#ef7b7b",
    "marker": "#7fd6c2",
}
_INK = "#1b1e26"
_PADLOCK = ("..####..", ".#ssss#.", ".#s##s#.", "########", "#gggggo#", "#gg##go#", "#gg##oo#", "#oooooo#", "########")
_PADLOCK_COLOURS = {"#": _INK, "s": "#dfe3ea", "g": _COLOURS["padlock"], "o": "#f29e45"}


def placeholder_shapes(placeholder: Placeholder, facing: Facing, width: int, height: int) -> list[Shape]:
    """Shapes that fill a picture of this many pixels."""
    kind = placeholder.kind
    if kind == "padlock":
        return _padlock(width, height)
    colour = _COLOURS[kind]
    tile = min(width / placeholder.size[0], height / placeholder.size[1], min(width, height) * 1.5)
    outline = Stroke(_INK, max(1.0, tile / 16))
    rect = Rect(0, 0, width, height).expanded(-outline.width / 2)
    if kind == "marker":
        return [BoxShape(rect, 0, with_alpha(colour, 24), Stroke(colour, min(outline.width, 2), "dashed"))]
    if kind == "pickup":
        x, y = rect.centre
        return [PolygonShape(((x, rect.y), (rect.right, y), (x, rect.bottom), (rect.x, y)), colour, outline)]
    if kind == "door":
        return _door(rect, colour, outline)
    body = BoxShape(rect, tile * (0.1 if kind == "solid" else 0.3), colour, outline)
    return [body, *_eyes(rect, facing)] if kind == "player" else [body]


def _door(rect: Rect, colour: str, outline: Stroke) -> list[Shape]:
    left, top, width, height = rect
    arch = Rect(left + width * 0.24, top + height * 0.2, width * 0.52, height * 0.5)
    return [BoxShape(rect, min(width, height) * 0.1, colour, outline), ArchShape(arch, rect.bottom, _INK)]


def _padlock(width: int, height: int) -> list[Shape]:
    """Pixel art, since it lies over the designer's own."""
    xs = [round(column * width / len(_PADLOCK[0])) for column in range(len(_PADLOCK[0]) + 1)]
    ys = [round(row * height / len(_PADLOCK)) for row in range(len(_PADLOCK) + 1)]
    shapes: list[Shape] = []
    for row, line in enumerate(_PADLOCK):
        end = 0
        for letter, run in groupby(line):
            start, end = end, end + len(list(run))
            if colour := _PADLOCK_COLOURS.get(letter):
                shapes.append(FillShape(Rect(xs[start], ys[row], xs[end] - xs[start], ys[row + 1] - ys[row]), colour))
    return shapes


def _eyes(rect: Rect, facing: Facing) -> list[Shape]:
    x, y = rect.centre
    dx, dy = DIRECTIONS[facing]
    size = min(rect.width, rect.height)
    return [
        EllipseShape((x + (dx * 0.16 + side) * size, y + dy * 0.16 * size), (size * 0.07, size * 0.11), _INK)
        for side in (-0.17, 0.17)
    ]
