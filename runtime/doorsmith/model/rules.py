"""Rules: when an event happens and a condition holds, do some actions."""

from typing import Annotated

from pydantic import Discriminator, Tag

from doorsmith.model.base import Model, Name, Names


class SpawnAction(Model):
    """Makes an entity in the current scene."""

    spawn: Annotated[Name, Names("archetype")]
    """The archetype to make."""
    at: Annotated[Name | None, Names("target")] = None
    """The place or entity to make it at. The scene's spawn if not given."""


class TravelAction(Model):
    """Takes the player to a scene."""

    travel: Annotated[Name, Names("scene")]
    """The scene to go to."""
    at: Annotated[Name | None, Names("target")] = None
    """Where the player comes out. That scene's spawn if not given."""


ACTION_KEYS = ("spawn", "travel")


def _action_key(value: object) -> str | None:
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return next((key for key in ACTION_KEYS if key in fields), None)


Action = Annotated[
    Annotated[SpawnAction, Tag("spawn")] | Annotated[TravelAction, Tag("travel")],
    Discriminator(
        _action_key,
        custom_error_type="unknown_action",
        custom_error_message=f"an action needs one of the keys {', '.join(map(repr, ACTION_KEYS))}",
    ),
]


class Rule(Model):
    """An event, a condition and actions."""

    on: Name
    """The event's name, such as scene.entered."""
    where: str | None = None
    """An expression that must be true."""
    do: tuple[Action, ...] = ()
    """The actions, in order."""
