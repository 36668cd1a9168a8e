"""The shop component."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import (
    Condition,
    Count,
    DisplayText,
    Integer,
    ItemGiven,
    ItemNeeded,
    Label,
    Model,
    SoundPath,
)
from doorsmith.model.schema.icon import Icon

Price = Annotated[Integer, Field(ge=0, le=1_000_000)]


class Article(Model):
    """Something that a shop sells."""

    item: ItemGiven = None
    """The item that the player gets."""
    price: Price = 5
    """What it costs."""
    stock: Annotated[Integer, Field(ge=1, le=999)] | None = None
    """How many times it can be bought. If not given, it never sells out."""
    count: Count = 1
    """How many of the item the price buys."""
    money: ItemNeeded = None
    """The item that pays for it, if not the shop's money."""
    when: Condition = None
    """It is listed only while this is true."""
    title: Label | None = None
    """Its name, if not the item's. One that gives no item, such as a night's rest, needs this."""
    description: DisplayText | None = None
    """What is said of it, if not the item's description."""
    icon: Icon | None = None
    """Its picture, if not the item's."""
    do: tuple[Action, ...] = ()
    """What else buying it does. In these, @self is the shop."""


class Offer(Model):
    """Something that a shop buys from the player."""

    item: ItemNeeded = None
    """The item that the player gives up."""
    price: Price = 1
    """What the shop pays, in its money."""
    count: Count = 1
    """How many of the item it takes for that."""


class Shop(Model):
    """Sells items to the player, and buys theirs. If the entity has a dialogue too, the shop opens as that ends."""

    title: Label | None = None
    """The heading of its screen. Shop if not given."""
    money: ItemNeeded = None
    """The item that prices are in, such as a coin."""
    goods: Annotated[tuple[Article, ...], Field(max_length=200)] = ()
    """What it sells."""
    buys: Annotated[tuple[Offer, ...], Field(max_length=200)] = ()
    """What it buys."""
    opens: Literal["on use", "by an action"] = "on use"
    """Whether using it opens it, or only the action that shows the screen shop, as from a dialogue's choice."""
    sound: SoundPath = None
    """Played at each sale."""

    def money_for(self, article: Article) -> str | None:
        return article.money or self.money
