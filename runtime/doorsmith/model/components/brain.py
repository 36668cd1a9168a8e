"""How a creature behaves."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import (
    PLAYER,
    Condition,
    Model,
    Name,
    Number,
    RefersTo,
    Seconds,
    Speed,
    Target,
    UidText,
)


class Change(Model):
    """A way out of a state."""

    to: Annotated[Name, RefersTo("state")]
    """The state to change to."""
    when: Condition = None
    """It is taken only while this is true, such as distance(player) < 5."""
    after: Seconds = 0.0
    """It is not taken until the state has lasted this many seconds."""


class State(Model):
    """One thing that a creature can be doing."""

    name: Annotated[Name, RefersTo("state", writes=True)]
    """Unique in its brain."""
    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes when it is renamed."""
    acts: Literal["idle", "wander", "patrol", "chase", "flee"] = "idle"
    """How it moves. A chase goes round walls."""
    speed: Speed = 2.0
    """Tiles a second."""
    target: Target = PLAYER
    """What it chases, or flees from."""
    route: tuple[Target, ...] = ()
    """The places that it patrols, round and round. With none, it paces between obstacles, the way it faces."""
    radius: Annotated[Number, Field(gt=0, le=1000)] = 4.0
    """How far it wanders from where it began, in tiles."""
    do: tuple[Action, ...] = ()
    """What it does on entering the state."""
    repeat: Seconds = 0.0
    """Seconds after which it does those actions again, and so on. 0 is never."""
    changes: tuple[Change, ...] = ()
    """The first that holds is taken. They are looked at ten times a second."""

    @property
    def identity(self) -> str:
        return self.uid or self.name


class Brain(Model):
    """A state machine that moves its entity. It begins in the first state."""

    states: tuple[State, ...] = (State.model_construct(name="wander", acts="wander"),)
    """What it can be doing."""
