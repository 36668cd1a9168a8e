"""How far the points of a lattice are from each other, for a player who walks round what is in the way."""

import math

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.model.scene.tilemap import Mask
from doorsmith_editor.solver.reachability.lattice import Lattice

FAR = 1e5
"""The distance of what cannot be reached."""
_DIRECTIONS = ((math.sqrt(0.5), math.sqrt(0.5)), (1.0, 0.0), (0.0, 1.0))


def starting_at(points: Mask) -> Floats:
    return np.where(points, 0.0, FAR)


def along_the_axes(
    lattice: Lattice, start: Floats, free: Mask, limit: float = FAR, weights: tuple[float, float] = (1, 1)
) -> Floats:
    """The length of the shortest walk with no diagonal, which no player needs to exceed. Above `limit` it is `FAR`."""
    distances = np.where(free, start, FAR)
    while True:
        across = _along_rows(distances, free, lattice.xs * weights[0])
        down = _along_rows(across.T, free.T, lattice.ys * weights[1]).T
        down[down > limit] = FAR
        if not (down < distances - 1e-4).any():
            return down
        distances = down


def at_least(lattice: Lattice, start: Floats, limit: float) -> Floats:
    """No walk is shorter, whichever way it heads. Above `limit` it is `FAR`."""
    bounds = start
    free = lattice.free
    for weights in _DIRECTIONS:
        found = along_the_axes(lattice, start, free, limit, weights)
        bounds = found if bounds is start else np.maximum(bounds, found)
        free = lattice.free & widened(bounds < FAR)
    return bounds


def widened(points: Mask) -> Mask:
    """With their neighbours, since a player may be anywhere between two lines."""
    wider = points.copy()
    for view, source in ((wider, points), (wider.T, points.T)):
        view[1:] |= source[:-1]
        view[:-1] |= source[1:]
    return wider


def _along_rows(distances: Floats, free: Mask, lines: Floats) -> Floats:
    """A point that is not free counts as so long a stretch that nothing gets past it."""
    places = lines + np.cumsum(~free, axis=1) * (2 * FAR)
    forward = np.minimum.accumulate(distances - places, axis=1) + places
    backward = np.minimum.accumulate((distances + places)[:, ::-1], axis=1)[:, ::-1] - places
    nearest = np.minimum(forward, backward)
    return np.where(free & (nearest < FAR - 1), nearest, FAR)
