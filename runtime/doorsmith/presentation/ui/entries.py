"""What dialogue and menus share: the entries to pick from, and where they can be clicked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel

OUT_OF_SIGHT = Rect(-1e6, -1e6, 0, 0)
"""Where an entry is that has been scrolled away."""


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


PanelLayouter = Callable[[Style, Size, Panel, PanelLayout], PanelLayout]
"""Lays a kind of panel out on a screen of that size. It is given its last layout, to keep a list scrolled as it was."""
