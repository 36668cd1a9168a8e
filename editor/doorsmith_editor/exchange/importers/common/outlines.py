"""Turning outlines as people draw them into shapes that the models accept."""

import math
from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np
from PIL import Image

from doorsmith.model.map import polygons
from doorsmith.model.map.polygons import Corner, Polygon
from doorsmith.model.map.shapes import MOST_CORNERS

_ELLIPSE_CORNERS = 16
_MOST_CORNERS_TO_CUT = 512  # checking and cutting take time that grows with the square of this
_FILLED = 0.9
"""A picture has an outline if it fills this much of the convex hull around it."""


def simple_shapes(points: Sequence[Corner], closed: bool) -> list[Polygon]:
    """A polygon whole, or in parts if it has too many corners. A line, or a polygon that crosses itself, as edges."""
    corners = [point for point, _ in groupby((round(x, 5) + 0.0, round(y, 5) + 0.0) for x, y in points)]
    if closed and len(corners) > 2:
        corners = corners[:-1] if corners[0] == corners[-1] else corners
        if len(corners) <= _MOST_CORNERS_TO_CUT and not polygons.fault(corners):
            parts = [tuple(corners)] if len(corners) <= MOST_CORNERS else polygons.convex_parts(tuple(corners))
            return [fan for part in parts for fan in _fans(part) if not polygons.fault(fan)]
        corners.append(corners[0])
    return list(dict.fromkeys(tuple(sorted(edge)) for edge in pairwise(corners)))


def _fans(convex: Polygon) -> list[Polygon]:
    if len(convex) <= MOST_CORNERS:
        return [convex]
    return [(convex[0], *convex[at : at + MOST_CORNERS - 1]) for at in range(1, len(convex) - 1, MOST_CORNERS - 2)]


def rounded_box(size: Corner, radii: Corner) -> list[Corner]:
    """A box from (0, 0) whose corners are quarters of an ellipse. With radii of half its size, it is an ellipse."""
    steps = _ELLIPSE_CORNERS // 4
    points = []
    for quarter, (right, bottom) in enumerate(((1, 1), (0, 1), (0, 0), (1, 0))):
        x, y = size[0] - radii[0] if right else radii[0], size[1] - radii[1] if bottom else radii[1]
        angles = ((quarter + step / steps) * math.pi / 2 for step in range(steps + 1))
        points += [(x + radii[0] * math.cos(angle), y + radii[1] * math.sin(angle)) for angle in angles]
    return points


def upright_box(points: Polygon) -> tuple[float, float, float, float] | None:
    """Left, top, right and bottom, if these are the corners of an upright rectangle."""
    xs, ys = (sorted(set(axis)) for axis in zip(*points, strict=True))
    return (xs[0], ys[0], xs[1], ys[1]) if len(points) == 4 and len(xs) == len(ys) == 2 else None


def picture_outline(picture: Image.Image) -> Polygon | None:
    """The outline of a picture that is a slope or a part of a block. None for a whole tile, an icon or a frame."""
    drawn = np.asarray(picture.getchannel("A")) > 24
    if drawn.all() or not drawn.any():
        return None
    height, width = drawn.shape
    if sum(bool(side.any()) for side in (drawn[0], drawn[-1], drawn[:, 0], drawn[:, -1])) < 2:
        return None
    rows = np.flatnonzero(drawn.any(axis=1)).tolist()
    lefts, rights = drawn.argmax(axis=1).tolist(), (width - drawn[:, ::-1].argmax(axis=1)).tolist()
    hull = _convex_hull([(x, y + down) for y in rows for x in (lefts[y], rights[y]) for down in (0, 1)])
    outline = _without_steps(hull, (width, height))
    area = abs(polygons.area(outline))
    is_part = 0 < area < 0.95 * width * height and len(outline) <= 5
    return outline if is_part and drawn.sum() >= _FILLED * area and not polygons.fault(outline) else None


def ground_outline(picture: Image.Image) -> Polygon | None:
    """For art that is known to be a slope, however ragged: what lies under the line between the tops of its sides."""
    drawn = np.asarray(picture.getchannel("A")) > 24
    height, width = drawn.shape
    # Tufts of grass are a pixel or two high, and the slopes of neighbouring tiles have to meet.
    left, right = (height - round(4 * int(side.sum()) / height) * height / 4 for side in (drawn[:, 0], drawn[:, -1]))
    corners = tuple(dict.fromkeys([(0, left), (width, right), (width, height), (0, height)]))
    return corners if left != right and drawn[-1].sum() > drawn[0].sum() else None


def _convex_hull(points: list[Corner]) -> list[Corner]:
    hull: list[Corner] = []
    for ordered in (sorted(set(points)), sorted(set(points), reverse=True)):
        half: list[Corner] = []
        for point in ordered:
            while len(half) > 1 and polygons.area((half[-2], half[-1], point)) <= 0:
                half.pop()
            half.append(point)
        hull += half[:-1]
    return hull


def _without_steps(hull: list[Corner], size: tuple[int, int]) -> Polygon:
    """Undo what drawing in pixels did to a slope's ends, so that it meets the next tile's with no step."""
    if upright_box(tuple(hull)):
        return tuple(hull)

    def snapped(value: float, side: int, reach: float) -> float:
        shares = (side * share for share in (0, 1, 1 / 2, 1 / 3, 2 / 3, 1 / 4, 3 / 4))
        return round(next((share for share in shares if abs(share - value) <= reach), value), 3)

    corners = list(dict.fromkeys((snapped(x, size[0], 1), snapped(y, size[1], 1)) for x, y in hull))
    while len(corners) > 3:
        # A corner goes if it lies within a pixel of the line between its neighbours. The tile's own corners go last.
        bulges = []
        for at, corner in enumerate(corners):
            before, after = corners[at - 1], corners[(at + 1) % len(corners)]
            bulge = 2 * abs(polygons.area((before, corner, after))) / math.dist(before, after)
            if bulge <= 1:
                bulges.append((sum(corner[axis] in (0, size[axis]) for axis in (0, 1)), bulge, at))
        if not bulges:
            break
        del corners[min(bulges)[2]]
    return tuple(corners)
