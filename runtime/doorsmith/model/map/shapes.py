"""Collision shapes and surfaces, which tiles, terrain values and scenes can have."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from doorsmith.model.map import polygons
from doorsmith.model.schema.base import Boolean, Condition, Integer, Model, Name, Number, Point, RefersTo, SoundPath

ShapeKind = Literal["solid", "platform", "area"]
MOST_CORNERS = 128

_Flow = Annotated[Number, Field(ge=-30, le=30)]
_SheetIndex = Annotated[Integer, Field(ge=0, le=1023)]


def _validate_outline(points: polygons.Polygon) -> polygons.Polygon:
    if fault := polygons.fault(points):
        raise ValueError(f"this is not a shape, since {fault}")
    return points


Outline = Annotated[tuple[Point, ...], Field(min_length=2, max_length=MOST_CORNERS), AfterValidator(_validate_outline)]


class Surface(Model):
    """What a place does to whoever is there."""

    damage: Annotated[Integer, Field(ge=0, le=1_000_000)] = 0
    """The health that the player loses by touching it, or by falling in if it is a pit."""
    pit: Boolean = False
    """Whether a body whose middle is in it falls. The player is put back on safe ground, and any other is gone."""
    unless: Condition = None
    """While this holds, the player is not hurt by it and does not fall in."""
    water: Boolean = False
    """Whether it is waded through from above, and swum in from the side."""
    grip: Annotated[Number, Field(ge=0.01, le=1)] = 1.0
    """1 is plain ground, and ice is about 0.15."""
    flow: tuple[_Flow, _Flow] = (0, 0)
    """Tiles a second by which it carries bodies right and down, as a conveyor or a current does."""


class Breakable(Model):
    """How a tile, or a cell of a terrain, is broken."""

    by: tuple[Annotated[Name, RefersTo("damage")], ...] = ()
    """The kinds of damage that break it. Any, if none is given."""
    leaves: tuple[_SheetIndex, _SheetIndex] | None = None
    """Column and row of the tile, in the same tileset, that takes its place."""
    sound: SoundPath = None
    """Played as it breaks."""


class TileShape(Model):
    """A polygon or a line on a tile."""

    points: Outline
    """Its corners in order, in pixels from the top left of the tile's picture. Two make a thin wall."""
    kind: ShapeKind = "solid"
    """A solid blocks. A platform is stood on from above. An area only says where the tile's surface is."""


class SceneShape(Model):
    """A polygon or a line in a scene, for walls and surfaces that are off the grid. The game does not draw it."""

    id: Name
    """Unique among the scene's shapes."""
    points: Outline
    """Its corners in order, in tiles. Two make a thin wall."""
    kind: ShapeKind = "solid"
    """A solid blocks. A platform is stood on from above. An area only says where its surface is."""
    surface: Surface | None = None
    """What it does to whoever touches it."""


class OpenBottom(Model):
    """A platformer scene's bottom edge is a fall, as into a pit."""

    damage: Annotated[Integer, Field(ge=0, le=1_000_000)] = 1
    """The health that the player loses."""

    @property
    def pit(self) -> Surface:
        return Surface(pit=True, damage=self.damage)
