"""Components that are only seen or heard: lights, particles and sounds."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.schema.base import Boolean, Colour, Model, Number, SoundPath, Volume


class Light(Model):
    """Brightens a scene whose ambient light is dim."""

    radius: Annotated[Number, Field(gt=0, le=64)] = 4.0
    """How far it reaches, in tiles."""
    color: Colour = "#ffd9a0"
    """Its colour, as #rrggbb."""
    flicker: Annotated[Number, Field(ge=0, le=1)] = 0.0
    """How much it wavers, from 0 to 1."""


class Particles(Model):
    """Sends out specks. They are only for show."""

    rate: Annotated[Number, Field(ge=0, le=1000)] = 10.0
    """How many a second."""
    life: Annotated[Number, Field(gt=0, le=60)] = 1.0
    """How many seconds each lasts."""
    speed: Annotated[Number, Field(ge=0, le=100)] = 1.0
    """Tiles a second."""
    direction: Annotated[Number, Field(ge=-360, le=360)] = 0.0
    """Degrees clockwise from north."""
    spread: Annotated[Number, Field(ge=0, le=360)] = 360.0
    """The width of the fan, in degrees."""
    gravity: Annotated[Number, Field(ge=-100, le=100)] = 0.0
    """Their pull downwards, in tiles a second each second."""
    size: Annotated[Number, Field(gt=0, le=4)] = 0.125
    """Their width, in tiles."""
    color: Colour = "#ffffff"
    """Their colour, as #rrggbb."""


class Sound(Model):
    """Plays from when the entity becomes active until it no longer is."""

    file: SoundPath = None
    """A WAV, Ogg, MP3 or FLAC file, inside the project."""
    volume: Volume = 1.0
    """From 0 to 1."""
    loop: Boolean = True
    """Whether it repeats."""
