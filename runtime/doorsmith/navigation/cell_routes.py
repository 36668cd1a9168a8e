"""Climbing and swimming along a route of cells. A search of inputs is slow there, since every direction is open."""

import heapq
import math
from collections.abc import Callable, Iterator

from doorsmith.core.input import Action, Controls
from doorsmith.navigation.forecast import Forecast, Moment
from doorsmith.physics.box import Box, Point
from doorsmith.physics.platformer import PlatformerState

Cell = tuple[int, int]
_MOST_CELLS = 4000
_PATIENCE = 60
"""Ticks in which it must come to a later cell of its route."""
_HOP_COST = 4
_JUMP = frozenset[Action](["jump"])
_NONE = frozenset[Action]()


def follow_cells(
    forecast: Forecast, towards: Point, arrived: Callable[[Box], bool]
) -> list[tuple[Controls, Moment]] | None:
    """The input of each tick, with its result. None unless a route that needs no real jump leads there, and works."""
    cells = _Cells(forecast)
    moment = forecast.start
    route = cells.route(_cell_of(moment.player.box[:2]), _cell_of(towards))
    if route is None or not any(cells.is_ladder(*each) or cells.is_water(*each) for each in route):
        return None
    places = {cell: index for index, cell in enumerate(route)}
    ticks: list[tuple[Controls, Moment]] = []
    index, patience = 0, _PATIENCE
    while patience := patience - 1:
        state = moment.player
        if (now := places.get(_cell_of(state.box[:2]), 0)) > index:
            index, patience = now, _PATIENCE
        x, y = route[min(index + 1, len(route) - 1)]
        aim = towards if index + 1 == len(route) else (x + 0.5, y + 0.5)
        is_borne = cells.is_ladder(*route[index]) or (cells.bears(*route[index]) and cells.bears(x, y))
        controls = _towards(state, aim, is_hop=y < route[index][1] and not is_borne)
        near = forecast.around(moment)
        if (after := forecast.step(moment, controls, near)) is None:
            return None
        ticks.append((controls, moment := after))
        if arrived(moment.player.box):
            return ticks
        if forecast.is_in_danger(moment, near):
            return None
    return None


class _Cells:
    def __init__(self, forecast: Forecast) -> None:
        self._level = forecast.level
        self._body = forecast.start.player.box
        self._swims = forecast.abilities.swim is not None
        self._hop = min(int(forecast.walker.jump), 3)
        self._free: dict[Cell, bool] = {}

    def route(self, start: Cell, end: Cell) -> list[Cell] | None:
        came_from: dict[Cell, Cell] = {}
        waiting = [(0, 0, start, start)]
        while waiting and len(came_from) < _MOST_CELLS:
            _, cost, cell, before = heapq.heappop(waiting)
            if cell in came_from:
                continue
            came_from[cell] = before
            if cell == end:
                route = [end]
                while route[-1] != start:
                    route.append(came_from[route[-1]])
                return route[::-1]
            for (x, y), more in self._steps(*cell):
                heapq.heappush(waiting, (cost + more + abs(x - end[0]) + abs(y - end[1]), cost + more, (x, y), cell))
        return None

    def is_ladder(self, x: int, y: int) -> bool:
        return self._level.ladders is not None and self._is_inside(x, y) and bool(self._level.ladders[y, x])

    def is_water(self, x: int, y: int) -> bool:
        return self._level.surface_in(self._body.at((x + 0.5, y + 0.5))).water

    def bears(self, x: int, y: int) -> bool:
        """Whether the player can go any way there."""
        return self.is_ladder(x, y) or (self._swims and self.is_water(x, y))

    def _steps(self, x: int, y: int) -> Iterator[tuple[Cell, int]]:
        bears = self.bears(x, y)
        stands = self._has_floor(x, y)
        if self._is_free(x, y + 1):
            yield (x, y + 1), 1
        if self._is_free(x, y - 1) and (self.is_ladder(x, y) or ((bears or stands) and self.bears(x, y - 1))):
            yield (x, y - 1), 1
        for side in (x - 1, x + 1) if bears or stands else ():
            if self._is_free(side, y):
                yield (side, y), 1
            for top in range(y - 1, y - 1 - self._hop, -1) if stands or not self.bears(x, y - 1) else ():
                if not self._is_free(x, top):
                    break
                if self._is_free(side, top) and self._has_floor(side, top):
                    yield (side, top), _HOP_COST + y - top

    def _has_floor(self, x: int, y: int) -> bool:
        return self._level.floor_at(x + 0.5, y + 1)

    def _is_inside(self, x: int, y: int) -> bool:
        return 0 <= x < self._level.width and 0 <= y < self._level.height

    def _is_free(self, x: int, y: int) -> bool:
        if (x, y) not in self._free:
            box = self._body.at((x + 0.5, y + 1 - self._body.half_height))
            self._free[x, y] = self._is_inside(x, y) and self._level.fits(box)
        return self._free[x, y]


def _cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1])


def _towards(state: PlatformerState, aim: Point, is_hop: bool) -> Controls:
    x, y = (max(-1.0, min(4 * (aim[axis] - state.box[axis]), 1.0)) for axis in (0, 1))
    if state.on_ground and abs(aim[1] - state.box.y) < 0.6:
        y = 0.0
    scale = 1 / max(math.sqrt(x * x + y * y) * 1.001, 1)
    jumps = is_hop and (state.on_ground or state.swimming or state.climbing) and not state.rising
    holds = jumps or (is_hop and state.rising and state.box.y > aim[1] - 0.2)
    return Controls((x * scale, y * scale), _JUMP if holds else _NONE, _JUMP if jumps else _NONE)
