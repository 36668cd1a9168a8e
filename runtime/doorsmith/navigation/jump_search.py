"""Finding a way through a platformer scene, by trying short bursts of input on the game's own physics."""

import heapq
import math
from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from doorsmith.core.loop import TICK
from doorsmith.model.danger import Walker
from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Box, Point
from doorsmith.physics.platformer import COYOTE_TICKS, Course, PlatformerState, advance, steer

_BURST = 6
_STICKS: tuple[Point, ...] = ((1, 0), (-1, 0), (0, 0), (0, -1), (0, 1))
_EAGERNESS = 2.0  # any way will do, so the search leans towards the goal


class InputBurst(NamedTuple):
    stick: Point
    jump: bool
    """Whether the jump key is down."""
    ticks: int
    end: Point
    still_rising: bool


def find_inputs(
    start: PlatformerState,
    course: Course,
    walker: Walker,
    dangers: Sequence[Box],
    towards: Point,
    arrived: Callable[[Box], bool],
    most_tries: int,
    pause: Pause,
) -> list[InputBurst] | None:
    """A way to where `arrived` holds, that touches no danger. The player ends standing, if that can be done near by."""
    order = count()
    frontier: list[tuple[float, int, int, PlatformerState, tuple[InputBurst, ...]]] = [(0, next(order), 0, start, ())]
    seen, in_passing = {_key(start)}, None
    while frontier and len(seen) < most_tries:
        pause()
        _, _, spent, runner, moves = heapq.heappop(frontier)
        near = course._replace(boxes=[box for box in course.boxes if box.distance(runner.box) < 3])
        close = [box.grown(0.1) for box in dangers if box.distance(runner.box) < 3]
        for stick, jump in _choices(runner):
            after, ticks, passed = runner, 0, False
            while ticks < _BURST and not any(after.box.overlaps(box) for box in close if ticks):
                pressed = jump and not ticks and not runner.rising
                after = advance(steer(after, near, walker, stick, pressed, jump), near, walker.gravity, stick[1] > 0)
                ticks += 1
                passed = arrived(after.box)
                if passed and (after.coyote_ticks == COYOTE_TICKS or after.climbing):
                    return [*moves, InputBurst(stick, jump, ticks, after.box[:2], False)]
                if passed and in_passing is None:
                    in_passing = [*moves, InputBurst(stick, jump, ticks, after.box[:2], False)]
                    most_tries = min(most_tries, len(seen) + 300)
            if _key(after) not in seen and not any(after.box.overlaps(box) for box in close):
                seen.add(_key(after))
                left, cost = math.dist(after.box[:2], towards) / (walker.speed * TICK), spent + ticks + jump
                plan = (*moves, InputBurst(stick, jump, ticks, after.box[:2], after.rising))
                heapq.heappush(frontier, (cost + _EAGERNESS * left, next(order), cost, after, plan))
    return in_passing


def _choices(runner: PlatformerState) -> list[tuple[Point, bool]]:
    can_jump = runner.coyote_ticks or runner.climbing or runner.rising
    return [(stick, False) for stick in _STICKS] + [(stick, True) for stick in _STICKS[:3] if can_jump]


def _key(runner: PlatformerState) -> tuple[object, ...]:
    box = runner.box
    return (
        round(box.x * 3),
        round(box.y * 3),
        round(runner.vy / 4),
        runner.climbing,
        runner.rising,
        runner.coyote_ticks > 0,
    )
