"""Full-screen menus: the title, the pause menu, the save slots and the endings."""

from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import FillShape, ImageShape, Shape, TextShape, with_alpha
from doorsmith.presentation.ui.entries import PanelLayout, entry_shapes
from doorsmith.presentation.ui.style import TEXT, plate
from doorsmith.screens.panel import Panel

_CARD_DIMMING = {"title": 120, "ending": 175, "game over": 200}
"""The kinds of menu that have a large heading, and how far each dims the scene, out of 255."""
_MENU_DIMMING = 150
_IMAGE_DIMMING = 40
_DIMMING_COLOUR = "#080810"
_CARD_HEADING = "#ffe2a8"
_SHADOW = "#10121a"
_TEXT_SIZE = 17
_ROW_HEIGHT = 36


def lay_out_menu(measurer: Measurer, screen: Size, panel: Panel) -> PanelLayout:
    """A heading, text and entries, one under the other in the middle of the screen."""
    is_card = panel.kind in _CARD_DIMMING
    heading_size = 44 if is_card else 28
    middle = screen[0] / 2
    text_width = min(screen[0] - 80, 680)
    heading_height = measurer.text_size(panel.heading, heading_size, text_width, bold=True)[1]
    text_height = measurer.text_size(panel.text, _TEXT_SIZE, text_width)[1] + 10 if panel.text else 0
    top = max(10, (screen[1] - heading_height - text_height - len(panel.entries) * _ROW_HEIGHT - 46) / 2)

    shapes = _background(measurer, screen, panel)
    for shift, heading_colour, text_colour in ((2, _SHADOW, _SHADOW), (0, _CARD_HEADING if is_card else TEXT, TEXT)):
        heading = Rect(middle - text_width / 2 + shift, top + shift, text_width, heading_height)
        text = Rect(heading.x, heading.bottom + 8, text_width, text_height)
        shapes.append(TextShape(heading, panel.heading, heading_size, heading_colour, bold=True))
        shapes.append(TextShape(text, panel.text, _TEXT_SIZE, text_colour))

    width = max([220.0, *(measurer.text_size(entry.text, _TEXT_SIZE)[0] + 84 for entry in panel.entries)])
    first = Rect(round(middle - width / 2), round(top + heading_height + text_height + 36), width, _ROW_HEIGHT)
    rows = [first._replace(y=first.y + index * _ROW_HEIGHT) for index in range(len(panel.entries))]
    if rows:
        shapes.append(plate(first._replace(height=len(rows) * _ROW_HEIGHT).expanded(8), 225))
    for index, (entry, row) in enumerate(zip(panel.entries, rows, strict=True)):
        shapes += entry_shapes(row, TextShape(row, entry.text, _TEXT_SIZE, TEXT), index == panel.selected)
    return PanelLayout(shapes, rows)


def _background(measurer: Measurer, screen: Size, panel: Panel) -> list[Shape]:
    """The panel's image, covering the screen, or else the scene; dimmed either way."""
    whole = Rect(0, 0, *screen)
    if panel.image and (size := measurer.image_size(panel.image)):
        scale = max(screen[0] / size[0], screen[1] / size[1])
        image = ImageShape(Rect.around(whole.centre, size[0] * scale, size[1] * scale), panel.image, smooth=scale < 1)
        return [image, FillShape(whole, with_alpha(_DIMMING_COLOUR, _IMAGE_DIMMING))]
    return [FillShape(whole, with_alpha(_DIMMING_COLOUR, _CARD_DIMMING.get(panel.kind, _MENU_DIMMING)))]
