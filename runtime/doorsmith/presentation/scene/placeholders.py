"""The plain shapes that stand in for entities with no art."""

from doorsmith.model.entities.appearance import Placeholder
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.shapes import (
    ArchShape,
    BoxShape,
    EllipseShape,
    LineShape,
    PolygonShape,
    Shape,
    Stroke,
    with_alpha,
)

_COLOURS = {
    "player": "#5cb8ff",
    "door": "#e0a458",
    "locked door": "#e0a458",
    "pickup": "#ffe066",
    "solid": "#b39ddb",
    "loose": "#ef7b7b",
    "marker": "#7fd6c2",
}
_INK = "#1b1e26"
_WOOD = "#8a5a2b"


def placeholder_shapes(placeholder: Placeholder, facing: Facing, width: int, height: int) -> list[Shape]:
    """Shapes that fill a picture of this many pixels."""
    kind = placeholder.kind
    colour = _COLOURS[kind]
    tile = min(width / placeholder.size[0], height / placeholder.size[1], min(width, height) * 1.5)
    outline = Stroke(_INK, max(1.0, tile / 16))
    rect = Rect(0, 0, width, height).expanded(-outline.width / 2)
    if kind == "marker":
        return [BoxShape(rect, 0, with_alpha(colour, 24), Stroke(colour, min(outline.width, 2), "dashed"))]
    if kind == "pickup":
        x, y = rect.centre
        return [PolygonShape(((x, rect.y), (rect.right, y), (x, rect.bottom), (rect.x, y)), colour, outline)]
    if kind in ("door", "locked door"):
        return _door(rect, colour, outline, locked=kind == "locked door")
    body = BoxShape(rect, tile * (0.1 if kind == "solid" else 0.3), colour, outline)
    return [body, *_eyes(rect, facing)] if kind == "player" else [body]


def _door(rect: Rect, colour: str, outline: Stroke, locked: bool) -> list[Shape]:
    left, top, width, height = rect
    arch = Rect(left + width * 0.24, top + height * 0.2, width * 0.52, height * 0.5)
    shapes: list[Shape] = [
        BoxShape(rect, min(width, height) * 0.1, colour, outline),
        ArchShape(arch, rect.bottom, _WOOD if locked else _INK),
    ]
    if locked:
        x, y = keyhole = rect.centre
        shapes.append(EllipseShape(keyhole, (width * 0.05, height * 0.05), _INK, outline))
        shapes.append(LineShape(keyhole, (x, y + height * 0.22), outline))
    return shapes


def _eyes(rect: Rect, facing: Facing) -> list[Shape]:
    x, y = rect.centre
    dx, dy = DIRECTIONS[facing]
    size = min(rect.width, rect.height)
    return [
        EllipseShape((x + (dx * 0.16 + side) * size, y + dy * 0.16 * size), (size * 0.07, size * 0.11), _INK)
        for side in (-0.17, 0.17)
    ]
