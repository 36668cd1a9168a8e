"""Ruling out a jump that only just fails, by following every flight tick by tick.

Up and down do not depend on the stick, so a state is a height and a speed, with every x that is possible then.
"""

import math
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import SKIN, Box
from doorsmith.physics.dash import dash_speed, dash_ticks
from doorsmith.physics.platformer import COYOTE_TICKS, JUMP_CUT, jump_speed
from doorsmith_editor.solver.reachability.side_view.flights import Flight, Range, Target, height_bound
from doorsmith_editor.solver.reachability.side_view.footholds import Foothold, Takeoff
from doorsmith_editor.solver.reachability.side_view.level import Kit, Level, Mark, meet

Spans = list[tuple[float, float]]
"""Stretches of x, from left to right."""
_MOST_STATES = 30_000
_SLOPE_MARGIN = 0.35
"""How far a slope may sink between two of its spots."""


class _State(NamedTuple):
    y: float
    vy: float
    coyote_ticks: int
    rising: bool = False
    air_jumps: int = 0
    dashes: int = 0
    dash_ticks: int = 0


def rules_out_landing(
    level: Level, kit: Kit, open_gates: frozenset[Mark], source: Foothold, found: Range, target: Foothold, pause: Pause
) -> bool:
    """`found` is the source's range."""
    takeoffs = _takeoffs_to_follow(level, source, found, lambda flight: target in flight.met)
    if takeoffs is None or target.platform is not None:
        return False
    flights = _ExactFlights(level, kit, open_gates)
    tops = [_top_of(each, target) for each in target.takeoffs]
    return all(flights.rules_out(each, top, not top.half_height, pause) for each in takeoffs for top in tops)


def rules_out_touch(
    level: Level,
    kit: Kit,
    open_gates: frozenset[Mark],
    source: Foothold,
    found: Range,
    box: Box,
    target: Target,
    pause: Pause,
) -> bool:
    """`target` is what the bound has to come near."""
    goal = Box(box.x, box.y, box.half_width + level.body.half_width, box.half_height + level.body.half_height)
    takeoffs = _takeoffs_to_follow(level, source, found, lambda flight: flight.comes_near(target))
    flights = _ExactFlights(level, kit, open_gates)
    return takeoffs is not None and all(flights.rules_out(each, goal, False, pause) for each in takeoffs)


def _takeoffs_to_follow(
    level: Level, source: Foothold, found: Range, may_succeed: Callable[[Flight], bool]
) -> list[Takeoff] | None:
    """Those that the bound does not rule out. None if there is one that cannot be followed.

    A flight that touches a slope, a platform, a ladder or the like goes on as one from there, which is judged apart.
    """
    own = len(source.takeoffs)
    if any(map(may_succeed, found.flights[own:])):
        return None
    left = [pair for pair in zip(source.takeoffs, found.flights, strict=False) if may_succeed(pair[1])]
    is_known = all(each.level_at is not None and not meet(flight.air, level.deflecting) for each, flight in left)
    return [each for each, _ in left] if is_known else None


def _top_of(part: Takeoff, ledge: Foothold) -> Box:
    """Where the player's middle is on coming to it. One with no height has to be fallen onto."""
    x, half_width = (part.left + part.right) / 2, (part.right - part.left) / 2 - 1e-5
    if part.level_at is not None and len(ledge.takeoffs) == 1:
        return Box(x, part.level_at, half_width, 0)
    lowest = max(y for at, y in ledge.spots if part.left <= at <= part.right) + _SLOPE_MARGIN * (part.level_at is None)
    return Box(x, (part.top + lowest) / 2, half_width, (lowest - part.top) / 2)


