"""The settings of a generated scene."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import Boolean, Integer, Model, Name, Number, RefersTo

WALLS = "walls"
PATHS = "paths"
"""The kinds of ground that a scatter can name, besides the bands."""

SheetTile = tuple[Annotated[Integer, Field(ge=0, le=1023)], Annotated[Integer, Field(ge=0, le=1023)]]
BlockCorner = tuple[Annotated[Integer, Field(ge=0, le=1019)], Annotated[Integer, Field(ge=0, le=1021)]]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Preference = Literal["anywhere", "centre", "near", "far", "north", "east", "south", "west"]

GeneratedSide = Annotated[Integer, Field(ge=1, le=4096)]
"""Smaller than `MAX_SIDE`, since generating a map takes far more memory than holding one."""


class TileChoice(Model):
    """Tiles to vary among."""

    tileset: Annotated[Name | None, RefersTo("tileset")] = None
    """The tileset that they are in. With none, nothing is drawn."""
    tiles: Annotated[tuple[SheetTile, ...], Field(max_length=256)] = ()
    """Column and row of each. One that is listed twice comes up twice as often."""


class GroundLook(TileChoice):
    """How a stretch of ground is drawn."""

    edges: BlockCorner | None = None
    """The top left of a block of 5 × 3 tiles: 3 × 3 edges, 2 × 2 inner corners, and under those two more middles."""


class WallLook(GroundLook):
    """How rock and the border are drawn."""

    face: BlockCorner | None = None
    """The top left of 4 × 2 tiles that stand under a wall's south edge: a left end, two middles and a right end."""
    shadow: SheetTile | None = None
    """A tile laid on the ground south of a wall."""


class Band(Model):
    """A kind of ground, such as water or grass."""

    name: Name = "ground"
    """What scatters call it."""
    share: Annotated[Integer, Field(ge=1, le=100)] = 50
    """How much of the map it takes, against the other bands' shares."""
    blocks: Boolean = False
    """Whether it stops the player. It always does if one of its tiles is solid."""
    look: GroundLook = Field(default_factory=GroundLook)


class Caves(Model):
    """Rock, with caves worn into it."""

    rock: Annotated[Number, Field(ge=0, le=0.8)] = 0.45
    """How much starts as rock. Below 0.4 leaves pillars, and above 0.5 small chambers."""
    scale: Annotated[Integer, Field(ge=1, le=16)] = 2
    """The grain of the rock, in tiles."""
    smoothing: Annotated[Integer, Field(ge=0, le=10)] = 3
    """How many times it is worn down."""


class Clearing(Model):
    """A wall all the way round."""

    border: Annotated[Integer, Field(ge=1, le=64)] = 2
    """Its least thickness, in tiles."""
    roughness: Annotated[Integer, Field(ge=0, le=64)] = 3
    """How many tiles further in it may wander."""
    roundness: Fraction = 0.5
    """From 0, square corners, to 1."""


class Scatter(Model):
    """Props or decoration, strewn about."""

    archetype: Annotated[Name | None, RefersTo("archetype")] = None
    """The entity to place. With none, the look's tiles are strewn."""
    look: TileChoice = Field(default_factory=TileChoice)
    density: Fraction = 0.03
    """The chance of one in each cell that suits, from 0 to 1."""
    spacing: Annotated[Integer, Field(ge=0, le=32)] = 1
    """The least number of cells between two of them."""
    on: tuple[Name, ...] = ()
    """The ground that suits: names of bands, "walls" or "paths". All open ground if not given."""
    beside: tuple[Name, ...] = ()
    """If given, only cells next to one of these kinds of ground suit."""


class WorldPlace(Model):
    """A named point that the generator finds a spot for."""

    name: Name = "place"
    """What doors, rules and anchors call it."""
    where: Preference = "anywhere"
    """Where it would like to be. Near and far count from the spawn, and the four directions mean that edge."""
    room: Annotated[Integer, Field(ge=0, le=32)] = 2
    """Tiles of clear ground on each side of it."""


class WorldSettings(Model):
    """The settings of a generated scene."""

    version: Literal[1] = 1
    """The generator's version. One version always grows the same scene from the same settings and seed."""
    size: tuple[GeneratedSide, GeneratedSide] = (64, 64)
    """Width and height, in tiles."""
    scale: Annotated[Integer, Field(ge=2, le=1024)] = 16
    """About how wide the bands' lakes and hills are, in tiles."""
    octaves: Annotated[Integer, Field(ge=1, le=6)] = 3
    """How many ever finer layers of noise roughen the bands' outlines."""
    bands: Annotated[tuple[Band, ...], Field(max_length=16)] = ()
    """The kinds of ground, from the lowest land to the highest."""
    caves: Caves | None = None
    clearing: Clearing | None = None
    walls: WallLook = Field(default_factory=WallLook)
    scatters: Annotated[tuple[Scatter, ...], Field(max_length=64)] = ()
    """Where two want one cell, the earlier has it."""
    places: Annotated[tuple[WorldPlace, ...], Field(max_length=256)] = ()
    """Each can be walked to from the spawn. The first is the spawn of a scene that names none."""
