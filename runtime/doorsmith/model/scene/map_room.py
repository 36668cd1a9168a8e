"""How a scene shows on the player's map, and what the compiler notes of it for that."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.game.editor_notes import Coordinate
from doorsmith.model.schema.base import Boolean, Colour, Integer, ItemNeeded, Model, Point, Side

Showing = Literal["once visited", "secret", "from the start", "never"]
MAX_FLOOR_CELLS = 32
"""Along the longer side of a room's floor plan."""


class OnTheMap(Model):
    """How the scene shows on the player's map."""

    shows: Showing = "once visited"
    """A secret room shows only once it is visited: no item reveals it, and until then no door to it is marked."""
    revealed_by: ItemNeeded = None
    """An item, such as a dungeon's map. While the player holds it, the room shows without a visit."""
    color: Colour | None = None
    """A tint for the room, as #rrggbb, to tell areas apart."""


class MapDoor(Model):
    """A door, as the map knows it. Its other fields are those of the `Door`."""

    id: str
    pos: Point
    to: str
    at: str | None = None
    needs: str | None = None
    when: str | None = None
    lock: str | None = None
    consumes: Boolean = False
    hidden: Boolean = False
    """It comes and goes, so it is marked only once both of its rooms are visited."""


class MapRoom(OnTheMap):
    """All that the map needs of a scene, so that it need not load the scene's bank. Positions are in its tiles."""

    size: tuple[Side, Side]
    scale: Annotated[float, Field(gt=0, le=1024)] = 1.0
    """The size of its tiles, in the game's."""
    corner: tuple[Coordinate, Coordinate] | None = None
    """Its top left on the map, in the game's tiles. The compiler gives only those that are placed in the world view."""
    graph_node: tuple[Coordinate, Coordinate] | None = None
    """For placing the others."""
    cell: Annotated[Integer, Field(ge=1)] = 1
    """The tiles along each side of a cell of `floor`."""
    floor: Annotated[tuple[Annotated[Integer, Field(ge=0)], ...], Field(max_length=MAX_FLOOR_CELLS)] = ()
    """The open cells: a number for each row, whose lowest bit is the leftmost cell."""
    doors: tuple[MapDoor, ...] = ()
    checkpoints: dict[str, Point] = {}
    shops: tuple[Point, ...] = ()
    finds: tuple[str, ...] = ()
    """The ids of the chests and pickups that count towards the share of items found."""

    @property
    def extent(self) -> tuple[int, int]:
        """Its size on the map, in the game's tiles."""
        return max(1, round(self.size[0] * self.scale)), max(1, round(self.size[1] * self.scale))
