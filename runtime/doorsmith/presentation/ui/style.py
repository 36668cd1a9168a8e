"""How the UI looks. Layout code asks for boxes, text and colours by role, so that a skin can change them all."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from doorsmith.core.texts import shown
from doorsmith.model.game.declarations import Icon
from doorsmith.model.game.skin import SkinBox
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size
from doorsmith.presentation.shapes import (
    Alignment,
    BoxShape,
    FillShape,
    PolygonShape,
    Shape,
    Stroke,
    TextShape,
    with_alpha,
)
from doorsmith.presentation.ui.line_breaks import wrap
from doorsmith.presentation.ui.ui_frame import UiTransform

BLACK = "#000000"

BoxRole = Literal["panel", "dialogue", "speaker", "label", "hud", "button", "selected", "slot"]
"""A menu; a dialogue; the tag on one; a message or prompt; a HUD row; a button; the highlight; an icon's frame."""
TextRole = Literal["title", "heading", "body", "small", "tiny"]


class Colours(NamedTuple):
    """The colours of what is drawn on one kind of box, as #rrggbb."""

    text: str = "#f2f0ea"
    dim: str = "#9aa0ad"
    accent: str = "#f0a848"
    disabled: str = "#6b7180"
    error: str = "#f49a9a"
    empty: str = "#3a3f4d"
    """The unfilled part of a slider or a bar."""
    title: str = "#ffe2a8"
    shadow: str = "#10121a"
    backdrop: str = "#080810"
    """What dims the scene behind a menu."""


PLAIN_COLOURS = Colours()
TEXT_SIZES: dict[TextRole, int] = {"title": 44, "heading": 28, "body": 17, "small": 15, "tiny": 12}
_SMALLEST_TEXT_SIZE = 10
_MIN_HEIGHT = 400
_CACHED_TEXTS = 16
_PLATE = "#101218"
_FAINT_EDGE = Stroke(with_alpha("#ffffff", 40))
_PLATES: dict[BoxRole, tuple[float, str, Stroke | None]] = {
    "panel": (7, with_alpha(_PLATE, 225), _FAINT_EDGE),
    "dialogue": (7, with_alpha(_PLATE, 240), Stroke("#5b6275", 1.5)),
    "speaker": (7, with_alpha(_PLATE, 255), Stroke(PLAIN_COLOURS.accent, 1.5)),
    "label": (7, with_alpha(_PLATE, 220), _FAINT_EDGE),
    "hud": (7, with_alpha(_PLATE, 170), _FAINT_EDGE),
    "button": (6, "#2a2d35", Stroke(PLAIN_COLOURS.dim)),
    "selected": (5, with_alpha(PLAIN_COLOURS.accent, 40), None),
    "slot": (4, with_alpha("#ffffff", 18), _FAINT_EDGE),
}
_PADDING: dict[BoxRole, float] = {
    "panel": 8,
    "dialogue": 18,
    "speaker": 5,
    "label": 5,
    "hud": 2,
    "button": 5,
    "selected": 0,
    "slot": 4,
}


class IconImage(NamedTuple):
    path: str
    source: PixelRect


