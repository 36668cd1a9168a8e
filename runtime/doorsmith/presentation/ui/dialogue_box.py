"""The dialogue box: a speaker, a page of text, and any choices."""

from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import TextShape
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel

_PADDING = 18
_MAX_WIDTH = 720
_FONT_SIZES = range(18, 9, -1)


def lay_out_dialogue(style: Style, screen: Size, panel: Panel, at_bottom: bool, use_key: str) -> PanelLayout:
    """The text shrinks until the page fits the screen."""
    width = min(screen[0] - 40, _MAX_WIDTH)
    text_width = width - 2 * _PADDING
    for size in _FONT_SIZES:
        choice_heights = [style.text_size(each.text, size - 1, text_width - 40)[1] + 10 for each in panel.entries]
        text_height = max(style.text_size(panel.text, size, text_width)[1], 0 if panel.entries else 44)
        if text_height + sum(choice_heights) <= screen[1] - 130:
            break
    height = text_height + sum(choice_heights) + 2 * _PADDING + (8 if panel.entries else 6)
    box = Rect(round((screen[0] - width) / 2), round(screen[1] - height - 20) if at_bottom else 36, width, height)

    colours = style.on("dialogue")
    shapes = style.box(box, "dialogue")
    if speaker := panel.heading:
        tag = Rect(box.x + 14, box.y - 15, style.text_size(speaker, 14, bold=True)[0] + 26, 26)
        shapes += [*style.box(tag, "speaker"), TextShape(tag, speaker, 14, style.on("speaker").accent, bold=True)]
    page = Rect(box.x + _PADDING, box.y + _PADDING + 2, text_width, text_height)
    shapes.append(TextShape(page, panel.text, size, colours.text, "top left"))

    rows = []
    top = box.y + _PADDING + text_height + 10
    for index, (entry, row_height) in enumerate(zip(panel.entries, choice_heights, strict=True)):
        rows.append(row := Rect(box.x + _PADDING - 4, top, text_width + 8, row_height))
        text = TextShape(row.inset(28, 0, 12, 0), entry.text, size - 1, colours.text, "left")
        shapes += style.entry(row, text, index == panel.selected, entry.enabled, "dialogue")
        top += row_height
    if not rows:
        shapes.append(TextShape(box.inset(0, 0, 28, 7), use_key, 12, colours.dim, "bottom right"))
        shapes += style.cursor((box.right - 19, box.bottom - 15), "dialogue")
    return PanelLayout(shapes, rows)
