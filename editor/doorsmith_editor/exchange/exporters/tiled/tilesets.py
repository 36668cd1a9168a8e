"""A tileset as a .tsx file and its images."""

import io
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from PIL import Image

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.io.project_files import ProjectFiles
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith_editor.exchange.exporters.folder import asset_file, file_stem
from doorsmith_editor.exchange.exporters.tiled.nodes import VERSION, add_properties, encode, node

Position = tuple[int, int]


class TsxWriter:
    """Writes one tileset.

    If its tiles differ in size it becomes an image collection, which every Tiled version reads.
    """

    def __init__(self, model: Tileset, files: ProjectFiles) -> None:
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

    def contents(self) -> Iterator[tuple[str, bytes]]:
        """The tileset's files.

        Call this last, since a collection holds only the tiles that are special or were used.
        """
        model = self.model
        for position, info in self._special.items():
            for each in (position, *(frame.tile for frame in info.frames)):
                self.use(*each)
        root = node(None, "tileset", version=VERSION, name=model.title)
        if any(model.offset):
            node(root, "tileoffset", x=model.offset[0], y=model.offset[1])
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
            _add_image(root, f"../{asset_file(model.image)}", self._image_size)
            yield asset_file(model.image), self._files.read_asset(model.image)
        root.attrib |= {key: str(value) for key, value in {"tilewidth": width, "tileheight": height, **layout}.items()}
        sheet = self._decoded() if self._is_collection else None
        for position in listed:
            tile = node(root, "tile", id=self.use(*position))
            info = self._special.get(position, TileInfo())
            add_properties(tile, {mark: True for mark in ("solid", "platform", "ladder") if getattr(info, mark)})
            x, y, width, height = model.rect(*position)
            if sheet:
                file = f"{file_stem(model.id)}/{position[0]}_{position[1]}.png"
                stream = io.BytesIO()
                sheet.crop((x, y, x + width, y + height)).save(stream, "PNG")
                _add_image(tile, file, (width, height))
                yield f"tilesets/{file}", stream.getvalue()
            if info.marks_cell("solid") or info.shapes:
                _add_shapes(node(tile, "objectgroup", draworder="index"), info, (width, height))
            if frames := [(shown, each.ms) for each in info.frames if (shown := self.use(*each.tile)) is not None]:
                animation = node(tile, "animation")
                for shown, ms in frames:
                    node(animation, "frame", tileid=shown, duration=ms)
        yield self.file, encode(root)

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
        outline = node(group, "object", id=len(group) + 1, type=shape.kind, x=0, y=0)
        points = " ".join(f"{x:g},{y:g}" for x, y in shape.points)
        node(outline, "polygon" if len(shape.points) > 2 else "polyline", points=points)


def _add_image(parent: Element, source: str, size: Position) -> None:
    node(parent, "image", source=source, width=size[0], height=size[1])