class Style:
    """The look of a game that has no skin. It is the `Measurer` for whatever is laid out with it.

    Lengths are in UI units. Every shape goes through `finished` on its way to a back end. `words` gives a text as the
    player reads it.
    """

    is_skin = False

    def __init__(self, measurer: Measurer, words: Callable[[str], str] = shown) -> None:
        self._measurer = measurer
        self._lines = lru_cache(_CACHED_TEXTS)(self._wrap_lines)
        self.words = words
        self.colours = PLAIN_COLOURS
        """For what is on a panel, or in a slot. See `on` for the other boxes."""
        self.heading_colour = PLAIN_COLOURS.title
        """For a heading on a panel."""
        self.shrinks_text = True
        """False for a pixel font, which has only whole multiples of its size."""
        self.pixel: float = 0
        """The side of a pixel-art skin's pixels. 0 if there is none."""

    def transform(self, screen: Size, area: PixelRect, game_pixel: float, pixel_ratio: float) -> UiTransform:
        """`area` is the part of the screen that shows the game, whose pixels are `game_pixel` wide."""
        transform = UiTransform.fitting(area, pixel_ratio)
        if transform.size[1] < _MIN_HEIGHT:  # as on an upright phone, where the black bars have the room
            return transform._replace(viewport=area._replace(y=0, height=screen[1]))
        return transform

    def on(self, role: BoxRole | Literal["scene"]) -> Colours:
        """The colours that can be read on a kind of box, or straight on the scene."""
        return PLAIN_COLOURS

    def image_size(self, path: str) -> Size | None:
        return self._measurer.image_size(path)

    def text_size(self, text: str, size: int, max_width: float = 10_000, bold: bool = False) -> tuple[float, float]:
        return self._measurer.text_size(self.words(text), size, max_width, bold)

    def lines(self, text: str, size: int, max_width: float) -> list[str]:
        """The text as the player reads it, wrapped."""
        return self._lines(self.words(text), size, max_width)

    def icon(self, icon: Icon | SkinBox | None) -> IconImage | None:
        """None if it has no image, or nothing of it is inside its image."""
        if not (icon and icon.image and (size := self.image_size(icon.image))):
            return None
        whole = PixelRect(0, 0, *size)
        source = PixelRect(*icon.rect).intersection(whole) if icon.rect else whole
        return None if source.is_empty else IconImage(icon.image, source)

    def measure(self, text: str, role: TextRole = "body", max_width: float = 10_000) -> tuple[float, float]:
        """The width and height of what `text` would show."""
        return self.text_size(text, TEXT_SIZES[role], max_width, role in ("title", "heading"))

    def text(
        self, rect: Rect, text: str, role: TextRole = "body", alignment: Alignment = "centre", colour: str | None = None
    ) -> TextShape:
        return TextShape(
            rect, text, TEXT_SIZES[role], colour or self.colours.text, alignment, role in ("title", "heading")
        )

    def fitted(self, text: TextShape) -> TextShape:
        """Smaller, if it would not fit on one line. A pixel font wraps instead, and what does not fit is cut short."""
        if not self.shrinks_text:
            return self._shortened(text)
        size = text.size
        while size > _SMALLEST_TEXT_SIZE and self.text_size(text.text, size, bold=text.bold)[0] > text.rect.width:
            size -= 1
        return text._replace(size=size)

    def box(self, rect: Rect, role: BoxRole = "panel") -> list[Shape]:
        """`rect` is its outside. What it holds stays `padding` within that."""
        return [BoxShape(rect, *_PLATES[role])]

    def padding(self, role: BoxRole = "panel") -> float:
        return _PADDING[role]

    def cursor(self, centre: Point, on: BoxRole = "panel") -> list[Shape]:
        """The mark beside the selected entry. It points right, and has 28 units of width."""
        x, y = centre
        return [PolygonShape(((x - 3, y - 5), (x + 5, y), (x - 3, y + 5)), self.on(on).accent)]

    def arrow(self, centre: Point, way: tuple[int, int], colour: str) -> list[Shape]:
        """A small triangle, as for scrolling. `way` is (1, 0) for right, or (0, 1) for down."""
        (x, y), (dx, dy) = centre, way
        corners = ((5, 0), (-4, 7), (-4, -7))
        return [PolygonShape(tuple((x + dx * on + dy * side, y + dy * on + dx * side) for on, side in corners), colour)]

    def patch(self, rect: Rect, colour: str, radius: float = 2) -> Shape:
        """A small area of one colour, such as a notch of a slider."""
        return BoxShape(rect, radius, colour) if radius else FillShape(rect, colour)

    def entry_colour(self, selected: bool, enabled: bool = True, on: BoxRole = "panel") -> str:
        if not enabled:
            return self.on(on).disabled
        return self.on("selected").accent if selected else self.on(on).text

    def entry(
        self, rect: Rect, text: TextShape, selected: bool, enabled: bool = True, on: BoxRole = "panel"
    ) -> list[Shape]:
        """A row of a list: its text in the right colour, and any highlight and cursor."""
        marks = [*self.box(rect, "selected"), *self.cursor((rect.x + 14, rect.centre[1]), on)] if selected else []
        return [*marks, text._replace(colour=self.entry_colour(selected, enabled, on))]

    def icon_scale(self, side: int, room: float) -> float:
        """The UI units for each pixel of a picture whose longer side is to take about `room`."""
        return room / side

    def finished(self, shape: Shape) -> Shape:
        """As a back end is to draw it."""
        if not isinstance(shape, TextShape):
            return shape
        parts = shape.drawn_as and tuple(map(self.finished, shape.drawn_as))
        return shape._replace(text=self.words(shape.text), drawn_as=parts)

    def _wrap_lines(self, text: str, size: int, max_width: float) -> list[str]:
        return wrap(text, max_width, lambda line: self._measurer.text_size(line, size, 1e6)[0])

    def _shortened(self, text: TextShape) -> TextShape:
        lines = self.lines(text.text, text.size, text.rect.width)
        most = max(1, int((text.rect.height + 2) // self.text_size("M", text.size)[1]))
        if len(lines) <= most:
            return text
        last = lines[most - 1]
        while last and self.text_size(f"{last}…", text.size)[0] > text.rect.width:
            last = last[:-1]
        return text._replace(text="\n".join([*lines[: most - 1], f"{last}…"]))
