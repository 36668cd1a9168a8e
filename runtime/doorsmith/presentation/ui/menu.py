"""Full-screen menus: the title, the pause menu, the save slots, Options and the endings."""

import math

from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import FillShape, ImageShape, Shape, TextShape, with_alpha
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.menu_rows import lay_out_rows, row_height, rows_height, rows_width
from doorsmith.presentation.ui.style import Style
from doorsmith.screens.panel import Panel

_CARD_DIMMING = {"title": 120, "ending": 175, "game over": 200}
"""The kinds of menu that have a large heading, and how far each dims the scene, out of 255."""
_MENU_DIMMING = 150
_OPTIONS_DIMMING = 205
_IMAGE_DIMMING = 40
_TEXT_SIZE = 17
_MARGIN = 10
_SMALL_SCREEN_HEIGHT = 360


def lay_out_menu(style: Style, screen: Size, panel: Panel, last: PanelLayout) -> PanelLayout:
    """A heading, text and entries, one under the other in the middle of the screen. The entries may scroll."""
    is_card = panel.kind in _CARD_DIMMING
    is_small = screen[1] < _SMALL_SCREEN_HEIGHT
    heading_size = (30 if is_card else 20) if is_small else (44 if is_card else 28)
    gap = 18 if is_small else 36
    middle = screen[0] / 2
    text_width = min(screen[0] - (40 if style.is_skin else 80), 680)
    if style.is_skin:
        gap = 22 if is_card else 14
        width, height = style.text_size(panel.heading, heading_size, bold=True)
        if width > text_width or height > screen[1] / 4:  # its fonts grow in large steps
            heading_size = min(heading_size, 28)
    heading_height = style.text_size(panel.heading, heading_size, text_width, bold=True)[1]
    text_height = style.text_size(panel.text, _TEXT_SIZE, text_width)[1] + 10 if panel.text else 0
    if panel.kind == "options":  # its remarks come and go, and the rows must stay under the pointer
        text_height = max(text_height, style.text_size("A", _TEXT_SIZE)[1] + 10)
        gap = min(gap, 18)
    above_rows = heading_height + text_height + gap + max(0, style.padding() - 8)
    width = min(rows_width(style, panel.entries), screen[0] - 2 * (_MARGIN + style.padding()))
    room = screen[1] - above_rows - 2 * _MARGIN - style.padding()
    list_height = rows_height(len(panel.entries), room, row_height(style, panel.entries, width))
    top = max(_MARGIN, (screen[1] - above_rows - list_height - _MARGIN) / 2)

    shapes = _background(style, screen, panel)
    colours = style.on("scene")
    passes = (
        (style.pixel or 2, colours.shadow, colours.shadow),
        (0, colours.title if is_card else colours.text, colours.text),
    )
    for shift, heading_colour, text_colour in passes:
        heading = Rect(middle - text_width / 2 + shift, top + shift, text_width, heading_height)
        text = Rect(heading.x, heading.bottom + 8, text_width, text_height)
        shapes.append(TextShape(heading, panel.heading, heading_size, heading_colour, bold=True))
        shapes.append(TextShape(text, panel.text, _TEXT_SIZE, text_colour))

    box = Rect(round(middle - width / 2), round(top + above_rows), width, list_height)
    rows = lay_out_rows(style, box, panel, last.shown.start)
    return rows._replace(shapes=shapes + rows.shapes)


def _background(style: Style, screen: Size, panel: Panel) -> list[Shape]:
    """The panel's image, covering the screen, or else the scene; dimmed either way."""
    whole = Rect(0, 0, *screen)
    shapes: list[Shape] = []
    dimming = _CARD_DIMMING.get(panel.kind, _MENU_DIMMING)
    if panel.image and (size := style.image_size(panel.image)):
        scale = max(screen[0] / size[0], screen[1] / size[1])
        if style.pixel and scale > 1:  # the screen is a unit larger than it shows
            scale = math.ceil(max((screen[0] - 1) / size[0], (screen[1] - 1) / size[1]) / style.pixel) * style.pixel
        image = ImageShape(Rect.around(whole.centre, size[0] * scale, size[1] * scale), panel.image, smooth=scale < 1)
        shapes.append(image)
        dimming = _IMAGE_DIMMING
    dimming = _OPTIONS_DIMMING if panel.kind == "options" else dimming
    return [*shapes, FillShape(whole, with_alpha(style.colours.backdrop, dimming))]
