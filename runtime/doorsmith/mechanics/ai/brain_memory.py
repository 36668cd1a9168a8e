"""What a creature's brain remembers between two updates."""

from typing import Annotated, Any, Literal, Required, cast

from pydantic import AfterValidator, ConfigDict, Field, with_config
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from doorsmith.model.components.brain import State
from doorsmith.model.schema.base import Boolean, Integer
from doorsmith.scenes.state_fields import Real, StateField, Tally

_Point = Annotated[list[Real], Field(min_length=2, max_length=2)]


@with_config(ConfigDict(extra="forbid"))
class BrainMemory(TypedDict, total=False):
    """Times are ticks."""

    home: Required[_Point]
    """Where it first woke. It wanders round there."""
    wake: Required[Tally]
    """When it next thinks."""
    state: str
    """The identity of its brain's state, so that a save survives a renaming."""
    since: Tally
    acted: Tally
    """When it entered the state, and when it last ran the state's actions."""
    leg: Tally
    """Which place of its patrol it is heading for."""
    until: Tally
    """When its present wander ends."""
    route: list[_Point]
    replan: Tally
    """The corners of its way round walls, and when it looks for a new one."""
    think: Tally
    """When it next looks at its changes, if it is steered at every tick meanwhile."""
    rest: Tally
    """When its pause ends."""
    retry: Tally
    """When it next looks for a jump, after finding none."""
    stopped: Boolean
    """It can go no further. Only a state with a change that asks for this keeps it."""
    way: _Point
    """The direction of a charge, or of a hop seen from above."""
    leap: Real
    spot: Real
    """The x that it steers for in the air, and the x that it wanders to."""
    grip: Annotated[Integer, Field(ge=0, le=3)]
    hand: Literal[-1, 1]
    clings: Boolean
    """A crawler's: the side that its wall is on, as an index of `FACINGS`; which way round; whether it touches."""
    phase: Real
    """The share of health at which its latest phase began."""


_STATE_KEYS = ("until", "route", "replan", "think", "rest", "retry", "stopped", "way", "spot", "grip", "hand", "clings")
"""What it forgets when it enters a state. It keeps `leap`, so as to finish a jump."""


def forget_state(memory: BrainMemory) -> None:
    for key in _STATE_KEYS:
        cast(dict[str, Any], memory).pop(key, None)


def note_stopped(state: State, memory: BrainMemory, stopped: bool = True) -> None:
    if stopped != memory.get("stopped", False) and any(change.stopped for change in state.changes):
        memory["stopped"] = stopped
        memory.pop("think", None)


def current_state(states: tuple[State, ...], memory: BrainMemory | None) -> State | None:
    identity = memory.get("state") if memory else None
    for state in states:
        if state.identity == identity:
            return state
    return None


def _whole(memory: BrainMemory) -> BrainMemory:
    if not memory.keys() >= {"state", "since", "acted"} or ("route" in memory and "replan" not in memory):
        raise ValueError("a part of a brain's memory is missing")
    return memory


def _shifted(memory: dict[str, Any], x: float, y: float) -> dict[str, Any]:
    return {key: memory[key] for key in memory if key not in ("route", "leap", "spot")} | {
        "home": [memory["home"][0] + x, memory["home"][1] + y]
    }


BRAIN_MEMORY = StateField[BrainMemory | None](
    "mind", Annotated[BrainMemory, AfterValidator(_whole)], None, shifted=_shifted
)
