"""Components for fighting and dying."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import (
    Boolean,
    Count,
    DamageDealt,
    DamageKind,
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
    weak_to: tuple[DamageKind, ...] = ()
    """Kinds of damage that count double, before armour."""
    immune_to: tuple[DamageKind, ...] = ()
    """Kinds of damage that do nothing to it."""
    hurt_only_by: tuple[DamageKind, ...] = ()
    """If any kinds are listed, no other damage hurts it."""

    def scaled(self, damage: int, kind: str | None) -> int:
        """What its weaknesses and immunities make of a hit."""
        if kind in self.immune_to or (self.hurt_only_by and kind not in self.hurt_only_by):
            return 0
        return damage * 2 if kind in self.weak_to else damage

    def suffered(self, damage: int, kind: str | None) -> int:
        """What a hit takes off its health, after armour too."""
        return max(0, self.scaled(damage, kind) - self.armour)


class Harm(Model):
    """Hurts what touches its body."""

    damage: Count = 1
    """How much."""
    knockback: Annotated[Number, Field(ge=0, le=50)] = 1.5
    """How far it throws them, in tiles."""
    hurts: Literal["player", "others", "all"] = "player"
    """Whom it hurts."""
    kind: DamageDealt = None
    """The kind of damage, such as fire. Any name will do."""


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
    kind: DamageDealt = None
    """The kind of damage, such as blade or fire. Any name will do."""
    aims: Boolean = False
    """In a platformer scene, whether the player attacks upwards by holding up, and in the air downwards too."""
    bounce: Annotated[Number, Field(ge=0, le=50)] = 0.0
    """How high a downward blow that meets a creature or a hazard throws the player, in tiles."""


class Projectile(Model):
    """What it does when an attack shoots it, beyond dealing that attack's damage."""

    pierces: Boolean = False
    """Whether it flies on through what it hurts."""
    gravity: Annotated[Number, Field(ge=0, le=500)] = 0.0
    """Its pull downwards in a platformer scene, in tiles a second each second."""
    returns: Boolean = False
    """Whether it flies back to the shooter, over everything, where it would have ended."""
    fetches: Boolean = False
    """Whether one that returns brings back the pickups that it meets."""
    hooks: Annotated[Name | None, RefersTo("tag")] = None
    """It catches on things with this tag, and pulls the shooter there. The shooter is held still while it is out."""
    chain: Annotated[Name | None, RefersTo("archetype")] = None
    """An archetype whose sprite is repeated from the shooter to it. It is only for show."""
    leaves: Annotated[Name | None, RefersTo("archetype")] = None
    """An archetype that is made where it ends, such as a fire."""


class Blast(Model):
    """Explodes: when its fuse runs out, another blast reaches it, it dies, or it ends as a shot or a thrown thing."""

    fuse: Seconds | None = 1.5
    """Seconds from when it appears. With none, it waits to be set off."""
    radius: Annotated[Number, Field(gt=0, le=50)] = 1.75
    """How far the blast reaches from its centre, in tiles. Walls give shelter."""
    damage: Count = 2
    """How much."""
    kind: DamageDealt = None
    """The kind of damage, such as blast. Any name will do."""
    knockback: Annotated[Number, Field(ge=0, le=50)] = 2.0
    """How far it throws them, in tiles."""
    hurts: Literal["player", "others", "all"] = "all"
    """Whom it hurts."""
    effect: Annotated[Name | None, RefersTo("archetype")] = None
    """An archetype whose sprite plays once there. It is only for show."""
    sound: SoundPath = None
    """Played as it explodes."""


class Checkpoint(Model):
    """Once touched, it is where the player comes back to life. It shows its clip named on."""

    heals: Boolean = True
    """Whether touching it restores the player's health."""
    saves: Boolean = True
    """Whether reaching it saves the game, in the slot named auto."""
    sound: SoundPath = None
    """Played as it is reached."""
