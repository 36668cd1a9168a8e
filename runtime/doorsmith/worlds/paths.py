"""Finding the paths that connect the spawn to everything that must be reachable."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.scene.tilemap import Mask
from doorsmith.worlds.landscape import Landscape
from doorsmith.worlds.masks import dilate, label_regions
from doorsmith.worlds.noise import value_noise
from doorsmith.worlds.places import Cell

_OBSTACLE_COST = 7
_BORDER_COST = 30
_HAND_BLOCKED_COST = 100_000
_UNVISITED = np.iinfo(np.int64).max
_OUTSIDE = np.iinfo(np.int64).max - 1


def find_paths(land: Landscape, seed: int, hand_blocked: Mask, start: Cell, ends: Sequence[Cell], radius: int) -> Mask:
    """The centre lines of paths from `start` to each end. The paths will be `radius` cells wider on each side.

    They prefer open ground, and cross `hand_blocked` cells only if there is no other way.
    """
    height, width = hand_blocked.shape
    if not (ends := [end for end in ends if end != start]):
        return np.zeros_like(hand_blocked)
    costs = 1 + (value_noise(seed, "paths", (width, height), 4, 1) >> 13)  # noise makes the paths wind
    costs[dilate(land.blocked(), radius)] = _OBSTACLE_COST
    costs[dilate(land.border, radius)] = _BORDER_COST
    costs[hand_blocked] = _HAND_BLOCKED_COST
    stride = width + 2
    first, *lasts = ((y + 1) * stride + x + 1 for x, y in (start, *ends))
    padded = np.pad(costs, 1).ravel()
    distances = _distances(padded, stride, first, np.array(lasts))
    on_path = np.zeros(len(padded), np.bool_)
    on_path[first] = True
    for cell in lasts:
        while not on_path[cell]:
            on_path[cell] = True
            cell = min((cell - 1, cell + 1, cell - stride, cell + stride), key=distances.item)
    return on_path.reshape(height + 2, stride)[1:-1, 1:-1]


def cave_cells(land: Landscape, start: Cell) -> list[Cell]:
    """A cell in each cave: the nearest to `start`, and away from the walls if the cave is wide enough."""
    ys, xs = np.nonzero(~land.rock)
    caves = label_regions(~land.rock)[ys, xs]
    span = sum(land.rock.shape)
    costs = abs(xs - start[0]) + abs(ys - start[1]) + dilate(land.rock)[ys, xs] * span
    ranks = costs.astype(np.int64) * len(xs) + np.arange(len(xs))
    none = np.iinfo(np.int64).max
    best = np.full(caves.max(initial=0) + 1, none)
    np.minimum.at(best, caves, ranks)
    return [(int(xs[rank % len(xs)]), int(ys[rank % len(xs)])) for rank in best[best != none].tolist()]


def _distances(costs: NDArray[np.int32], stride: int, start: int, ends: NDArray[np.intp]) -> NDArray[np.int64]:
    """Dijkstra's search, with all cells at one distance taken at once. The cost is that of entering a cell."""
    distances = np.where(costs == 0, _OUTSIDE, _UNVISITED)
    distances[start] = 0
    steps = np.array([[-1], [1], [-stride], [stride]])
    frontier = np.array([start])
    marks = np.zeros(len(costs), np.intp)
    while len(ends := ends[distances[ends] == _UNVISITED]):
        reached = distances[frontier]
        nearest = reached.min()
        due = reached == nearest
        neighbours = (frontier[due] + steps).ravel()
        neighbours = neighbours[distances[neighbours] == _UNVISITED]
        marks[neighbours] = order = np.arange(len(neighbours))
        neighbours = neighbours[marks[neighbours] == order]  # removes duplicates
        distances[neighbours] = costs[neighbours] + nearest
        frontier = np.concatenate((frontier[~due], neighbours))
    return distances
