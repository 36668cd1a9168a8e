"""Where the touch controls go, and how they look. Lengths are in CSS pixels, so that they fit a thumb on any screen."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from doorsmith.core.input import DIRECTION_ACTIONS, Action
from doorsmith.core.texts import shown, tr
from doorsmith.model.game.ability_actions import SCREEN_ACTIONS
from doorsmith.model.game.input_actions import ActionInfo
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import Point, Rect
from doorsmith.presentation.shapes import EllipseShape, FillShape, PolygonShape, Shape, Stroke, TextShape, with_alpha
from doorsmith.presentation.ui.style import PLAIN_COLOURS

STICK_RADIUS = 62
_BUTTON_RADIUS = 31
_MENU_RADIUS = 24
_MARGIN = 18
_BUTTON_STEP = 2 * _BUTTON_RADIUS + 8
_BUTTON_RISE = 26
"""How much higher each button is than the one to its left, as a thumb sweeps an arc."""
_TRAY = "#0b0c10"
_FACE = "#101218"
_OPENERS = ("menu", *SCREEN_ACTIONS)
"""Their buttons are small, and out of the thumbs' way."""
_TITLE_SIZES = range(14, 8, -1)
ARROWS: dict[Action, Point] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


class TouchButton(NamedTuple):
    action: Action
    title: str
    centre: Point
    radius: float


class TouchLayout(NamedTuple):
    stick: Point
    buttons: list[TouchButton]
    tray: Rect | None
    """An upright screen has room for the controls below the game. On any other they lie over it."""

    def button_at(self, point: Point, slack: float) -> TouchButton | None:
        """The nearest button that is within `slack` of the point."""
        gaps = {button: math.dist(point, button.centre) - button.radius for button in self.buttons}
        return min((button for button in gaps if gaps[button] <= slack), key=gaps.__getitem__, default=None)


def lay_out_controls(screen: Point, actions: Sequence[ActionInfo]) -> TouchLayout:
    width, height = screen
    in_cluster = [each for each in actions if each.name not in (*DIRECTION_ACTIONS, *_OPENERS)]
    columns = max(1, min(3, int((width - 2 * STICK_RADIUS - 2 * _MARGIN) // _BUTTON_STEP)))
    buttons = []
    for index, action in enumerate(in_cluster):
        row, column = divmod(index, columns)
        x = width - _MARGIN - _BUTTON_RADIUS - column * _BUTTON_STEP
        y = height - _MARGIN - _BUTTON_RADIUS - 6 - row * _BUTTON_STEP - (columns - 1 - column) * _BUTTON_RISE
        buttons.append(TouchButton(action.name, action.title, (x, y), _BUTTON_RADIUS))
    stick = (_MARGIN + STICK_RADIUS, height - _MARGIN - STICK_RADIUS)
    # The middle of the bottom edge is for the game's messages.
    menu = (_MARGIN + _MENU_RADIUS, stick[1] - STICK_RADIUS - _MARGIN - _MENU_RADIUS)
    for index, action in enumerate(each for each in actions if each.name in _OPENERS):
        centre = (menu[0] + index * (2 * _MENU_RADIUS + 8), menu[1])
        title = tr("Items", "touch") if action.name == "inventory" else action.title
        buttons.append(TouchButton(action.name, title, centre, _MENU_RADIUS))
    top = min([stick[1] - STICK_RADIUS, *(each.centre[1] - each.radius for each in buttons)]) - 12
    return TouchLayout(stick, buttons, Rect(0, top, width, height - top) if top >= width * 0.75 else None)


def control_shapes(
    measurer: Measurer, layout: TouchLayout, held: Collection[Action], faint: Collection[Action]
) -> list[Shape]:
    """`faint` are the actions that the engine has no use for just now."""
    shapes: list[Shape] = [FillShape(layout.tray, _TRAY)] if layout.tray else []
    shapes.append(_disc(layout.stick, STICK_RADIUS, is_held=False, alpha=255))
    x, y = layout.stick
    for action, (dx, dy) in ARROWS.items():
        tip = (x + dx * 48, y + dy * 48)
        corners = ((x + dx * 30 + side * dy, y + dy * 30 + side * dx) for side in (-13, 13))
        shapes.append(
            PolygonShape(
                (tip, *corners), PLAIN_COLOURS.accent if action in held else with_alpha(PLAIN_COLOURS.text, 200)
            )
        )
    for button in layout.buttons:
        alpha = 90 if button.action in faint and button.action not in held else 255
        room = 2 * button.radius - 8
        title, size = _fitted_title(measurer, shown(button.title), room)
        shapes.append(_disc(button.centre, button.radius, button.action in held, alpha))
        shapes.append(
            TextShape(Rect.around(button.centre, room, room), title, size, with_alpha(PLAIN_COLOURS.text, alpha))
        )
    return shapes


def _fitted_title(measurer: Measurer, title: str, room: float) -> tuple[str, int]:
    """The title and its font's size. One that does not fit in two lines even when small is cut short."""
    for size in _TITLE_SIZES:
        width, height = measurer.text_size(title, size, room)
        if width <= room and height <= 2 * measurer.text_size("M", size)[1]:
            return title, size
    size = _TITLE_SIZES[-1]
    while title and measurer.text_size(f"{title}…", size)[0] > room:
        title = title[:-1]
    return f"{title}…", size


def _disc(centre: Point, radius: float, is_held: bool, alpha: int) -> EllipseShape:
    fill = with_alpha(PLAIN_COLOURS.accent if is_held else _FACE, alpha * 140 // 255)
    return EllipseShape(centre, (radius, radius), fill, Stroke(with_alpha(PLAIN_COLOURS.text, alpha * 110 // 255), 1.5))
