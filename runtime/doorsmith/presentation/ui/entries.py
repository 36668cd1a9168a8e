"""What dialogue and menus share: the entries to pick from, and the mark on the selected one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith.presentation.geometry import Point, Rect
from doorsmith.presentation.shapes import BoxShape, PolygonShape, Shape, TextShape, with_alpha
from doorsmith.presentation.ui.style import ACCENT


class ClickArea(NamedTuple):
    """A part of a panel that a click works without picking an entry: a scroll arrow, or a part of a slider."""

    rect: Rect
    selects: int
    """The entry that becomes the selected one."""
    act: Callable[[], object] | None = None


class PanelLayout(NamedTuple):
    """A dialogue box or a menu, laid out."""

    shapes: list[Shape]
    entries: list[Rect]
    """Where each entry can be clicked."""
    areas: Sequence[ClickArea] = ()
    """These lie over the entries."""
    shown: range = range(0)
    """The entries of a menu that are scrolled into view."""


def entry_shapes(rect: Rect, text: TextShape, selected: bool) -> list[Shape]:
    if not selected:
        return [text]
    highlight = BoxShape(rect, 5, with_alpha(ACCENT, 40))
    return [highlight, arrow((rect.x + 14, rect.centre[1])), text._replace(colour=ACCENT)]


def arrow(centre: Point) -> PolygonShape:
    """A small triangle that points right."""
    x, y = centre
    return PolygonShape(((x - 3, y - 5), (x + 5, y), (x - 3, y + 5)), ACCENT)
