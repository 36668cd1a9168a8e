"""The door component."""

from typing import Annotated

from doorsmith.model.schema.base import (
    Boolean,
    Condition,
    DisplayText,
    Facing,
    ItemNeeded,
    Model,
    Name,
    RefersTo,
    SoundPath,
    Trigger,
)


class Door(Model):
    """Leads to a scene."""

    to: Annotated[Name | None, RefersTo("scene")] = None
    """The scene that it leads to."""
    at: Annotated[Name | None, RefersTo("target")] = None
    """Where the player comes out: a place, an entity or an archetype. That scene's spawn if not given."""
    on: Trigger = "use"
    """Whether the player uses it, or only has to touch it."""
    needs: ItemNeeded = None
    """It opens only while the player holds this item."""
    consumes: Boolean = False
    """The first passage takes one of the item, and the door stays unlocked."""
    lock: Annotated[Name | None, RefersTo("lock")] = None
    """Doors with the same lock name are unlocked together."""
    when: Condition = None
    """It opens only while this expression is true."""
    locked_text: DisplayText | None = None
    """What the player is told when it stays shut. If not given, they are told what it needs."""
    padlock: Boolean = True
    """Whether a padlock is drawn on it while it is locked. Its sprite's clip named locked takes the place of that."""
    sound: SoundPath = None
    """Played as it opens."""
    edge: Facing | None = None
    """The side of the scene that it lies along. From one such door to another, the player keeps position and speed."""


def lock_latch(scene_id: str | None, entity_id: str, door: Door) -> str:
    """The latch that is set once a door has been unlocked for good."""
    return f"lock:{door.lock}" if door.lock else f"door:{scene_id}/{entity_id}"
