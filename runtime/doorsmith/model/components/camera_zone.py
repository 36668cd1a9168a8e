"""The camera zone component."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.schema.base import Length, Model, Number

MIN_ZOOM = 0.25
MAX_ZOOM = 8


class CameraZone(Model):
    """Frames the view while the player is inside it. Where zones overlap, the smallest counts."""

    size: tuple[Length, Length] = (20.0, 12.0)
    """Width and height, in tiles."""
    view: Literal["bounds", "lock", "free"] = "bounds"
    """Whether the view stays inside the zone, stands still on its middle, or follows the player as usual."""
    zoom: Annotated[Number, Field(ge=MIN_ZOOM, le=MAX_ZOOM)] = 1.0
    """2 is twice as close. It is rounded so that the art's pixels stay square."""
