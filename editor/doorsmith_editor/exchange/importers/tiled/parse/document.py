"""A Tiled map as plain data, whichever syntax it was read from. Lengths are in pixels unless said otherwise."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from doorsmith.core.problems import InputError, Problem
from doorsmith.model.map.tiles import Cells
from doorsmith_editor.exchange.importers.common.source import Value

GID_BITS = 0x0FFF_FFFF
"""The part of a global tile id that is not flags. The three flips sit in the same bits as in a `TileGrid`."""
MAX_MAP_CELLS = 1 << 28
"""In all layers together: sixteen layers of 4096 x 4096. A few kilobytes of compressed data can ask for far more."""

Shape = Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text"]
Vector = tuple[float, float]
Corner = tuple[int, int]
Tint = tuple[int, int, int]
UNTINTED: Tint = (255, 255, 255)


@dataclass(frozen=True)
class SourcePosition:
    """Where something was read from."""

    file: str
    where: str

    def error(self, message: str, code: str = "bad-map") -> InputError:
        return InputError(Problem(code, self.file, self.where, message))


Properties: TypeAlias = dict[str, Value]


@dataclass(frozen=True)
class ImageFile:
    file: str
    data: bytes = field(repr=False)
    colour_key: tuple[int, int, int] | None


@dataclass
class TileDefinition:
    """What a tileset says about one of its tiles."""

    origin: SourcePosition
    kind: str
    properties: Properties
    image: ImageFile | None
    crop: tuple[int, int, int, int]
    """The part of `image` to use. A width or height of 0 stands for the image's own."""
    frames: list[tuple[int, int]]
    """Tile id and milliseconds."""
    shapes: list["MapObject"]
    probability: float


@dataclass(frozen=True)
class WangColour:
    name: str
    colour: tuple[int, int, int] | None
    probability: float


@dataclass(eq=False)
class WangSet:
    """What Tiled calls a terrain set."""

    name: str
    colours: list[WangColour]
    tiles: dict[int, list[int]]
    """By tile id, the colour at each side and corner, clockwise from the top. They count from 1, and 0 is none."""
    has_properties: bool = False


@dataclass(eq=False)
class TiledTileset:
    """A parsed tileset, embedded or external."""

    origin: SourcePosition
    name: str
    tile_size: tuple[int, int]
    margin: int
    spacing: int
    columns: int
    """As the file states it, or 0."""
    offset: tuple[int, int]
    anchor: Vector
    """The point of a tile object that its position names, as a share of its size."""
    scales_to_grid: bool
    keeps_aspect: bool
    """Whether a tile that is drawn at another size is fitted inside it, and not stretched."""
    wang_sets: list[WangSet]
    properties: Properties
    image: ImageFile | None
    """None in an image collection."""
    tiles: dict[int, TileDefinition]


@dataclass
class GidTable:
    """The tilesets of a map or a template, by their first global id."""

    tilesets: dict[int, TiledTileset] = field(default_factory=dict)

    def find(self, gid: int) -> tuple[TiledTileset, int] | None:
        """A tile's tileset, and its id there."""
        gid &= GID_BITS
        first = max((first for first in self.tilesets if first <= gid), default=None)
        return None if first is None else (self.tilesets[first], gid - first)


@dataclass(eq=False, slots=True)
class MapObject:
    """An object, with its template applied."""

    id: int
    name: str
    kind: str
    position: Vector
    size: Vector
    rotation: float
    """Degrees clockwise, about `position`."""
    visible: bool
    opacity: float
    shape: Shape
    points: list[Vector]
    text: str
    gid: int
    gid_table: GidTable
    properties: Properties


@dataclass
class Chunk:
    """Global ids, and the cell at which their top left lies."""

    x: int
    y: int
    gids: Cells


@dataclass(eq=False)
class MapLayer:
    """A layer, with the opacity, offset and so on of the groups around it folded in."""

    origin: SourcePosition
    id: int
    kind: Literal["tiles", "objects", "image", "group"]
    name: str
    visible: bool
    opacity: float
    offset: Vector
    tint: Tint
    parallax: Vector
    blended: bool
    properties: Properties
    type: str = ""
    """What Tiled calls its class."""
    groups: tuple[str, ...] = ()
    """The names of the groups around it, the outermost first."""
    draws_by_index: bool = False
    """Whether its objects are drawn in their order, and not from the top down."""
    is_backdrop: bool = False
    chunks: list[Chunk] = field(default_factory=list)
    objects: list[MapObject] = field(default_factory=list)
    image: ImageFile | None = None
    repeats: tuple[bool, bool] = (False, False)


@dataclass
class TiledMap:
    """A parsed map, with its tilesets and templates loaded."""

    origin: SourcePosition
    name: str
    size: tuple[int, int]
    """In cells. It means nothing if the map is infinite."""
    tile_size: tuple[int, int]
    infinite: bool
    type: str
    """What Tiled calls its class."""
    render_order: str
    parallax_origin: Vector
    background: tuple[int, int, int] | None
    properties: Properties
    gid_table: GidTable
    """For its tile layers. Objects have their own."""
    layers: list[MapLayer]
    """The lowest first."""
    unreadable_types: list[str]
    """What was wrong with its project or its types file."""
