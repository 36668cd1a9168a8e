"""Ways from the spawn to everything that must be reached."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.scene.tilemap import Mask
from doorsmith.worlds.landscape import Landscape
from doorsmith.worlds.masks import dilate, label_regions
from doorsmith.worlds.noise import value_noise
from doorsmith.worlds.places import Cell

_DIGGING, _BREACHING, _TRESPASSING = 7, 30, 100_000
_UNSEEN, _OUTSIDE = np.iinfo(np.int64).max, np.iinfo(np.int64).max - 1


def find_paths(land: Landscape, seed: int, built: Mask, start: Cell, ends: Sequence[Cell], reach: int) -> Mask:
    """Lines of cells from `start` to each end, for paths that are `reach` cells wider on each side.

    They keep to open ground where that is not far round, and cross what is `built` only if there is no other way.
    """
    height, width = built.shape
    if not (ends := [end for end in ends if end != start]):
        return np.zeros_like(built)
    costs = 1 + (value_noise(seed, "paths", (width, height), 4, 1) >> 13)  # so that they wander
    costs[dilate(land.blocked(), reach)] = _DIGGING
    costs[dilate(land.border, reach)] = _BREACHING
    costs[built] = _TRESPASSING
    stride = width + 2
    first, *lasts = ((y + 1) * stride + x + 1 for x, y in (start, *ends))
    padded = np.pad(costs, 1).ravel()
    distances = _distances(padded, stride, first, np.array(lasts))
    trodden = np.zeros(len(padded), np.bool_)
    trodden[first] = True
    for cell in lasts:
        while not trodden[cell]:
            trodden[cell] = True
            cell = min((cell - 1, cell + 1, cell - stride, cell + stride), key=distances.item)
    return trodden.reshape(height + 2, stride)[1:-1, 1:-1]


def cave_cells(land: Landscape, start: Cell) -> list[Cell]:
    """A cell in each cave: the nearest to `start`, and away from the walls if the cave is wide enough."""
    ys, xs = np.nonzero(~land.rock)
    caves, span = label_regions(~land.rock)[ys, xs], sum(land.rock.shape)
    distaste = abs(xs - start[0]) + abs(ys - start[1]) + dilate(land.rock)[ys, xs] * span
    ranks, none = distaste.astype(np.int64) * len(xs) + np.arange(len(xs)), np.iinfo(np.int64).max
    best = np.full(caves.max(initial=0) + 1, none)
    np.minimum.at(best, caves, ranks)
    return [(int(xs[rank % len(xs)]), int(ys[rank % len(xs)])) for rank in best[best != none].tolist()]


def _distances(costs: NDArray[np.int32], stride: int, start: int, ends: NDArray[np.intp]) -> NDArray[np.int64]:
    """Dijkstra's search, with all cells at one distance taken at once. The cost is that of entering a cell."""
    distances = np.where(costs == 0, _OUTSIDE, _UNSEEN)
    distances[start] = 0
    steps, frontier = np.array([[-1], [1], [-stride], [stride]]), np.array([start])
    marks = np.zeros(len(costs), np.intp)
    while len(ends := ends[distances[ends] == _UNSEEN]):
        reached = distances[frontier]
        nearest = reached.min()
        due = reached == nearest
        fresh = (frontier[due] + steps).ravel()
        fresh = fresh[distances[fresh] == _UNSEEN]
        marks[fresh] = order = np.arange(len(fresh))
        fresh = fresh[marks[fresh] == order]  # each once
        distances[fresh] = costs[fresh] + nearest
        frontier = np.concatenate((frontier[~due], fresh))
    return distances
