"""What chests and crops have in common: they give their item once."""

from typing import Any

from doorsmith.mechanics.base.facts import Facts
from doorsmith.model.components.items import Chest
from doorsmith.model.schema.base import Boolean
from doorsmith.scenes.state_fields import StateField

LOOTED = StateField("done", Boolean, False, clip=lambda entity: "open" if entity.get(Chest) else "spent")


def is_full(game: Facts, entity: Any, _: object) -> bool:
    return not game.flag(entity, LOOTED)


def yields(game: Facts, entity: Any, needs: str | None) -> bool:
    """Whether it is full, and the player has what it takes. Sends `door.locked` if they have not."""
    if game.flag(entity, LOOTED):
        return False
    if not (has_it := game.has(needs)):
        game.announce(entity, "door.locked", needs=needs)
    return has_it
