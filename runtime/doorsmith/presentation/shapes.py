"""The vector shapes, text and images that the UI and placeholder sprites are made of.

A back end draws a list of them in order. Colours are written as in CSS: #rrggbb or #rrggbbaa.
"""

from typing import Literal, NamedTuple

from doorsmith.presentation.geometry import PixelRect, Point, Rect, Size

Alignment = Literal["centre", "left", "top left", "bottom right"]


class Stroke(NamedTuple):
    """An outline, centred on the shape's edge."""

    colour: str
    width: float = 1
    style: Literal["solid", "dashed", "round ends"] = "solid"


class FillShape(NamedTuple):
    """A rectangle of one colour."""

    rect: Rect
    colour: str


class BoxShape(NamedTuple):
    """A rectangle with rounded corners."""

    rect: Rect
    radius: float
    fill: str
    stroke: Stroke | None = None


class PolygonShape(NamedTuple):
    points: tuple[Point, ...]
    fill: str
    stroke: Stroke | None = None


class EllipseShape(NamedTuple):
    centre: Point
    radii: Point
    fill: str
    stroke: Stroke | None = None


class LineShape(NamedTuple):
    start: Point
    end: Point
    stroke: Stroke


class ArcShape(NamedTuple):
    """Part of the ellipse that fills `rect`. Angles are in degrees, anticlockwise from three o'clock."""

    rect: Rect
    start: float
    span: float
    stroke: Stroke


class ArchShape(NamedTuple):
    """The upper half of the ellipse that fills `rect`, with straight sides down to `bottom`."""

    rect: Rect
    bottom: float
    fill: str


class TextShape(NamedTuple):
    """Plain text in the game's font, wrapped at spaces and clipped to `rect`."""

    rect: Rect
    text: str
    size: int
    colour: str
    alignment: Alignment = "centre"
    bold: bool = False
    drawn_as: "tuple[Shape, ...] | None" = None
    """If given, a back end draws these in its place: its lines in a bitmap font, or the part of it that is showing."""


class ImageShape(NamedTuple):
    """One of the game's images, or the `source` part of one, stretched over `rect`."""

    rect: Rect
    image: str
    source: PixelRect | None = None
    smooth: bool = False
    opacity: float = 1
    clip: Rect | None = None


Patch = tuple[int, int, int, int, int, int, int, int]
"""A rectangle of an image, and the rectangle that it is stretched over."""


class PatchShape(NamedTuple):
    """A picture of `size` pixels, put together from parts of an image and then stretched over `rect`."""

    rect: Rect
    image: str
    size: Size
    patches: tuple[Patch, ...]
    smooth: bool = False
    tint: str | None = None
    """The colour that letters take. In an image with no transparency, they are light on black."""
    shaded: bool = False
    """Whether the tint multiplies the image's colours, and does not replace them."""


Shape = (
    PatchShape
    | FillShape
    | BoxShape
    | PolygonShape
    | EllipseShape
    | LineShape
    | ArcShape
    | ArchShape
    | TextShape
    | ImageShape
)


def with_alpha(colour: str, alpha: int) -> str:
    """`alpha` is from 0, clear, to 255."""
    return f"{colour}{alpha:02x}"
