"""Finding a way for a box. Routes run over a lattice of half tiles, so bodies wider than a tile find theirs too."""

import heapq
import math
from collections import deque
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from doorsmith.ecs.vec import Vec
from doorsmith.physics import grid
from doorsmith.physics.box import Box, Point
from doorsmith.physics.collision_map import CollisionMap

MOST_NODES = 400_000
"""A search gives up after this many lattice points: about 300 × 300 tiles of open ground."""

Pause = Callable[[], None]
"""Called often during a search. On a thread, it may wait for more urgent work, or raise to cancel."""

_Node = tuple[int, int]
_STRAIGHT = 100
_DIAGONAL = 141
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1))


def no_pause() -> None:
    pass


def find_route(
    level: CollisionMap,
    body: Box,
    towards: Point,
    arrived: Callable[[Box], bool],
    most_nodes: int = MOST_NODES,
    pause: Pause = no_pause,
    avoids_pits: bool = False,
) -> list[Point] | None:
    """Corners of a way from `body` to where `arrived` holds, which lies near `towards`. None if there is no way."""
    if arrived(body):
        return []
    # A body half a tile wide covers the stretch between two lattice points, so nothing thin can hide there.
    probe = Box(0, 0, max(body.half_width, 0.25), max(body.half_height, 0.25))

    @cache
    def free(x: int, y: int) -> bool:
        return level.fits(probe.at((x / 2, y / 2))) and not (avoids_pits and level.is_pit(x / 2, y / 2))

    goal_x, goal_y = round(towards[0] * 2), round(towards[1] * 2)

    def estimate(x: int, y: int) -> int:
        across, down = abs(x - goal_x), abs(y - goal_y)
        return _STRAIGHT * abs(across - down) + _DIAGONAL * min(across, down)

    costs = {
        node: round(math.dist(body[:2], (node[0] / 2, node[1] / 2)) * 2 * _STRAIGHT) for node in _starts(level, body)
    }
    came_from: dict[_Node, _Node] = {}
    frontier = sorted((cost + estimate(*node), -cost, node) for node, cost in costs.items())
    while frontier and len(costs) < most_nodes:
        _, negated, node = heapq.heappop(frontier)
        x, y = node
        if -negated > costs[node]:
            continue
        pause()
        if arrived(body.at((x / 2, y / 2))):
            return _corners(node, came_from)
        for dx, dy in _STEPS:
            after = (x + dx, y + dy)
            cost = costs[node] + (_DIAGONAL if dx and dy else _STRAIGHT)
            if cost < costs.get(after, math.inf) and free(*after) and free(x + dx, y) and free(x, y + dy):
                costs[after], came_from[after] = cost, node
                heapq.heappush(frontier, (cost + estimate(*after), -cost, after))
    return None


def route_to(level: CollisionMap, body: Box, goal: Point | Box, most_nodes: int = MOST_NODES) -> list[Point] | None:
    """To the lattice point nearest a point, or to within half a tile of a box, and round any pits."""
    if isinstance(goal, Box):
        return find_route(
            level, body, (goal.x, goal.y), lambda box: box.distance(goal) <= 0.5, most_nodes, avoids_pits=True
        )
    return find_route(level, body, goal, lambda box: math.dist(box[:2], goal) <= 0.36, most_nodes, avoids_pits=True)


class GridStep(NamedTuple):
    direction: Vec
    end: Point
    """Ice and conveyors may take it further than one cell."""


def find_steps(
    level: CollisionMap, safe: CollisionMap, body: Box, arrived: Callable[[Box], bool], pause: Pause = no_pause
) -> list[GridStep] | None:
    """A shortest way on a grid, for a body in the middle of a cell. `safe` also has what it should keep off.

    If it can come to rest nowhere that counts as arrived, it slides through such a cell.
    """
    came_from: dict[Box, tuple[Box, Vec] | None] = {body: None}
    waiting = deque([body])
    in_passing = None

    def steps_to(cell: Box) -> list[GridStep]:
        steps = []
        while before := came_from[cell]:
            steps.append(GridStep(before[1], (cell.x, cell.y)))
            cell = before[0]
        return steps[::-1]

    while waiting and len(came_from) < MOST_NODES:
        pause()
        if arrived(here := waiting.popleft()):
            return steps_to(here)
        for step in _STEPS[:4]:
            cells = grid.cells_of_step(here, direction := Vec(*step), level)
            if not cells or not all(map(safe.fits, cells)):
                continue
            if in_passing is None and any(map(arrived, cells[:-1])):
                in_passing = [*steps_to(here), GridStep(direction, cells[-1][:2])]
            if cells[-1] not in came_from:
                came_from[cells[-1]] = here, direction
                waiting.append(cells[-1])
    return in_passing


def _starts(level: CollisionMap, body: Box) -> list[_Node]:
    xs, ys = (sorted({math.floor(value * 2), math.ceil(value * 2)}) for value in (body.x, body.y))
    return [(x, y) for y in ys for x in xs if level.can_step(body, body.at((x / 2, y / 2)))]


def _corners(end: _Node, came_from: dict[_Node, _Node]) -> list[Point]:
    path = [end]
    while path[-1] in came_from:
        path.append(came_from[path[-1]])
    path.reverse()
    turns = [
        here
        for before, here, after in zip(path, path[1:], path[2:], strict=False)
        if (here[0] - before[0], here[1] - before[1]) != (after[0] - here[0], after[1] - here[1])
    ]
    return [(x / 2, y / 2) for x, y in dict.fromkeys([path[0], *turns, end])]
