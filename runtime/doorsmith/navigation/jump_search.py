"""Finding a way through a platformer scene, by trying short bursts of input on the platformer controller."""

import heapq
import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from doorsmith.core.input import Action, Controls
from doorsmith.core.loop import TICK
from doorsmith.model.components.movement import Walker
from doorsmith.navigation.routes import Pause
from doorsmith.physics import platformer
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState

_BURST_TICKS = 6
_STICKS: tuple[Point, ...] = ((1, 0), (-1, 0), (0, 0), (0, -1), (0, 1))
_HEURISTIC_WEIGHT = 2.0  # any way will do, so the search leans towards the goal
_NEARBY = 3


class InputBurst(NamedTuple):
    stick: Point
    jump: bool
    """Whether the jump key is down."""
    ticks: int
    end: Point
    still_rising: bool


def find_inputs(
    start: PlatformerState,
    level: CollisionMap,
    abilities: Walker,
    dangers: Sequence[Box],
    towards: Point,
    arrived: Callable[[Box], bool],
    most_tries: int,
    pause: Pause,
) -> list[InputBurst] | None:
    """A way to where `arrived` holds, that touches no danger. The player ends standing, if that can be done near by."""
    order = count()
    frontier: list[tuple[float, int, int, PlatformerState, tuple[InputBurst, ...]]] = [(0, next(order), 0, start, ())]
    seen = {_key(start)}
    in_passing = None
    while frontier and len(seen) < most_tries:
        pause()
        _, _, spent, state, bursts = heapq.heappop(frontier)
        near = level.near(state.box, _NEARBY)
        close = [box.grown(0.1) for box in dangers if box.distance(state.box) < _NEARBY]
        for stick, jump in _choices(state):
            after = state
            ticks = 0
            while ticks < _BURST_TICKS and not any(after.box.overlaps(box) for box in close if ticks):
                after = platformer.step(after, _controls(stick, jump, not (ticks or state.rising)), abilities, near)
                ticks += 1
                if arrived(after.box):
                    found = [*bursts, InputBurst(stick, jump, ticks, after.box[:2], False)]
                    if after.on_ground or after.climbing:
                        return found
                    if in_passing is None:
                        in_passing = found
                        most_tries = min(most_tries, len(seen) + 300)
            if _key(after) not in seen and not any(after.box.overlaps(box) for box in close):
                seen.add(_key(after))
                cost = spent + ticks + jump
                ticks_left = math.dist(after.box[:2], towards) / (abilities.speed * TICK)
                plan = (*bursts, InputBurst(stick, jump, ticks, after.box[:2], after.rising))
                heapq.heappush(frontier, (cost + _HEURISTIC_WEIGHT * ticks_left, next(order), cost, after, plan))
    return in_passing


@cache
def _controls(stick: Point, jump: bool, is_new: bool) -> Controls:
    held = frozenset[Action](["jump"] if jump else [])
    return Controls(stick, held, held if is_new else frozenset())


def _choices(state: PlatformerState) -> list[tuple[Point, bool]]:
    can_jump = state.coyote_ticks or state.climbing or state.rising
    return [(stick, False) for stick in _STICKS] + [(stick, True) for stick in _STICKS[:3] if can_jump]


def _key(state: PlatformerState) -> tuple[object, ...]:
    """States with one key count as the same."""
    box = state.box
    return round(box.x * 3), round(box.y * 3), round(state.vy / 4), state.climbing, state.rising, state.coyote_ticks > 0
