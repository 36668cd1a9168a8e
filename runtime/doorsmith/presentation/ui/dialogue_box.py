"""The dialogue box: a speaker, a portrait, a page of text, and any choices."""

from itertools import accumulate
from typing import NamedTuple

from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import Shape, TextShape
from doorsmith.presentation.ui.entries import OUT_OF_SIGHT, ClickArea, PanelLayout
from doorsmith.presentation.ui.portraits import framed_portrait
from doorsmith.presentation.ui.reading import Reading
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel

_MAX_WIDTH = 720
_FONT_SIZES = range(18, 9, -1)
_KEPT_CLEAR = 130
"""Of the screen's height, for the box's margins and its speaker."""
_LINES_IN_A_SKIN = 4
_PORTRAIT_SIZE = 96
_PORTRAIT_GAP = 14
_ARROW_HEIGHT = 18


class _PageText(NamedTuple):
    size: int
    parts: list[list[str]]
    """The lines of each boxful."""
    height: float
    choice_heights: list[float]


def lay_out_dialogue(
    style: Style,
    screen: Size,
    panel: Panel,
    at_bottom: bool,
    use_key: str,
    reading: Reading | None = None,
    last: PanelLayout | None = None,
) -> PanelLayout:
    """Long text is shown a boxful at a time, and choices scroll. With no `reading`, it is the last boxful."""
    padding = style.padding("dialogue")
    width = min(screen[0] - 40, _MAX_WIDTH)
    portrait = framed_portrait(style, panel.portrait, min(_PORTRAIT_SIZE, width / 4))
    indent = portrait.width + _PORTRAIT_GAP if portrait else 0
    text_width = width - 2 * padding - indent
    room = screen[1] - _KEPT_CLEAR
    page = _page_text(style, panel, text_width, room)
    if reading:
        reading.divide([sum(map(len, lines)) for lines in page.parts])
    part = reading.part if reading else len(page.parts) - 1
    has_choices = bool(panel.entries) and part == len(page.parts) - 1
    choices_height = (
        min(sum(page.choice_heights), max(room - page.height, max(page.choice_heights) + 2 * _ARROW_HEIGHT))
        if has_choices
        else 0
    )
    height = (
        max(page.height + choices_height + (8 if has_choices else 6), portrait.height if portrait else 0) + 2 * padding
    )
    box = Rect(round((screen[0] - width) / 2), round(screen[1] - height - 20) if at_bottom else 36, width, height)

    shapes = style.box(box, "dialogue")
    if panel.heading:
        shapes += _speaker_tag(style, box, panel.heading)
    if portrait:
        shapes += portrait.shapes_at((box.x + padding, box.y + padding))
    area = Rect(box.x + padding + indent, box.y + padding + 2, text_width, page.height)
    shapes.append(_words(style, area, panel.text, page, part, reading))
    if reading and reading.is_typing:
        return PanelLayout(shapes, [])
    if not has_choices:
        return PanelLayout(shapes + _go_on_mark(style, box, use_key), [])
    below = Rect(area.x - 4, area.bottom + 8, text_width + 8, choices_height)
    choices = _choices(style, below, panel, page, last.shown.start if last else 0)
    return choices._replace(shapes=shapes + choices.shapes)


