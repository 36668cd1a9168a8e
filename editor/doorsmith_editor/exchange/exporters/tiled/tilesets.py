"""A tileset as a <tileset> element and its images."""

import io
from xml.etree.ElementTree import Element

from PIL import Image

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith_editor.exchange.exporters.folder import asset_file, file_stem
from doorsmith_editor.exchange.exporters.tiled.nodes import VERSION, add_outline, add_properties, node

Position = tuple[int, int]


class TsxWriter:
    """Writes one tileset.

    If its tiles differ in size it becomes an image collection, which every Tiled version reads.
    """

    def __init__(self, model: Tileset, files: ProjectFiles, name: str, even_margins: bool) -> None:
        """With `even_margins`, a sheet is padded until its margin is on all four sides, as Phaser expects."""
        self._name = name
        self._even_margins = even_margins
        self.model = model
        self._files = files
        self._special = model.special_tiles()
        self.file = f"tilesets/{file_stem(model.id)}.tsx"
        self._image_size = files.image_size(model.image)
        self._is_collection = any(info.rect for info in self._special.values())
        # Not `sheet_size`, which stops at 1024 columns: Tiled counts them all, and numbers the tiles by that.
        self._sheet = self._columns, self._rows = [
            max(0, (side - model.margin + model.spacing) // (tile + model.spacing))
            for side, tile in zip(self._image_size, model.tile_size, strict=True)
        ]
        self._custom_rects = {position for position, info in self._special.items() if info.rect}
        self._used = set(self._custom_rects)
        if self._is_collection:
            self._columns = max(self._columns, *(column + 1 for column, _ in self._custom_rects))
            self._rows = max(self._rows, *(row + 1 for _, row in self._custom_rects))
        self.count = self._columns * self._rows

    def use(self, column: int, row: int) -> int | None:
        """Mark a tile as used, and return its id. None if it lies outside the sheet."""
        if (column, row) not in self._custom_rects and (column >= self._sheet[0] or row >= self._sheet[1]):
            return None
        self._used.add((column, row))
        return row * self._columns + column

    def element(self, images: dict[str, bytes]) -> Element:
        """Adds the images that it names to `images`, by their paths in the export.

        Call this last, since a collection holds only the tiles that are special or were used.
        """
        model = self.model
        for position, info in self._special.items():
            for each in (position, *(frame.tile for frame in info.frames)):
                self.use(*each)
        root = node(None, "tileset", version=VERSION, name=self._name)
        if any(model.offset):
            node(root, "tileoffset", x=model.offset[0], y=model.offset[1])
        add_properties(root, model.props | {"tileset.id": model.id})
        listed = sorted(self._used if self._is_collection else self._used & self._special.keys(), key=lambda p: p[::-1])
        if self._is_collection:
            sizes = [model.rect(*position)[2:] for position in listed]
            width, height = map(max, zip(*sizes, strict=True))
            layout = {"tilecount": len(listed), "columns": 0}
        else:
            width, height = model.tile_size
            layout = {
                "spacing": model.spacing,
                "margin": model.margin,
                "tilecount": self.count,
                "columns": self._columns,
            }
            self._add_sheet(root, images)
        root.attrib |= {key: str(value) for key, value in {"tilewidth": width, "tileheight": height, **layout}.items()}
        sheet = self._decoded() if self._is_collection else None
        for position in listed:
            tile = node(root, "tile", id=self.use(*position))
            info = self._special.get(position, TileInfo())
            stated = info.model_dump(mode="json", include={"surface", "breakable", "tags"}, exclude_unset=True)
            settings = {f"tile.{name}": value for name, value in stated.items() if value != []}
            marks = {mark: True for mark in ("solid", "platform", "ladder") if getattr(info, mark)}
            add_properties(tile, info.props | settings | marks)
            x, y, width, height = model.rect(*position)
            if sheet:
                file = f"{file_stem(model.id)}/{position[0]}_{position[1]}.png"
                _add_image(tile, file, (width, height))
                images[f"tilesets/{file}"] = _png(sheet.crop((x, y, x + width, y + height)))
            if info.marks_cell("solid") or info.shapes:
                _add_shapes(node(tile, "objectgroup", draworder="index"), info, (width, height))
            if frames := [(shown, each.ms) for each in info.frames if (shown := self.use(*each.tile)) is not None]:
                animation = node(tile, "animation")
                # Tiled stays on a frame of no duration.
                for shown, ms in frames if info.loops else [*frames[:-1], (frames[-1][0], 0)]:
                    node(animation, "frame", tileid=shown, duration=ms)
        return root

    def _add_sheet(self, root: Element, images: dict[str, bytes]) -> None:
        model = self.model
        sides = zip(self._sheet, model.tile_size, strict=True)
        width, height = (2 * model.margin + count * (tile + model.spacing) - model.spacing for count, tile in sides)
        if self._even_margins and self.count and (width > self._image_size[0] or height > self._image_size[1]):
            file = f"{file_stem(model.id)}.png"
            _add_image(root, file, (width, height))
            images[f"tilesets/{file}"] = _png(self._decoded().crop((0, 0, width, height)))
        else:
            _add_image(root, f"../{asset_file(model.image)}", self._image_size)
            images[asset_file(model.image)] = self._files.read_asset(model.image)

    def _decoded(self) -> Image.Image:
        try:
            with Image.open(io.BytesIO(self._files.read_asset(self.model.image))) as image:
                return image.convert("RGBA")
        except (OSError, ValueError, SyntaxError):
            raise InputError(Problem("bad-image", self.model.image, "", "this image is damaged")) from None


def _add_shapes(group: Element, info: TileInfo, size: Position) -> None:
    if info.marks_cell("solid"):
        node(group, "object", id=1, x=0, y=0, width=size[0], height=size[1])
    for shape in info.shapes:
        add_outline(node(group, "object", id=len(group) + 1, type=shape.kind, x=0, y=0), shape.points)


def _png(image: Image.Image) -> bytes:
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()


def _add_image(parent: Element, source: str, size: Position) -> None:
    node(parent, "image", source=source, width=size[0], height=size[1])
