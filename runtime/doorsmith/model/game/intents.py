"""What a designer means the player to need, which the solver checks."""

from typing import Literal

from doorsmith.model.schema.base import ItemNeeded, Model

AbilityName = Literal["air_jump", "wall_jump", "dash", "swim"]


class Intent(Model):
    """What the player is meant to have first. With both an item and an ability, each is needed."""

    needs: ItemNeeded = None
    """An item."""
    ability: AbilityName | None = None
    """One of the player's abilities."""
