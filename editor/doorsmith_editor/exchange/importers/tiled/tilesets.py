"""Turning Tiled's tilesets into the project's."""

import math
import zlib
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from doorsmith.model.map.tiles import MAX_INDEX
from doorsmith.model.map.tileset import TileFrame, TileInfo, Tileset
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.images import DecodedImage, Rect, pack
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    UNTINTED,
    ImageFile,
    MapObject,
    TileDefinition,
    TiledTileset,
    Tint,
)
from doorsmith_editor.project.document.naming import slug

Position = tuple[int, int]


@dataclass
class TiledSheet:
    """A converted tileset, and the column and row at which each of Tiled's tile ids lies in it."""

    tileset: Tileset
    positions: dict[int, Position]
    key: str = ""

    def rect(self, tile_id: int) -> Rect:
        return self.tileset.rect(*self.positions[tile_id])


class TiledTilesetConverter:
    """Converts each tileset once."""

    def __init__(self, builder: ImportBuilder) -> None:
        self._builder = builder
        self._sheets: dict[tuple[TiledTileset, Tint], TiledSheet | None] = {}
        self._pictures: dict[ImageFile, DecodedImage] = {}

    def of(self, source: TiledTileset, tint: Tint = UNTINTED) -> TiledSheet | None:
        """The converted tileset, or None if it has no tiles. Raises `InputError`."""
        if (source, tint) not in self._sheets:
            sheet = (
                self._from_sheet(source, source.image, tint) if source.image else self._from_collection(source, tint)
            )
            if sheet:
                sheet.tileset = self._builder.add_tileset(self._with_special_tiles(source, sheet), sheet.key)
                self._note_losses(source)
            else:
                self._builder.note("Tilesets with no tiles were left out", repr(source.name))
            self._sheets[source, tint] = sheet
        return self._sheets[source, tint]

    def _from_sheet(self, source: TiledTileset, image: ImageFile, tint: Tint) -> TiledSheet:
        picture = self.picture(image)
        columns, rows = (
            (length - source.margin + source.spacing) // (side + source.spacing)
            for length, side in zip(picture.pixels.size, source.tile_size, strict=True)
        )
        if min(columns, rows) < 1:
            raise source.origin.error(f"its image, {image.file}, is smaller than one tile")
        if max(columns, rows) > MAX_INDEX + 1:
            raise source.origin.error(f"a tileset can have at most {MAX_INDEX + 1} columns and rows", "import-limit")
        if source.columns and source.columns != columns:
            self._builder.note(
                f"The tileset {source.name!r} was saved with {source.columns} columns but its image now has {columns},"
                " so tiles may be mixed up"
            )
        tileset = self._tileset(source, Path(image.file).stem, picture, source.tile_size, tint)
        gaps = {"margin": source.margin, "spacing": source.spacing}
        tileset = tileset.changed(**{name: value for name, value in gaps.items() if value})
        return TiledSheet(tileset, {index: (index % columns, index // columns) for index in range(columns * rows)})

    def _from_collection(self, source: TiledTileset, tint: Tint) -> TiledSheet | None:
        parts = {index: self._part(tile, tile.image) for index, tile in sorted(source.tiles.items()) if tile.image}
        if not parts:
            return None
        try:
            picture, rects = pack(list(parts.values()))
        except ValueError as error:
            raise source.origin.error(str(error), "import-limit") from None
        largest = max(rect[2] for rect in rects), max(rect[3] for rect in rects)
        uniform = all(rect[2:] == largest for rect in rects)
        columns = picture.pixels.width // largest[0] if uniform else math.ceil(math.sqrt(len(rects)))
        positions = [(index % columns, index // columns) for index in range(len(rects))]
        # A different packing makes a new tileset, so that tiles painted in the editor keep their pictures.
        layout = f"@{zlib.crc32(repr((list(parts), rects)).encode()):08x}"
        tileset = self._tileset(source, source.name, picture, largest, tint, layout)
        if not uniform:
            tiles = {_key(position): TileInfo(rect=rect) for position, rect in zip(positions, rects, strict=True)}
            tileset = tileset.changed(tiles=tiles)
        return TiledSheet(tileset, dict(zip(parts, positions, strict=True)), tileset.id + layout)

    def _part(self, tile: TileDefinition, image: ImageFile) -> Image.Image:
        pixels = self.picture(image).pixels
        x, y, width, height = tile.crop
        right = min(x + (width or pixels.width), pixels.width)
        bottom = min(y + (height or pixels.height), pixels.height)
        if right <= x or bottom <= y:
            raise tile.origin.error(f"its rectangle lies outside its image, {image.file}")
        if max(right - x, bottom - y) > 4096:
            raise tile.origin.error("a tile can be at most 4096 pixels a side", "import-limit")
        return pixels.crop((x, y, right, bottom))

    def picture(self, image: ImageFile) -> DecodedImage:
        if image not in self._pictures:
            picture = DecodedImage.decode(image.data, image.file)
            self._pictures[image] = picture.keyed(image.colour_key) if image.colour_key else picture
        return self._pictures[image]

    def _tileset(
        self, source: TiledTileset, stem: str, picture: DecodedImage, tile_size: Position, tint: Tint, layout: str = ""
    ) -> Tileset:
        tint_suffix = "" if tint == UNTINTED else f" {bytes(tint).hex()}"
        if tint_suffix:
            picture = picture.tinted(tint)
            self._builder.note("Tints were baked into copies of the tilesets", repr(source.name))
        origin = Path(source.image.file if source.image else source.origin.file)
        tileset = Tileset(
            id=slug(source.name + tint_suffix, "tiles"),
            name=display_name(source.name + tint_suffix, "Tiles"),
            image=self._builder.add_image(
                stem + tint_suffix, picture.suffix, picture.data, origin, stem + tint_suffix + layout
            ),
            tile_size=tile_size,
        )
        return tileset.changed(offset=source.offset) if any(source.offset) else tileset

    def _with_special_tiles(self, source: TiledTileset, sheet: TiledSheet) -> Tileset:
        tiles = dict(sheet.tileset.tiles)
        for tile_id, tile in sorted(source.tiles.items()):
            if tile_id in sheet.positions and (fields := self._special_fields(source, sheet, tile_id, tile)):
                key = _key(sheet.positions[tile_id])
                tiles[key] = tiles.get(key, TileInfo()).changed(**fields)
        return sheet.tileset.changed(tiles=tiles) if tiles else sheet.tileset

    def _special_fields(
        self, source: TiledTileset, sheet: TiledSheet, tile_id: int, tile: TileDefinition
    ) -> dict[str, object]:
        fields: dict[str, object] = {}
        if shapes := [shape for shape in tile.shapes if shape.points or all(shape.size)]:
            fields["solid"] = True
            if not any(_fills(shape, sheet.rect(tile_id)) for shape in shapes):
                self._builder.note("A tile with a collision shape blocks its whole cell, in", repr(source.name))
        frames = [
            TileFrame(tile=sheet.positions[shown], ms=max(1, ms))
            for shown, ms in tile.frames
            if shown in sheet.positions
        ]
        if len(frames) < len(tile.frames):
            self._builder.note("Animation frames that name no tile were left out of", repr(source.name))
        if frames:
            fields["frames"] = frames
        return fields

    def _note_losses(self, source: TiledTileset) -> None:
        note = self._builder.note
        name = repr(source.name)
        if source.scales_to_grid:
            note("Tiles are drawn at their own size, not scaled to the grid, in", name)
        if source.properties or any(tile.properties or tile.kind for tile in source.tiles.values()):
            note("Properties and types of tilesets and tiles were left out, except on tile objects, of", name)


def _key(position: Position) -> str:
    return f"{position[0]},{position[1]}"


def _fills(shape: MapObject, rect: Rect) -> bool:
    edges = zip(shape.position, shape.size, rect[2:], strict=True)
    return shape.shape == "rectangle" and all(start <= 0 and start + length >= side for start, length, side in edges)
