"""Drawing and reshaping outlines with a pointer. The canvas and the tileset editor share it."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from doorsmith.model.map import polygons
from doorsmith.model.map.polygons import Corner, Polygon
from doorsmith.model.map.shapes import MOST_CORNERS
from doorsmith.model.scene.geometry import bounds_of, rectangle
from doorsmith.model.scene.pieces import convex_piece
from doorsmith.model.schema.base import Model
from doorsmith_editor.project.document.document import EditError

Shape = TypeVar("Shape", bound=Model)


class OutlineEdit(NamedTuple):
    at: int
    """One past the last, for a new outline."""
    points: Polygon | None
    """None deletes it."""

    def applied_to(self, shapes: Sequence[Shape], new_shape: Callable[[Polygon], Shape]) -> list[Shape]:
        edited = list(shapes)
        if self.points is None:
            del edited[self.at]
        elif self.at < len(edited):
            edited[self.at] = edited[self.at].changed(points=self.points)
        else:
            edited.append(new_shape(self.points))
        return edited


class Touch(NamedTuple):
    """Where the pointer is."""

    point: Corner
    grid: float
    """What corners snap to."""
    radius: float
    """How near a handle it must be."""

    @property
    def snapped(self) -> Corner:
        return self.snap(self.point)

    def snap(self, point: Corner) -> Corner:
        x, y = (round(round(each / self.grid) * self.grid, 6) for each in point)
        return x, y

    def is_on(self, point: Corner) -> bool:
        return math.dist(self.point, point) <= self.radius


class _Hold(NamedTuple):
    at: int
    points: Polygon
    corner: int | None
    """None for the whole outline."""


class OutlineGestures:
    """A drag on nothing makes a rectangle, and clicks make a polygon. The right button deletes."""

    def __init__(self, chosen: int | None = None) -> None:
        self.chosen = chosen
        self.draft: list[Corner] = []
        """The corners of a polygon that is being clicked out."""
        self._start: Touch | None = None
        self._hold: _Hold | None = None

    def press(self, outlines: Sequence[Polygon], touch: Touch, secondary: bool, fresh: bool) -> OutlineEdit | None:
        """With `fresh`, the outlines that are there are not picked. Raises `EditError`."""
        self._start = self._hold = None
        if self.draft and secondary:
            self.draft.pop()
        elif self.draft:
            return self._add_corner(len(outlines), touch)
        elif hold := None if fresh else self._pick(outlines, touch):
            self.chosen = hold.at
            if secondary:
                return self._delete(hold, outlines[hold.at])
            self._start, self._hold = touch, hold
        elif not secondary:
            self._start = touch
        return None

    def drag(self, touch: Touch) -> OutlineEdit | None:
        """A corner does not follow the pointer to where edges would cross."""
        if self._start is None or self._hold is None:
            return None
        at, points, corner = self._hold
        if corner is None:
            dx, dy = touch.snap((touch.point[0] - self._start.point[0], touch.point[1] - self._start.point[1]))
            points = tuple((round(x + dx, 6), round(y + dy, 6)) for x, y in points)
        else:
            points = (*points[:corner], touch.snapped, *points[corner + 1 :])
        return None if polygons.fault(points) else OutlineEdit(at, points)

    def release(self, count: int, touch: Touch) -> OutlineEdit | None:
        """`count` is the number of outlines."""
        points = self.preview(touch)
        start, hold, self._start, self._hold = self._start, self._hold, None, None
        if start is None or hold:
            return None
        if len(points) == 1:
            self.draft = list(points)
            return None
        self.chosen = count
        return OutlineEdit(count, points)

    def preview(self, touch: Touch) -> Polygon:
        """What is being drawn, as far as the pointer."""
        if self.draft:
            return (*self.draft, touch.snapped)
        if self._start is None or self._hold:
            return ()
        ends = [self._start.snapped] if touch.is_on(self._start.point) else [self._start.snapped, touch.snapped]
        return tuple(dict.fromkeys(rectangle(*bounds_of(ends))))

    def _add_corner(self, count: int, touch: Touch) -> OutlineEdit | None:
        # Nearness ends only what is a polygon already, or a small one could not be drawn when zoomed out.
        is_end = touch.snapped in (self.draft[0], self.draft[-1]) or (
            len(self.draft) > 2 and touch.is_on(self.draft[0])
        )
        if not is_end and len(self.draft) < MOST_CORNERS:
            self.draft.append(touch.snapped)
            return None
        if len(points := tuple(self.draft)) < 2:
            self.draft = []
            return None
        if fault := polygons.fault(points):
            raise EditError(f"That is not a shape, since {fault}. The right button takes back a corner.")
        self.draft = []
        self.chosen = count
        return OutlineEdit(count, points)

    def _pick(self, outlines: Sequence[Polygon], touch: Touch) -> _Hold | None:
        if self.chosen is not None and self.chosen < len(outlines):
            points = outlines[self.chosen]
            for corner, point in enumerate(points):
                if touch.is_on(point):
                    return _Hold(self.chosen, points, corner)
            for corner, middle in enumerate(middles(points), 1):
                if touch.is_on(middle):
                    return _Hold(self.chosen, (*points[:corner], middle, *points[corner:]), corner)
        under = (at for at in reversed(range(len(outlines))) if _is_under(outlines[at], touch))
        return next((_Hold(at, outlines[at], None) for at in under), None)

    def _delete(self, hold: _Hold, outline: Polygon) -> OutlineEdit:
        if hold.corner is None or hold.points != outline or len(outline) == 2:
            self.chosen = None
            return OutlineEdit(hold.at, None)
        points = (*outline[: hold.corner], *outline[hold.corner + 1 :])
        if fault := polygons.fault(points):
            raise EditError(f"Without that corner, {fault}.")
        return OutlineEdit(hold.at, points)


def middles(points: Polygon) -> list[Corner]:
    """The handles from which new corners are pulled."""
    found = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in polygons.edges(points)]
    return found if 2 < len(points) < MOST_CORNERS else []


def _is_under(points: Polygon, touch: Touch) -> bool:
    if len(points) > 2:
        return any(convex_piece(part, "solid").covers(*touch.point) for part in polygons.convex_parts(points))
    (ax, ay), (bx, by) = points
    along = ((touch.point[0] - ax) * (bx - ax) + (touch.point[1] - ay) * (by - ay)) / math.dist(*points) ** 2
    along = min(max(along, 0), 1)
    return touch.is_on((ax + (bx - ax) * along, ay + (by - ay) * along))
