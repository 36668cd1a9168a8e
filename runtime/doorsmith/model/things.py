"""Components for things that the player works, opens, presses and pushes."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.base import (
    Condition,
    Count,
    ItemGiven,
    ItemNeeded,
    Label,
    Model,
    Name,
    Names,
    SoundPath,
    Switch,
    Whole,
)

OwnLatch = Annotated[Name | None, Names("latch", writes=True)]


class Harvest(Model):
    """Is worked down by using or striking it, and then gives an item. The work done on it is remembered."""

    item: ItemGiven = None
    """The item that it gives."""
    count: Count = 1
    """How many it gives."""
    work: Annotated[Whole, Field(ge=1, le=1000)] = 3
    """How many uses it takes."""
    needs: ItemNeeded = None
    """A tool that the player must hold."""
    remains: Switch = False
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
    consumes: Switch = False
    """Whether opening it takes one of that item."""
    sound: SoundPath = None
    """Played as it opens."""


class Lever(Model):
    """A switch. It flips a latch, and shows its clip named on while that is set."""

    latch: OwnLatch = None
    """The latch. If not given it has one of its own, which a gate can pick by the switch's name."""
    on: Literal["use", "touch", "strike"] = "use"
    """What flips it. A strike is the player's attack."""
    stays: Switch = False
    """Whether it stays on for good."""
    sound: SoundPath = None
    """Played as it flips."""


class Plate(Model):
    """Sets a latch while something stands on it, and shows its clip named on."""

    latch: OwnLatch = None
    """The latch. If not given it has one of its own, which a gate can pick by the plate's name."""
    by: Literal["anything", "player", "blocks"] = "anything"
    """What is heavy enough. Anything is any solid body."""
    stays: Switch = False
    """Whether it stays down for good."""
    sound: SoundPath = None
    """Played as it goes down."""


class Pushable(Model):
    """A block that slides one tile when the player leans on it."""

    sound: SoundPath = None
    """Played as it slides."""


class Follow(Model):
    """Makes the sprite and the solidity follow a switch, a latch or a condition, as a gate does."""

    latch: Annotated[Name | None, Names("latch")] = None
    """A switch or a plate, in any scene, or a latch. It must be on."""
    when: Condition = None
    """An expression that must be true. With neither this nor a latch, it is never on."""
    clip: Annotated[Name | None, Names("clip")] = "open"
    """The sprite's clip that shows while it is on."""
    solid: Literal["as its body", "while on", "while off"] = "while off"
    """When it blocks."""
    present: Literal["always", "while on", "while off"] = "always"
    """When it is there at all."""


class Prompt(Model):
    """What the use prompt says, where the usual word does not fit."""

    text: Label = "Use"
    """A verb, such as Read."""


def own_latch(scene_id: str | None, entity_id: str, part: Lever | Plate) -> str:
    """The latch that a switch or a plate sets."""
    return part.latch or f"switch:{scene_id}/{entity_id}"
