"""Points and rectangles. x runs right, and y runs down."""

from typing import NamedTuple

Point = tuple[float, float]
Size = tuple[int, int]


class Rect(NamedTuple):
    """A rectangle whose edges may fall between pixels."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Rect":
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Rect":
        """With each edge moved inwards."""
        return Rect(self.x + left, self.y + top, self.width - right - left, self.height - bottom - top)

    def expanded(self, by: float) -> "Rect":
        return self.inset(-by, -by, -by, -by)

    def contains(self, point: Point) -> bool:
        return self.x <= point[0] <= self.right and self.y <= point[1] <= self.bottom


class PixelRect(NamedTuple):
    """A rectangle of whole pixels. `right` and `bottom` are just outside it."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def is_empty(self) -> bool:
        return self.width <= 0 or self.height <= 0

    def expanded(self, by: int) -> "PixelRect":
        return PixelRect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def intersection(self, other: "PixelRect") -> "PixelRect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        return PixelRect(x, y, max(0, min(self.right, other.right) - x), max(0, min(self.bottom, other.bottom) - y))

    def intersects(self, other: "PixelRect") -> bool:
        # Each edit calls this for every cached chunk, so it does not make the intersection.
        x, y, width, height = self
        other_x, other_y, other_width, other_height = other
        overlaps = -other_width < other_x - x < width and -other_height < other_y - y < height
        return overlaps and min(width, height, other_width, other_height) > 0

    def without(self, hole: "PixelRect") -> list["PixelRect"]:
        """The strips above, beside and below a hole."""
        hole = self.intersection(hole)
        if hole.is_empty:
            return [self]
        strips = (
            PixelRect(self.x, self.y, self.width, hole.y - self.y),
            PixelRect(self.x, hole.y, hole.x - self.x, hole.height),
            PixelRect(hole.right, hole.y, self.right - hole.right, hole.height),
            PixelRect(self.x, hole.bottom, self.width, self.bottom - hole.bottom),
        )
        return [strip for strip in strips if not strip.is_empty]