def _page_text(style: Style, panel: Panel, width: float, room: float) -> _PageText:
    """With no skin, the text shrinks before it is divided."""
    for size in _FONT_SIZES[:1] if style.is_skin or not style.shrinks_text else _FONT_SIZES:
        choice_heights = [style.text_size(each.text, size - 1, width - 40)[1] + 10 for each in panel.entries]
        height = style.text_size(panel.text, size, width)[1]
        if height + sum(choice_heights) <= room:
            break
    lines = style.lines(panel.text, size, width)
    line_height = style.text_size("M", size)[1]
    fits = height + sum(choice_heights) <= room and style.text_size(panel.text, size, width)[0] <= width + 1
    most = max(1, int((room - min(sum(choice_heights), room / 2)) // line_height))
    most = min(most, _LINES_IN_A_SKIN) if style.is_skin else max(most, len(lines) * fits)
    parts = [lines[at : at + most] for at in range(0, len(lines), most)]
    if style.is_skin or not fits or len(lines) > round(height / line_height):
        height = len(parts[0]) * line_height
    return _PageText(size, parts, max(height, 0 if panel.entries else 44), choice_heights)


def _words(style: Style, area: Rect, text: str, page: _PageText, part: int, reading: Reading | None) -> TextShape:
    """Letters appear in lines that were wrapped beforehand, so no word jumps to the next line as it grows."""
    whole = TextShape(area, text, page.size, style.on("dialogue").text, "top left")
    is_wide = style.text_size(text, page.size, area.width)[0] > area.width + 1
    if len(page.parts) == 1 and not is_wide and not (reading and reading.types):
        return whole
    left = reading.letters if reading else len(style.words(text))
    line_height = style.text_size("M", page.size)[1]
    lines = []
    for index, line in enumerate(page.parts[part]):
        if letters := line[: max(0, left)]:
            rect = Rect(area.x, area.y + index * line_height, area.width + page.size, 2 * line_height)
            lines.append(whole._replace(rect=rect, text=letters))
        left -= len(line)
    return whole._replace(drawn_as=tuple(lines))


def _speaker_tag(style: Style, box: Rect, speaker: str) -> list[Shape]:
    width, height = style.text_size(speaker, 14, bold=True)
    padding = style.padding("speaker")
    tag = Rect(box.x + 14, box.y - 15, width + 26, 26)
    if style.is_skin:
        height += 2 * padding
        tag = Rect(tag.x, box.y + min(11, style.padding("dialogue") - 2) - height, width + 16 + 2 * padding, height)
    return [*style.box(tag, "speaker"), TextShape(tag, speaker, 14, style.on("speaker").accent, bold=True)]


def _go_on_mark(style: Style, box: Rect, use_key: str) -> list[Shape]:
    if not style.is_skin:
        key = TextShape(box.inset(0, 0, 28, 7), use_key, 12, style.on("dialogue").dim, "bottom right")
        return [key, *style.cursor((box.right - 19, box.bottom - 15), "dialogue")]
    padding = style.padding("speaker")
    width, height = style.text_size(use_key, 12)
    width += 2 * padding + (30 if use_key else 22)
    top = box.bottom - min(16, style.padding("dialogue"))
    tag = Rect(box.right - 14 - width, top, width, height + 2 * padding)
    colours = style.on("speaker")
    key = TextShape(tag.inset(padding + 4, 0, 0, 0), use_key, 12, colours.text, "left")
    arrow = style.arrow((tag.right - padding - 11, tag.centre[1]), (0, 1), colours.accent)
    return [*style.box(tag, "speaker"), key, *arrow]


def _choices(style: Style, area: Rect, panel: Panel, page: _PageText, first: int) -> PanelLayout:
    """`first` is the choice that was at the top. They scroll from there only as far as shows the selected one."""
    heights = page.choice_heights
    count = len(heights)
    scrolls = sum(heights) > area.height + 0.01
    inner = area.inset(0, _ARROW_HEIGHT, 0, _ARROW_HEIGHT) if scrolls else area
    first = min(first, panel.selected) if scrolls else 0
    while first < panel.selected and sum(heights[first : panel.selected + 1]) > inner.height + 0.01:
        first += 1
    tops = [0.0, *accumulate(heights[first:])]
    shown = range(first, first + max(1, sum(top <= inner.height + 0.01 for top in tops[1:])))
    colours = style.on("dialogue")
    shapes: list[Shape] = []
    rows = [OUT_OF_SIGHT] * count
    for index in shown:
        entry = panel.entries[index]
        rows[index] = row = Rect(inner.x, inner.y + tops[index - first], inner.width, heights[index])
        text = TextShape(row.inset(28, 0, 12, 0), entry.text, page.size - 1, colours.text, "left")
        shapes += style.entry(row, text, index == panel.selected, entry.enabled, "dialogue")
    areas = []
    for way, top, target in ((-1, area.y, first - 1), (1, inner.bottom, shown.stop)):
        if 0 <= target < count:
            strip = Rect(area.x, top, area.width, _ARROW_HEIGHT)
            shapes += style.arrow(strip.centre, (0, way), colours.text)
            areas.append(ClickArea(strip, target))
    return PanelLayout(shapes, rows, areas, shown)
