"""Particles as coloured squares on the screen."""

import numpy as np
from numpy.typing import NDArray

from doorsmith.presentation.view import View

ParticleSquares = NDArray[np.int64]
"""A row for each particle in view: its left, top and side in device pixels, and its colour as 0xAARRGGBB."""
NO_PARTICLES: ParticleSquares = np.zeros((0, 4), np.int64)


def lay_out_particles(view: View, tile_size: int, particles: np.ndarray) -> ParticleSquares:
    """From the rows of a `ParticleField`. Each fades over the second half of its life."""
    if not len(particles):
        return NO_PARTICLES
    unit = tile_size * view.scale
    area = view.area
    sides = np.maximum(1, np.round(particles["size"] * unit))
    corners = np.round(particles["position"] * unit + (view.x, view.y) - sides[:, None] / 2)
    alphas = (np.clip(2 - 2 * particles["age"] / particles["life"], 0, 1) * 255).astype(np.uint32)
    seen = ((corners + sides[:, None] >= (area.x, area.y)) & (corners < (area.right, area.bottom))).all(axis=1)
    return np.column_stack((corners, sides, alphas << 24 | particles["color"])).astype(np.int64)[np.flatnonzero(seen)]
