"""Timelines: named lists of actions that take time, as in a cutscene."""

from typing import Annotated

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import Boolean, Model, Name, RefersTo


class Timeline(Model):
    """Steps that run one after another. A scene's timeline pauses while the player is elsewhere."""

    holds_player: Boolean = True
    """Whether it is a cutscene: the player cannot move or be hurt, and brains rest."""
    owner: Annotated[Name | None, RefersTo("target")] = None
    """An entity without which it pauses. A wait keeps counting meanwhile."""
    steps: tuple[Action, ...] = ()
    """The actions, in order."""
