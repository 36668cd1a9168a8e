"""A scene's file."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field, JsonValue

from doorsmith.model.components.entity import Placement
from doorsmith.model.game.editor_notes import Coordinate, EditorNotes
from doorsmith.model.logic.rules import Rule
from doorsmith.model.logic.timeline import Timeline
from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import OpenBottom, SceneShape
from doorsmith.model.map.terrain_values import PaintedTerrain
from doorsmith.model.scene.map_room import OnTheMap
from doorsmith.model.scene.solver_hints import Hints
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.model.schema.base import (
    Colour,
    FileModel,
    Integer,
    Name,
    Pixels,
    Point,
    ProjectPath,
    RefersTo,
    Side,
    SoundPath,
    TileSide,
    UidText,
    Volume,
)
from doorsmith.model.schema.custom_fields import FieldDefinition

Origin = tuple[Coordinate, Coordinate]


class SceneModel(FileModel):
    """A place in the game."""

    model_config = ConfigDict(title="Scene")

    id: Name
    """Unique in the game. Links use it."""
    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes when it is renamed."""
    name: Name | None = None
    """What people call it; unique in the game."""
    size: tuple[Side, Side] | None = None
    """Width and height of a hand-built scene, in tiles."""
    origin: Origin = (0, 0)
    """How many tiles resizing has moved its contents, right and down. Saved positions move as far."""
    world: WorldSettings | None = None
    """The settings of a generated scene."""
    tile_size: TileSide | None = None
    """Pixels a tile. The game's if not given."""
    pixel_size: tuple[Annotated[Pixels, Field(ge=1)], Annotated[Pixels, Field(ge=1)]] | None = None
    """The exact size of the picture, where that is not a whole number of tiles."""
    background: Colour | None = None
    """The colour behind the tiles, as #rrggbb. If not given, cells with no art show as a grey-box."""
    parallax_origin: Point | None = None
    """Parallax layers and sprites are where they were put while the camera is here. The scene's middle if not given."""
    ambient: Colour = "#ffffff"
    """The light that is everywhere, as #rrggbb. Lights show only where this is dim."""
    music: SoundPath = None
    """Loops while the player is here."""
    music_volume: Volume = 1.0
    """From 0 to 1."""
    walls: tuple[str, ...] = ()
    """Rows of # (blocked) and . (free)."""
    layers: Annotated[tuple[Layer, ...], Field(max_length=256)] = ()
    """Tile layers, the lowest first."""
    terrains: Annotated[tuple[PaintedTerrain, ...], Field(max_length=64)] = ()
    """The terrain values that are painted here. The editor draws tiles and walls from them."""
    shapes: Annotated[tuple[SceneShape, ...], Field(max_length=10_000)] = ()
    """Walls, platforms and surfaces that are off the grid."""
    places: dict[Name, Point] = {}
    """Named points, in tiles."""
    spawn: Annotated[Name | None, RefersTo("place")] = None
    """The place where the player appears by default."""
    movement: Literal["top-down", "platformer", "grid"] = "top-down"
    """How the player moves here: freely, under gravity, or a cell at a time."""
    open_bottom: OpenBottom | None = None
    """Makes the bottom edge of a platformer scene a fall. Without it, that edge is a floor."""
    revisit: Literal["keep", "reset"] = "keep"
    """Whether a returning player finds it as it was left, or as it was built."""
    seed: Integer | None = None
    """A pinned seed. If not given, the startup scene has the game's, and others one made from that and their id."""
    systems: tuple[ProjectPath, ...] = ()
    """Scene systems that run here only."""
    rules: tuple[Rule, ...] = ()
    """Rules that hold here only."""
    timelines: dict[Name, Timeline] = {}
    """Cutscenes and other timed steps, by name."""
    fields: dict[Name, FieldDefinition] = {}
    """The types and defaults of the designer's own fields."""
    props: dict[str, JsonValue] = {}
    """The values of the designer's own fields."""
    zones: tuple[Zone, ...] = ()
    """Areas that fill with things from a table."""
    entities: tuple[Placement, ...] = ()
    uids: dict[Literal["place", "timeline"], dict[Name, UidText]] = {}
    """The [identities](#identities) of the places and timelines that have been renamed."""
    map: OnTheMap | None = None
    solver: Hints | None = None
    editor: EditorNotes | None = None

    @property
    def identity(self) -> str:
        return self.uid or self.id

    @property
    def title(self) -> str:
        return self.name or self.id
