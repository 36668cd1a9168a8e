"""The inventory's screen: a grid of items, the selected one's description, and the slots."""

import math
from functools import partial

from doorsmith.core.texts import joined, tr
from doorsmith.model.logic.interpolation import key_mark
from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.screens.item_shapes import detail_shapes, empty_shapes, held_text, icon_shapes
from doorsmith.presentation.screens.window import GAP, Controller, Window, corner_marks
from doorsmith.presentation.shapes import Shape
from doorsmith.presentation.ui.entries import OUT_OF_SIGHT, ClickArea, PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.item_panels import INVENTORY_COLUMNS, InventoryPanel, ItemView, slot_id

_CELL_GAP = 6
_LARGEST_CELL = 100
_SLOT_HEIGHT = 48
_SCROLL_WIDTH = 20


def lay_out_inventory(
    style: Style, screen: Size, panel: InventoryPanel, last: PanelLayout, controller: Controller
) -> PanelLayout:
    page = panel.page
    can_equip = bool(page.items and page.fitting_slots[panel.selected])
    window = Window(style, screen, panel, controller, [("use", tr("Equip", "screen"))] if can_equip else [])
    window.title_or_tabs(controller)
    content = window.content
    if not page.items:
        window.shapes += empty_shapes(style, content, tr("You are carrying nothing.", "screen"))
        return PanelLayout(window.shapes, [], window.areas)
    if page.slots:
        _slots(window, Rect(content.x, content.bottom - _SLOT_HEIGHT, content.width, _SLOT_HEIGHT), panel, controller)
        content = content.inset(0, 0, 0, _SLOT_HEIGHT + GAP)
    if window.is_upright:
        grid = content._replace(height=content.height - min(190, content.height * 0.45) - GAP)
    else:
        grid = content._replace(width=min(content.width * 0.58, INVENTORY_COLUMNS * (_LARGEST_CELL + _CELL_GAP)))
    cells, shown = _grid(window, grid, panel, last.shown.start // INVENTORY_COLUMNS)
    pane = content.inset(0, grid.height + GAP, 0, 0) if window.is_upright else content.inset(grid.width + GAP, 0, 0, 0)
    item = page.items[panel.selected]
    notes = [(_ammo_text(item.ammo) if item.ammo else held_text(item), style.colours.dim)]
    if any(slot.item == item for slot in page.slots):
        notes.insert(0, (tr("Equipped", "screen"), style.colours.accent))
    elif can_equip and controller.is_touch:
        notes.insert(0, (tr("Tap it again to equip it", "screen"), style.colours.accent))
    window.shapes += detail_shapes(style, pane, item, notes)
    window.select_before_picking(cells)
    return PanelLayout(window.shapes, cells, window.areas, shown)


def _ammo_text(ammo: ItemView) -> str:
    return joined([ammo.title, ammo.held if ammo.capacity is None else f"{ammo.held}/{ammo.capacity}"], " ")


def _grid(window: Window, area: Rect, panel: InventoryPanel, first_row: int) -> tuple[list[Rect], range]:
    """Where each item can be clicked, and which of them are scrolled into view."""
    style = window.style
    count = len(panel.page.items)
    needed = math.ceil(count / INVENTORY_COLUMNS)
    rows = max(1, round((area.height + _CELL_GAP) / ((area.width + _CELL_GAP) / INVENTORY_COLUMNS)))
    selected_row = panel.selected // INVENTORY_COLUMNS
    first_row = max(0, min(max(first_row, selected_row - rows + 1), selected_row, needed - rows))
    if needed > rows:
        area = area.inset(0, 0, _SCROLL_WIDTH, 0)
        for way, has_more in ((-1, first_row > 0), (1, first_row + rows < needed)):
            half = Rect(area.right, area.y + (way > 0) * area.height / 2, _SCROLL_WIDTH, area.height / 2)
            tip = (half.centre[0] + 2, half.y + 10 if way < 0 else half.bottom - 10)
            window.shapes += style.arrow(tip, (0, way), style.colours.text if has_more else style.colours.empty)
            window.areas.append(ClickArea(half, panel.selected + way * rows * INVENTORY_COLUMNS))
    across, down = (area.width + _CELL_GAP) / INVENTORY_COLUMNS, (area.height + _CELL_GAP) / rows
    shown = range(first_row * INVENTORY_COLUMNS, (first_row + rows) * INVENTORY_COLUMNS)
    cells = [OUT_OF_SIGHT] * count
    for index in shown:
        row, column = divmod(index - shown.start, INVENTORY_COLUMNS)
        cell = Rect(
            round(area.x + column * across), round(area.y + row * down), int(across - _CELL_GAP), int(down - _CELL_GAP)
        )
        window.shapes += style.box(cell, "slot")
        if index < count:
            cells[index] = cell
            window.shapes += _cell_shapes(style, cell, panel, index)
    return cells, range(shown.start, min(shown.stop, count))


def _cell_shapes(style: Style, cell: Rect, panel: InventoryPanel, index: int) -> list[Shape]:
    item = panel.page.items[index]
    shapes: list[Shape] = []
    if index == panel.selected:
        shapes += [*style.box(cell, "selected"), *corner_marks(cell, style.colours.accent)]
    shapes += icon_shapes(style, item, cell.expanded(-min(cell.width, cell.height) * 0.12))
    inside = cell.inset(6, 4, 6, 3)
    if item.ammo or item.held > 1:
        shapes.append(style.fitted(style.text(inside, str((item.ammo or item).held), "small", "bottom right")))
    if slot := next((each for each in panel.page.slots if each.item == item), None):
        shapes.append(style.text(inside, key_mark(slot.action), "tiny", "top left", style.colours.accent))
    return shapes


def _slots(window: Window, row: Rect, panel: InventoryPanel, controller: Controller) -> None:
    """Each with its key and its item. A click puts the selected item there."""
    style = window.style
    slots = panel.page.slots
    x = row.x
    for slot in slots:
        key = key_mark(slot.action)
        wanted = math.ceil(style.measure(key, "small")[0]) + _SLOT_HEIGHT + 2 * GAP + 4
        rect = Rect(x, row.y, min(wanted, (row.width + GAP) / len(slots) - GAP), row.height)
        takes_it = slot.action in panel.page.fitting_slots[panel.selected]
        colour = style.colours.accent if takes_it else style.colours.dim
        label = style.text(rect.inset(GAP + 2, 0, _SLOT_HEIGHT, 0), key, "small", "left", colour)
        window.shapes += [*style.box(rect, "slot"), style.fitted(label)]
        if slot.item:
            room = Rect(rect.right - _SLOT_HEIGHT, rect.y, _SLOT_HEIGHT, _SLOT_HEIGHT).expanded(-GAP)
            window.shapes += icon_shapes(style, slot.item, room)
        window.on_click(rect, partial(controller.click, slot_id(slot.action)))
        x = rect.right + GAP
