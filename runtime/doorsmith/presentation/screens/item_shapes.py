"""Drawing items: an icon, an amount of money, and the pane that describes the selected one."""

import math
from collections.abc import Sequence

from doorsmith.core.texts import joined, shown, tr
from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.screens.window import GAP
from doorsmith.presentation.shapes import ImageShape, Shape
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.item_panels import ItemView

_MONEY_ICON = 32
_FAINT = 0.4


def icon_shapes(style: Style, item: ItemView, room: Rect, faint: bool = False) -> list[Shape]:
    """In the middle of `room`. An item with no icon shows the start of its title."""
    if (picture := style.icon(item.icon)) is None:
        colour = style.colours.disabled if faint else style.colours.dim
        return [style.fitted(style.text(room, shown(item.title)[:2], colour=colour))]
    path, source = picture
    side = max(source.width, source.height)
    scale = style.icon_scale(side, min(room.width, room.height))
    scale = math.floor(scale) if scale >= 2 else scale  # so that every pixel of small art is the same size
    rect = Rect.around(room.centre, source.width * scale, source.height * scale)
    return [
        ImageShape(rect._replace(x=round(rect.x), y=round(rect.y)), path, source, scale < 1, _FAINT if faint else 1)
    ]


def money_shapes(
    style: Style, money: ItemView, amount: int, row: Rect, colour: str, faint: bool = False
) -> tuple[list[Shape], float]:
    """A number and an icon, at the right of a row. Also gives the width that they take."""
    has_icon = style.icon(money.icon) is not None
    text = str(amount) if has_icon else joined([amount, money.title], " ")
    icon_width = _MONEY_ICON if has_icon else 0
    width = min(math.ceil(style.measure(text)[0]) + 4, row.width / 2)
    rect = Rect(row.right - icon_width - width, row.y, width, row.height)
    shapes: list[Shape] = [style.fitted(style.text(rect, text, alignment="left", colour=colour))]
    if has_icon:
        shapes += icon_shapes(style, money, Rect(rect.right, row.y, icon_width, row.height), faint)
    return shapes, width + icon_width


def held_text(item: ItemView) -> str:
    if item.capacity is None:
        return tr("You have {count}", "screen", count=item.held)
    return tr("You have {count} of {most}", "screen", count=item.held, most=item.capacity)


def detail_shapes(style: Style, pane: Rect, item: ItemView, notes: Sequence[tuple[str, str]]) -> list[Shape]:
    """The icon and the title, the description under those, and at the bottom some notes, each with its colour."""
    shapes = style.box(pane, "slot")
    inside = pane.expanded(-style.padding("slot") - GAP)
    side = 64 if inside.height >= 200 else 48 if inside.height >= 130 else 32
    title = inside._replace(height=side)
    if style.icon(item.icon):
        shapes += icon_shapes(style, item, title._replace(width=side))
        title = title.inset(side + GAP, 0, 0, 0)
    title = title._replace(height=max(side, style.measure(item.title, max_width=title.width)[1]))
    shapes.append(style.text(title, item.title, alignment="left", colour=style.colours.title))
    bottom = inside.bottom
    for text, colour in reversed(notes):
        height = math.ceil(style.measure(text, "small", inside.width)[1]) + 2
        bottom -= height
        shapes.append(style.text(Rect(inside.x, bottom, inside.width, height), text, "small", "left", colour))
    words = Rect(inside.x, title.bottom + GAP, inside.width, max(0, bottom - title.bottom - GAP))
    fits = style.measure(item.description, "small", words.width)[1] <= words.height
    return [*shapes, style.text(words, item.description, "small" if fits else "tiny", "top left")]


def empty_shapes(style: Style, area: Rect, text: str) -> list[Shape]:
    return [*style.box(area, "slot"), style.text(area.expanded(-GAP), text, colour=style.colours.dim)]
