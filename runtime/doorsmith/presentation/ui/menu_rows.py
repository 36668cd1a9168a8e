"""A menu's entries: a list that scrolls if it must, with values and sliders."""

from collections.abc import Sequence
from functools import partial

from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.shapes import Shape, TextShape
from doorsmith.presentation.ui.entries import ClickArea, PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel, PanelEntry, Slider

ROW_HEIGHT = 36
_TEXT_SIZE = 17
_SCROLL_ARROW_HEIGHT = 24
_SETTINGS_WIDTH = 440
_MARK_WIDTH = 28
_OUT_OF_SIGHT = Rect(-1e6, -1e6, 0, 0)


def rows_height(count: int, room: float) -> float:
    """The height of a list that has this much room. It always shows one row."""
    if count * ROW_HEIGHT <= room or count <= 1:
        return count * ROW_HEIGHT
    return max(1, (room - 2 * _SCROLL_ARROW_HEIGHT) // ROW_HEIGHT) * ROW_HEIGHT + 2 * _SCROLL_ARROW_HEIGHT


def rows_width(style: Style, entries: Sequence[PanelEntry]) -> float:
    if _are_settings(entries):
        return _SETTINGS_WIDTH
    return max([220.0, *(style.text_size(entry.text, _TEXT_SIZE)[0] + 84 for entry in entries)])


def lay_out_rows(style: Style, box: Rect, panel: Panel, first: int) -> PanelLayout:
    """`first` is the row that was at the top. The list scrolls from there only as far as shows the selected one."""
    count = len(panel.entries)
    scrolls = box.height < count * ROW_HEIGHT
    inner = box.inset(0, _SCROLL_ARROW_HEIGHT, 0, _SCROLL_ARROW_HEIGHT) if scrolls else box
    fitting = min(count, round(inner.height / ROW_HEIGHT))
    first = min(max(first, panel.selected - fitting + 1), panel.selected, count - fitting)
    shown = range(first, first + fitting)
    shapes: list[Shape] = style.box(box.expanded(style.padding())) if count else []
    areas: list[ClickArea] = []
    rows = [_OUT_OF_SIGHT] * count
    for index in shown:
        entry = panel.entries[index]
        rows[index] = row = Rect(inner.x, inner.y + (index - first) * ROW_HEIGHT, inner.width, ROW_HEIGHT)
        selected = index == panel.selected
        if not _are_settings(panel.entries):
            shapes += style.entry(
                row, style.fitted(TextShape(row, entry.text, _TEXT_SIZE, style.colours.text)), selected, entry.enabled
            )
            continue
        value_box = row.inset(row.width * 0.44, 0, 4, 0)
        text_box = row.inset(_MARK_WIDTH, 0, value_box.width + 8 if entry.value or entry.slider else 0, 0)
        text = TextShape(text_box, entry.text, _TEXT_SIZE, style.colours.text, "left")
        shapes += style.entry(row, style.fitted(text), selected, entry.enabled)
        colour = style.entry_colour(selected, entry.enabled) if selected or not entry.enabled else style.colours.dim
        if entry.slider:
            shapes += _slider(style, value_box, entry.slider, colour, index, areas)
        elif entry.value:
            shapes.append(style.fitted(TextShape(value_box, entry.value, _TEXT_SIZE - 2, colour)))
    if scrolls:
        for way, top, target in ((-1, box.y, max(0, first - fitting)), (1, inner.bottom, shown[-1] + fitting)):
            strip = Rect(box.x, top, box.width, _SCROLL_ARROW_HEIGHT)
            has_more = first > 0 if way < 0 else shown[-1] < count - 1
            shapes += style.arrow(strip.centre, (0, way), style.colours.text if has_more else style.colours.empty)
            areas.append(ClickArea(strip, target))
    return PanelLayout(shapes, rows, areas, shown)


def _are_settings(entries: Sequence[PanelEntry]) -> bool:
    return any(entry.value or entry.slider for entry in entries)


def _slider(style: Style, box: Rect, slider: Slider, colour: str, row: int, areas: list[ClickArea]) -> list[Shape]:
    """A notch for each level, between two arrows. Their click areas are added to `areas`."""
    shapes: list[Shape] = []
    empty = style.colours.empty
    for way, left in ((-1, box.x), (1, box.right - ROW_HEIGHT)):
        button = Rect(left, box.y, ROW_HEIGHT, box.height)
        shapes += style.arrow(button.centre, (way, 0), colour if 0 <= slider.level + way <= slider.most else empty)
        areas.append(ClickArea(button, row, partial(slider.move_to, slider.level + way)))
    width = (box.width - 2 * ROW_HEIGHT) / slider.most
    for level in range(1, slider.most + 1):
        notch = Rect(box.x + ROW_HEIGHT + (level - 1) * width, box.y, width, box.height)
        shapes.append(style.patch(notch.inset(1.5, 11, 1.5, 11), colour if level <= slider.level else empty))
        areas.append(ClickArea(notch, row, partial(slider.move_to, level)))
    return shapes
