"""Turning Tiled's tilesets into the project's."""

import math
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from doorsmith.model.map.polygons import Polygon
from doorsmith.model.map.tileset import TileFrame, TileInfo, Tileset
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.collision import tile_fields
from doorsmith_editor.exchange.importers.common.images import DecodedImage, Rect, pack
from doorsmith_editor.exchange.importers.common.plain_values import plain_props
from doorsmith_editor.exchange.importers.common.source import Meaning
from doorsmith_editor.exchange.importers.tiled.collision_layers import TileId
from doorsmith_editor.exchange.importers.tiled.exported_entities import exported_tile, is_exported_tileset
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    UNTINTED,
    ImageFile,
    TileDefinition,
    TiledTileset,
    Tint,
)
from doorsmith_editor.exchange.importers.tiled.parse.pictures import TilePictures
from doorsmith_editor.exchange.importers.tiled.tile_collision import approximation, marker_collision, own_collision
from doorsmith_editor.project.document.naming import slug

_MAX_SHAPES = 64
_SMALL_TILESET = 256
"""A copy for collision layers gives a meaning to all the tiles of one this small, and else only to those in use."""

Position = tuple[int, int]


@dataclass
class TiledSheet:
    """A converted tileset, and the column and row at which each of Tiled's tile ids lies in it."""

    tileset: Tileset
    positions: dict[int, Position]
    key: str = ""

    def rect(self, tile_id: int) -> Rect:
        return self.tileset.rect(*self.positions[tile_id])

    def frames(self, tile: TileDefinition) -> list[tuple[int, int]]:
        """Those of its frames that are shown. One of no duration is the last, and Tiled stays on it."""
        frames = [frame for frame in tile.frames if frame[0] in self.positions]
        return frames[: next((at + 1 for at, (_, ms) in enumerate(frames) if not ms), None)]


@dataclass(frozen=True)
class TileUse:
    """How an import's maps use their tiles, which decides the collision that those get."""

    grids: Mapping[TiledTileset, set[Position]] = field(default_factory=dict)
    """The sizes of the cells that each tileset is painted on."""
    off_grid: Collection[TileId] = ()
    on_collision_layers: Collection[TileId] = ()
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    """The user's, for marker tiles."""


class TiledTilesetConverter:
    """Converts each tileset once."""

    def __init__(self, builder: ImportBuilder, pictures: TilePictures, use: TileUse) -> None:
        self.pictures = pictures
        self._builder = builder
        self._use = use
        self._sheets: dict[tuple[TiledTileset, Tint, Meaning | None], TiledSheet | None] = {}

    def of(self, source: TiledTileset, tint: Tint = UNTINTED, markers: Meaning | None = None) -> TiledSheet | None:
        """The converted tileset, or None if it has no tiles. Raises `InputError`.

        `markers` asks for the copy that collision layers of that meaning use, since its tiles may be art elsewhere.
        """
        if (key := (source, tint, markers)) not in self._sheets:
            sheet = (
                self._from_sheet(source, source.image, tint) if source.image else self._from_collection(source, tint)
            )
            if sheet:
                tileset = self._with_special_tiles(source, sheet, markers)
                if markers:
                    name = f"{tileset.title[:170]} {'markers' if markers == 'block' else f'{markers} markers'}"
                    tileset = tileset.changed(id=slug(name, "markers"), name=name)
                    sheet.key = sheet.key and f"{sheet.key}/{markers}"
                sheet.tileset = self._builder.add_tileset(tileset, sheet.key)
            else:
                self._builder.note("Tilesets with no tiles were left out", repr(source.name))
            self._sheets[key] = sheet
        return self._sheets[key]

    def marker_collision(self, tile: TileId, of_layer: Meaning) -> dict[Meaning, list[Polygon]]:
        picture = self.pictures.tile(*tile)
        return marker_collision(*tile, picture, of_layer, self._use.meanings) if picture else {}

    def _from_sheet(self, source: TiledTileset, image: ImageFile, tint: Tint) -> TiledSheet:
        picture = self.pictures.image(image)
        columns, rows = self.pictures.sheet_size(source, image)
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
        parts = self.pictures.tiles(source)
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

    def _with_special_tiles(self, source: TiledTileset, sheet: TiledSheet, markers: Meaning | None) -> Tileset:
        tiles = dict(sheet.tileset.tiles)
        marked = set[int]()
        if markers:
            is_small = len(sheet.positions) <= _SMALL_TILESET
            marked = {each for each in sheet.positions if is_small or (source, each) in self._use.on_collision_layers}
        for tile_id in sorted(marked | source.tiles.keys() & sheet.positions.keys()):
            tile = source.tiles.get(tile_id)
            is_marked = markers and tile_id in marked
            if is_marked:
                collision = self.marker_collision((source, tile_id), markers or "block")
            else:
                picture = self.pictures.tile(source, tile_id)
                collision = own_collision(source, tile_id, picture) if picture else {}
            if tile and (note := approximation(tile, collision)):
                self._builder.note(note, repr(source.name))
            fields = self._collision_fields((source, tile_id), sheet, collision)
            fields |= self._special_fields(source, sheet, tile) if tile else {}
            if tile and not is_marked and is_exported_tileset(source):
                fields = {name: fields[name] for name in ("frames", "loops") if name in fields}
                fields |= exported_tile(tile, sheet.rect(tile_id)[2:], self._builder, source.name)
            if fields:
                key = _key(sheet.positions[tile_id])
                tiles[key] = tiles[key].changed(**fields) if key in tiles else TileInfo(**fields)
        parts = {
            "tiles": tiles,
            "props": plain_props({k: v for k, v in source.properties.items() if k != "tileset.id"}),
        }
        return sheet.tileset.changed(**{name: value for name, value in parts.items() if value})

    def _collision_fields(
        self, tile: TileId, sheet: TiledSheet, collision: dict[Meaning, list[Polygon]]
    ) -> dict[str, Any]:
        source, tile_id = tile
        size = sheet.rect(tile_id)[2:]
        fills_cell = self._use.grids.get(source, set()) <= {size} and not any(source.offset)
        on_grid = fills_cell and tile not in self._use.off_grid and len(collision) == 1
        fields: dict[str, Any] = {}
        for meaning, shapes in collision.items():
            more: dict[str, Any] = tile_fields(meaning, shapes, size, on_grid)
            fields |= more | ({"shapes": fields.get("shapes", []) + more["shapes"]} if "shapes" in more else {})
        if len(fields.get("shapes", ())) > _MAX_SHAPES:
            self._builder.note(f"Tiles with over {_MAX_SHAPES} shapes or edges lost the rest, in", repr(source.name))
            del fields["shapes"][_MAX_SHAPES:]
        return fields

    def _special_fields(self, source: TiledTileset, sheet: TiledSheet, tile: TileDefinition) -> dict[str, Any]:
        frames = sheet.frames(tile)
        if any(shown not in sheet.positions for shown, _ in tile.frames):
            self._builder.note("Animation frames that name no tile were left out of", repr(source.name))
        fields: dict[str, Any] = {
            "frames": [TileFrame(tile=sheet.positions[shown], ms=max(1, ms)) for shown, ms in frames],
            "tags": [display_name(tile.kind, "tile")] if tile.kind else [],
            "props": plain_props(tile.properties),
        }
        ending = {"loops": False} if frames and not frames[-1][1] else {}
        return {name: value for name, value in fields.items() if value} | ending


def _key(position: Position) -> str:
    return f"{position[0]},{position[1]}"
