"""The decoded images of tilesets, and the picture of each tile."""

from PIL import Image

from doorsmith.model.map.tiles import MAX_INDEX
from doorsmith_editor.exchange.importers.common.images import DecodedImage
from doorsmith_editor.exchange.importers.tiled.parse.document import ImageFile, TileDefinition, TiledTileset


class TilePictures:
    """Decodes each image once. All methods raise `InputError`."""

    def __init__(self) -> None:
        self._images: dict[ImageFile, DecodedImage] = {}

    def image(self, image: ImageFile) -> DecodedImage:
        if image not in self._images:
            picture = DecodedImage.decode(image.data, image.file)
            self._images[image] = picture.keyed(image.colour_key) if image.colour_key else picture
        return self._images[image]

    def sheet_size(self, tileset: TiledTileset, image: ImageFile) -> tuple[int, int]:
        """Its columns and rows."""
        columns, rows = (
            (length - tileset.margin + tileset.spacing) // (side + tileset.spacing)
            for length, side in zip(self.image(image).pixels.size, tileset.tile_size, strict=True)
        )
        if min(columns, rows) < 1:
            raise tileset.origin.error(f"its image, {image.file}, is smaller than one tile")
        if max(columns, rows) > MAX_INDEX + 1:
            raise tileset.origin.error(f"a tileset can have at most {MAX_INDEX + 1} columns and rows", "import-limit")
        return columns, rows

    def tiles(self, tileset: TiledTileset) -> dict[int, Image.Image]:
        """Every tile's picture, by its id."""
        if tileset.image:
            columns, rows = self.sheet_size(tileset, tileset.image)
        ids = range(columns * rows) if tileset.image else sorted(tileset.tiles)
        return {tile_id: picture for tile_id in ids if (picture := self.tile(tileset, tile_id))}

    def tile(self, tileset: TiledTileset, tile_id: int) -> Image.Image | None:
        """None if the tileset has no such tile."""
        if not tileset.image:
            tile = tileset.tiles.get(tile_id)
            return self._part(tile, tile.image) if tile and tile.image else None
        columns, rows = self.sheet_size(tileset, tileset.image)
        width, height = tileset.tile_size
        x = tileset.margin + tile_id % columns * (width + tileset.spacing)
        y = tileset.margin + tile_id // columns * (height + tileset.spacing)
        return (
            self.image(tileset.image).pixels.crop((x, y, x + width, y + height)) if tile_id < columns * rows else None
        )

    def _part(self, tile: TileDefinition, image: ImageFile) -> Image.Image:
        pixels = self.image(image).pixels
        x, y, width, height = tile.crop
        right = min(x + (width or pixels.width), pixels.width)
        bottom = min(y + (height or pixels.height), pixels.height)
        if right <= x or bottom <= y:
            raise tile.origin.error(f"its rectangle lies outside its image, {image.file}")
        if max(right - x, bottom - y) > 4096:
            raise tile.origin.error("a tile can be at most 4096 pixels a side", "import-limit")
        return pixels.crop((x, y, right, bottom))
