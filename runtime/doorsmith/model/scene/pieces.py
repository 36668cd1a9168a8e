"""Convex pieces of shapes, placed in a scene, in the form that collision tests want. All is in tiles."""

import math
from typing import NamedTuple

from doorsmith.model.map import polygons
from doorsmith.model.map.polygons import Polygon
from doorsmith.model.map.shapes import ShapeKind

Plane = tuple[float, float, float]
"""An edge's outward unit normal, and how far along that the edge lies."""


class Piece(NamedTuple):
    """What is within its bounds, and behind each of its slanted edges."""

    left: float
    top: float
    right: float
    bottom: float
    kind: ShapeKind = "solid"
    slants: tuple[Plane, ...] = ()

    def covers(self, x: float, y: float) -> bool:
        """Edges count, so that no point lies between two pieces that touch."""
        within = self.left <= x <= self.right and self.top <= y <= self.bottom
        return within and all(nx * x + ny * y - far < 1e-9 for nx, ny, far in self.slants)


def convex_piece(points: Polygon, kind: ShapeKind) -> Piece:
    slants = []
    for (ax, ay), (bx, by) in polygons.edges(points if polygons.area(points) >= 0 else points[::-1]):
        if ax != bx and ay != by:
            length = math.sqrt((bx - ax) * (bx - ax) + (by - ay) * (by - ay))
            x, y = (by - ay) / length, (ax - bx) / length
            slants.append((x, y, x * ax + y * ay))
    xs, ys = zip(*points, strict=True)
    return Piece(min(xs), min(ys), max(xs), max(ys), kind, tuple(slants))
