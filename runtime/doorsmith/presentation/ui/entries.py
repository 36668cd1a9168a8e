"""What dialogue and menus share: the entries to pick from, and where they can be clicked."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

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


class GameScreens(Protocol):
    """The parts of the UI that `presentation/screens` lays out."""

    def begin_frame(self, screen: Size) -> None: ...

    def lay_out(self, style: Style, screen: Size, panel: Panel, last: PanelLayout) -> PanelLayout | None:
        """None for a panel that is a plain menu. It is given its last layout, to keep a list scrolled as it was."""

    def hud(self, style: Style, screen: Size) -> tuple[list[Shape], Rect | None]:
        """The minimap and what scripts draw, and the room that the minimap takes."""

    def script_screen(self, style: Style) -> list[Shape]:
        """What the script's screen that covers the scene has drawn."""
