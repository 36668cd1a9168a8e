"""Choosing where wanderers go next, for all those of a tick at once."""

import numpy as np

from doorsmith.mechanics.ai.ai_movement import COMPASS, THINK_TICKS
from doorsmith.mechanics.ai.walk_queue import WalkQueue
from doorsmith.mechanics.movement.bodies import head_all_along
from doorsmith.scenes.context import RunContext

_WAYS_X, _WAYS_Y = np.array(COMPASS).T.copy()
_SHORTEST_WALK = 40
_LONGEST_WALK = 110
_SHARE_OF_RESTS = 0.3
_SPAN_OF_A_SHARE = float(1 << 53)


def choose_walks(context: RunContext, queue: WalkQueue) -> None:
    """Each rests, or heads for a spot near its home. Call it before anything else draws from the random source."""
    slots, minds = queue.take()
    columns = context.world.columns
    home_x, home_y, radius, speed, falling, most_sleep = columns.gait.take(slots, axis=0).T
    # Four draws each, in this order: recordings depend on it.
    length, direction, reach, rest = context.scene.random.next_bits(4 * len(slots)).reshape(-1, 4).T
    longest = (_SHORTEST_WALK + length % (_LONGEST_WALK - _SHORTEST_WALK + 1)).astype(np.float64)
    walks = (rest >> 11) / _SPAN_OF_A_SHARE >= _SHARE_OF_RESTS
    way = (direction % len(COMPASS)).astype(np.intp)
    far = radius * ((reach >> 11) / _SPAN_OF_A_SHARE)
    here = columns.position.take(slots, axis=0)
    x, y = home_x + _WAYS_X[way] * far - here[:, 0], home_y + _WAYS_Y[way] * far - here[:, 1]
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
