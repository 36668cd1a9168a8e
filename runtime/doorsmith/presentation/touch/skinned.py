"""The touch controls in a skin: its button box and its font, with pixels that suit a thumb and not the game."""

from collections.abc import Collection

from doorsmith.core.input import Action
from doorsmith.presentation.geometry import Rect
from doorsmith.presentation.shapes import FillShape, Shape, with_alpha
from doorsmith.presentation.touch.layout import ARROWS, STICK_RADIUS, TouchLayout
from doorsmith.presentation.ui.style import Style

_CSS_PIXELS_A_UNIT = 0.7
_KEY_SIDE = STICK_RADIUS * 2 / 3


def controls_scale(style: Style, pixel_ratio: float) -> float:
    """Device pixels for each UI unit."""
    wanted = _CSS_PIXELS_A_UNIT * pixel_ratio
    return max(1, int(wanted * style.pixel)) / style.pixel if style.pixel else pixel_ratio * 0.85


def skinned_controls(
    style: Style, layout: TouchLayout, held: Collection[Action], faint: Collection[Action], units: float
) -> list[Shape]:
    """`units` is how many UI units a CSS pixel has."""
    colours = style.on("button")
    shapes: list[Shape] = []
    if layout.tray:
        shapes.append(FillShape(Rect(*(each * units for each in layout.tray)), style.on("scene").backdrop))

    def key(action: Action, x: float, y: float, width: float, height: float) -> Rect:
        rect = Rect.around((x * units, y * units), width * units, height * units)
        shapes.extend(style.box(rect, "button"))
        if action in held:
            shapes.append(style.patch(rect.expanded(-style.padding("button")), with_alpha(colours.accent, 90)))
        return rect

    x, y = layout.stick
    for action, (dx, dy) in ARROWS.items():
        rect = key(action, x + dx * _KEY_SIDE, y + dy * _KEY_SIDE, _KEY_SIDE, _KEY_SIDE)
        shapes += style.arrow(rect.centre, (int(dx), int(dy)), colours.accent if action in held else colours.text)
    for button in layout.buttons:
        rect = key(button.action, *button.centre, 2 * button.radius + 4, 2 * button.radius - 6)
        colour = (
            colours.accent if button.action in held else colours.disabled if button.action in faint else colours.text
        )
        shapes.append(style.fitted(style.text(rect.expanded(-2), button.title, "small", colour=colour)))
    return [*map(style.finished, shapes)]
