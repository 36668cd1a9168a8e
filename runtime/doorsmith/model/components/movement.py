"""Components for colliding and moving."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.schema.base import Boolean, Length, Model, Name, Number, SoundPath, Speed

Rate = Annotated[Number, Field(ge=1, le=1000)]


class Body(Model):
    """A box that collides."""

    size: tuple[Length, Length] = (1.0, 1.0)
    """Width and height, in tiles."""
    solid: Boolean = True
    """Whether it blocks other solid bodies, and is blocked by them."""
    trigger: Boolean = False
    """A trigger blocks nothing, and tells its scripts of the bodies that enter it."""
    layer: Name = "default"
    """The collision layer that it is on."""
    mask: tuple[Name, ...] | None = None
    """The layers that stop it, or that it notices as a trigger; "walls" is one. All of them if not given."""
    falls: Boolean = False
    """Whether gravity pulls it in a platformer scene. The player always falls."""
    one_way: Boolean = False
    """A solid body that stops only what lands on it. From above, it is walked over."""


class Walker(Model):
    """How the player moves. Only the player's archetype needs it."""

    speed: Annotated[Speed, Field(gt=0)] = 5.0
    """Tiles a second."""
    jump: Annotated[Number, Field(ge=0, le=50)] = 3.25
    """The height of a full jump, in tiles. Letting go early jumps lower."""
    gravity: Annotated[Number, Field(gt=0, le=500)] = 45.0
    """The pull downwards in a platformer scene, in tiles a second each second."""
    fall_speed: Annotated[Speed, Field(gt=0)] = 20.0
    """The fastest that it falls, in tiles a second."""
    acceleration: Rate | None = None
    """How fast it gains speed in a platformer scene, in tiles a second each second. At once if not given."""
    friction: Rate | None = None
    """How fast it slows down there, in tiles a second each second. At once if not given."""
    air_control: Annotated[Number, Field(ge=0, le=1)] = 1.0
    """The share of its acceleration and friction that it has in the air."""
    climb: Annotated[Speed, Field(gt=0)] = 4.0
    """Tiles a second, on a ladder."""
    corner_ease: Annotated[Number, Field(ge=0, le=0.5)] = 0.0
    """From above, it slips round a wall's corner that it overlaps by no more than this many tiles."""
    jump_sound: SoundPath = None
    """Played at each jump."""
