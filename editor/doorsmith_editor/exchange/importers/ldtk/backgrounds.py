"""A level's background image, as a layer beneath the others."""

import math

import numpy as np
from PIL import Image

from doorsmith.core.problems import InputError
from doorsmith.model.io.media import MAX_IMAGE_PIXELS
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.map.tileset import Tileset
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.images import DecodedImage
from doorsmith_editor.exchange.importers.common.source import ImportQuestion
from doorsmith_editor.exchange.importers.ldtk.document import LdtkLevel
from doorsmith_editor.exchange.importers.ldtk.layers import Layers
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkTilesetConverter
from doorsmith_editor.project.document.naming import slug

SHOW = ImportQuestion("backgrounds", "Backgrounds", "Show the levels' background images", True)
_TILE_SIDE = 64


def background_layers(level: LdtkLevel, shown: bool, sheets: LdtkTilesetConverter, builder: ImportBuilder) -> Layers:
    """The image is cropped and scaled as LDtk shows it, and cut into tiles."""
    if not level.bg_rel_path:
        return []
    columns, rows = math.ceil(level.px_wid / _TILE_SIDE), math.ceil(level.px_hei / _TILE_SIDE)
    if columns * rows * _TILE_SIDE**2 > MAX_IMAGE_PIXELS or max(columns, rows) > 1024:
        builder.note("Backgrounds of levels over 8192 × 8192 pixels were left out", level.identifier)
        return []
    try:
        source = sheets.picture(level.bg_rel_path).pixels
    except InputError:
        builder.note("Background images that cannot be read were left out", display_name(level.bg_rel_path, ""))
        return []
    if not shown:
        builder.note('Backgrounds are in a hidden layer, "Background image", which you can show', level.identifier)
    canvas = Image.new("RGBA", (columns * _TILE_SIDE, rows * _TILE_SIDE))
    canvas.paste(_repeated(source, level) if level.bg_pos == "Repeat" else _placed(source, level))
    name = display_name(f"{level.identifier} background", "")
    key = f"background {level.iid or level.uid}"
    image = builder.add_image(name, ".png", DecodedImage.of(canvas).data, sheets.file(level.bg_rel_path), key)
    tileset = builder.add_tileset(
        Tileset(id=slug(name), name=name, image=image, tile_size=(_TILE_SIDE, _TILE_SIDE)), key
    )
    grid = TileGrid.empty(columns, rows)
    ys, xs = np.indices((rows, columns)).reshape(2, -1)
    grid.put(
        ys, xs, np.array([grid.code(Tile(tileset.id, x, y)) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)])
    )
    return [
        (
            Layer(
                id="@background", name="Background image", grid=(_TILE_SIDE, _TILE_SIDE), visible=shown, backdrop=True
            ),
            grid,
        )
    ]


def _placed(source: Image.Image, level: LdtkLevel) -> Image.Image:
    size = level.px_wid, level.px_hei
    if (place := level.background) is None or min(place.scale) < 1e-6:
        return source.crop((0, 0, *size))
    left, top = place.top_left_px
    across, down = place.scale
    x, y, _, _ = place.crop_rect
    to_source = 1 / across, 0, x - left / across, 0, 1 / down, y - top / down
    return source.transform(size, Image.Transform.AFFINE, to_source)


def _repeated(source: Image.Image, level: LdtkLevel) -> Image.Image:
    xs = (np.arange(level.px_wid) - round(level.bg_pivot_x * (level.px_wid - source.width))) % source.width
    ys = (np.arange(level.px_hei) - round(level.bg_pivot_y * (level.px_hei - source.height))) % source.height
    return Image.fromarray(np.asarray(source)[np.ix_(ys, xs)])
