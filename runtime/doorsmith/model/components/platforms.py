"""Components for things to stand on: moving platforms, springs and crumbling platforms."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import Boolean, Condition, Integer, Model, Number, Seconds, SoundPath, Speed


class Mover(Model):
    """Follows its path, through walls. If its body is solid it carries what stands on it, and pushes what it meets."""

    speed: Annotated[Speed, Field(ge=0.01, le=30)] = 3.0
    """Tiles a second, on average."""
    wait: Seconds = 0.5
    """Seconds at each end of the path."""
    smooth: Boolean = False
    """Whether it speeds up from one end and slows down to the other."""
    runs: Literal["always", "once ridden", "while ridden"] = "always"
    """Whether it waits for the player to step on. Once ridden, it goes on until it is back at the start."""
    when: Condition = None
    """It runs only while this is true."""
    returns: Boolean = False
    """Whether it goes back to the start while it does not run. If not, it stays where it is."""
    crush: Annotated[Integer, Field(ge=0, le=1_000_000)] = 1
    """The damage to a body that it pins against a wall. It waits until that body is out of the way."""


class Spring(Model):
    """Throws the player, and bodies that fall, when they touch it in a platformer scene."""

    height: Annotated[Number, Field(ge=0, le=100)] = 6.0
    """Tiles upwards."""
    push: Annotated[Number, Field(ge=-100, le=100)] = 0.0
    """Tiles a second to the right, or to the left if negative."""
    sound: SoundPath = None
    """Played at each throw."""


class Crumble(Model):
    """Gives way soon after the player stands on it."""

    after: Seconds = 0.5
    """Seconds from the first step on it."""
    back_after: Seconds | None = 3.0
    """Seconds until it comes back, once nothing is in its place. Never if null."""
    sound: SoundPath = None
    """Played as it begins to shake."""
