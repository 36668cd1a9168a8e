"""A menu's entries: a list that scrolls if it must, with values and sliders."""

from collections.abc import Sequence
from functools import partial

from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.shapes import Shape, TextShape
from doorsmith.presentation.ui.entries import OUT_OF_SIGHT, ClickArea, PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel, PanelEntry, Slider

ROW_HEIGHT = 36
_TEXT_SIZE = 17
SCROLL_ARROW_HEIGHT = 24
_SETTINGS_WIDTH = 440
_MARK_WIDTH = 28
_SLIDER_WIDTH = 216


def rows_height(count: int, room: float, row: float = ROW_HEIGHT) -> float:
    """The height of a list that has this much room. It always shows one row."""
    if count * row <= room or count <= 1:
        return count * row
    return max(1, (room - 2 * SCROLL_ARROW_HEIGHT) // row) * row + 2 * SCROLL_ARROW_HEIGHT


def row_height(style: Style, entries: Sequence[PanelEntry], width: float) -> float:
    """A pixel font cannot shrink, so its rows have a second line if one of them needs it."""
    if style.shrinks_text:
        return ROW_HEIGHT
    caption = _caption_width(style, entries, width) if _are_settings(entries) else width - _MARK_WIDTH
    texts = [(entry.text, caption - _MARK_WIDTH - 4) for entry in entries if entry.value or entry.slider]
    texts += [(entry.text, width - 2 * _MARK_WIDTH) for entry in entries if not (entry.value or entry.slider)]
    texts += [(entry.value, width - caption - 4) for entry in entries if entry.value]
    line = style.text_size("M", _TEXT_SIZE)[1]
    tallest = max((style.text_size(text, _TEXT_SIZE, room)[1] for text, room in texts), default=line)
    return min(tallest, 2 * line) + 8


def rows_width(style: Style, entries: Sequence[PanelEntry]) -> float:
    if not _are_settings(entries):
        return max([220.0, *(style.text_size(entry.text, _TEXT_SIZE)[0] + 84 for entry in entries)])
    if style.shrinks_text:
        return _SETTINGS_WIDTH
    values = [style.text_size(entry.value, _TEXT_SIZE)[0] + 12 for entry in entries]
    return max(_SETTINGS_WIDTH, _widest_caption(style, entries) + max(_SLIDER_WIDTH, *values))


def lay_out_rows(style: Style, box: Rect, panel: Panel, first: int) -> PanelLayout:
    """`first` is the row that was at the top. The list scrolls from there only as far as shows the selected one."""
    count = len(panel.entries)
    height = row_height(style, panel.entries, box.width)
    caption_width = _caption_width(style, panel.entries, box.width)
    scrolls = box.height < count * height
    inner = box.inset(0, SCROLL_ARROW_HEIGHT, 0, SCROLL_ARROW_HEIGHT) if scrolls else box
    fitting = min(count, max(1, int(inner.height / height + 0.01)))
    first = min(max(first, panel.selected - fitting + 1), panel.selected, count - fitting)
    shown = range(first, first + fitting)
    shapes: list[Shape] = style.box(box.expanded(style.padding())) if count else []
    areas: list[ClickArea] = []
    rows = [OUT_OF_SIGHT] * count
    for index in shown:
        entry = panel.entries[index]
        rows[index] = row = Rect(inner.x, inner.y + (index - first) * height, inner.width, height)
        selected = index == panel.selected
        if not _are_settings(panel.entries):
            shapes += style.entry(
                row,
                style.fitted(
                    TextShape(
                        row if style.shrinks_text else row.inset(_MARK_WIDTH, 0, _MARK_WIDTH, 0),
                        entry.text,
                        _TEXT_SIZE,
                        style.colours.text,
                    )
                ),
                selected,
                entry.enabled,
            )
            continue
        value_box = row.inset(caption_width, 0, 4, 0)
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
            strip = Rect(box.x, top, box.width, SCROLL_ARROW_HEIGHT)
            has_more = first > 0 if way < 0 else shown[-1] < count - 1
            shapes += style.arrow(strip.centre, (0, way), style.colours.text if has_more else style.colours.empty)
            areas.append(ClickArea(strip, target))
    return PanelLayout(shapes, rows, areas, shown)


def _caption_width(style: Style, entries: Sequence[PanelEntry], width: float) -> float:
    """Of a list of settings, with the cursor's room."""
    usual = width * 0.44
    return usual if style.shrinks_text else max(usual, min(_widest_caption(style, entries), width - _SLIDER_WIDTH))


def _widest_caption(style: Style, entries: Sequence[PanelEntry]) -> float:
    captions = (entry.text for entry in entries if entry.value or entry.slider)
    return max((style.text_size(text, _TEXT_SIZE)[0] for text in captions), default=0) + _MARK_WIDTH + 12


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
    gap, rim = 1.5, (box.height - 14) / 2
    if style.pixel:  # so that the notches are all alike
        width, gap = max(2, width // style.pixel) * style.pixel, style.pixel / 2
    for level in range(1, slider.most + 1):
        notch = Rect(box.x + ROW_HEIGHT + (level - 1) * width, box.y, width, box.height)
        shapes.append(style.patch(notch.inset(gap, rim, gap, rim), colour if level <= slider.level else empty))
        areas.append(ClickArea(notch, row, partial(slider.move_to, level)))
    return shapes
