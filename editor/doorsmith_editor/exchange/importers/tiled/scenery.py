"""Tile objects that lie behind a map's tiles. Entities are drawn over tile layers, so these become pictures."""

import math
from dataclasses import replace

import numpy as np
from PIL import Image

from doorsmith.model.io.media import MAX_IMAGE_PIXELS
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.images import DecodedImage
from doorsmith_editor.exchange.importers.tiled.geometry import on_tile_object
from doorsmith_editor.exchange.importers.tiled.parse.document import ImageFile, MapLayer, MapObject, TiledMap, Vector
from doorsmith_editor.exchange.importers.tiled.parse.pictures import TilePictures


def with_scenery_as_images(source: TiledMap, pictures: TilePictures, builder: ImportBuilder) -> TiledMap:
    """The map, with an image layer for each layer of plain tile objects under its first tiles. Raises `InputError`."""
    painted = (at for at, x in enumerate(source.layers) if x.visible and any(one.gids.any() for one in x.chunks))
    layers = list(source.layers)
    for at, layer in enumerate(layers[: next(painted, 0)]):
        is_scenery = layer.visible and layer.objects and all(map(_is_only_a_picture, layer.objects))
        if is_scenery and (merged := _merged(layer, pictures)):
            picture, (left, top) = merged
            image = ImageFile(source.origin.file, DecodedImage.of(picture).data, None)
            offset = layer.offset[0] + left, layer.offset[1] + top
            layers[at] = replace(layer, kind="image", objects=[], image=image, offset=offset, is_backdrop=True)
            builder.note("Tile objects behind the lowest tiles became one picture for each layer", repr(layer.name))
    return replace(source, layers=layers)


def _is_only_a_picture(one: MapObject) -> bool:
    if (
        not one.gid
        or one.name
        or one.kind
        or one.properties
        or not one.visible
        or not (found := one.gid_table.find(one.gid))
    ):
        return False
    tile = found[0].tiles.get(found[1])
    return not (tile and (tile.kind or tile.properties or tile.frames or tile.shapes))


def _merged(layer: MapLayer, pictures: TilePictures) -> tuple[Image.Image, tuple[int, int]] | None:
    """The picture and its top left. None if it would be too large."""
    placed: list[tuple[Image.Image, list[Vector], float]] = []
    for one in layer.objects if layer.draws_by_index else sorted(layer.objects, key=lambda one: one.position[1]):
        if (found := one.gid_table.find(one.gid)) is None or (picture := pictures.tile(*found)) is None:
            return None
        width, height = picture.size
        corners = on_tile_object(
            [(0, 0), (width, 0), (0, height), (width, height)], one, (0, 0), found[0], picture.size
        )
        placed.append((picture, corners, one.opacity))
    left, top, right, bottom = _around([corner for _, corners, _ in placed for corner in corners])
    if not 0 < (right - left) * (bottom - top) <= MAX_IMAGE_PIXELS // 2:
        return None
    whole = Image.new("RGBA", (right - left, bottom - top))
    for picture, corners, opacity in placed:
        x, y, far_x, far_y = _around(corners)
        origin, across, down = np.array(corners[:3]) - (x, y)
        forward = np.column_stack(((across - origin) / picture.width, (down - origin) / picture.height, origin))
        if far_x > x and far_y > y and np.linalg.det(forward[:, :2]):
            backward = np.linalg.inv(np.vstack((forward, (0, 0, 1))))[:2].ravel().tolist()
            part = picture.transform((far_x - x, far_y - y), Image.Transform.AFFINE, backward)
            part.putalpha(part.getchannel("A").point([round(level * opacity) for level in range(256)]))
            whole.alpha_composite(part, (x - left, y - top))
    return whole, (left, top)


def _around(points: list[Vector]) -> tuple[int, int, int, int]:
    xs, ys = ([round(each, 6) for each in axis] for axis in zip(*points, strict=True))
    return math.floor(min(xs)), math.floor(min(ys)), math.ceil(max(xs)), math.ceil(max(ys))
