"""Data that only the editor reads: the layout of its views, and loadouts for testing."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.game.declarations import Value
from doorsmith.model.schema.base import Boolean, Colour, Integer, Model, Name

Coordinate = Annotated[Integer, Field(ge=-(1 << 30), le=1 << 30)]


class EditorNotes(Model):
    """What only the editor reads. It is left out of banks."""

    node: tuple[Coordinate, Coordinate] | None = None
    """Where the scene's node was put in the graph. If not given, it is laid out automatically."""
    group: Name | None = None
    """The group that it is in, in the graph."""
    world: tuple[Coordinate, Coordinate] | None = None
    """Where its top left corner stands in the world view, in pixels."""
    edge_doors: Boolean = True
    """Whether it gets edge doors where it touches other scenes in the world view."""


class Loadout(Model):
    """What a test run begins with, over the game's own starting values."""

    items: dict[Name, Annotated[Integer, Field(ge=0, le=1_000_000)]] = {}
    """How many of each item the player holds."""
    latches: dict[Name, Boolean] = {}
    """Whether each latch is on."""
    variables: dict[Name, Value] = {}
    """The value of each variable."""


class GameNotes(Model):
    """What only the editor reads, of the whole game. It is left out of exports."""

    group_colors: dict[Name, Colour] = {}
    """The colour of each group of scenes in the graph, as #rrggbb."""
    loadouts: dict[Name, Loadout] = {}
    """Named sets of items, latches and variables to begin Play with."""
