"""The creatures whose velocities are yet to be chosen in this tick, so that it can be done for all at once."""

import numpy as np

from doorsmith.ecs.columns import Columns, Slots
from doorsmith.mechanics.ai.brain_memory import BrainMemory
from doorsmith.model.components.brain import State


class WalkQueue:
    def __init__(self) -> None:
        self._batches: list[Slots | list[int]] = []
        self._minds: list[tuple[int, State, BrainMemory]] = []

    def __bool__(self) -> bool:
        return bool(self._batches)

    def add(
        self, columns: Columns, slot: int, state: State, memory: BrainMemory, falling: bool, most_sleep: int
    ) -> None:
        """One that has just thought. `most_sleep` is the most ticks that it may sleep for."""
        columns.gait[slot] = *memory["home"], state.radius, state.speed, falling, most_sleep
        self._batches.append([slot])
        self._minds.append((slot, state, memory))

    def add_many(self, slots: Slots) -> None:
        """Some that go on as before. Their memories are not updated."""
        if len(slots):
            self._batches.append(slots)

    def take(self) -> tuple[Slots, list[tuple[int, State, BrainMemory]]]:
        """All the slots in order, and those that came through `add`. The queue is then empty."""
        taken = np.concatenate(self._batches), self._minds
        self._batches, self._minds = [], []
        return taken
