"""An image layer becomes a tile layer whose tiles are its picture."""

import math
from pathlib import Path

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.images import DecodedImage
from doorsmith_editor.exchange.importers.tiled.layers import MapFrame
from doorsmith_editor.exchange.importers.tiled.parse.document import UNTINTED, MapLayer
from doorsmith_editor.project.document.naming import slug

_LARGEST_CELL = 1024


def image_layer(
    source: MapLayer, model: Layer, picture: DecodedImage, frame: MapFrame, builder: ImportBuilder
) -> tuple[Layer, TileGrid]:
    """Convert an image layer. The image's real size is used, whatever size the map states."""
    name = Path(source.image.file).stem if source.image else source.name
    if source.tint != UNTINTED:
        picture = picture.tinted(source.tint)
        name = f"{name} {bytes(source.tint).hex()}"
    pieces = [math.ceil(side / _LARGEST_CELL) for side in picture.pixels.size]
    cell = [math.ceil(side / count) for side, count in zip(picture.pixels.size, pieces, strict=True)]
    if (padded_size := (cell[0] * pieces[0], cell[1] * pieces[1])) != picture.pixels.size:
        picture = DecodedImage.of(picture.pixels.crop((0, 0, *padded_size)))
        if any(source.repeats):
            builder.note("Large images repeat with a thin gap in", repr(source.name))
    image = builder.add_image(
        name, picture.suffix, picture.data, Path(source.image.file if source.image else source.origin.file)
    )
    tileset = Tileset(
        id=slug(name, "image"), name=display_name(name, "Image"), image=image, tile_size=(cell[0], cell[1])
    )
    tileset = builder.add_tileset(tileset)
    offset = []
    size = []
    for axis in (0, 1):
        start = model.offset[axis] - frame.area[axis] * frame.grid[axis]
        count = pieces[axis]
        if source.repeats[axis]:
            start = -(-start % padded_size[axis])
            count = min(math.ceil((frame.pixel_size[axis] - start) / cell[axis]), MAX_SIDE)
            count = max(count, pieces[axis])
            if model.moves:  # it goes on repeating as it scrolls, so it must end where the picture does
                count = min(count + -count % pieces[axis], MAX_SIDE)
        offset.append(start)
        size.append(count)
    if model.moves and any(source.repeats):
        model = model.changed(repeat="both" if all(source.repeats) else "x" if source.repeats[0] else "y")
    grid = TileGrid.empty(*size)
    codes = np.array([[grid.code(Tile(tileset.id, x, y)) for x in range(pieces[0])] for y in range(pieces[1])])
    grid.cells[:] = codes[np.ix_(np.arange(size[1]) % pieces[1], np.arange(size[0]) % pieces[0])]
    return model.changed(grid=cell, offset=offset, size=size), grid
