"""Timelines: steps that take time, as in a cutscene."""

from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from doorsmith.model.logic.actions import ACTIONS, one_of
from doorsmith.model.schema.base import Boolean, Facing, Identified, Model, Name, RefersTo, Seconds, Speed, Target


class WaitStep(Identified):
    """Lets time pass."""

    wait: Seconds
    """How many seconds."""


class MoveStep(Identified):
    """Walks an entity along a route. If it is held up, it is set down at the end, so a timeline never hangs."""

    move: Target
    """Who walks."""
    to: Target
    """The place to walk to, or the entity to walk up to."""
    speed: Annotated[Speed, Field(gt=0)] = 3.0
    """Tiles a second."""


class FaceStep(Identified):
    """Turns an entity."""

    face: Target
    """Who turns."""
    to: Facing = "south"
    """The way it then faces."""


class PanStep(Identified):
    """Moves the camera. It goes back to the player when the timeline ends."""

    pan: Target
    """What to look at."""
    seconds: Seconds = 1.0
    """How long the move takes."""


STEPS: dict[str, type[Model]] = {"wait": WaitStep, "move": MoveStep, "face": FaceStep, "pan": PanStep, **ACTIONS}

if TYPE_CHECKING:
    Step = Identified
else:
    Step = one_of(STEPS, "a step")


class Timeline(Model):
    """Steps that run one after another. A scene's timeline pauses while the player is elsewhere."""

    holds_player: Boolean = True
    """Whether it is a cutscene: the player cannot move or be hurt, and brains rest."""
    owner: Annotated[Name | None, RefersTo("target")] = None
    """An entity without which it pauses. A wait keeps counting meanwhile."""
    steps: tuple[Step, ...] = ()
    """Waits, moves, pans and any action."""
