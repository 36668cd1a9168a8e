"""Components for fighting and dying."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import (
    Boolean,
    Count,
    Integer,
    ItemNeeded,
    Model,
    Name,
    Number,
    RefersTo,
    Seconds,
    SoundPath,
    Speed,
)


class Drop(Model):
    """Something left behind at a death."""

    archetype: Annotated[Name, RefersTo("archetype")]
    """What is left."""
    chance: Annotated[Number, Field(ge=0, le=1)] = 1.0
    """How often, from 0 to 1."""
    count: Annotated[Integer, Field(ge=1, le=100)] = 1
    """How many."""


class Health(Model):
    """Can be hurt, and dies at 0."""

    most: Count = 3
    """Its full health."""
    armour: Annotated[Integer, Field(ge=0, le=1_000_000)] = 0
    """Taken off each hit."""
    safe_for: Seconds = 0.4
    """Seconds after a hit in which no other lands."""
    recoil: Annotated[Number, Field(ge=0, le=10)] = 1.0
    """How much of a hit's knockback it suffers. 0 never budges."""
    drops: tuple[Drop, ...] = ()
    """What it leaves behind."""
    hurt_sound: SoundPath = None
    """Played at a hit."""
    death_sound: SoundPath = None
    """Played at its death."""


class Harm(Model):
    """Hurts what touches its body."""

    damage: Count = 1
    """How much."""
    knockback: Annotated[Number, Field(ge=0, le=50)] = 1.5
    """How far it throws them, in tiles."""
    hurts: Literal["player", "others", "all"] = "player"
    """Whom it hurts."""


class Attack(Model):
    """A blow or a shot. The player attacks with a key, and others by an attack action."""

    damage: Count = 1
    """The damage of the blow, or of each shot."""
    knockback: Annotated[Number, Field(ge=0, le=50)] = 1.5
    """How far it throws them, in tiles."""
    reach: Annotated[Number, Field(gt=0, le=50)] = 1.1
    """How far a blow reaches beyond the body, in tiles."""
    rest: Seconds = 0.35
    """Seconds until the next attack."""
    needs: ItemNeeded = None
    """A weapon that the player must hold."""
    consumes: Boolean = False
    """Whether each attack takes one of that item, as with arrows."""
    effect: Annotated[Name | None, RefersTo("archetype")] = None
    """An archetype whose sprite plays once where a blow lands. It is only for show."""
    shoots: Annotated[Name | None, RefersTo("archetype")] = None
    """An archetype to send flying, in place of a blow. It ends at a wall, or at what it hurts."""
    shots: Annotated[Integer, Field(ge=1, le=64)] = 1
    """How many at once."""
    spread: Annotated[Number, Field(ge=0, le=360)] = 20.0
    """Degrees between two of them."""
    speed: Annotated[Speed, Field(gt=0)] = 7.0
    """A shot's tiles a second."""
    range: Annotated[Number, Field(gt=0, le=1000)] = 12.0
    """How far a shot flies, in tiles."""
    sound: SoundPath = None
    """Played at each attack."""


class Checkpoint(Model):
    """Once touched, it is where the player comes back to life. It shows its clip named on."""

    heals: Boolean = True
    """Whether touching it restores the player's health."""
    saves: Boolean = True
    """Whether reaching it saves the game, in the slot named auto."""
    sound: SoundPath = None
    """Played as it is reached."""
