"""How a creature behaves."""

from typing import Annotated, Literal

from pydantic import Field

from doorsmith.model.logic.actions import Action
from doorsmith.model.schema.base import (
    PLAYER,
    Boolean,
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

Height = Annotated[Number, Field(ge=0, le=50)]


class Change(Model):
    """A way out of a state."""

    to: Annotated[Name, RefersTo("state")]
    """The state to change to."""
    when: Condition = None
    """It is taken only while this is true, such as distance(player) < 5."""
    after: Seconds = 0.0
    """It is not taken until the state has lasted this many seconds."""
    stopped: Boolean = False
    """It is taken only once the creature can go no further: it has arrived, landed from a hop, or hit a wall."""


class State(Model):
    """One thing that a creature can be doing."""

    name: Annotated[Name, RefersTo("state", writes=True)]
    """Unique in its brain."""
    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes when it is renamed."""
    acts: Literal["idle", "wander", "patrol", "chase", "flee", "hop", "charge", "crawl", "return"] = "idle"
    """How it moves. A chase goes round walls, a charge goes straight, and a crawl clings to walls and ceilings."""
    speed: Speed = 2.0
    """Tiles a second."""
    target: Target = PLAYER
    """What it chases, flees from, hops or charges at, or faces."""
    route: tuple[Target, ...] = ()
    """The places that it patrols, round and round. With none, it follows its drawn path, or else paces."""
    radius: Annotated[Number, Field(gt=0, le=1000)] = 4.0
    """How far it wanders from where it began, in tiles."""
    height: Height = 1.5
    """How high it hops, in tiles. From above, a higher hop lasts longer."""
    pause: Seconds = 0.0
    """Seconds that it waits after each hop, at each corner of its drawn path, or before it paces back."""
    sway: Annotated[Number, Field(ge=0, le=10)] = 0.0
    """How far it weaves to each side as it flies, in tiles. Not for one that falls."""
    faces: Boolean = False
    """Whether it turns to its target while it is idle."""
    clip: Annotated[Name | None, RefersTo("clip")] = None
    """A clip of its sprite to show, as a warning of what comes next."""
    at_health: Annotated[Number, Field(gt=0, le=1)] | None = None
    """Makes it the start of a phase: it is entered once, from any state, when health is down to this share."""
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
    jump: Height = 0.0
    """How high it jumps to get over walls and gaps, in tiles. Only for one that falls, as are the next two."""
    climbs: Boolean = False
    """Whether it takes ladders to where it is going."""
    drops: Boolean = False
    """Whether it steps off ledges, and down through platforms, where it would land safely."""

    @property
    def phases(self) -> list[State]:
        return [state for state in self.states if state.at_health]
