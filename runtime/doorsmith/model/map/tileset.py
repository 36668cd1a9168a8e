"""A tileset's file."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from doorsmith.model.map.shapes import Breakable, Surface, TileShape
from doorsmith.model.schema.base import Boolean, FileModel, Integer, Model, Name, Pixels, ProjectPath, RefersTo

TILESET_ID = r"[\w.-]+"  # no length limit here: a counted Unicode class takes 60 ms to compile
"""Tile rows contain tileset ids, so an id has no space or colon."""

SheetSide = Annotated[Integer, Field(ge=1, le=4096)]
SheetIndex = Annotated[Integer, Field(ge=0, le=1023)]
_INDEX = "(0|[1-9][0-9]{0,2}|10[01][0-9]|102[0-3])"
TileKey = Annotated[str, Field(pattern=f"^{_INDEX},{_INDEX}$")]
Shift = Annotated[Integer, Field(ge=-4096, le=4096)]


class TileFrame(Model):
    """One frame of an animated tile."""

    tile: tuple[SheetIndex, SheetIndex]
    """Column and row of the tile to show."""
    ms: Annotated[Integer, Field(ge=1)]
    """How long it shows."""


class TileInfo(Model):
    """What is special about one tile."""

    solid: Boolean = False
    """Whether a cell painted with it blocks like a wall."""
    platform: Boolean = False
    """In a platformer scene, whether its top edge can be stood on, and jumped through from below."""
    ladder: Boolean = False
    """In a platformer scene, whether it can be climbed."""
    frames: tuple[TileFrame, ...] = ()
    """Its animation."""
    loops: Boolean = True
    """If not, the animation plays once as the game begins, and stays on its last frame."""
    rect: tuple[Pixels, Pixels, SheetSide, SheetSide] | None = None
    """Its x, y, width and height in the image, for sheets whose tiles differ in size."""
    shapes: Annotated[tuple[TileShape, ...], Field(max_length=64)] = ()
    """With a solid or a platform among these, it blocks only where they are, whatever `solid` and `platform` say."""
    surface: Surface | None = None
    """What it does to whoever is there: in its areas, or else its other shapes, or else its whole cell."""
    breakable: Breakable | None = None
    """Lets an attack, a shot or a blast break it."""
    tags: tuple[Name, ...] = ()
    """The designer's own names for kinds of tile."""
    props: dict[str, JsonValue] = {}
    """The designer's own data, for scripts and other engines."""

    @property
    def has_features(self) -> bool:
        return bool(self.shapes or self.surface or self.breakable)

    def marks_cell(self, mark: Literal["solid", "platform", "ladder"]) -> bool:
        """Whether its whole cell has this mark."""
        return getattr(self, mark) and (mark == "ladder" or all(shape.kind == "area" for shape in self.shapes))


class Tileset(FileModel):
    """An image cut into tiles."""

    id: Annotated[str, Field(pattern=f"^{TILESET_ID}$", max_length=200)]
    """Unique in the game: letters, digits, _, . and -."""
    name: Name | None = None
    """What the editor calls it."""
    image: Annotated[ProjectPath, RefersTo("image")]
    """The image file, inside the project."""
    tile_size: tuple[SheetSide, SheetSide]
    """Width and height of a tile, in pixels. A tile stands on its cell's bottom left corner."""
    margin: Pixels = 0
    """Pixels around the tiles."""
    spacing: Pixels = 0
    """Pixels between tiles."""
    offset: tuple[Shift, Shift] = (0, 0)
    """Pixels by which its tiles are drawn right and down."""
    props: dict[str, JsonValue] = {}
    """The designer's own data. Each tile has these too, unless it sets its own."""
    tiles: dict[TileKey, TileInfo] = {}
    """Special tiles, by "column,row"."""

    @property
    def title(self) -> str:
        return self.name or self.id

    def info(self, column: int, row: int) -> TileInfo | None:
        return self.tiles.get(f"{column},{row}")

    def special_tiles(self) -> dict[tuple[int, int], TileInfo]:
        """`tiles`, keyed by column and row."""
        return {_position(key): info for key, info in self.tiles.items()}

    def rect(self, column: int, row: int) -> tuple[int, int, int, int]:
        """Where a tile is in the image."""
        info = self.info(column, row)
        if info and info.rect:
            return info.rect
        width, height = self.tile_size
        return self.margin + column * (width + self.spacing), self.margin + row * (height + self.spacing), width, height

    def sheet_size(self, image_width: int, image_height: int) -> tuple[int, int]:
        """How many columns and rows an image of this size holds."""
        width, height = self.tile_size
        return (
            min(1024, max(0, (image_width - self.margin + self.spacing) // (width + self.spacing))),
            min(1024, max(0, (image_height - self.margin + self.spacing) // (height + self.spacing))),
        )


def _position(key: str) -> tuple[int, int]:
    column, row = key.split(",")
    return int(column), int(row)
