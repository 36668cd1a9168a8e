"""A shop's screen: the player's money, a list of goods with their prices, and the selected one's description."""

import math

from doorsmith.core.texts import joined, tr
from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.screens.item_shapes import (
    detail_shapes,
    empty_shapes,
    held_text,
    icon_shapes,
    money_shapes,
)
from doorsmith.presentation.screens.window import GAP, Controller, Window
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.entries import OUT_OF_SIGHT, ClickArea, PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.item_panels import ShopPanel, ShopRow

_LARGEST = (760, 440)
_ROW_HEIGHT = 44
_TABS_HEIGHT = 36
_ARROW_HEIGHT = 18
_CURSOR_WIDTH = 28
_ICON_WIDTH = 32
_MOST_KINDS_OF_MONEY = 3


def lay_out_shop(
    style: Style, screen: Size, panel: ShopPanel, last: PanelLayout, controller: Controller
) -> PanelLayout:
    is_buying = panel.tab == "buy"
    verb = tr("Buy", "shop") if is_buying else tr("Sell", "shop")
    window = Window(style, screen, panel, controller, [("use", verb)] if panel.rows else [], _LARGEST)
    _top_bar(window, panel)
    content = window.content
    if not panel.rows:
        area = _under_tabs(window, content, panel, controller)
        window.shapes += empty_shapes(style, area, tr("There is nothing here just now.", "shop"))
        return PanelLayout(window.shapes, [], window.areas)
    if window.is_upright:
        listing = content._replace(height=content.height - min(200, content.height * 0.42) - GAP)
        pane = content.inset(0, listing.height + GAP, 0, 0)
    else:
        listing = content._replace(width=round(content.width * 0.6))
        pane = content.inset(listing.width + GAP, 0, 0, 0)
    rects, shown = _rows(window, _under_tabs(window, listing, panel, controller), panel, last.shown.start)
    row = panel.rows[panel.selected]
    notes = [(held_text(row.item), style.colours.dim)] if row.item.name else []
    if row.stock:
        notes.append((tr("{count} in stock", "shop", count=row.stock), style.colours.dim))
    if row.refusal:
        notes.append((row.refusal, style.colours.error))
    elif controller.is_touch:
        again = tr("Tap it again to buy", "shop") if is_buying else tr("Tap it again to sell", "shop")
        notes.append((again, style.colours.accent))
    window.shapes += detail_shapes(style, pane, row.item, notes)
    window.select_before_picking(rects)
    return PanelLayout(window.shapes, rects, window.areas, shown)


def _top_bar(window: Window, panel: ShopPanel) -> None:
    """The heading, and how much the player has of each kind of money."""
    style = window.style
    bar = window.spare
    for money in list({row.money.name: row.money for row in panel.rows if row.money}.values())[:_MOST_KINDS_OF_MONEY]:
        shapes, width = money_shapes(style, money, money.held, bar, style.colours.text)
        window.shapes += shapes
        bar = bar.inset(0, 0, width + GAP, 0)
    window.heading(panel.heading, bar.width)


def _under_tabs(window: Window, area: Rect, panel: ShopPanel, controller: Controller) -> Rect:
    if len(panel.tabs) < 2:
        return area
    window.tabs(area._replace(height=_TABS_HEIGHT), controller)
    return area.inset(0, _TABS_HEIGHT + GAP, 0, 0)


def _rows(window: Window, area: Rect, panel: ShopPanel, first: int) -> tuple[list[Rect], range]:
    """Where each row can be clicked, and which of them are scrolled into view."""
    style = window.style
    count = len(panel.rows)
    window.shapes += style.box(area, "slot")
    area = area.expanded(-style.padding("slot"))
    scrolls = count * _ROW_HEIGHT > area.height and count > 1
    inner = area.inset(0, _ARROW_HEIGHT, 0, _ARROW_HEIGHT) if scrolls else area
    fitting = max(1, min(count, int(inner.height // _ROW_HEIGHT)))
    height = inner.height // fitting if scrolls else _ROW_HEIGHT
    first = min(max(first, panel.selected - fitting + 1), panel.selected, count - fitting)
    shown = range(first, first + fitting)
    rects = [OUT_OF_SIGHT] * count
    for index in shown:
        rects[index] = rect = Rect(inner.x, inner.y + (index - first) * height, inner.width, height)
        window.shapes += _row_shapes(style, rect, panel.rows[index], index == panel.selected)
    for way, top, has_more in ((-1, area.y, first > 0), (1, inner.bottom, shown.stop < count)) if scrolls else ():
        strip = Rect(area.x, top, area.width, _ARROW_HEIGHT)
        window.shapes += style.arrow(strip.centre, (0, way), style.colours.text if has_more else style.colours.empty)
        window.areas.append(ClickArea(strip, first - fitting if way < 0 else shown[-1] + fitting))
    return rects, shown


def _row_shapes(style: Style, rect: Rect, row: ShopRow, selected: bool) -> list[Shape]:
    colour = style.entry_colour(selected, not row.refusal)
    right = rect.inset(0, 0, 6, 0)
    if row.money and row.price and row.stock != 0:
        price, width = money_shapes(style, row.money, row.price, right, colour, bool(row.refusal))
    else:
        words = row.refusal if row.stock == 0 else tr("Free", "shop")
        width = min(math.ceil(style.measure(words, "small")[0]) + 4, rect.width * 0.4)
        place = right.inset(right.width - width, 0, 0, 0)
        price = [style.fitted(style.text(place, words, "small", "left", colour))]
    icon = Rect(rect.x + _CURSOR_WIDTH, rect.y, _ICON_WIDTH, rect.height)
    title = joined([row.item.title, row.amount], " × ") if row.amount > 1 else row.item.title
    text = style.text(rect.inset(_CURSOR_WIDTH + _ICON_WIDTH + GAP, 0, width + 10, 0), title, alignment="left")
    picture = icon_shapes(style, row.item, icon, bool(row.refusal)) if row.item.icon else []
    return [*style.entry(rect, style.fitted(text), selected, not row.refusal), *picture, *price]
