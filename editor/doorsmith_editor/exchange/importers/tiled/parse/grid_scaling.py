"""Tilesets whose tiles Tiled draws at the size of the map's cells."""

from dataclasses import replace

from PIL import Image

from doorsmith_editor.exchange.importers.common.images import DecodedImage
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    ImageFile,
    MapObject,
    TileDefinition,
    TiledTileset,
)
from doorsmith_editor.exchange.importers.tiled.parse.pictures import TilePictures

_Cell = tuple[int, int]


def scaled_to_grid(source: TiledTileset, cell: _Cell) -> TiledTileset:
    """The tileset as tile layers show it: itself, or a copy with tiles of this size. Raises `InputError`."""
    if not source.scales_to_grid or (source.image and source.tile_size == cell):
        return source
    parts = TilePictures().tiles(source)
    if all(part.size == cell for part in parts.values()):
        return source
    tiles = {}
    across = down = 1.0
    for tile_id, part in parts.items():
        across, down = cell[0] / part.width, cell[1] / part.height
        across, down = (min(across, down),) * 2 if source.keeps_aspect else (across, down)
        size = max(1, round(part.width * across)), max(1, round(part.height * down))
        left, top = (cell[0] - size[0]) // 2, (cell[1] - size[1]) // 2
        picture = Image.new("RGBA", cell)
        picture.paste(part.resize(size, Image.Resampling.NEAREST), (left, top))
        image = ImageFile(source.origin.file, DecodedImage.of(picture).data, None)
        tile = source.tiles.get(tile_id) or TileDefinition(source.origin, "", {}, None, (0, 0, 0, 0), [], [], 1)
        shapes = [_scaled_shape(each, (across, down), (left, top)) for each in tile.shapes]
        tiles[tile_id] = replace(tile, image=image, crop=(0, 0, 0, 0), shapes=shapes)
    offset = round(source.offset[0] * across), round(source.offset[1] * down)
    name = f"{source.name} {cell[0]}x{cell[1]}"
    return replace(source, name=name, image=None, tiles=tiles, tile_size=cell, offset=offset, scales_to_grid=False)


def _scaled_shape(shape: MapObject, scale: tuple[float, float], corner: _Cell) -> MapObject:
    (x, y), size, *points = ((x * scale[0], y * scale[1]) for x, y in (shape.position, shape.size, *shape.points))
    return replace(shape, position=(corner[0] + x, corner[1] + y), size=size, points=points)
