"""What the inventory, a shop and the map share: a window with tabs, a close button, and a line of key hints."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from doorsmith.core.texts import joined, tr
from doorsmith.model.logic.interpolation import key_mark
from doorsmith.presentation.geometry import Point, Rect, Size
from doorsmith.presentation.screens.bitmaps import covering_rects
from doorsmith.presentation.shapes import FillShape, Shape, with_alpha
from doorsmith.presentation.ui.entries import ClickArea
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.item_panels import CLOSE, TabbedPanel, tab_id

GAP = 8
BAR_HEIGHT = 40
_LARGEST = (920, 560)
_LARGEST_UPRIGHT = (600, 820)
_DIMMING = 170
_CROSS = ("##...##", "###.###", ".#####.", "..###..", ".#####.", "###.###", "##...##")


class Controller(NamedTuple):
    """What a screen's layout needs of the player's input."""

    click: Callable[[str], object]
    """Sends a click to the run, so that it is recorded."""
    is_touch: bool


class Window:
    """Add to `shapes` and `areas`, within `content`."""

    def __init__(
        self,
        style: Style,
        screen: Size,
        panel: TabbedPanel,
        controller: Controller,
        hints: Sequence[tuple[str, str]],
        largest: Size | None = None,
    ) -> None:
        """`hints` are input actions, and what each does here. `largest` is for a screen that is not upright."""
        self.style = style
        self.is_upright = screen[0] < screen[1] * 1.15
        self.areas: list[ClickArea] = []
        self._panel = panel
        most = _LARGEST_UPRIGHT if self.is_upright else largest or _LARGEST
        width, height = min(most[0], screen[0] - 2 * GAP), min(most[1], screen[1] - 2 * GAP)
        outside = Rect((screen[0] - width) // 2, (screen[1] - height) // 2, width, height)
        dimming = FillShape(Rect(0, 0, *screen), with_alpha(style.colours.backdrop, _DIMMING))
        self.shapes: list[Shape] = [dimming, *style.box(outside)]
        inside = outside.expanded(-style.padding() - 4)
        close = Rect(inside.right - BAR_HEIGHT, inside.y, BAR_HEIGHT, BAR_HEIGHT)
        self.button(close, _CROSS, partial(controller.click, CLOSE))
        self.spare = inside._replace(width=inside.width - BAR_HEIGHT - GAP, height=BAR_HEIGHT)
        """What is left of the top bar."""
        self.content = inside.inset(0, BAR_HEIGHT + GAP, 0, 0)
        if not controller.is_touch:
            self._hints([*hints, ("menu", tr("Close", "screen"))])

    def heading(self, text: str, room: float) -> None:
        """At the left of what is spare."""
        style = self.style
        rect = self.spare.inset(4, 0, self.spare.width - room, 0)
        if style.shrinks_text or style.measure(text, "heading")[0] <= rect.width:
            shape = style.text(rect, text, "heading", "left", style.heading_colour)
        else:  # a pixel font would be cut short
            shape = style.text(rect, text, "body", "left", style.colours.title)
        self.shapes.append(style.fitted(shape))

    def tabs(self, row: Rect, controller: Controller) -> float:
        """From the left of a row. Gives the width that they take."""
        style = self.style
        panel = self._panel
        x = row.x
        for tab in panel.tabs:
            width = min(math.ceil(style.measure(tab.title)[0]) + 36, row.width / len(panel.tabs) - 4)
            rect = Rect(x, row.y, width, row.height)
            is_open = tab.name == panel.tab
            colour = style.entry_colour(True) if is_open else style.colours.dim
            self.shapes += style.box(rect, "selected") if is_open else []
            self.shapes.append(style.fitted(style.text(rect, tab.title, colour=colour)))
            self.on_click(rect, partial(controller.click, tab_id(tab.name)))
            x += width + 4
        return x - row.x

    def title_or_tabs(self, controller: Controller) -> None:
        """In the top bar."""
        if len(self._panel.tabs) > 1:
            taken = self.tabs(self.spare, controller)
        else:
            taken = min(self.style.measure(self._panel.heading, "heading")[0] + 12, self.spare.width)
            self.heading(self._panel.heading, taken)
        self.spare = self.spare.inset(taken + GAP, 0, 0, 0)

    def button(self, rect: Rect, glyph: Sequence[str], act: Callable[[], object], enabled: bool = True) -> None:
        style = self.style
        colour = style.colours.text if enabled else style.colours.disabled
        self.shapes += [*style.box(rect, "slot"), *glyph_shapes(glyph, rect.centre, style.icon_scale(7, 14), colour)]
        self.on_click(rect, act)

    def on_click(self, rect: Rect, act: Callable[[], object]) -> None:
        self.areas.append(ClickArea(rect, self._panel.selected, act))

    def select_before_picking(self, rects: Sequence[Rect]) -> None:
        """A finger cannot point, so its first tap on an entry only selects it."""
        self.areas += [ClickArea(rect, index) for index, rect in enumerate(rects) if index != self._panel.selected]

    @staticmethod
    def hint_text(hints: Sequence[tuple[str, str]]) -> str:
        return joined([joined(["[", key_mark(action), "] ", words]) for action, words in hints], "    ")

    def _hints(self, hints: Sequence[tuple[str, str]]) -> None:
        style = self.style
        text = self.hint_text(hints)
        height = math.ceil(style.measure(text, "tiny", self.content.width)[1]) + 2
        rect = Rect(self.content.x, self.content.bottom - height, self.content.width, height)
        self.shapes.append(style.text(rect, text, "tiny", colour=style.colours.dim))
        self.content = self.content.inset(0, 0, 0, height + GAP)


def glyph_shapes(rows: Sequence[str], centre: Point, pixel: float, colour: str) -> list[Shape]:
    """A small picture, whose pixels are the # in its rows."""
    left = round(centre[0] - len(rows[0]) * pixel / 2)
    top = round(centre[1] - len(rows) * pixel / 2)
    bits = tuple(int(row[::-1].replace("#", "1").replace(".", "0"), 2) for row in rows)
    return [
        FillShape(Rect(left + x * pixel, top + y * pixel, width * pixel, height * pixel), colour)
        for x, y, width, height in covering_rects(bits)
    ]


def corner_marks(rect: Rect, colour: str, length: float = 10, weight: float = 3) -> list[FillShape]:
    """A bracket inside each corner."""
    return [
        FillShape(Rect(rect.right - w if right else rect.x, rect.bottom - h if low else rect.y, w, h), colour)
        for right in (False, True)
        for low in (False, True)
        for w, h in ((length, weight), (weight, length))
    ]
