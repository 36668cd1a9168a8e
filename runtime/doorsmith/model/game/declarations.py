"""Declarations of the game's items, latches and variables. Declaring one is optional."""

from typing import Annotated

from pydantic import Discriminator, Field, Tag

from doorsmith.model.schema.base import Boolean, ImagePath, Integer, Label, Model, Number, Pixels


def _union_tag(value: object) -> str:
    return "<switch>" if isinstance(value, bool) else "<text>" if isinstance(value, str) else "<number>"


Value = Annotated[
    Annotated[Number, Tag("<number>")] | Annotated[Boolean, Tag("<switch>")] | Annotated[str, Tag("<text>")],
    Discriminator(_union_tag),
]


class Icon(Model):
    """A small picture."""

    image: ImagePath = None
    """The image file, inside the project."""
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    """The part to draw: x, y, width and height in pixels. The whole image if not given."""


class Item(Model):
    """Something that the player can hold."""

    title: Label | None = None
    """What the player is told it is called. Its name if not given."""
    icon: Icon | None = None
    """Its picture in the inventory."""
    count: Annotated[Integer, Field(ge=0, le=1_000_000)] = 0
    """How many the player begins with."""
    listed: Boolean = True
    """Whether the inventory shows it."""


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
