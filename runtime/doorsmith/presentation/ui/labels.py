"""Short text on a plate: messages, the prompt over a usable thing, and the notice over a paused game."""

from doorsmith.model.game.declarations import Icon
from doorsmith.presentation.geometry import Point, Rect, Size
from doorsmith.presentation.shapes import FillShape, Shape, TextShape, with_alpha
from doorsmith.presentation.ui.portraits import framed_portrait
from doorsmith.presentation.ui.style import BLACK, Style

_SCREEN_MARGIN = 4
_PORTRAIT_SIZE = 64


def message_label(style: Style, screen: Size, text: str, bottom: float, portrait: Icon | None = None) -> list[Shape]:
    if not (picture := framed_portrait(style, portrait, _PORTRAIT_SIZE)):
        return _label(style, screen, text, 15, screen[0] - 80, (screen[0] / 2, bottom))
    padding = style.padding("label") + 2
    text_width, text_height = style.text_size(text, 15, screen[0] - 100 - picture.width)
    width, height = picture.width + text_width + 18 + 2 * padding, max(picture.height, text_height) + 2 * padding
    rect = Rect(round((screen[0] - width) / 2), round(max(bottom - height, _SCREEN_MARGIN)), width, height)
    words = TextShape(rect.inset(padding + picture.width + 10, 0, padding, 0), text, 15, style.on("label").text, "left")
    return [*style.box(rect, "label"), *picture.shapes_at((rect.x + padding, rect.y + padding)), words]


def prompt_label(style: Style, screen: Size, text: str, above: Point) -> list[Shape]:
    return _label(style, screen, text, 12, 600, (above[0], above[1] - 6))


def dimmed_notice(style: Style, screen: Size, text: str) -> list[Shape]:
    """Dims the screen, and puts any text in its middle."""
    width, height = screen
    shapes: list[Shape] = [FillShape(Rect(0, 0, width, height), with_alpha(BLACK, 110))]
    if text:
        middle_pixel = ((width - 1) // 2, (height - 1) // 2)
        shapes += _label(style, screen, text, 16, min(width - 80, 640), middle_pixel, centred=True)
    return shapes


def _label(
    style: Style, screen: Size, text: str, size: int, max_width: int, anchor: Point, centred: bool = False
) -> list[Shape]:
    """It stands on the anchor, or is `centred` on it, and is moved if need be to stay on the screen."""
    padding = (14 if "\n" in text else 0) + style.padding("label") - 5
    text_width, text_height = style.text_size(text, size, max_width)
    width = text_width + 20 + 2 * padding
    height = text_height + 10 + 2 * padding
    left = min(anchor[0] - width / 2, screen[0] - width - _SCREEN_MARGIN)
    top = anchor[1] - (height / 2 if centred else height)
    rect = Rect(round(max(left, _SCREEN_MARGIN)), round(max(top, _SCREEN_MARGIN)), width, height)
    return [
        *style.box(rect, "label"),
        TextShape(rect.inset(9 + padding, 0, 9 + padding, 0), text, size, style.on("label").text),
    ]
