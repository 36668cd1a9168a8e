"""Choosing where wanderers go next, for all those of a tick at once."""

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.ecs.columns import Slots
from doorsmith.mechanics.ai.ai_movement import COMPASS, GLANCE
from doorsmith.mechanics.movement.bodies import turn_all
from doorsmith.model.brain import State
from doorsmith.physics.bulk import SKIN
from doorsmith.scenes.stage import Stage
from doorsmith.scenes.state import Data

FOR_EVER = 1 << 40
"""The patience of a brain whose state has no changes, and no actions to repeat."""
_WAYS = np.array(COMPASS)
_SHORTEST_LEG, _LONGEST_LEG, _SHARE_OF_RESTS = 40, 110, 0.3
_SPAN_OF_A_SHARE = float(1 << 53)


class Wanderers:
    """Those who are due a new leg. Call `set_off` before anything else can draw from the scene's random source."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._slots: list[int] = []
        self._minds: dict[int, Data] = {}
        """By place in `_slots`, for those that are not roaming."""
        stage.world.events.on("storing", lambda _: self._write_minds(np.flatnonzero(stage.world.columns.roaming)))

    def enlist(self, slot: int, state: State, mind: Data, falling: bool, patience: int) -> None:
        """`patience` is the most ticks that it may sleep for."""
        stage, columns = self._stage, self._stage.world.columns
        columns.roam[slot] = *mind["home"], state.radius, state.speed, falling, patience
        if patience == FOR_EVER and stage.scene.movement != "platformer" and slot != stage.player.slot:
            columns.roaming[slot] = True
        else:
            self._minds[len(self._slots)] = mind
        self._slots.append(slot)

    def enlist_roamer(self, slot: int) -> None:
        """It goes on as before. Its mind is left behind, until that is wanted."""
        self._slots.append(slot)

    def release(self, slots: Slots) -> None:
        """These roamers go by their minds again."""
        self._write_minds(slots)
        self._stage.world.columns.roaming[slots] = False

    def set_off(self) -> None:
        """Each rests, or heads for a spot near its home, and sleeps until the leg is over."""
        if not self._slots:
            return
        slots, minds, self._slots, self._minds = np.array(self._slots), self._minds, [], {}
        stage, columns = self._stage, self._stage.world.columns
        table = columns.roam.take(slots, axis=0)
        homes, (radius, speed, falling, patience) = table[:, :2], table[:, 2:].T
        # Four draws each, in this order: recordings depend on it.
        length, direction, reach, mood = stage.scene.random._next_many(4 * len(slots)).reshape(-1, 4).T
        longest = (_SHORTEST_LEG + length % (_LONGEST_LEG - _SHORTEST_LEG + 1)).astype(np.float64)
        walks = (mood >> 11) / _SPAN_OF_A_SHARE >= _SHARE_OF_RESTS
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
        legs = np.where(walks, np.minimum(longest, np.maximum(GLANCE, ticks)), longest)
        ends = stage.state.tick + legs.astype(np.int64)
        wakes = stage.state.tick + np.maximum(1, np.minimum(legs, patience)).astype(np.int64)
        columns.wake[slots] = wakes
        for row, mind in minds.items():
            mind["until"], mind["wake"] = int(ends[row]), int(wakes[row])

    def _write_minds(self, slots: Slots) -> None:
        world = self._stage.world
        for entity, wake in zip(world.at_slots(slots.tolist()), world.columns.wake[slots].tolist(), strict=True):
            entity._notes["mind"].update(until=wake, wake=wake)
