"""Where an object lies, in the map's pixels."""

import math
from dataclasses import dataclass

from doorsmith_editor.exchange.importers.tiled.parse.document import MapObject, TiledTileset, Vector


@dataclass(frozen=True)
class ObjectBounds:
    """The axis-aligned bounding box of an object."""

    centre: Vector
    size: Vector

    @classmethod
    def around(cls, points: list[Vector]) -> "ObjectBounds":
        xs, ys = zip(*points, strict=True)
        return cls(((min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2), (max(xs) - min(xs), max(ys) - min(ys)))


def shape_outline(source: MapObject, layer_offset: Vector) -> list[Vector]:
    """A polygon's or a line's points, or else the corners of the object's rectangle."""
    return _placed(source.points or _corners(0, 0, source.size), source, layer_offset)


def tile_object_size(source: MapObject, tile_size: Vector) -> Vector:
    """Old versions store no size for an object that is as large as its tile."""
    return abs(source.size[0]) or tile_size[0], abs(source.size[1]) or tile_size[1]


def tile_outline(source: MapObject, layer_offset: Vector, tileset: TiledTileset, tile_size: Vector) -> list[Vector]:
    """The corners of a tile object's picture."""
    size = tile_object_size(source, tile_size)
    left, top = (size[axis] * (tileset.offset[axis] / tile_size[axis] - tileset.anchor[axis]) for axis in (0, 1))
    return _placed(_corners(left, top, size), source, layer_offset)


def _corners(left: float, top: float, size: Vector) -> list[Vector]:
    return [(left, top), (left + size[0], top), (left + size[0], top + size[1]), (left, top + size[1])]


def _placed(points: list[Vector], source: MapObject, layer_offset: Vector) -> list[Vector]:
    cos = math.cos(math.radians(source.rotation))
    sin = math.sin(math.radians(source.rotation))
    left, top = source.position[0] + layer_offset[0], source.position[1] + layer_offset[1]
    return [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in points]
