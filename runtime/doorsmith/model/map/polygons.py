"""Checking polygons, and cutting them into convex parts."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

Corner = tuple[float, float]
Polygon = tuple[Corner, ...]
_FLAT = 1e-9


def edges(points: Sequence[Corner]) -> Iterator[tuple[Corner, Corner]]:
    return zip(points, (*points[1:], points[0]), strict=True)


def area(points: Sequence[Corner]) -> float:
    """Positive if they run clockwise on the screen."""
    total = 0.0
    for a, b in edges(points):
        total += _turn(points[0], a, b)
    return total / 2


def fault(points: Sequence[Corner]) -> str | None:
    """Why these are neither a line nor a simple polygon."""
    if len(set(points)) < len(points):
        return "two of its corners are at the same point"
    if len(points) == 2:
        return None
    sides = list(edges(points))
    for index, side in enumerate(sides):
        if any(_meet(*side, *other) for other in sides[index + 2 : len(sides) - (index == 0)]):
            return "its edges cross each other"
    return "its corners all lie on one line" if abs(area(points)) < _FLAT else None


@lru_cache(maxsize=4096)
def convex_parts(points: Polygon) -> tuple[Polygon, ...]:
    """A line or a convex polygon as it is, and any other as triangles, by ear clipping."""
    if len(points) == 2:
        return (points,)
    ring = list(points if area(points) > 0 else points[::-1])
    parts: list[Polygon] = []
    while True:
        triples = [(ring[at - 1], ring[at], ring[(at + 1) % len(ring)]) for at in range(len(ring))]
        if len(ring) > 3 and (straight := next((b for a, b, c in triples if abs(_turn(a, b, c)) < _FLAT), None)):
            ring.remove(straight)
            continue
        dents = [b for a, b, c in triples if _turn(a, b, c) < 0]
        ears = (each for each in triples if each[1] not in dents and not any(_covers(each, dent) for dent in dents))
        if not dents or (ear := next(ears, None)) is None:
            return (*parts, tuple(ring))
        parts.append(ear)
        ring.remove(ear[1])


def _turn(a: Corner, b: Corner, c: Corner) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _covers(triangle: Polygon, point: Corner) -> bool:
    return point not in triangle and all(_turn(a, b, point) > -_FLAT for a, b in edges(triangle))


def _meet(a: Corner, b: Corner, c: Corner, d: Corner) -> bool:
    if any(max(a[i], b[i]) < min(c[i], d[i]) or max(c[i], d[i]) < min(a[i], b[i]) for i in (0, 1)):
        return False
    return _turn(a, b, c) * _turn(a, b, d) <= 0 and _turn(c, d, a) * _turn(c, d, b) <= 0
