"""The game's camera settings."""

from typing import Annotated

from pydantic import Field

from doorsmith.model.schema.base import Model, Number


class CameraSettings(Model):
    """How the view follows the player."""

    lag: Annotated[Number, Field(ge=0, le=2)] = 0.11
    """The seconds in which it closes about two thirds of the gap to the player. 0 keeps them in its middle."""
    look_ahead: Annotated[Number, Field(ge=0, le=16)] = 0.0
    """How many tiles it leads the player by, the way they face. From the side, it leads only left and right."""
