"""The files of a JSON export. Its schemas are generated from these."""

from typing import Literal

from pydantic import JsonValue

from doorsmith.model.components.entity import Components
from doorsmith.model.game.settings import GameModel
from doorsmith.model.logic.rules import Rule
from doorsmith.model.logic.timeline import Timeline
from doorsmith.model.map.layers import Depth
from doorsmith.model.map.shapes import Breakable, OpenBottom, SceneShape, Surface
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.model.schema.base import Facing, Model

Pair = tuple[int, int]
Rows = list[list[int]]


class TypedField(Model):
    """One of the designer's own fields, with its default filled in."""

    type: Literal["number", "text", "switch", "choice", "list", "point", "entity", "json"]
    """An entity is the id of an entity, or the name of a place, in the same scene. A point is in tiles."""
    value: JsonValue
    of: str | None = None
    """The type of a list's members."""
    choices: tuple[str, ...] = ()


class FlatEntity(Model):
    """An entity with all that it inherits. Its children follow it in the list."""

    id: str
    """Unique in its scene, and the same in every export. A child's is its parent's, a slash, and its own."""
    archetype: str | None
    parent: str | None
    pos: tuple[float, float]
    """Its centre, in tiles from the scene's top left."""
    facing: Facing
    active: bool
    components: Components
    """With every default spelt out."""
    fields: dict[str, TypedField]


class ResolvedTile(Model):
    """What to draw in a cell. It stands on the cell's bottom left corner, moved by its tileset's offset."""

    tileset: str
    column: int
    row: int
    image: str
    """The file, from the export's folder."""
    rect: tuple[int, int, int, int]
    """Its x, y, width and height in the image."""
    flip_d: bool
    """Swaps x and y. It is applied before the other two."""
    flip_h: bool
    flip_v: bool


class ResolvedLayer(Model):
    id: str
    name: str
    visible: bool
    opacity: float
    depth: Depth
    parallax: tuple[float, float]
    """How fast it scrolls: 1 is with the scene, and 0 stays with the view. It does not apply to a sorted layer."""
    repeat: Literal["none", "x", "y", "both"]
    drift: tuple[float, float]
    """Pixels a second that it slides by itself, along the way that it repeats."""
    backdrop: bool
    markers: bool
    """If so it is not drawn, and its tiles only give collision."""
    props: dict[str, JsonValue]
    grid: Pair
    """The size of a cell, in pixels."""
    offset: Pair
    """In pixels."""
    size: Pair
    """Columns and rows."""
    tiles: list[ResolvedTile]
    cells: Rows
    """Row by row from the top: 0 for an empty cell, or n for the nth of `tiles`, counted from 1."""


class SpecialValue(Model):
    surface: Surface | None
    breakable: Breakable | None


class PaintedValues(Model):
    """A terrain's values, such as wall and water."""

    id: str
    grid: Pair
    """The size of a cell, in pixels."""
    offset: Pair
    """In pixels."""
    values: list[str]
    special: dict[str, SpecialValue]
    """The values that have a surface, or can be broken."""
    cells: Rows
    """Row by row from the top: 0 for an empty cell, or n for the nth of `values`, counted from 1."""


class SceneLink(Model):
    """A door, or an action that travels."""

    kind: Literal["door", "travel"]
    scene: str | None
    """The scene that it leads from. Null if that can be any."""
    entity: str | None
    to: str | None
    at: str | None
    """A place, an entity or an archetype in that scene. Null for its spawn."""
    needs: str | None
    when: str | None
    edge: Facing | None


class SceneFile(Model):
    """One scene, as it is played."""

    format: Literal[1]
    id: str
    name: str
    size: Pair
    """In tiles."""
    tile_size: int
    pixel_size: Pair
    world: Pair | None
    """Where its top left corner stands in the world, in pixels. Null if it has not been put there."""
    background: str | None
    ambient: str
    music: str | None
    music_volume: float
    movement: str
    revisit: str
    seed: int
    spawn: str | None
    places: dict[str, tuple[float, float]]
    """In tiles."""
    systems: tuple[str, ...]
    fields: dict[str, TypedField]
    layers: list[ResolvedLayer]
    """The lowest first."""
    terrains: list[PaintedValues]
    collision: Rows
    """A number a cell, row by row: the sum of 1 if it blocks, 2 if it is a one-way platform and 4 if a ladder."""
    shapes: tuple[SceneShape, ...]
    """Those of tiles are with the tilesets, and are not in `collision`."""
    open_bottom: OpenBottom | None
    parallax_origin: tuple[float, float] | None
    """Parallax layers are where they were put while the camera is here, in tiles. Null for the scene's middle."""
    entities: list[FlatEntity]
    zones: tuple[Zone, ...]
    """What they spawn is among the entities already, named as in wolves:1."""
    links: list[SceneLink]
    rules: tuple[Rule, ...]
    timelines: dict[str, Timeline]


class SceneEntry(Model):
    id: str
    name: str
    file: str
    world: Pair | None
    """Where its top left corner stands in the world, in pixels. Null if it has not been put there."""
    pixel_size: Pair


class WorldFile(Model):
    """The table of contents of a JSON export."""

    format: Literal[1]
    game: GameModel
    """The game's settings and rules."""
    scenes: list[SceneEntry]
    """The game starts in the first."""
    links: list[SceneLink]
    archetypes: dict[str, list[FlatEntity]]
    """For what is spawned in play, and the player: an instance of each at 0, 0, and then its children."""
    tilesets: dict[str, Tileset]
    assets: dict[str, str]
    """The file in the export, by the path that components and tilesets use."""
    left_out: list[str]
