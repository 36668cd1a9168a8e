"""Choosing where wanderers go next, for all those of a tick at once."""

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Slots
from doorsmith.mechanics.ai.ai_movement import COMPASS, THINK_TICKS
from doorsmith.mechanics.ai.brain_memory import BRAIN_MEMORY, BrainMemory
from doorsmith.mechanics.movement.bodies import turn_all
from doorsmith.model.components.brain import State
from doorsmith.physics.box import SKIN
from doorsmith.scenes.context import RunContext

FOR_EVER = 1 << 40
"""The longest sleep of a brain whose state has no changes, and no actions to repeat."""
_WAYS = np.array(COMPASS)
_SHORTEST_WALK = 40
_LONGEST_WALK = 110
_SHARE_OF_RESTS = 0.3
_SPAN_OF_A_SHARE = float(1 << 53)


class Wanderers:
    """The creatures that are due a new walk. Call `choose_walks` before anything else draws from the random source."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._slots: list[int] = []
        self._memories: dict[int, BrainMemory] = {}
        """By place in `_slots`, for those that are not roaming."""
        context.world.events.on(
            "storing", lambda _: self._write_memories(np.flatnonzero(context.world.columns.roaming))
        )

    def add(self, slot: int, state: State, memory: BrainMemory, falling: bool, most_sleep: int) -> None:
        """`most_sleep` is the most ticks that it may sleep for."""
        context = self._context
        columns = self._context.world.columns
        columns.roam[slot] = *memory["home"], state.radius, state.speed, falling, most_sleep
        if most_sleep == FOR_EVER and context.scene.movement != "platformer" and slot != context.player.slot:
            columns.roaming[slot] = True
        else:
            self._memories[len(self._slots)] = memory
        self._slots.append(slot)

    def add_roamer(self, slot: int) -> None:
        """It goes on as before. Its memory is not updated until something reads it."""
        self._slots.append(slot)

    def release(self, slots: Slots) -> None:
        """These roamers are stepped one by one again."""
        self._write_memories(slots)
        self._context.world.columns.roaming[slots] = False

    def choose_walks(self) -> None:
        """Each rests, or heads for a spot near its home, and sleeps until the walk is over."""
        if not self._slots:
            return
        slots = np.array(self._slots)
        memories = self._memories
        self._slots = []
        self._memories = {}
        context = self._context
        columns = self._context.world.columns
        table = columns.roam.take(slots, axis=0)
        homes, (radius, speed, falling, most_sleep) = table[:, :2], table[:, 2:].T
        # Four draws each, in this order: recordings depend on it.
        length, direction, reach, rest = context.scene.random.next_bits(4 * len(slots)).reshape(-1, 4).T
        longest = (_SHORTEST_WALK + length % (_LONGEST_WALK - _SHORTEST_WALK + 1)).astype(np.float64)
        walks = (rest >> 11) / _SPAN_OF_A_SHARE >= _SHARE_OF_RESTS
        spots = homes + _WAYS[direction % len(_WAYS)] * (radius * ((reach >> 11) / _SPAN_OF_A_SHARE))[:, None]
        x, y = (spots - columns.position.take(slots, axis=0)).T
        y[falling > 0] = 0
        distance = np.sqrt(x * x + y * y)
        going = walks & (speed > 0) & (distance > SKIN)
        with np.errstate(all="ignore"):  # as `head_for` does: the pace that lands on the spot after whole ticks
            ticks = np.where(going, np.ceil(distance / (speed * TICK) - 1e-6), 0)
            x, y = (np.where(ticks > 0, side / (ticks * TICK) + 0.0, 0) for side in (x, y))
        columns.velocity[slots, 0] = x
        columns.velocity[slots, 1] = np.where(falling, columns.velocity[slots, 1], y)
        turn_all(columns, slots, x, y)
        legs = np.where(walks, np.minimum(longest, np.maximum(THINK_TICKS, ticks)), longest)
        ends = context.state.tick + legs.astype(np.int64)
        wakes = context.state.tick + np.maximum(1, np.minimum(legs, most_sleep)).astype(np.int64)
        columns.wake[slots] = wakes
        for row, memory in memories.items():
            memory["until"], memory["wake"] = int(ends[row]), int(wakes[row])

    def _write_memories(self, slots: Slots) -> None:
        world = self._context.world
        for entity, wake in zip(world.at_slots(slots.tolist()), world.columns.wake[slots].tolist(), strict=True):
            if memory := BRAIN_MEMORY.get(entity):
                memory["until"] = memory["wake"] = wake
