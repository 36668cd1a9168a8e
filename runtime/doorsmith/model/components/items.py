"""Components that give the player items."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.schema.base import Boolean, Count, Integer, ItemGiven, ItemNeeded, Model, SoundPath, Trigger


class Pickup(Model):
    """Gives an item, and is gone."""

    item: ItemGiven = None
    """The item that it gives."""
    count: Count = 1
    """How many it gives."""
    on: Trigger = "use"
    """Whether the player uses it, or only has to touch it."""
    sound: SoundPath = None
    """Played as it is taken."""


class Harvest(Model):
    """Is worked down by using or striking it, and then gives an item. The work done on it is remembered."""

    item: ItemGiven = None
    """The item that it gives."""
    count: Count = 1
    """How many it gives."""
    work: Annotated[Integer, Field(ge=1, le=1000)] = 3
    """How many uses it takes."""
    needs: ItemNeeded = None
    """A tool that the player must hold."""
    remains: Boolean = False
    """Whether it stays afterwards, showing its clip named spent."""
    sound: SoundPath = None
    """Played at each use."""


class Chest(Model):
    """Gives an item when it is first opened, and then shows its clip named open."""

    item: ItemGiven = None
    """The item inside."""
    count: Count = 1
    """How many are inside."""
    needs: ItemNeeded = None
    """It opens only while the player holds this item."""
    consumes: Boolean = False
    """Whether opening it takes one of that item."""
    sound: SoundPath = None
    """Played as it opens."""
