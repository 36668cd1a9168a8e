"""Where an object lies, in the map's pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from doorsmith.model.map.tiles import FLIP_H, FLIP_V
from doorsmith_editor.exchange.importers.common.outlines import rounded_box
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


def is_plain_shape(source: MapObject) -> bool:
    """Whether it has an outline, and no picture or text."""
    return not source.gid and source.shape not in ("point", "text") and bool(any(source.size) or source.points)


def exact_outline(source: MapObject, layer_offset: Vector) -> list[Vector]:
    """Like `shape_outline`, but following the curves of an ellipse or a capsule."""
    width, height = source.size
    if source.shape not in ("ellipse", "capsule") or min(width, height) <= 0:
        return shape_outline(source, layer_offset)
    radii = (width / 2, height / 2) if source.shape == "ellipse" else (min(width, height) / 2,) * 2
    return _placed(rounded_box(source.size, radii), source, layer_offset)


def tile_object_size(source: MapObject, tile_size: Vector) -> Vector:
    """Old versions store no size for an object that is as large as its tile."""
    return abs(source.size[0]) or tile_size[0], abs(source.size[1]) or tile_size[1]


def tile_outline(source: MapObject, layer_offset: Vector, tileset: TiledTileset, tile_size: Vector) -> list[Vector]:
    """The corners of a tile object's box."""
    size = tile_object_size(source, tile_size)
    scale = _picture_scale(size, tileset, tile_size)
    left, top = (scale[axis] * tileset.offset[axis] - size[axis] * tileset.anchor[axis] for axis in (0, 1))
    return _placed(_corners(left, top, size), source, layer_offset)


def picture_size(source: MapObject, tileset: TiledTileset, tile_size: Vector) -> Vector:
    """How large a tile object's picture is drawn, in the middle of its box."""
    across, down = _picture_scale(tile_object_size(source, tile_size), tileset, tile_size)
    return tile_size[0] * across, tile_size[1] * down


def on_tile_object(
    points: Sequence[Vector], source: MapObject, layer_offset: Vector, tileset: TiledTileset, tile_size: Vector
) -> list[Vector]:
    """Points of a tile's picture, where an object that is flipped, scaled and turned shows them."""
    size = tile_object_size(source, tile_size)
    scale = _picture_scale(size, tileset, tile_size)
    axes = []
    for axis, flip in enumerate((FLIP_H, FLIP_V)):
        middle = scale[axis] * tileset.offset[axis] + size[axis] * (0.5 - tileset.anchor[axis])
        factor = -scale[axis] if source.gid & flip else scale[axis]
        axes.append([middle + (point[axis] - tile_size[axis] / 2) * factor for point in points])
    return _placed(list(zip(*axes, strict=True)), source, layer_offset)


def _picture_scale(size: Vector, tileset: TiledTileset, tile_size: Vector) -> Vector:
    across, down = size[0] / tile_size[0], size[1] / tile_size[1]
    return (min(across, down),) * 2 if tileset.keeps_aspect else (across, down)


def _corners(left: float, top: float, size: Vector) -> list[Vector]:
    return [(left, top), (left + size[0], top), (left + size[0], top + size[1]), (left, top + size[1])]


def _placed(points: list[Vector], source: MapObject, layer_offset: Vector) -> list[Vector]:
    cos = math.cos(math.radians(source.rotation))
    sin = math.sin(math.radians(source.rotation))
    left, top = source.position[0] + layer_offset[0], source.position[1] + layer_offset[1]
    return [(left + x * cos - y * sin, top + x * sin + y * cos) for x, y in points]