class _ExactFlights:
    def __init__(self, level: Level, kit: Kit, open_gates: frozenset[Mark]) -> None:
        self._level = level
        self._abilities = level.abilities(kit)
        self._rows = level.open_rows(open_gates)
        self._xs: list[float] = level.lattice.xs.tolist()
        self._spans: dict[int, Spans] = {}

    def rules_out(self, takeoff: Takeoff, goal: Box, lands: bool, pause: Pause) -> bool:
        """Whether no flight from a level ledge takes the player's middle into a box, or with `lands` onto it."""
        assert takeoff.level_at is not None
        first = _State(takeoff.level_at, 0.0, COYOTE_TICKS)
        known = {first: [(takeoff.left, takeoff.right)]}
        waiting = deque([first])
        for count in range(_MOST_STATES):
            if not waiting:
                return True
            if count % 256 == 0:
                pause()
            state = waiting.popleft()
            for choice, speed in self._choices(state):
                across = self._move_across(known[state], state.y, speed * TICK)
                for after, spans in self._move_down(choice, across):
                    is_at_height = state.y - SKIN <= goal.y <= after.y + SKIN and choice.vy >= 0 and after != first
                    is_level_with = (
                        abs((state.y + after.y) / 2 - goal.y) <= goal.half_height + abs(after.y - state.y) / 2
                    )
                    if (is_at_height if lands else is_level_with) and _meets(spans, goal):
                        return False
                    if after.coyote_ticks < COYOTE_TICKS and self._may_reach(after, spans, goal):
                        key = after._replace(y=round(after.y, 9), vy=round(after.vy, 9))
                        if (wider := _union([*known.get(key, ()), *spans])) != known.get(key):
                            waiting += [key] if key not in known or key not in waiting else []
                            known[key] = wider
        return False

    def _choices(self, state: _State) -> Iterator[tuple[_State, float]]:
        """The state after steering, and the greatest speed across. A dash is taken to end whenever that helps."""
        walker = self._level.walker
        air_jump, dash = self._abilities.air_jump, self._abilities.dash
        free = state._replace(dash_ticks=0, rising=state.rising and state.vy < 0)
        yield free, walker.speed
        if free.rising:
            yield free._replace(vy=free.vy * JUMP_CUT, rising=False), walker.speed
        if state.coyote_ticks and walker.jump:
            yield free._replace(vy=-jump_speed(walker.jump, walker.gravity), coyote_ticks=0, rising=True), walker.speed
        elif air_jump and state.air_jumps < air_jump.count:
            vy = -jump_speed(air_jump.height, walker.gravity)
            yield free._replace(vy=vy, coyote_ticks=0, rising=True, air_jumps=state.air_jumps + 1), walker.speed
        if dash and state.dash_ticks > 1:
            yield state._replace(dash_ticks=state.dash_ticks - 1), dash_speed(dash)
        is_on_ground = state.coyote_ticks == COYOTE_TICKS
        if dash and (is_on_ground or state.dashes < dash.in_air):
            dashes = state.dashes + (not is_on_ground)
            yield free._replace(vy=0.0, rising=False, dashes=dashes, dash_ticks=dash_ticks(dash)), dash_speed(dash)

    def _move_across(self, spans: Spans, y: float, step: float) -> Spans:
        rooms = self._room_at(y)
        return _union(
            [
                (max(left - step, low), min(right + step, high))
                for left, right in spans
                for low, high in rooms
                if left <= high + SKIN and right >= low - SKIN
            ]
        )

    def _move_down(self, state: _State, spans: Spans) -> Iterator[tuple[_State, Spans]]:
        """What lands is given with a whole coyote time. Platforms stop nothing, since Down drops through them."""
        walker = self._level.walker
        state = state._replace(coyote_ticks=max(state.coyote_ticks - 1, 0))
        if state.dash_ticks:
            yield state, spans
            return
        vy = min(state.vy + walker.gravity * TICK, walker.fall_speed)
        end = state.y + vy * TICK
        ys = self._level.ys
        if vy > 0:
            rows, way = range(bisect_left(ys, state.y - SKIN), bisect_left(ys, end)), 1
        else:
            rows, way = range(bisect_right(ys, state.y + SKIN) - 1, bisect_right(ys, end) - 1, -1), -1
        for row in rows:
            beyond = self._spans_of(self._rows[row] & self._rows[row + way]) if 0 <= row + way < len(ys) else []
            if stopped := _without(spans, beyond):
                yield state._replace(y=ys[row], vy=0.0, coyote_ticks=COYOTE_TICKS if vy > 0 else 0), stopped
            spans = [(max(a, c), min(b, d)) for a, b in spans for c, d in beyond if max(a, c) <= min(b, d) + SKIN]
        if spans:
            yield state._replace(y=end, vy=vy), spans

    def _may_reach(self, state: _State, spans: Spans, goal: Box) -> bool:
        """By the bound that ignores ceilings. It leaves only the flights that come close."""
        walker = self._level.walker
        air_jump, dash = self._abilities.air_jump, self._abilities.dash
        distance = min(max(left - goal.x, goal.x - right, 0) for left, right in spans) - goal.half_width
        rises = [walker.jump if state.coyote_ticks else min(state.vy, 0) ** 2 / (2 * walker.gravity)]
        rises += [air_jump.height] * (air_jump.count - state.air_jumps) if air_jump else []
        dashes = dash.in_air - state.dashes + (state.dash_ticks > 1) if dash else 0
        seconds = np.asarray((distance - (dash.distance * dashes if dash else 0)) / walker.speed)
        return bool(state.y - height_bound(walker, rises, len(rises) + dashes, seconds) <= goal.y + goal.half_height)

    def _room_at(self, y: float) -> Spans:
        ys = self._level.ys
        above, below = max(bisect_right(ys, y + SKIN) - 1, 0), min(bisect_left(ys, y - SKIN), len(ys) - 1)
        return self._spans_of(self._rows[above] & self._rows[below])

    def _spans_of(self, bits: int) -> Spans:
        if bits not in self._spans:
            edges = bits ^ bits << 1
            columns = [at for at in range(edges.bit_length()) if edges >> at & 1]
            self._spans[bits] = [
                (self._xs[a], self._xs[b - 1]) for a, b in zip(columns[::2], columns[1::2], strict=True)
            ]
        return self._spans[bits]


def _meets(spans: Spans, goal: Box) -> bool:
    return any(left <= goal.x + goal.half_width and right >= goal.x - goal.half_width for left, right in spans)


def _union(spans: Sequence[tuple[float, float]]) -> Spans:
    joined: Spans = []
    for left, right in sorted(spans):
        if joined and left <= joined[-1][1] + SKIN:
            joined[-1] = joined[-1][0], max(right, joined[-1][1])
        else:
            joined.append((left, right))
    return joined


def _without(spans: Spans, others: Spans) -> Spans:
    gaps = zip([-math.inf, *(right for _, right in others)], [*(left for left, _ in others), math.inf], strict=True)
    return [
        (max(left, low), min(right, high))
        for low, high in gaps
        for left, right in spans
        if left < high - SKIN / 2 and right > low + SKIN / 2
    ]
