"""Switches, pressure plates, pushable blocks, and the gates that follow them."""

from typing import Annotated, Literal

from doorsmith.model.schema.base import Boolean, Condition, Model, Name, RefersTo, SoundPath

OwnLatch = Annotated[Name | None, RefersTo("latch", writes=True)]


class Lever(Model):
    """A switch. It flips a latch, and shows its clip named on while that is set."""

    latch: OwnLatch = None
    """The latch. If not given it has one of its own, which a gate can pick by the switch's name."""
    on: Literal["use", "touch", "strike"] = "use"
    """What flips it. A strike is the player's attack."""
    stays: Boolean = False
    """Whether it stays on for good."""
    sound: SoundPath = None
    """Played as it flips."""


class Plate(Model):
    """Sets a latch while something stands on it, and shows its clip named on."""

    latch: OwnLatch = None
    """The latch. If not given it has one of its own, which a gate can pick by the plate's name."""
    by: Literal["anything", "player", "blocks"] = "anything"
    """What is heavy enough. Anything is any solid body."""
    stays: Boolean = False
    """Whether it stays down for good."""
    sound: SoundPath = None
    """Played as it goes down."""


class Pushable(Model):
    """A block that slides one tile when the player leans on it."""

    sound: SoundPath = None
    """Played as it slides."""


class Follow(Model):
    """Makes the sprite and the solidity follow a switch, a cleared room or a condition, as a gate does."""

    latch: Annotated[Name | None, RefersTo("latch")] = None
    """A switch or a plate, in any scene, or a latch. It must be on."""
    cleared: Boolean = False
    """Whether it waits for its room to be cleared of enemies."""
    when: Condition = None
    """An expression that must be true. With nothing at all to follow, it is never on."""
    clip: Annotated[Name | None, RefersTo("clip")] = "open"
    """The sprite's clip that shows while it is on."""
    solid: Literal["as its body", "while on", "while off"] = "while off"
    """When it blocks."""
    present: Literal["always", "while on", "while off"] = "always"
    """When it is there at all."""

    @property
    def is_wired(self) -> bool:
        return bool(self.latch or self.cleared or self.when)


def own_latch(scene_id: str | None, entity_id: str, part: Lever | Plate) -> str:
    """The latch that a switch or a plate sets."""
    return part.latch or f"switch:{scene_id}/{entity_id}"
