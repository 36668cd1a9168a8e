"""The settings of the HUD, the menu screens, the display, music and respawning."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.game.declarations import Icon
from doorsmith.model.game.skin import TextSpeed
from doorsmith.model.schema.base import (
    Boolean,
    Colour,
    Condition,
    DisplayText,
    Formula,
    ImagePath,
    Integer,
    Model,
    Name,
    ProjectPath,
    RefersTo,
    SoundPath,
    Volume,
)


class Readout(Model):
    """One part of the HUD."""

    kind: Literal["counter", "bar", "icons", "text"] = "counter"
    """A number, a bar, a row of icons (such as hearts), or only the text."""
    text: DisplayText = ""
    """A caption. An expression in braces shows its value."""
    value: Formula = "health(player)"
    """The number to show."""
    most: Formula = "max_health(player)"
    """The number that fills a bar or a row of icons."""
    icon: Icon | None = None
    """A picture beside it, or the one that a row repeats."""
    color: Colour = "#e0504a"
    """A bar's colour, as #rrggbb."""
    corner: Literal["top left", "top", "top right", "bottom left", "bottom", "bottom right"] = "top left"
    """Where it stands. Those in one corner stack in order."""
    when: Condition = None
    """It shows only while this is true."""


class Hud(Model):
    """What is drawn over the scene."""

    readouts: tuple[Readout, ...] | None = None
    """Bars, counters and text. If not given, there is a bar for the player's health, where they have any."""
    inventory: Boolean = True
    """Whether the items that the player holds are shown."""
    prompt: Boolean = True
    """Whether a prompt shows over the thing that Use would act on."""
    minimap: Boolean = False
    """Whether a small [map](screens.md#the-map) of the rooms round the player is shown."""
    minimap_corner: Literal["top left", "top right", "bottom left", "bottom right"] = "top right"
    """Where it stands. On a phone, the touch controls cover the bottom corners."""
    minimap_when: Condition = None
    """It shows only while this is true."""


class Card(Model):
    """The words and the picture of a screen."""

    heading: DisplayText | None = None
    """Its large line. If not given: the game's name, The End, or Game Over."""
    text: DisplayText = ""
    """Smaller words under that. An expression in braces shows its value."""
    image: ImagePath = None
    """A picture that fills the screen. If not given, the scene shows through, dimmed."""


class Screens(Model):
    """The title, the pause menu, the inventory, the map and the endings."""

    show_title: Boolean = True
    """Whether the game opens on its title screen. Play in the editor, and tours, never do."""
    pause_menu: Boolean = True
    """Whether the menu key opens a menu that can save and load."""
    inventory: Boolean = False
    """Whether the game has an [inventory screen](screens.md). The pause menu opens it, and so does I."""
    map: Boolean = False
    """Whether the game has a [map screen](screens.md#the-map). The pause menu opens it, and so does M."""
    text_speed: TextSpeed = "instant"
    """How fast a dialogue's letters appear. Unless it is instant, the player can change it in Options."""
    show_ending: Boolean = False
    """Whether winning shows the ending, with no rule for it. It is on in a new project."""
    title: Card = Field(default_factory=Card)
    ending: Card = Field(default_factory=Card)
    game_over: Card = Field(default_factory=Card)


class Display(Model):
    """The game's picture."""

    resolution: tuple[Annotated[Integer, Field(ge=32, le=8192)], Annotated[Integer, Field(ge=32, le=8192)]] | None = (
        None
    )
    """The pixels of art in view. They are enlarged to fit, with black bars. If not given, the window decides."""
    full_screen: Boolean = False
    """Whether the game starts in full screen. F11 switches."""
    font: Annotated[ProjectPath | None, RefersTo("font")] = None
    """A TrueType, OpenType or BMFont (.fnt) file, inside the project. The system's font if not given."""


class Track(Model):
    """Music that plays while a condition holds, in place of the scene's own."""

    file: SoundPath = None
    """The file. Silence if not given."""
    when: Condition = None
    """An expression, such as scene() == 'grotto'."""
    volume: Volume = 1.0
    """From 0 to 1."""


class Respawn(Model):
    """What follows the player's death."""

    at: Literal["checkpoint", "entrance", "never"] = "checkpoint"
    """Where they come back: the last checkpoint (or the entrance, before any), or where they entered the scene."""
    costs: Annotated[Name | None, RefersTo("item")] = None
    """An item, such as a life, of which each respawn takes one. With none left, the game is over."""
