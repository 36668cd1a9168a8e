"""A speaker's picture, in its frame."""

from collections.abc import Callable
from typing import NamedTuple

from doorsmith.model.game.declarations import Icon
from doorsmith.presentation.geometry import Point, Rect
from doorsmith.presentation.shapes import ImageShape, Shape
from doorsmith.presentation.ui.style import Style


class FramedPortrait(NamedTuple):
    width: float
    height: float
    shapes_at: Callable[[Point], list[Shape]]
    """Given its top left corner."""


def framed_portrait(style: Style, portrait: Icon | None, room: float) -> FramedPortrait | None:
    """The picture's longer side takes about `room`. None if there is no picture."""
    if (icon := style.icon(portrait)) is None:
        return None
    scale = style.icon_scale(max(icon.source.width, icon.source.height), room)
    padding = style.padding("slot")
    width, height = (side * scale + 2 * padding for side in icon.source[2:])

    def shapes_at(corner: Point) -> list[Shape]:
        frame = Rect(*corner, width, height)
        return [*style.box(frame, "slot"), ImageShape(frame.expanded(-padding), *icon, smooth=scale < 1)]

    return FramedPortrait(width, height, shapes_at)
