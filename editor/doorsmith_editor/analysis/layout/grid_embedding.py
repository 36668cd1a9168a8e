"""Embedding a large graph in a grid, so that linked nodes are near each other."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
_PIVOTS = 24
_MAX_EXACT_NODES = 400
_ROUNDS = 60


def embed_in_grid(neighbours: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
    """A cell for each node of a connected graph, no two the same."""
    exact = len(neighbours) <= _MAX_EXACT_NODES
    distances = [_distances(neighbours, 0)]
    nearest = distances[0]
    for node in range(1, len(neighbours) if exact else _PIVOTS):
        distances.append(_distances(neighbours, node if exact else int(nearest.argmax())))
        nearest = np.minimum(nearest, distances[-1])
    table = np.array(distances).T
    points = _projected(table)
    pairs = np.array([(a, b) for a, others in enumerate(neighbours) for b in others])
    points /= np.linalg.norm(points[pairs[:, 0]] - points[pairs[:, 1]], axis=1).mean() or 1
    if exact:
        points = _smoothed(points, table)
    points = _aligned_to_axes(points, pairs)
    # Dense graphs collapse, so scale up until there is a cell for each node.
    return _snap_to_grid(points * max(1, math.sqrt(len(points) / (10 * (points.std(axis=0).prod() or 1)))))


def _distances(neighbours: Sequence[Sequence[int]], root: int) -> Points:
    steps = [-1] * len(neighbours)
    queue = [root]
    steps[root] = 0
    for node in queue:
        for other in neighbours[node]:
            if steps[other] < 0:
                steps[other] = steps[node] + 1
                queue.append(other)
    return np.array(steps, np.float64)


def _projected(table: Points) -> Points:
    """Classical scaling, from each node's distances to some of the others."""
    squares = table[:, :: max(1, table.shape[1] // _PIVOTS)] ** 2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    values, vectors = np.linalg.eigh(centred.T @ centred)
    points: Points = centred @ vectors[:, :-3:-1] / np.maximum(values[:-3:-1], 1e-9) ** 0.25
    points *= np.where(points[0] > 0, -1, 1)  # the first node goes towards the top left
    turns = np.arange(len(points)) * 2.4  # separates nodes that have the same distances to all the others
    points += np.column_stack((np.cos(turns), np.sin(turns))) * points.std() / 100
    return points


def _smoothed(points: Points, table: Points) -> Points:
    """Stress majorization: each pair of nodes is drawn towards its distance in the graph."""
    weights = np.divide(1, table**2, out=np.zeros_like(table), where=table > 0)
    for _ in range(_ROUNDS):
        apart = np.hypot(*(points[:, None, axis] - points[:, axis] for axis in (0, 1)))
        push = weights * table / np.maximum(apart, 1e-6)
        points = ((weights - push) @ points + push.sum(axis=1, keepdims=True) * points) / weights.sum(axis=1)[:, None]
    return points


def _aligned_to_axes(points: Points, pairs: NDArray[np.intp]) -> Points:
    """Rotate the points so that most links are horizontal or vertical."""
    plane = points[:, 0] + 1j * points[:, 1]
    plane *= np.exp(-1j * np.angle(((plane[pairs[:, 0]] - plane[pairs[:, 1]]) ** 4).sum()) / 4)
    return np.column_stack((plane.real, plane.imag))


def _snap_to_grid(points: Points) -> list[tuple[int, int]]:
    taken: dict[tuple[int, int], int] = {}
    for node in np.argsort(np.hypot(*(points - points.mean(axis=0)).T), kind="stable").tolist():
        x, y = points[node].tolist()
        reach = 0
        free: list[tuple[float, int, int]] = []
        while not free:
            reach += 1
            columns, rows = (range(round(middle) - reach, round(middle) + reach + 1) for middle in (x, y))
            free = [((i - x) ** 2 + (j - y) ** 2, i, j) for i in columns for j in rows if (i, j) not in taken]
        taken[min(free)[1:]] = node
    return sorted(taken, key=taken.__getitem__)
