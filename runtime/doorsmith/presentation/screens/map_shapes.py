"""Drawing rooms, the lines between their doors, and the marks on them. The map and the minimap share this."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from doorsmith.presentation.geometry import Point, Rect
from doorsmith.presentation.screens.bitmaps import covering_rects
from doorsmith.presentation.screens.window import glyph_shapes
from doorsmith.presentation.shapes import FillShape, Shape
from doorsmith.presentation.ui.style import Colours, Style
from doorsmith.screens.map_panel import KnownRoom, Mark

_BACKING = "#14161e"
"""Under every mark, so that its colour can be read whatever the skin's are."""
MARKS: dict[str, tuple[str, tuple[str, ...]]] = {
    "player": ("#ffffff", (".###.", "#####", "#####", "#####", ".###.")),
    "door": ("#d8dce6", ()),
    "unexplored": ("#ffd75e", (".###.", "#...#", "..##.", ".....", "..#..")),
    "lock": ("#ff7a6e", (".###.", ".#.#.", "#####", "##.##", "#####")),
    "checkpoint": ("#6fb4e8", ("####.", "#####", "####.", "#....", "#....")),
    "last checkpoint": ("#7cf0a8", ("####.", "#####", "####.", "#....", "#....")),
    "shop": ("#f0b040", (".###.", "##.##", "##.##", "##.##", ".###.")),
}
"""The colour and the picture of each."""
_SMALLEST_PLAN = 28
"""A room that is drawn smaller than this is a plain box."""
_LINE = 2


class MapView(NamedTuple):
    """Which part of the map shows in an area of the screen."""

    area: Rect
    centre: Point
    scale: float
    """UI units for each tile."""

    def to_screen(self, point: Point) -> Point:
        x, y = self.area.centre
        # Rounded apart, so that rooms keep their size as the view moves.
        return (
            round(x - self.centre[0] * self.scale) + round(point[0] * self.scale),
            round(y - self.centre[1] * self.scale) + round(point[1] * self.scale),
        )

    def rect_of(self, room: KnownRoom) -> Rect:
        x, y, width, height = room.box
        (left, top), (right, bottom) = self.to_screen((x, y)), self.to_screen((x + width, y + height))
        return Rect(left, top, max(2, right - left), max(2, bottom - top))

    def clipped(self, rect: Rect) -> Rect | None:
        area = self.area
        left, top = max(rect.x, area.x), max(rect.y, area.y)
        right, bottom = min(rect.x + rect.width, area.x + area.width), min(rect.y + rect.height, area.y + area.height)
        return Rect(left, top, right - left, bottom - top) if left < right and top < bottom else None

    def fills(self, rects: Iterable[Rect], colour: str) -> list[Shape]:
        return [FillShape(part, colour) for rect in rects if (part := self.clipped(rect))]

    def in_sight(self, rooms: Iterable[KnownRoom]) -> list[KnownRoom]:
        (x, y), across, down = self.centre, self.area.width / 2 / self.scale, self.area.height / 2 / self.scale
        return [
            room
            for room in rooms
            if -room.box[2] - across < room.box[0] - x < across and -room.box[3] - down < room.box[1] - y < down
        ]


def room_shapes(colours: Colours, view: MapView, room: KnownRoom, is_here: bool, with_plan: bool = True) -> list[Shape]:
    """One that has not been visited is faint."""
    rect = view.rect_of(room)
    tint = room.room.color or colours.dim
    strength = (1.0 if is_here else 0.62) if room.visited else 0.16
    edge = colours.accent if is_here else blend(colours.empty, tint, strength * 0.6)
    floor = blend(colours.empty, tint, strength)
    has_plan = with_plan and max(rect.width, rect.height) >= _SMALLEST_PLAN and room.room.floor
    inside = rect.expanded(-_LINE)
    shapes = view.fills([rect], edge)
    if not has_plan:
        return shapes + view.fills([inside], floor)
    plan = room.room
    across, down = inside.width * plan.cell / plan.size[0], inside.height * plan.cell / plan.size[1]
    parts = []
    for x, y, width, height in covering_rects(plan.floor):
        left, top = round(x * across), round(y * down)
        right, bottom = min(inside.width, round((x + width) * across)), min(inside.height, round((y + height) * down))
        parts.append(Rect(inside.x + left, inside.y + top, right - left, bottom - top))
    return [*shapes, *view.fills([inside], colours.empty), *view.fills(parts, floor)]


def link_shapes(view: MapView, rooms: Mapping[str, KnownRoom], room: KnownRoom, mark: Mark, colour: str) -> list[Shape]:
    """From a door to where it comes out, in straight stretches that turn in the gap between the rooms."""
    if mark.leads_to is None:
        return []
    one, other = view.rect_of(room), view.rect_of(rooms[mark.leads_to[0]])
    start, end = view.to_screen(mark.at), view.to_screen(mark.leads_to[1])
    left, right = min(one.right, other.right), max(one.x, other.x)
    top, bottom = min(one.bottom, other.bottom), max(one.y, other.y)
    if right - left > bottom - top:
        x = round((left + right) / 2)
        points = [start, (x, start[1]), (x, end[1]), end]
    else:
        y = round((top + bottom) / 2)
        points = [start, (start[0], y), (end[0], y), end]
    stretches = (
        Rect(min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]), abs(a[1] - b[1])).expanded(_LINE / 2)
        for a, b in pairwise(points)
        if a != b
    )
    return view.fills(stretches, colour)


def mark_shapes(style: Style, kind: str, centre: Point, small: bool = False) -> list[Shape]:
    """A `small` one is a square of its colour."""
    colour, picture = MARKS[kind]
    pixel = style.icon_scale(5, 10)
    x, y = round(centre[0]), round(centre[1])
    if small or not picture:
        side = (3 if kind == "player" else 2) * pixel
        rect = Rect(x - side // 2, y - side // 2, side, side)
        return [FillShape(rect.expanded(pixel), _BACKING), FillShape(rect, colour)]
    rect = Rect(round(x - 2.5 * pixel), round(y - 2.5 * pixel), 5 * pixel, 5 * pixel)
    backing = (rect.inset(-pixel, 0, -pixel, 0), rect.inset(0, -pixel, 0, -pixel))
    return [*(FillShape(each, _BACKING) for each in backing), *glyph_shapes(picture, (x, y), pixel, colour)]


def marks_in_view(style: Style, view: MapView, marks: Sequence[Mark], small: bool) -> list[Shape]:
    inside = view.area.expanded(-4 if small else -7)
    points = ((mark.kind, view.to_screen(mark.at)) for mark in marks)
    return [shape for kind, at in points if inside.contains(at) for shape in mark_shapes(style, kind, at, small)]


def blend(start: str, end: str, share: float) -> str:
    """A colour part of the way from one to another."""
    pairs = ((int(start[at : at + 2], 16), int(end[at : at + 2], 16)) for at in (1, 3, 5))
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)
