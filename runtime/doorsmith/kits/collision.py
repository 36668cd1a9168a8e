"""Boxes against walls and against each other, in bulk. No result depends on the order of the boxes."""

import numpy as np

from doorsmith.ecs.columns import Floats, Slots
from doorsmith.model.terrain import Mask

SKIN = 1e-6
"""Boxes that overlap by less than this only touch."""
_FEW_PAIRS = 20_000


def limit_by_walls(blocked: Mask, centres: Floats, halves: Floats, steps: Floats, axis: int) -> Floats:
    """Shorten steps along one axis so that no box enters a blocked cell or leaves the grid, at any speed."""
    grid = blocked if axis == 0 else blocked.T
    breadth, length = grid.shape
    # Boxes that move backwards are mirrored, so that every leading edge crosses cell lines in rising order.
    signs = np.where(steps < 0, -1.0, 1.0)
    edges = signs * centres[:, axis] + halves[:, axis]
    allowed = np.abs(steps)
    lines = np.ceil(edges - SKIN)
    crossing = np.flatnonzero((edges + allowed > lines) & (allowed > 0))
    while len(crossing):
        line = lines[crossing]
        along = np.where(signs[crossing] > 0, line, -line - 1).astype(np.intp)
        side, reach = centres[crossing, 1 - axis], halves[crossing, 1 - axis] - SKIN
        first, last = (np.clip(np.floor(side + way * reach), 0, breadth - 1).astype(np.intp) for way in (-1, 1))
        hit = np.where(signs[crossing] > 0, along >= length, along < 0)
        inside, along = (along >= 0) & (along < length), np.clip(along, 0, length - 1)
        for offset in range(int((last - first).max()) + 1):
            hit |= inside & grid[np.minimum(first + offset, last), along]
        stopped = crossing[hit]
        allowed[stopped] = np.maximum(lines[stopped] - edges[stopped], 0)
        crossing = crossing[~hit]
        lines[crossing] += 1
        crossing = crossing[edges[crossing] + allowed[crossing] > lines[crossing]]
    limited: Floats = signs * allowed
    return limited


def limit_by_bodies(centres: Floats, halves: Floats, steps: Floats, pairs: tuple[Slots, Slots], axis: int) -> Floats:
    """Shorten steps along one axis so that the first box of each pair does not enter the second.

    Two that approach each other share the gap. Boxes that already overlap are free to part.
    """
    movers, others = pairs
    apart, reach = centres[others] - centres[movers], halves[others] + halves[movers]
    signs, speeds = np.sign(steps[movers]), np.abs(steps[movers])
    gaps = signs * apart[:, axis] - reach[:, axis]
    closing = speeds + np.maximum(-signs * steps[others], 0)
    hit = (np.abs(apart[:, 1 - axis]) < reach[:, 1 - axis] - SKIN) & (speeds > 0) & (gaps > -SKIN) & (closing > gaps)
    allowed = np.abs(steps)
    np.minimum.at(allowed, movers[hit], np.maximum(gaps[hit], 0) * (speeds[hit] / closing[hit]))
    limited: Floats = np.sign(steps) * allowed
    return limited


def overlapping(centres_a: Floats, halves_a: Floats, centres_b: Floats, halves_b: Floats) -> tuple[Slots, Slots]:
    """The indices of each box of `a` and box of `b` that overlap."""
    if len(centres_a) * len(centres_b) <= _FEW_PAIRS or min(len(centres_a), len(centres_b)) <= 4:
        near = np.abs(centres_a[:, None] - centres_b) < halves_a[:, None] + halves_b - SKIN
        a, b = np.nonzero(near[..., 0] & near[..., 1])
        return a, b
    cell = max(1.0, 4 * float(halves_a.mean()), 4 * float(halves_b.mean()))
    owners_a, keys_a = _cells_covered(centres_a, halves_a, cell)
    owners_b, keys_b = _cells_covered(centres_b, halves_b, cell)
    order = np.argsort(keys_b)
    starts, stops = (np.searchsorted(keys_b[order], keys_a, side) for side in ("left", "right"))
    entries, nth = _expand(stops - starts)
    a, b = owners_a[entries], owners_b[order[starts[entries] + nth]]
    near = np.abs(centres_a[a] - centres_b[b]) < halves_a[a] + halves_b[b] - SKIN
    pairs = np.unique((a * len(centres_b) + b)[near[:, 0] & near[:, 1]])
    return pairs // len(centres_b), pairs % len(centres_b)


def _cells_covered(centres: Floats, halves: Floats, cell: float) -> tuple[Slots, Slots]:
    low = np.floor((centres - halves) / cell).astype(np.intp)
    spans = np.floor((centres + halves) / cell).astype(np.intp) - low + 1
    owners, nth = _expand(spans[:, 0] * spans[:, 1])
    return owners, ((low[owners, 0] + nth % spans[owners, 0]) << 32) + low[owners, 1] + nth // spans[owners, 0]


def _expand(counts: Slots) -> tuple[Slots, Slots]:
    """Each index as often as its count, and beside it 0, 1, 2... for that index."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
