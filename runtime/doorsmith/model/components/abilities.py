"""The abilities component: ways to move beyond running and jumping."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.schema.base import Condition, Integer, Model, Number, SoundPath, Speed

Height = Annotated[Number, Field(gt=0, le=50)]


class Ability(Model):
    """One way to move."""

    when: Condition = None
    """The player has it while this is true, as in has('wings')."""


class AirJump(Ability):
    """Jumping again before landing."""

    count: Annotated[Integer, Field(ge=1, le=100)] = 1
    """How many. Ground, a ladder, water, a spring or a wall jump gives them back."""
    height: Height = 2.5
    """Tiles, above where it begins."""
    sound: SoundPath = None
    """Played in place of the walker's jump sound."""


class WallJump(Ability):
    """Sliding down a wall that the player leans on, and jumping off it."""

    height: Height = 2.5
    """Tiles."""
    push: Speed = 6.0
    """The speed away from the wall, in tiles a second."""
    slide_speed: Speed = 3.0
    """The fastest that the player slides down, in tiles a second."""
    sound: SoundPath = None
    """Played in place of the walker's jump sound."""


class Dash(Ability):
    """A burst of speed, on the input action dash. It works from the side and from above."""

    distance: Annotated[Number, Field(gt=0, le=50)] = 3.0
    """Tiles."""
    speed: Annotated[Speed, Field(ge=1)] = 18.0
    """Tiles a second."""
    rest: Annotated[Number, Field(ge=0, le=60)] = 0.3
    """Seconds from the end of one to the next."""
    in_air: Annotated[Integer, Field(ge=0, le=100)] = 1
    """How many can begin in the air. What gives air jumps back gives these back too."""
    sound: SoundPath = None
    """Played at each dash."""


class Swim(Ability):
    """Moving freely through water in a platformer scene. Without it, the player sinks and wades."""

    speed: Annotated[Speed, Field(gt=0)] = 4.0
    """Tiles a second."""
    sink: Speed = 0.5
    """Tiles a second downwards, with neither up nor down held."""
    sound: SoundPath = None
    """Played on going into the water."""


class Abilities(Model):
    """More ways for the player to move. Give one a condition, and a pickup can grant it."""

    air_jump: AirJump | None = None
    """Jumping again before landing."""
    wall_jump: WallJump | None = None
    """Sliding down walls, and jumping off them."""
    dash: Dash | None = None
    """A burst of speed. It gives the game the input action dash."""
    swim: Swim | None = None
    """Moving freely through water."""
