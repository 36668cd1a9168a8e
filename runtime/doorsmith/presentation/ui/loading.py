"""A transition between scenes: the fade, the loading overlay, and the choices after a failed load."""

from doorsmith.core.texts import tr
from doorsmith.presentation.geometry import Rect, Size
from doorsmith.presentation.shapes import (
    ArcShape,
    BoxShape,
    FillShape,
    ImageShape,
    Shape,
    Stroke,
    TextShape,
    with_alpha,
)
from doorsmith.presentation.ui.entries import PanelLayout
from doorsmith.presentation.ui.style import BLACK, Style
from doorsmith.scenes.transitions.transition_state import TransitionState
from doorsmith.screens.panel import Panel

_GREY = "#2a2d35"
_BAR_WIDTH = 220
_MAX_ERROR_LENGTH = 400


def transition_shapes(style: Style, screen: Size, transition: TransitionState, seconds: float) -> list[Shape]:
    """`seconds` turns the spinner."""
    shapes: list[Shape] = []
    if alpha := round(255 * transition.darkness):
        shapes.append(FillShape(Rect(0, 0, *screen), with_alpha(BLACK, alpha)))
    if transition.overlay and not transition.failure:
        shapes += _loading(style, screen, transition, seconds)
    return shapes


def _loading(style: Style, screen: Size, transition: TransitionState, seconds: float) -> list[Shape]:
    """From the top: the game's image or a spinner, the scene's name, a progress bar, and the game's text."""
    width, height = screen
    colours = style.on("scene")
    x, y = width / 2, height / 2
    image = transition.look.image
    emblem: list[Shape]
    if image and (size := style.image_size(image)):
        unit = style.pixel or 1
        fit = min(width * 0.8 / size[0], height * 0.45 / size[1])
        image_width, image_height = (side * (fit // unit * unit if fit >= unit else fit) for side in size)
        y += image_height / 2
        rect = Rect(x - image_width / 2, y - 48 - image_height, image_width, image_height)
        emblem = [ImageShape(rect, image, smooth=fit < 1)]
    elif style.pixel:
        lit = int(seconds * 6) % 4
        dots = (Rect(x - 26 + 14 * index, y - 66, 8, 8) for index in range(4))
        emblem = [style.patch(dot, colours.accent if at == lit else colours.empty) for at, dot in enumerate(dots)]
    else:
        turn = -seconds % 1 * 360
        emblem = [ArcShape(Rect(x - 14, y - 76, 28, 28), turn, 270, Stroke(colours.accent, 3, "round ends"))]
    bar = Rect(x - _BAR_WIDTH / 2, y + 14, _BAR_WIDTH, 4)
    return [
        style.patch(bar, colours.empty if style.is_skin else _GREY),
        style.patch(bar._replace(width=_BAR_WIDTH * transition.progress), colours.accent),
        *emblem,
        TextShape(Rect(20, y - 32, width - 40, 34), transition.destination, 24, colours.text),
        TextShape(Rect(20, y + 30, width - 40, 22), transition.look.text, 13, colours.dim),
    ]


def lay_out_failure(style: Style, screen: Size, transition: TransitionState, choices: Panel) -> PanelLayout:
    """Why a load failed, over its choices, which are side by side."""
    colours = style.on("scene")
    middle = screen[1] / 2
    width = screen[0] - 80
    heading = tr("{scene} could not be loaded", "loading", scene=transition.destination)
    shapes: list[Shape] = [
        TextShape(Rect(40, middle - 100, width, 60), heading, 22, colours.text),
        TextShape(Rect(40, middle - 40, width, 96), (transition.failure or "")[:_MAX_ERROR_LENGTH], 13, colours.error),
    ]
    widest = max(style.text_size(entry.text, 14)[0] for entry in choices.entries)
    step = 160 if style.shrinks_text else max(160, widest + 40)
    left = screen[0] / 2 - len(choices.entries) * step / 2 + 5
    rects = [Rect(left + index * step, middle + 70, step - 10, 34) for index in range(len(choices.entries))]
    on_button = style.on("button")
    for index, (entry, rect) in enumerate(zip(choices.entries, rects, strict=True)):
        selected = index == choices.selected
        if selected and not style.is_skin:
            shapes.append(BoxShape(rect, 6, _GREY, Stroke(colours.accent, 2)))
        else:
            shapes += style.box(rect, "button")
        shapes.append(TextShape(rect, entry.text, 14, on_button.accent if selected else on_button.text))
    return PanelLayout(shapes, rects)
