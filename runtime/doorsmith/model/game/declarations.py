"""Declarations of the game's items, latches and variables. Declaring one is optional."""

from typing import Annotated, Literal

from pydantic import Discriminator, Field, Tag

from doorsmith.model.components.combat import Attack
from doorsmith.model.game.intents import Intent
from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import (
    PLAYER,
    Boolean,
    Condition,
    Count,
    DisplayText,
    Integer,
    ItemNeeded,
    Label,
    Model,
    Name,
    Number,
    RefersTo,
    SoundPath,
)
from doorsmith.model.schema.icon import Icon as Icon


def _union_tag(value: object) -> str:
    return "<switch>" if isinstance(value, bool) else "<text>" if isinstance(value, str) else "<number>"


Value = Annotated[
    Annotated[Number, Tag("<number>")] | Annotated[Boolean, Tag("<switch>")] | Annotated[str, Tag("<text>")],
    Discriminator(_union_tag),
]


class Slot(Model):
    """An input action to which the player's items are equipped, one at a time."""

    action: Annotated[Name, RefersTo("action")]
    """The action that uses the item."""
    next: Annotated[Name | None, RefersTo("action")] = None
    """An action that changes to the next item that the player holds."""


class ItemUse(Model):
    """What an item does when it is equipped, and its slot's action is pressed."""

    ammo: ItemNeeded = None
    """An item that each use spends. It may be this one."""
    cost: Count = 1
    """How many of that."""
    when: Condition = None
    """An expression that must be true."""
    slot: Annotated[Name | None, RefersTo("action")] = None
    """The action of the only slot that takes it."""
    places: Annotated[Name | None, RefersTo("archetype")] = None
    """An archetype to set down in front of the player, such as a bomb."""
    sound: SoundPath = None
    """Played at each use."""
    clip: Annotated[Name, RefersTo("clip", of=PLAYER)] = "item"
    """The clip that the player shows, if their sprite has it."""
    attack: Attack | None = None
    """A blow or a shot."""
    do: tuple[Action, ...] = ()
    """Actions to run, as for a potion. In them, @self is the player."""


class Upgrade(Model):
    """What an item raises for as long as it is held. Holding more of the item raises it further."""

    raises: Literal["health", "damage", "capacity"] = "health"
    """The player's full health, the damage of an attack, or how many of an item can be held."""
    of: ItemNeeded = None
    """The item whose damage or capacity it raises. With none, damage is that of the player's own attack."""
    by: Count = 1
    """How much."""
    every: Count = 1
    """How many of this item it takes each time, as with four pieces of a heart."""


class Item(Model):
    """Something that the player can hold."""

    title: Label | None = None
    """What the player is told it is called. Its name if not given."""
    description: DisplayText = ""
    """What the inventory's screen, and a shop, say of it."""
    icon: Icon | None = None
    """Its picture in the inventory."""
    count: Annotated[Integer, Field(ge=0, le=1_000_000)] = 0
    """How many the player begins with."""
    listed: Boolean = True
    """Whether the HUD lists it. The inventory's screen lists it also if it has a description or a use."""
    most: Annotated[Integer, Field(ge=0, le=1_000_000)] | None = None
    """How many the player can hold, before upgrades. Any more are lost."""
    use: ItemUse | None = None
    """What it does. An item that has this can be equipped."""
    upgrades: tuple[Upgrade, ...] = ()
    """What holding it raises."""
    solver: tuple[Intent, ...] = ()
    """What the player is meant to have before they get it. The solver looks for a way round each."""


class Latch(Model):
    """A fact that is on or off."""

    on: Boolean = False
    """Whether it begins on."""
    note: str = ""
    """What it stands for. Only designers see this."""


class Variable(Model):
    """A number, a text or a switch."""

    value: Value = 0
    """Its first value."""
    note: str = ""
    """What it stands for. Only designers see this."""
