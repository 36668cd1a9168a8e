"""How long a timer or a wait lasts."""

from collections import defaultdict
from typing import Any, NamedTuple

from doorsmith.model.logic.actions import TimerAction, WaitStep
from doorsmith.model.logic.flow import branches
from doorsmith.model.schema.references import find_references
from doorsmith_editor.solver.model.facts import Fact, FactTable
from doorsmith_editor.solver.model.world import SolverWorld


class Countdown(NamedTuple):
    """A fact keeps this value for so many seconds after it was last given it."""

    fact: Fact
    value: Any
    shortest: float
    longest: float


def countdowns(world: SolverWorld, facts: FactTable, among: list[Fact]) -> list[Countdown]:
    found = []
    times = _times_of_timers(world) if any(fact[0] == "timer" for fact in among) else {}
    for fact in among:
        if fact[0] == "timer" and (seconds := times.get(fact[1])):
            found.append(Countdown(fact, True, min(seconds), max(seconds)))
        elif fact[0] == "timeline":
            waits = ((place, _wait_at(world, facts, fact, place)) for place in facts.values(fact) if place)
            found += (Countdown(fact, place, wait, wait) for place, wait in waits if wait)
    return found


def _times_of_timers(world: SolverWorld) -> dict[str, list[float]]:
    times = defaultdict(list)
    for holder in (each.holder for model in world.models() for each in find_references(model)):
        if isinstance(holder, TimerAction) and holder.seconds:
            times[holder.timer].append(holder.seconds)
    return times


def _wait_at(world: SolverWorld, facts: FactTable, cursor: Fact, place: Any) -> float | None:
    """None for another kind of step, and in a timeline that holds the player or that can pause."""
    if name := cursor[2]:
        timeline = (world.scenes[cursor[1]].model if cursor[1] else world.game).timelines[name]
        if timeline.holds_player or timeline.owner:
            return None
    step = (timeline.steps if name else facts.waiting_lists[cursor[4]].actions)[place.frames[0][1] :][:1]
    for branch, index in place.frames[1:]:
        step = branches(step[0], world.game.routines)[branch][index:][:1]
    return step[0].wait if step and isinstance(step[0], WaitStep) else None
