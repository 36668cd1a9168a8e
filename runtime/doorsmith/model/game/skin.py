"""A skin: the boxes, colours, fonts, cursor and sounds of a game's menus, dialogue and HUD."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.game.declarations import Icon
from doorsmith.model.schema.base import (
    Boolean,
    Colour,
    ImagePath,
    Integer,
    Model,
    Pixels,
    ProjectPath,
    RefersTo,
    SoundPath,
    TileSide,
    Volume,
)

Border = Annotated[Integer, Field(ge=0, le=1024)]


class SkinColors(Model):
    """Colours, as #rrggbb. One that is not given is the skin's, or else the usual one."""

    text: Colour | None = None
    """Ordinary words."""
    dim: Colour | None = None
    """Hints and values."""
    accent: Colour | None = None
    """The selected entry, and a speaker's name."""
    disabled: Colour | None = None
    """An entry that cannot be picked."""
    error: Colour | None = None
    """What went wrong."""
    empty: Colour | None = None
    """The unfilled part of a slider or a bar."""
    title: Colour | None = None
    """The heading of the title and the endings."""
    shadow: Colour | None = None
    """Behind words that stand straight on the scene."""
    backdrop: Colour | None = None
    """What dims the scene behind a menu."""


class SkinBox(Model):
    """A picture cut in nine, so that it fits any size: the corners stay as they are, and the rest fills in."""

    image: ImagePath = None
    """The image file, inside the project."""
    rect: tuple[Pixels, Pixels, Pixels, Pixels] | None = None
    """The part to draw: x, y, width and height in pixels. The whole image if not given."""
    slices: tuple[Border, Border, Border, Border] = (4, 4, 4, 4)
    """How far the cuts are from the left, top, right and bottom edges, in pixels."""
    tiled: Boolean = False
    """Whether the edges and the middle repeat. If not, they stretch."""
    fill: Colour | None = None
    """The colour of a box that has no image."""
    padding: Border | None = None
    """Pixels between the box's edge and what it holds. The widest slice if not given."""
    colors: SkinColors | None = None
    """For what is drawn on this box, where the skin's own would be hard to read."""


class SkinBoxes(Model):
    """The kinds of box."""

    panel: SkinBox | None = None
    """Menus and other screens."""
    dialogue: SkinBox | None = None
    """What is said. The panel if not given."""
    label: SkinBox | None = None
    """Messages and prompts. The panel if not given."""
    speaker: SkinBox | None = None
    """The name over a dialogue. The label if not given."""
    hud: SkinBox | None = None
    """A row of the HUD. The label if not given."""
    button: SkinBox | None = None
    """A touch control. The label if not given."""
    selected: SkinBox | None = None
    """Behind the selected entry. A tint of the accent colour if not given."""
    slot: SkinBox | None = None
    """Behind a portrait, or an icon on a panel. A tint of the text's colour if not given."""


class LetterWidth(Model):
    """Letters of a sheet that have one width."""

    letters: Annotated[str, Field(max_length=65_536)] = ""
    """The letters."""
    width: TileSide = 4
    """Pixels from the cell's left edge to where the next letter starts."""


class Font(Model):
    """A font file, or a sheet of letters in a grid."""

    file: Annotated[ProjectPath | None, RefersTo("font")] = None
    """A TrueType, OpenType or BMFont (.fnt) file, inside the project."""
    size: Annotated[Integer, Field(ge=4, le=256)] | None = None
    """A TrueType or OpenType font's size in the skin's pixels. Give a pixel font its own. Any size if not given."""
    sheet: ImagePath = None
    """An image of letters in a grid, used if there is no file."""
    cell: tuple[TileSide, TileSide] = (8, 8)
    """The width and height of the sheet's cells."""
    letters: Annotated[str, Field(max_length=65_536)] = "".join(map(chr, range(32, 127)))
    """The sheet's letters in reading order. A line break goes on to the next row. ASCII from the space if not given."""
    widths: tuple[LetterWidth, ...] = ()
    """The widths of the sheet's letters. Any other is as wide as a cell."""
    line_gap: Annotated[Integer, Field(ge=-64, le=64)] = 0
    """Pixels added between lines."""
    shaded: Boolean = False
    """Whether a bitmap font keeps its outline and shading, so that only its white takes the text's whole colour."""


class SkinSounds(Model):
    """What menus and dialogue sound like."""

    move: SoundPath = None
    """Another entry is selected, or a slider moves."""
    pick: SoundPath = None
    """An entry is picked, or a dialogue goes on."""
    back: SoundPath = None
    """A menu is left."""
    refuse: SoundPath = None
    """A greyed entry is picked."""
    typing: SoundPath = None
    """Letters appear in a dialogue."""
    volume: Volume = 1.0
    """From 0 to 1."""


class Skin(Model):
    """The [look](skins.md) of the menus, dialogue and HUD."""

    pixel_art: Boolean = True
    """Whether it is enlarged by whole numbers to match the game's pixels. If not, it is scaled smoothly."""
    screen_height: Annotated[Integer, Field(ge=100, le=4320)] = 180
    """The height, in the skin's own pixels, of the smallest screen that it is drawn for. More makes it smaller."""
    font: Font | None = None
    """For all words. Letters that it lacks come from the display's font, or the system's."""
    heading_font: Font | None = None
    """For headings and the title. The font, enlarged, if not given."""
    colors: SkinColors = Field(default_factory=SkinColors)
    boxes: SkinBoxes = Field(default_factory=SkinBoxes)
    cursor: Icon | None = None
    """The mark beside the selected entry. A triangle if not given."""
    sounds: SkinSounds = Field(default_factory=SkinSounds)


TextSpeed = Literal["slow", "normal", "fast", "instant"]
