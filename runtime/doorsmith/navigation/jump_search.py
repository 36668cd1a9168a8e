"""Finding a way through a platformer scene, by trying short bursts of input on the platformer controller."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from doorsmith.core.input import DASH, Action, Controls
from doorsmith.core.loop import TICK
from doorsmith.navigation.cell_routes import follow_cells
from doorsmith.navigation.forecast import LONGEST_BURST, Forecast, Moment, Surroundings
from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Box, Point
from doorsmith.physics.casts import swept
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.platformer import PlatformerState, has_momentum
from doorsmith.physics.surfaces import surface_of

_STILL: Point = (0, 0)
_STICKS: tuple[Point, ...] = ((1, 0), (-1, 0), _STILL, (0, -1), (0, 1))
_HEURISTIC_WEIGHT = 2.0  # any way will do, so the search leans towards the goal
_SLOWNESS_OF_WATER = 2
_DASH_COST = 30  # so that it walks where it can
_LEAST_PROGRESS = 0.01
_REVISIT_COST = 4
_MOST_CELLS_MEASURED = 20_000
_LONGEST_FLIGHT = 20
_LONGEST_WAIT = 600
"""Both in bursts."""
_TIMING_RANGE = 6.0
_TIMING_RANGE_IN_THE_AIR = 3.0
"""Within these distances of a platform, the same spot at another time counts as another state."""


class InputBurst(NamedTuple):
    stick: Point
    jump: bool
    """Whether the jump key is down."""
    dash: bool
    """Whether it begins with a press of dash."""
    ticks: int
    end: Point
    still_rising: bool

    def controls(self, was_rising: bool) -> list[Controls]:
        """For each of its ticks."""
        choice = _Choice(*self[:3])
        return [_controls(choice, tick == 0, tick == 0 and not was_rising) for tick in range(self.ticks)]


class _Choice(NamedTuple):
    stick: Point
    jump: bool = False
    dash: bool = False


class _Node(NamedTuple):
    moment: Moment
    cost: int = 0
    burst: InputBurst | None = None
    parent: "_Node | None" = None

    def plan(self) -> list[InputBurst]:
        bursts = []
        node: _Node | None = self
        while node and node.burst:
            bursts.append(node.burst)
            node = node.parent
        return bursts[::-1]


class _Effort(NamedTuple):
    steps_a_tile: int
    """Positions that round to the same step count as one."""
    ground_ticks: int
    """The length of a burst on the ground, and so the narrowest window for a jump that it is sure to find."""
    is_thorough: bool
    """Whether it follows each jump to its end, jumps at the last moment, waits, and favours places that are new."""
    ticks_a_try: float
    """It simulates no more than this many ticks for each try that it is allowed."""


_QUICK = _Effort(3, LONGEST_BURST, False, math.inf)
_TIMED = _Effort(3, LONGEST_BURST, True, 30)
_FINE = _Effort(5, 3, True, 15)


def find_inputs(
    forecast: Forecast,
    towards: Point,
    arrived: Callable[[Box], bool],
    most_tries: int,
    pause: Pause,
    looks_twice: bool = True,
) -> list[InputBurst] | None:
    """A way to where `arrived` holds, that touches no danger. The player ends standing, if that can be done near by.

    With `looks_twice`, it waits for platforms, and a finer search follows one that fails.
    """
    if _has_ladders_or_water(forecast.level) and (ticks := follow_cells(forecast, towards, arrived)):
        return [_burst_of(controls, moment) for controls, moment in ticks]
    if plan := _run_straight(forecast, towards, arrived):
        return plan
    is_timed = looks_twice and any(each.timetable or each.crumble for each in forecast.platforms)
    for effort in (_TIMED if is_timed else _QUICK, _FINE)[: 1 + looks_twice]:
        if (plan := _Search(forecast, effort, towards, arrived, most_tries).run(pause)) is not None:
            return plan
    return None


class _Search:
    """Weighted A* over states that are rounded, so that near ones count as the same."""

    def __init__(
        self, forecast: Forecast, effort: _Effort, towards: Point, arrived: Callable[[Box], bool], most_tries: int
    ) -> None:
        self._forecast = forecast
        self._effort = effort
        self._towards = towards
        self._arrived = arrived
        self._most_tries = most_tries
        self._ticks_left = most_tries * effort.ticks_a_try
        self._distances = _distances_from(towards, forecast.level, min(4 * most_tries, _MOST_CELLS_MEASURED))
        self._farthest = max(self._distances.values(), default=0)
        walker, geometry = forecast.walker, forecast.level.geometry
        self._has_momentum = has_momentum(walker) or bool(geometry and geometry.changes_movement)
        self._has_water = _has_water(forecast.level)
        self._has_platform_shapes = any(each.kind == "platform" for each in (geometry.kinds if geometry else ()))
        self._weight = _HEURISTIC_WEIGHT * (_SLOWNESS_OF_WATER if self._has_water else 1)
        self._order = count()
        self._frontier: list[tuple[float, int, _Node]] = [(0, next(self._order), _Node(forecast.start))]
        self._seen = {self._key(forecast.start)}
        self._visits = Counter[object]()
        self._found: _Node | None = None
        self._in_passing: _Node | None = None

    def run(self, pause: Pause) -> list[InputBurst] | None:
        while self._frontier and len(self._seen) < self._most_tries and self._ticks_left > 0:
            pause()
            node = heapq.heappop(self._frontier)[-1]
            near = self._forecast.around(node.moment)
            for choice in self._choices(node.moment.player):
                self._try(node, choice, near)
                if self._found:
                    return self._found.plan()
        return self._in_passing.plan() if self._in_passing else None

    def _choices(self, state: PlatformerState) -> Iterator[_Choice]:
        abilities = self._forecast.abilities
        has_foothold = state.on_ground or state.climbing or state.swimming
        yield from map(_Choice, _STICKS if self._may_go_up_or_down(state) else _STICKS[:3])
        can_jump = has_foothold or state.coyote_ticks or state.rising or state.wall_ticks
        if can_jump or (abilities.air_jump and state.air_jumps < abilities.air_jump.count):
            yield from (_Choice(stick, jump=True) for stick in _STICKS[:3])
        is_rested = not (state.dash_ticks or state.dash_rest)
        if abilities.dash and is_rested and (has_foothold or state.air_dashes < abilities.dash.in_air):
            yield from (_Choice(stick, dash=True) for stick in _STICKS[:2])

    def _may_go_up_or_down(self, state: PlatformerState) -> bool:
        """False only where up and down are sure to do nothing."""
        forecast = self._forecast
        level = forecast.level
        if any(each.one_way for each in forecast.platforms):
            return True
        around = state.box.grown(forecast.reach)
        if geometry := level.geometry:
            around = around.grown(max(abs(state.vx), abs(state.vy)) * LONGEST_BURST * TICK)
            bounds = swept(around, 0, 0)
            if self._has_platform_shapes and any(each.kind == "platform" for each in geometry.pieces(*bounds)):
                return True
            if self._has_water and any(surface_of(each).water for each in geometry.parts(*bounds)):
                return True
        columns, rows = around.cells()
        window = slice(max(rows.start, 0), rows.stop), slice(max(columns.start, 0), columns.stop)
        return any(cells is not None and cells[window].any() for cells in (level.ladders, level.platforms))

    def _try(self, start: _Node, choice: _Choice, near: Surroundings) -> None:
        node = self._burst(start, choice, near)
        if node is None:
            return
        is_new = self._offer(node)
        if not self._effort.is_thorough:
            return
        if choice.dash or (choice.jump and not start.moment.player.rising):
            self._follow_flight(node, choice.stick)
        elif not (is_new or choice.jump) and choice.stick[1] == 0:
            self._persist(start, node, choice)

    def _follow_flight(self, node: _Node, stick: Point) -> None:
        """On to the landing, even through states that look like known ones, since a hair may decide it."""
        for _ in range(_LONGEST_FLIGHT):
            state = node.moment.player
            if self._found or state.climbing or state.swimming or (state.on_ground and not state.dash_ticks):
                return
            if (after := self._burst(node, _Choice(stick, state.rising), self._forecast.around(node.moment))) is None:
                return
            self._offer(node := after)

    def _persist(self, start: _Node, node: _Node, choice: _Choice) -> None:
        """Keep on until something has changed enough to count: a slow start, or a wait for a platform."""
        key = self._key(start.moment)
        box = start.moment.player.box
        waits = choice.stick == _STILL and any(
            each.extent.distance(box) < _TIMING_RANGE for each in self._forecast.platforms
        )
        before = start.moment
        for _ in range(_LONGEST_WAIT):
            is_changing = node.moment != before if waits else node.moment.player != before.player
            if self._found or not is_changing or self._key(node.moment) != key:
                break
            before = node.moment
            if (after := self._burst(node, choice, self._forecast.around(before))) is None:
                return
            node = after
        self._offer(node)

    def _burst(self, start: _Node, choice: _Choice, near: Surroundings) -> _Node | None:
        """None if it comes to harm."""
        forecast = self._forecast
        moment = start.moment
        first = moment.player
        is_walking = first.on_ground and not (choice.jump or choice.dash)
        for ticks in range(1, (self._effort.ground_ticks if is_walking else LONGEST_BURST) + 1):
            if ticks <= 2:  # only the first tick has presses
                controls = _controls(choice, ticks == 1, ticks == 1 and not first.rising)
            self._ticks_left -= 1
            if (after := forecast.step(moment, controls, near)) is None:
                return None
            moment, state = after, after.player
            if self._arrived(state.box):
                self._note_arrival(_child(start, choice, ticks, moment, still_rising=False))
            if self._found or forecast.is_in_danger(moment, near):
                return None
            is_last_chance = state.coyote_ticks == 1
            is_at_the_top = choice.jump and not state.rising
            if self._effort.is_thorough and (is_last_chance or is_at_the_top):
                break
        return _child(start, choice, ticks, moment, moment.player.rising)

    def _note_arrival(self, node: _Node) -> None:
        state = node.moment.player
        if state.on_ground or state.climbing or state.swimming:
            self._found = node
        elif self._in_passing is None:
            self._in_passing = node
            self._most_tries = min(self._most_tries, len(self._seen) + 300)

    def _offer(self, node: _Node) -> bool:
        """Gives whether its state is a new one."""
        if (key := self._key(node.moment)) in self._seen:
            return False
        self._seen.add(key)
        state = node.moment.player
        cell = math.floor(state.box.x), math.floor(state.box.y)
        distance = max(math.dist(state.box[:2], self._towards), self._distances.get(cell, self._farthest) - 1)
        ticks_left = distance / (self._forecast.walker.speed * TICK)
        priority = node.cost + self._weight * ticks_left
        if self._effort.is_thorough:  # or it would try every timing in a dead end near the goal, before any other way
            spot = cell, state.coyote_ticks > 0
            self._visits[spot] += 1
            priority += _REVISIT_COST * self._visits[spot] * (1 if state.coyote_ticks else 4)
        heapq.heappush(self._frontier, (priority, next(self._order), node))
        return True

    def _key(self, moment: Moment) -> tuple[object, ...]:
        """States with one key count as the same."""
        state = moment.player
        steps = self._effort.steps_a_tile
        is_last_chance = self._effort.is_thorough and state.coyote_ticks == 1
        return (
            round(state.box.x * (60 if is_last_chance else steps)),
            round(state.box.y * steps),
            round(state.vx / 2) if self._has_momentum or state.coasting else 0,
            round(state.vy / 4),
            state.climbing,
            state.rising,
            state.coyote_ticks > 0,
            state.air_jumps,
            state.air_dashes,
            state.dash_ticks > 0,
            (state.dash_rest + 5) // 6 if state.on_ground else state.dash_rest > 0,
            state.wall_ticks != 0,
            state.locked_ticks > 0,
            *self._timings(moment),
        )

    def _timings(self, moment: Moment) -> Iterator[object]:
        state = moment.player
        within = _TIMING_RANGE if state.on_ground or state.climbing else _TIMING_RANGE_IN_THE_AIR
        for index, (platform, phase) in enumerate(zip(self._forecast.platforms, moment.phases, strict=True)):
            if platform.extent.distance(state.box) < within:
                box = self._forecast.box_of(index, phase)
                if box is None or (phase.crumble_ticks and box.distance(state.box) < 0.01):
                    yield index, box is None or phase.crumble_ticks // LONGEST_BURST
                if box and platform.timetable and box.distance(state.box) < within:
                    yield index, round(box.x), round(box.y), platform.timetable.is_second_half(phase.clock)


def _run_straight(forecast: Forecast, towards: Point, arrived: Callable[[Box], bool]) -> list[InputBurst] | None:
    """Much of a tour needs no jump, and this finds that out in a fraction of a search's ticks."""
    moment = forecast.start
    stick = (1 if towards[0] > moment.player.box.x else -1, 0)
    controls = Controls(stick)
    bursts: list[InputBurst] = []
    while (towards[0] - moment.player.box.x) * stick[0] > 0 and len(bursts) < _LONGEST_WAIT:
        near = forecast.around(start := moment)
        for ticks in range(1, LONGEST_BURST + 1):
            if (after := forecast.step(moment, controls, near)) is None:
                return None
            moment = after
            if arrived(moment.player.box) and moment.player.on_ground:
                return [*bursts, InputBurst(stick, False, False, ticks, moment.player.box[:2], False)]
            if forecast.is_in_danger(moment, near):
                return None
        if (moment.player.box.x - start.player.box.x) * stick[0] < _LEAST_PROGRESS and moment.player.on_ground:
            return None
        bursts.append(InputBurst(stick, False, False, LONGEST_BURST, moment.player.box[:2], False))
    return None


