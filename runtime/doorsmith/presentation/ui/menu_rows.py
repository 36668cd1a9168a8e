"""A menu's entries: a list that scrolls if it must, with values and sliders."""

from collections.abc import Sequence
from functools import partial

from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import Point, Rect
from doorsmith.presentation.shapes import BoxShape, PolygonShape, Shape, TextShape
from doorsmith.presentation.ui.entries import ClickArea, PanelLayout, entry_shapes
from doorsmith.presentation.ui.style import ACCENT, DIM, TEXT, plate
from doorsmith.screens.panel import Panel, PanelEntry, Slider

ROW_HEIGHT = 36
PLATE_MARGIN = 8
_TEXT_SIZE = 17
_SMALLEST_TEXT_SIZE = 10
_SCROLL_ARROW_HEIGHT = 24
_SETTINGS_WIDTH = 440
_MARK_WIDTH = 28
_EMPTY = "#3a3f4d"
_OUT_OF_SIGHT = Rect(-1e6, -1e6, 0, 0)


def rows_height(count: int, room: float) -> float:
    """The height of a list that has this much room. It always shows one row."""
    if count * ROW_HEIGHT <= room or count <= 1:
        return count * ROW_HEIGHT
    return max(1, (room - 2 * _SCROLL_ARROW_HEIGHT) // ROW_HEIGHT) * ROW_HEIGHT + 2 * _SCROLL_ARROW_HEIGHT


def rows_width(measurer: Measurer, entries: Sequence[PanelEntry]) -> float:
    if _are_settings(entries):
        return _SETTINGS_WIDTH
    return max([220.0, *(measurer.text_size(entry.text, _TEXT_SIZE)[0] + 84 for entry in entries)])


def lay_out_rows(measurer: Measurer, box: Rect, panel: Panel, first: int) -> PanelLayout:
    """`first` is the row that was at the top. The list scrolls from there only as far as shows the selected one."""
    count = len(panel.entries)
    scrolls = box.height < count * ROW_HEIGHT
    inner = box.inset(0, _SCROLL_ARROW_HEIGHT, 0, _SCROLL_ARROW_HEIGHT) if scrolls else box
    fitting = min(count, round(inner.height / ROW_HEIGHT))
    first = min(max(first, panel.selected - fitting + 1), panel.selected, count - fitting)
    shown = range(first, first + fitting)
    shapes: list[Shape] = [plate(box.expanded(PLATE_MARGIN), 225)] if count else []
    areas: list[ClickArea] = []
    rows = [_OUT_OF_SIGHT] * count
    for index in shown:
        entry = panel.entries[index]
        rows[index] = row = Rect(inner.x, inner.y + (index - first) * ROW_HEIGHT, inner.width, ROW_HEIGHT)
        selected = index == panel.selected
        if not _are_settings(panel.entries):
            shapes += entry_shapes(row, _fitted(measurer, TextShape(row, entry.text, _TEXT_SIZE, TEXT)), selected)
            continue
        value_box = row.inset(row.width * 0.44, 0, 4, 0)
        text_box = row.inset(_MARK_WIDTH, 0, value_box.width + 8 if entry.value or entry.slider else 0, 0)
        text = TextShape(text_box, entry.text, _TEXT_SIZE, TEXT, "left")
        shapes += entry_shapes(row, _fitted(measurer, text), selected)
        colour = ACCENT if selected else DIM
        if entry.slider:
            shapes += _slider(value_box, entry.slider, colour, index, areas)
        elif entry.value:
            shapes.append(_fitted(measurer, TextShape(value_box, entry.value, _TEXT_SIZE - 2, colour)))
    if scrolls:
        for way, top, target in ((-1, box.y, max(0, first - fitting)), (1, inner.bottom, shown[-1] + fitting)):
            strip = Rect(box.x, top, box.width, _SCROLL_ARROW_HEIGHT)
            has_more = first > 0 if way < 0 else shown[-1] < count - 1
            shapes.append(_triangle(strip.centre, (0, way), TEXT if has_more else _EMPTY))
            areas.append(ClickArea(strip, target))
    return PanelLayout(shapes, rows, areas, shown)


def _are_settings(entries: Sequence[PanelEntry]) -> bool:
    return any(entry.value or entry.slider for entry in entries)


def _fitted(measurer: Measurer, text: TextShape) -> TextShape:
    """Smaller, if it would not fit on one line."""
    size = text.size
    while size > _SMALLEST_TEXT_SIZE and measurer.text_size(text.text, size)[0] > text.rect.width:
        size -= 1
    return text._replace(size=size)


def _slider(box: Rect, slider: Slider, colour: str, row: int, areas: list[ClickArea]) -> list[Shape]:
    """A notch for each level, between two arrows. Their click areas are added to `areas`."""
    shapes: list[Shape] = []
    for way, left in ((-1, box.x), (1, box.right - ROW_HEIGHT)):
        button = Rect(left, box.y, ROW_HEIGHT, box.height)
        shapes.append(_triangle(button.centre, (way, 0), colour if 0 <= slider.level + way <= slider.most else _EMPTY))
        areas.append(ClickArea(button, row, partial(slider.move_to, slider.level + way)))
    width = (box.width - 2 * ROW_HEIGHT) / slider.most
    for level in range(1, slider.most + 1):
        notch = Rect(box.x + ROW_HEIGHT + (level - 1) * width, box.y, width, box.height)
        shapes.append(BoxShape(notch.inset(1.5, 11, 1.5, 11), 2, colour if level <= slider.level else _EMPTY))
        areas.append(ClickArea(notch, row, partial(slider.move_to, level)))
    return shapes


def _triangle(centre: Point, way: tuple[int, int], colour: str) -> PolygonShape:
    (x, y), (dx, dy) = centre, way
    corners = ((5, 0), (-4, 7), (-4, -7))
    return PolygonShape(tuple((x + dx * on + dy * side, y + dy * on + dx * side) for on, side in corners), colour)
