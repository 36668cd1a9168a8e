"""Rules: when an event happens and a condition holds, do some actions."""

from typing import Annotated, NamedTuple

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import Boolean, Condition, Identified, Name, RefersTo


class EventKind(NamedTuple):
    meaning: str
    fields: tuple[str, ...] = ()
    """What a condition can read, as event.FIELD."""


ACTION_PRESSED = "action.pressed"
ACTION_RELEASED = "action.released"
ROOM_CLEARED = "room.cleared"
_OF_ENTITY = ("entity", "archetype")

EVENTS = {
    "game.start": EventKind("A new game begins."),
    "scene.entered": EventKind("The player has entered a scene.", ("scene", "first")),
    "scene.left": EventKind("The player has left a scene. The next one is current already.", ("scene",)),
    "use": EventKind("The player uses an entity.", _OF_ENTITY),
    "touch": EventKind("The player begins to touch an entity.", _OF_ENTITY),
    "area.entered": EventKind("The player enters a trigger body.", _OF_ENTITY),
    "area.left": EventKind("The player leaves a trigger body.", _OF_ENTITY),
    "pickup": EventKind("The player has taken a pickup.", (*_OF_ENTITY, "item", "count")),
    "harvest": EventKind("Something has been worked down, and has given its item.", (*_OF_ENTITY, "item", "count")),
    "opened": EventKind("A chest has been opened.", (*_OF_ENTITY, "item", "count")),
    "bought": EventKind("The player has bought something in a shop.", (*_OF_ENTITY, "item", "count", "price")),
    "sold": EventKind("The player has sold something to a shop.", (*_OF_ENTITY, "item", "count", "price")),
    "switched": EventKind("A switch or a plate has gone on or off.", (*_OF_ENTITY, "on")),
    "pushed": EventKind("A block has begun to move.", _OF_ENTITY),
    "item.used": EventKind("The player has used an equipped item.", ("item",)),
    "lifted": EventKind("The player has lifted something.", _OF_ENTITY),
    "thrown": EventKind("The player has thrown something.", _OF_ENTITY),
    "hooked": EventKind("A hook has caught on an entity.", _OF_ENTITY),
    "blast": EventKind("Something has exploded.", _OF_ENTITY),
    "door.locked": EventKind("A door, a chest, a crop or a thing to lift would not yield.", (*_OF_ENTITY, "needs")),
    "hurt": EventKind("An entity has taken damage.", (*_OF_ENTITY, "amount", "by")),
    "death": EventKind("An entity's health has run out.", (*_OF_ENTITY, "by")),
    ROOM_CLEARED: EventKind("The last enemy in the scene has died.", ("scene",)),
    "fell": EventKind("An entity has fallen into a pit, or out of the scene.", _OF_ENTITY),
    "tile.broken": EventKind("A tile, or a cell of a terrain, has been broken.", ("column", "row")),
    "checkpoint": EventKind("The player has reached a new checkpoint.", _OF_ENTITY),
    "respawn": EventKind("The player comes back to life."),
    "dialogue.ended": EventKind("A dialogue is over.", _OF_ENTITY),
    "timeline.ended": EventKind("A timeline has run to its end.", ("timeline",)),
    "timer": EventKind("A timer has run out.", ("timer",)),
    ACTION_PRESSED: EventKind("The player presses a key or a button for an action.", ("action",)),
    ACTION_RELEASED: EventKind("The player lets go of an action that they pressed.", ("action",)),
    "game.over": EventKind("The player has died for the last time."),
    "game.won": EventKind("The goal has first become true, or a win action has run."),
}
"""The events that the game sends by itself."""


class Rule(Identified):
    """An event, a condition and actions."""

    on: Annotated[Name, RefersTo("event")]
    """The event. An entity's own rules hear no event that is about another entity."""
    where: Condition = None
    """An expression that must be true."""
    once: Boolean = False
    """Whether it fires only the first time in a game."""
    do: tuple[Action, ...] = ()
    """The actions, in order."""