def _has_water(level: CollisionMap) -> bool:
    return any(each.surface and each.surface.water for each in (level.geometry.kinds if level.geometry else ()))


def _has_ladders_or_water(level: CollisionMap) -> bool:
    return _has_water(level) or (level.ladders is not None and bool(level.ladders.any()))


def _burst_of(controls: Controls, after: Moment) -> InputBurst:
    return InputBurst(controls.move, "jump" in controls.held, False, 1, after.player.box[:2], after.player.rising)


def _distances_from(point: Point, level: CollisionMap, most_cells: int) -> dict[tuple[int, int], int]:
    """Steps round the walls to the nearest cells, as if there were no gravity."""
    cells = [(math.floor(point[0]), math.floor(point[1]))]
    distances = {cells[0]: 0}
    for x, y in cells:
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            is_open = 0 <= cell[0] < level.width and 0 <= cell[1] < level.height and not level.blocked[cell[::-1]]
            if is_open and cell not in distances and len(cells) < most_cells:
                distances[cell] = distances[x, y] + 1
                cells.append(cell)
    return distances


def _child(parent: _Node, choice: _Choice, ticks: int, moment: Moment, still_rising: bool) -> _Node:
    cost = parent.cost + ticks + choice.jump + _DASH_COST * choice.dash
    return _Node(moment, cost, InputBurst(*choice, ticks, moment.player.box[:2], still_rising), parent)


@lru_cache(maxsize=256)
def _controls(choice: _Choice, is_first_tick: bool, jump_is_new: bool) -> Controls:
    held = frozenset[Action](["jump"] if choice.jump else [DASH] if choice.dash and is_first_tick else [])
    return Controls(choice.stick, held, held if jump_is_new or choice.dash else frozenset())
