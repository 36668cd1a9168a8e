"""LDtk's tilesets and other images."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw, ImageOps

from doorsmith.model.map.tiles import FLIP_H, FLIP_V, MAX_INDEX, Tile
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.schema.error_messages import COLOUR_PATTERN
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.collision import tile_fields
from doorsmith_editor.exchange.importers.common.collision_names import meaning_of_name
from doorsmith_editor.exchange.importers.common.images import DecodedImage, pack
from doorsmith_editor.exchange.importers.common.plain_values import plain_props
from doorsmith_editor.exchange.importers.ldtk.document import Definitions, EntityDef, TileInstance, TilesetDef
from doorsmith_editor.exchange.importers.ldtk.files import beside, read_file
from doorsmith_editor.project.document.naming import slug
from doorsmith_editor.project.painting.cell_shapes import Cell


@dataclass(frozen=True)
class LdtkSheet:
    """A converted tileset, with its LDtk definition and its image."""

    definition: TilesetDef
    tileset: Tileset
    pixels: Image.Image

    @property
    def side(self) -> int:
        return self.definition.tile_grid_size

    def cell_of(self, tile_id: int) -> Cell | None:
        """The column and row of a tile id. None if the image has no such tile."""
        width = self.definition.px_wid or self.pixels.width
        # LDtk counts a last column that is cut short.
        columns = self.definition.columns or -((2 * self.tileset.margin - width) // (self.side + self.tileset.spacing))
        row, column = divmod(tile_id, max(1, columns))
        return (column, row) if self._has_tile(column, row) else None

    def tile(self, stored: TileInstance) -> Tile | None:
        column, row = ((each - self.tileset.margin) // (self.side + self.tileset.spacing) for each in stored.src)
        flips = FLIP_H * bool(stored.f & 1) | FLIP_V * bool(stored.f & 2)
        return Tile(self.tileset.id, column, row, flips) if self._has_tile(column, row) else None

    def picture(self, tile: Tile) -> Image.Image:
        x, y, width, height = self.tileset.rect(tile.column, tile.row)
        picture = self.pixels.crop((x, y, x + width, y + height))
        picture = ImageOps.mirror(picture) if tile.flips & FLIP_H else picture
        return ImageOps.flip(picture) if tile.flips & FLIP_V else picture

    def is_opaque(self, cell: Cell) -> bool:
        x, y, width, height = self.tileset.rect(*cell)
        return self.pixels.crop((x, y, x + width, y + height)).getchannel("A").getextrema()[0] == 255

    def _has_tile(self, column: int, row: int) -> bool:
        step = self.side + self.tileset.spacing
        margin = self.tileset.margin
        inside = margin + column * step < self.pixels.width and margin + row * step < self.pixels.height
        return inside and 0 <= column <= MAX_INDEX and 0 <= row <= MAX_INDEX


class LdtkTilesetConverter:
    """Converts every tileset that has an image, including unused ones, so that they can be painted with."""

    def __init__(self, project: Path, defs: Definitions, tile_size: int, builder: ImportBuilder) -> None:
        self._project = project
        self._builder = builder
        self._swatches: dict[int, str] = {}
        self._definitions = {each.uid: each for each in defs.tilesets}
        self._off_grid = {each.uid for each in defs.tilesets if each.tile_grid_size != tile_size}
        self._off_grid |= {
            each.tileset_uid or -1
            for each in defs.layers
            if any(length % tile_size for length in (each.grid_size, each.px_offset_x, each.px_offset_y))
        }
        self._sheets = {uid: self._add(each, each.rel_path) for uid, each in self._definitions.items() if each.rel_path}

    def get(self, uid: int | None, user: str) -> LdtkSheet | None:
        """A converted tileset. If there is none, a note in the report says why `user` has no art."""
        if uid is None or uid in self._sheets:
            return None if uid is None else self._sheets[uid]
        if uid not in self._definitions:
            self._builder.note("Art from a tileset that has been deleted was left out", user)
        elif self._definitions[uid].embed_atlas:
            self._builder.note("LDtk's built-in icons are not in its project files, and were left out", user)
        else:
            self._builder.note("Art from a tileset that has no image was left out", user)
        return None

    def add_sheet(self, name: str, pictures: list[Image.Image]) -> list[Tile]:
        """Make a tileset of pictures of one size. Raises `ValueError` if they do not fit in one."""
        sheet, rects = pack(pictures)
        if max(sheet.pixels.size) > (MAX_INDEX + 1) * pictures[0].width:
            raise ValueError("there are too many tiles")
        image = self._builder.add_image(name, sheet.suffix, sheet.data, self._project)
        tileset = Tileset(id=slug(name, "tiles"), name=name, image=image, tile_size=pictures[0].size)
        added = self._builder.add_tileset(tileset).id
        return [Tile(added, x // width, y // height) for x, y, width, height in rects]

    def swatch(self, entity: EntityDef) -> str:
        """The path of a plain shape in an entity's colour, which stands in for its art."""
        if entity.uid not in self._swatches:
            width, height = (min(max(side, 4), 256) for side in (entity.width, entity.height))
            colour = entity.color if re.fullmatch(COLOUR_PATTERN, entity.color) else "#94d9b3"
            pen = ImageDraw.Draw(image := Image.new("RGBA", (width, height)))
            shape = pen.ellipse if entity.render_mode == "Ellipse" else pen.rectangle
            shape((0, 0, width - 1, height - 1), f"{colour}99", colour)
            data = DecodedImage.of(image).data
            self._swatches[entity.uid] = self._builder.add_image(
                entity.identifier, ".png", data, self._project, f"shape {entity.uid}"
            )
        return self._swatches[entity.uid]

    def file(self, relative: str) -> Path:
        return beside(self._project, relative)

    def picture(self, relative: str) -> DecodedImage:
        """Decode an image or an Aseprite file, by its path from the project. Raises `InputError`."""
        path = self.file(relative)
        return DecodedImage.decode(read_file(path), str(path))

    def _add(self, definition: TilesetDef, relative: str) -> LdtkSheet:
        picture = self.picture(relative)
        name = display_name(definition.identifier, "Tiles")
        stem = self.file(relative).stem
        key = str(definition.uid)
        image = self._builder.add_image(stem, picture.suffix, picture.data, self.file(relative), key)
        tileset = Tileset(id=slug(name, "tiles"), name=name, image=image, tile_size=(definition.tile_grid_size,) * 2)
        if definition.padding or definition.spacing:
            tileset = tileset.changed(margin=definition.padding, spacing=definition.spacing)
        if definition.tags:
            tileset = tileset.changed(props=plain_props({"tags": [*definition.tags]}))
        sheet = LdtkSheet(definition, tileset, picture.pixels)
        if tiles := self._special_tiles(sheet):
            tileset = tileset.changed(tiles=tiles)
        return replace(sheet, tileset=self._builder.add_tileset(tileset, key))

    def _special_tiles(self, sheet: LdtkSheet) -> dict[str, TileInfo]:
        """Those with enum tags or custom data. A tag such as Solid or Ladder also gives its tiles that collision."""
        fields: dict[int, dict[str, Any]] = defaultdict(dict)
        on_grid = sheet.definition.uid not in self._off_grid
        for tag in sheet.definition.enum_tags:
            meaning = meaning_of_name(tag.enum_value_id)
            for tile_id in dict.fromkeys(tag.tile_ids):
                fields[tile_id].setdefault("tags", []).append(display_name(tag.enum_value_id, "tag"))
                fields[tile_id] |= tile_fields(meaning, [], sheet.tileset.tile_size, on_grid) if meaning else {}
        for each in sheet.definition.custom_data:
            fields[each.tile_id]["props"] = plain_props({"data": each.data})
        tiles = {}
        for tile_id, own in sorted(fields.items()):
            if cell := sheet.cell_of(tile_id):
                tiles[f"{cell[0]},{cell[1]}"] = TileInfo(**own)
            else:
                self._builder.note("Tags and data of tiles that their image lacks were left out", sheet.tileset.title)
        return tiles
