"""Choosing where wanderers go next, for all those of a tick at once."""

import numpy as np

from doorsmith.core.random_source import RandomSource, bits_after, position_after
from doorsmith.ecs.columns import Floats
from doorsmith.mechanics.ai.ai_movement import COMPASS, THINK_TICKS
from doorsmith.mechanics.ai.walk_queue import WalkQueue
from doorsmith.mechanics.movement.bodies import head_all_along
from doorsmith.scenes.context import RunContext

_WAYS_X, _WAYS_Y = np.array(COMPASS).T.copy()
_SHORTEST_WALK = 40
_LONGEST_WALK = 110
_SHARE_OF_RESTS = 0.3
_SPAN_OF_A_SHARE = float(1 << 53)
_DRAWS = 4
_MOST_AHEAD = 2048


class RandomWalks:
    """Makes walks from random numbers, in batches ahead of need, since each NumPy call has a large fixed cost."""

    def __init__(self) -> None:
        self._ahead = np.zeros((5, 0))
        self._position: int | None = None
        """The random source's position at the first walk in `_ahead`. If anything else draws, they are made again."""
        self._made = 0

    def take(self, source: RandomSource, count: int) -> Floats:
        """Rows of the most ticks, 1 for a walk and 0 for a rest, the way's x and y, and the share of the radius."""
        position = source.skip(_DRAWS * count)
        if position != self._position or self._ahead.shape[1] < count:
            self._made = max(count, min(2 * self._made, _MOST_AHEAD)) if position == self._position else count
            self._ahead = _walks_after(position, self._made)
        self._position = position_after(position, _DRAWS * count)
        taken, self._ahead = self._ahead[:, :count], self._ahead[:, count:]
        return taken


def _walks_after(position: int, count: int) -> Floats:
    # Four draws each, in this order: recordings depend on it.
    length, direction, reach, rest = bits_after(position, _DRAWS * count).reshape(-1, _DRAWS).T
    longest = _SHORTEST_WALK + length % (_LONGEST_WALK - _SHORTEST_WALK + 1)
    walks = (rest >> 11) / _SPAN_OF_A_SHARE >= _SHARE_OF_RESTS
    way = (direction % len(COMPASS)).astype(np.intp)
    return np.array((longest, walks, _WAYS_X[way], _WAYS_Y[way], (reach >> 11) / _SPAN_OF_A_SHARE), np.float64)


def choose_walks(context: RunContext, queue: WalkQueue, random_walks: RandomWalks) -> None:
    """Each rests, or heads for a spot near its home. Call it before anything else draws from the random source."""
    slots, minds = queue.take()
    columns = context.world.columns
    home_x, home_y, radius, speed, falling, most_sleep = columns.gait.take(slots, axis=0).T
    longest, walks, way_x, way_y, reach = random_walks.take(context.scene.random, len(slots))
    far = radius * reach
    here = columns.position.take(slots, axis=0)
    x, y = home_x + way_x * far - here[:, 0], home_y + way_y * far - here[:, 1]
    if context.scene.movement == "platformer":
        fallers = slots[falling > 0]
        fall_speeds = columns.velocity[fallers, 1]
        y[falling > 0] = 0
        ticks = head_all_along(columns, slots, x, y, speed * walks)
        columns.velocity[fallers, 1] = fall_speeds
    else:
        ticks = head_all_along(columns, slots, x, y, speed * walks)
    legs = np.where(walks, np.minimum(longest, np.maximum(THINK_TICKS, ticks)), longest)
    columns.walk_ends[slots] = context.state.tick + legs
    columns.wake[slots] = context.state.tick + np.maximum(1, np.minimum(legs, most_sleep))
    for slot, _, memory in minds:
        memory["until"], memory["wake"] = columns.walk_ends.item(slot), columns.wake.item(slot)
