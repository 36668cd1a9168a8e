"""Components that give the player items, and things to lift."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.schema.base import (
    Boolean,
    Count,
    DamageDealt,
    Integer,
    ItemGiven,
    ItemNeeded,
    Model,
    Number,
    SoundPath,
    Speed,
    Trigger,
)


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


class Liftable(Model):
    """The player lifts it with Use, and throws it with Use or Attack."""

    needs: ItemNeeded = None
    """An item that the player must hold, such as a glove."""
    damage: Count = 2
    """What it deals to what it hits."""
    kind: DamageDealt = None
    """The kind of damage, such as thrown. Any name will do."""
    knockback: Annotated[Number, Field(ge=0, le=50)] = 1.5
    """How far it throws them, in tiles."""
    range: Annotated[Number, Field(gt=0, le=100)] = 4.0
    """How far it is thrown, in tiles."""
    speed: Annotated[Speed, Field(ge=1)] = 10.0
    """Tiles a second, in flight."""
    breaks: Boolean = True
    """Whether it ends where it lands: it dies and leaves its drops, or explodes."""
    lift_sound: SoundPath = None
    """Played as it is lifted."""
    throw_sound: SoundPath = None
    """Played as it is thrown."""
