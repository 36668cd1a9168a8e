"""Updating in bulk the creatures of a large scene that wander or chase, for as long as none of their changes is due."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.ecs.columns import Slots
from doorsmith.ecs.entity import Entity
from doorsmith.mechanics.ai.ai_movement import THINK_TICKS
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, BrainMemory
from doorsmith.mechanics.ai.crowd_chase import CrowdChase
from doorsmith.mechanics.ai.crowd_conditions import may_hold
from doorsmith.mechanics.ai.walk_queue import WalkQueue
from doorsmith.mechanics.ai.wandering import RandomWalks, choose_walks
from doorsmith.mechanics.base.live import ticks_in
from doorsmith.model.components.brain import Brain, State
from doorsmith.model.scene.tilemap import Mask
from doorsmith.scenes.context import RunContext

_FEW_HABITS = 3


class _Habit(NamedTuple):
    target: str | None
    """What they chase, or None if they wander."""
    conditions: tuple[str | None, ...]
    """Those of the state's changes."""


class Crowds:
    """While a creature has a habit, the times in its memory are stale, and the columns hold the true ones."""

    def __init__(self, context: RunContext) -> None:
        self.may_share_routes = True
        """False while a recording plays that was made without shared routes."""
        self.shares_routes = False
        """Whether chasers do in this tick."""
        self._context = context
        self._chase = CrowdChase(context)
        self._wanderers = WalkQueue()
        self._random_walks = RandomWalks()
        self._chasers: defaultdict[str, WalkQueue] = defaultdict(WalkQueue)
        self._habits = [_Habit(None, ())]
        """The first stands for none."""
        self._numbers: dict[_Habit, int] = {}
        columns = context.world.columns
        context.world.events.on("storing", lambda _: self._write_memories(np.flatnonzero(columns.habit).tolist()))

    def begin_tick(self) -> None:
        self.shares_routes = self.may_share_routes and self._chase.is_crowded()

    def add(self, entity: Entity, state: State, memory: BrainMemory, falling: bool, most_sleep: int) -> None:
        """Queue a wanderer that is due a new walk, or a chaser. `most_sleep` is the most ticks that it may sleep."""
        world = self._context.world
        target = state.target if state.acts == "chase" else None
        queue = self._wanderers if target is None else self._chasers[target]
        queue.add(world.columns, entity.slot, state, memory, falling, most_sleep)
        if not world.listing() and self._only_watches(entity, state, memory):
            habit = _Habit(target, tuple(change.when for change in state.changes))
            if habit not in self._numbers:
                self._numbers[habit] = len(self._habits)
                self._habits.append(habit)
            world.columns.habit[entity.slot] = self._numbers[habit]

    def may_think(self, due: Slots) -> Mask:
        """False for those that are sure to keep to their habits, as things now stand."""
        numbers = self._context.world.columns.habit[due]
        may: Mask = numbers == 0
        for number in self._habits_among(numbers):
            habit = self._habits[number]
            if not self._is_allowed(habit):
                may |= numbers == number
            elif habit.conditions:
                rows = (numbers == number).nonzero()[0]
                for condition in habit.conditions if len(rows) else ():
                    may[rows] |= may_hold(self._context, condition, due[rows])
        return may

    def must_think(self, entity: Entity) -> bool:
        context = self._context
        number = context.world.columns.habit.item(entity.slot)
        habit = self._habits[number]
        if not (number and self._is_allowed(habit)):
            return True
        return any(context.holds(condition, me=entity.id) for condition in habit.conditions)

    def carry_on(self, slots: Slots) -> None:
        """These are due, and keep to their habits."""
        if not len(slots):
            return
        columns = self._context.world.columns
        tick = self._context.state.tick
        if self.shares_routes:
            numbers = columns.habit[slots]
            wanders = np.ones(len(slots), np.bool_)
            for number in np.bincount(numbers).nonzero()[0].tolist():
                if (target := self._habits[number].target) is not None:
                    self._chasers[target].add_many(slots[numbers == number])
                    wanders &= numbers != number
            slots = slots[wanders]
        ends = columns.walk_ends[slots]
        columns.wake[slots] = np.minimum(ends, tick + THINK_TICKS)  # for those that only looked at their conditions
        self._wanderers.add_many(slots[ends <= tick])

    def steer_queued(self) -> None:
        """Call it before anything draws from the random source, or runs an action."""
        if self._wanderers:
            choose_walks(self._context, self._wanderers, self._random_walks)
        while self._chasers:
            self._chase.steer(*self._chasers.popitem())

    def release(self, slot: int) -> None:
        """It thinks for itself again."""
        columns = self._context.world.columns
        if columns.habit[slot]:
            self._write_memories([slot])
            columns.habit[slot] = 0

    def _habits_among(self, numbers: NDArray[np.int32]) -> Iterable[int]:
        """While there are few habits, it is quicker to take them all."""
        if len(self._habits) <= _FEW_HABITS:
            return range(1, len(self._habits))
        present: list[int] = np.bincount(numbers).nonzero()[0].tolist()
        return present

    def _is_allowed(self, habit: _Habit) -> bool:
        return self._context.scene.movement != "platformer" and (habit.target is None or self.shares_routes)

    def _only_watches(self, entity: Entity, state: State, memory: BrainMemory) -> bool:
        """Whether all that its thinking does from now on is to look at its changes' conditions."""
        context = self._context
        if context.scene.movement == "platformer" or entity is context.player or "think" in memory:
            return False
        age = context.state.tick - memory["since"]
        is_waiting = any(change.stopped or ticks_in(change.after) > age for change in state.changes)
        return not (is_waiting or state.repeat or entity[Brain].phases or (state.sway and state.acts == "chase"))

    def _write_memories(self, slots: list[int]) -> None:
        world = self._context.world
        columns = world.columns
        for slot, entity in zip(slots, world.at_slots(slots), strict=True):
            if memory := BRAIN_MEMORY.get(entity):
                memory["wake"] = columns.wake.item(slot)
                if self._habits[columns.habit.item(slot)].target is None:
                    memory["until"] = columns.walk_ends.item(slot)
