"""What scripts draw on. It only notes their calls; `presentation` lays those out in the game's skin."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from doorsmith.banks.build import Build
from doorsmith.core.problems import UnknownName
from doorsmith.helpers.list_box import ListBox
from doorsmith.model.schema.base import Colour, Integer, Model, Number, Pixels, Volume

BoxKind = Literal["panel", "dialogue", "label", "hud", "slot"]
TextSize = Literal["title", "heading", "body", "small", "tiny"]
Align = Literal["left", "centre", "right"]
SKIN_COLOURS = ("text", "dim", "accent", "disabled", "error")
MAX_DRAWN = 2000
"""Calls in one frame."""

_Extent = Annotated[Number, Field(ge=0)]


class _Placed(Model):
    x: Number
    y: Number


class DrawnBox(_Placed):
    width: _Extent
    height: _Extent
    kind: BoxKind


class _Coloured(_Placed):
    color: Colour | None
    skin_colour: str


class DrawnFill(_Coloured):
    width: _Extent
    height: _Extent
    opacity: Volume


class DrawnText(_Coloured):
    width: _Extent | None
    size: TextSize
    align: Align


class DrawnImage(_Placed):
    image: str
    width: _Extent | None
    height: _Extent | None
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None
    opacity: Volume


class DrawnList(_Placed):
    width: _Extent
    rows: Annotated[Integer, Field(ge=1, le=100)]
    name: str
    selected: Annotated[Integer, Field(ge=0)]
    disabled: frozenset[int]


class Drawn(NamedTuple):
    what: DrawnBox | DrawnFill | DrawnText | DrawnImage | DrawnList
    texts: tuple[str, ...] = ()
    """Kept beside the model, which would make a text that is marked for translation a plain one."""


class Canvas:
    """Positions are in the UI's units, from the top left. A later call draws over an earlier one.

    A bad argument raises `BadValue`, and an image or an item that the game lacks raises `UnknownName`.
    """

    def __init__(self, build: Build, size: tuple[int, int], drawn: list[Drawn]) -> None:
        self.width, self.height = size
        """About 800 by 540, but it follows the window's shape."""
        self._build = build
        self._drawn = drawn

    def box(self, x: float, y: float, width: float, height: float, kind: BoxKind = "panel") -> None:
        """One of the skin's boxes. What is then drawn on it takes the colours that go with it."""
        self._add(DrawnBox(x=x, y=y, width=width, height=height, kind=kind))

    def fill(self, x: float, y: float, width: float, height: float, color: str = "accent", opacity: float = 1) -> None:
        """A rectangle. `color` is #rrggbb, or the skin's text, dim, accent, disabled or error."""
        self._add(DrawnFill(x=x, y=y, width=width, height=height, opacity=opacity, **_colour(color)))

    def text(
        self,
        text: object,
        x: float,
        y: float,
        *,
        width: float | None = None,
        size: TextSize = "body",
        align: Align = "left",
        color: str = "text",
    ) -> None:
        """`x` is its left, its middle or its right, as `align` says, and `y` its top. It wraps at `width`."""
        self._add(DrawnText(x=x, y=y, width=width, size=size, align=align, **_colour(color)), str(text))

    def image(
        self,
        path: str,
        x: float,
        y: float,
        width: float | None = None,
        height: float | None = None,
        *,
        rect: tuple[int, int, int, int] | None = None,
        opacity: float = 1,
    ) -> None:
        """`rect` is the part to draw. With one side given it keeps its shape; with none, a pixel is 2 units."""
        if path not in self._build.assets:
            raise UnknownName("image", path, self._build.assets)
        self._add(DrawnImage(image=path, x=x, y=y, width=width, height=height, rect=rect, opacity=opacity))

    def icon(self, item: str, x: float, y: float, height: float = 32) -> None:
        """A declared item's icon."""
        icons = {name: each.icon for name, each in self._build.game.items.items() if each.icon and each.icon.image}
        if not ((icon := icons.get(item)) and icon.image):
            raise UnknownName("item with an icon", item, icons)
        self._add(DrawnImage(image=icon.image, x=x, y=y, width=None, height=height, rect=icon.rect, opacity=1))

    def list(self, box: ListBox, x: float, y: float, width: float = 240, rows: int = 6) -> None:
        """On a panel of its own. A row is 36 high; with more entries than `rows`, it scrolls."""
        if not isinstance(box, ListBox):
            raise TypeError(f"list draws a ListBox, not {box!r}; make one, and keep it between frames")
        drawn = DrawnList(
            x=x, y=y, width=width, rows=rows, name=box.name, selected=box.selected, disabled=frozenset(box.disabled)
        )
        self._add(drawn, *map(str, box.entries))

    def _add(self, what: DrawnBox | DrawnFill | DrawnText | DrawnImage | DrawnList, *texts: str) -> None:
        if len(self._drawn) >= MAX_DRAWN:
            raise ValueError(f"a canvas takes at most {MAX_DRAWN} calls in a frame")
        self._drawn.append(Drawn(what, texts))


def _colour(colour: str) -> dict[str, Any]:
    if colour in SKIN_COLOURS:
        return {"color": None, "skin_colour": colour}
    if isinstance(colour, str) and not colour.startswith("#"):
        raise UnknownName("colour", colour, SKIN_COLOURS)
    return {"color": colour, "skin_colour": "text"}
