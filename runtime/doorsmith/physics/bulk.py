"""Boxes against walls and against each other, in bulk. No result depends on the order of the boxes."""

import numpy as np

from doorsmith.ecs.columns import Floats, Slots
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import SKIN, Box

_FEW_PAIRS = 20_000
_EACH_SIDE = np.array([[-1.0], [1.0]])


def crossing_lines(centres: Floats, halves: Floats, steps: Floats, sizes: Floats) -> Mask:
    """A row for each axis: False for the boxes whose steps reach no new row or column, and so can meet no wall.

    `sizes` are the steps without their signs. They are overwritten, since a new array would miss the cache.
    """
    edges = np.copysign(1.0, steps)
    edges *= centres
    edges += halves
    sizes += edges
    edges -= SKIN
    crossing: Mask = sizes > np.ceil(edges, out=edges)
    return crossing.T.copy()


def limit_by_walls(blocked: Mask, centres: Floats, halves: Floats, steps: Floats, axis: int) -> Floats:
    """Shorten steps along one axis so that no box enters a blocked cell or leaves the grid, at any speed."""
    cells = blocked.reshape(-1)
    length = blocked.shape[1 - axis]
    breadth = blocked.shape[axis]
    stride, side_stride = (blocked.shape[1], 1) if axis else (1, blocked.shape[1])
    # Boxes that move backwards are mirrored, so that every leading edge crosses cell lines in rising order.
    signs = np.copysign(1.0, steps)
    allowed = np.abs(steps)
    edges = signs * centres[:, axis] + halves[:, axis]
    ends = edges + allowed
    lines = np.ceil(edges - SKIN)
    sides = _cells_within(centres[:, 1 - axis] + (halves[:, 1 - axis] - SKIN) * _EACH_SIDE, breadth)
    widest = np.maximum.reduce(sides[1] - sides[0], initial=-1)
    sides = np.minimum(sides[0] + np.arange(widest + 1)[:, None], sides[1]) * side_stride

    def meets_wall(line: Floats, sign: Floats, across: Slots) -> Mask:
        along = (line + 0.5) * sign - 0.5
        cell = _cells_within(along, length)
        beyond = (along - cell) * sign  # above 0 past the grid's far edge, and under 0 before its near one
        hit: Mask = beyond + np.logical_or.reduce(cells.take(across + cell * stride)) > 0
        return hit

    hit = meets_wall(lines, signs, sides) & (ends > lines)
    going = (~hit & (ends > lines + 1)).nonzero()[0]
    while len(going):
        lines[going] += 1
        hit[going] = meets_wall(lines[going], signs[going], sides[:, going])
        going = going[~hit[going] & (ends[going] > lines[going] + 1)]
    limited: Floats = signs * np.where(hit, np.maximum(lines - edges, 0), allowed)
    return limited


def marked_at(cells: Mask, points: Floats) -> Mask:
    """For each point, whether its cell, or else the nearest, is marked."""
    marked: Mask = cells[_cells_within(points[:, 1], cells.shape[0]), _cells_within(points[:, 0], cells.shape[1])]
    return marked


def _cells_within(points: Floats, count: int) -> Slots:
    """The cell that each is in, or else the nearest of the `count`."""
    return np.minimum(np.maximum(points, 0), count - 1).astype(np.intp)


def limit_by_bodies(centres: Floats, halves: Floats, steps: Floats, pairs: tuple[Slots, Slots], axis: int) -> Floats:
    """Shorten steps along one axis so that the first box of each pair does not enter the second.

    Two that approach each other share the gap. Boxes that already overlap are free to part.
    """
    movers, others = pairs
    apart = centres[others] - centres[movers]
    reach = halves[others] + halves[movers]
    signs = np.sign(steps[movers])
    speeds = np.abs(steps[movers])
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


def overlapping_cells(cells: Mask, xs: Floats, ys: Floats, half_width: float, half_height: float) -> Mask:
    """For a box at each crossing of these lines, whether it overlaps one of the cells."""
    found = cells
    for axis, (centres, half) in enumerate(((ys, half_height), (xs, half_width))):
        first = np.floor(centres - half + SKIN).astype(int).clip(0, cells.shape[axis])
        last = (np.floor(centres + half - SKIN).astype(int) + 1).clip(0, cells.shape[axis])
        sums = np.insert(found.cumsum(axis, dtype=np.int16), 0, 0, axis)
        found = sums.take(last, axis) > sums.take(first, axis)
    return found


def overlapping_lines(body: Box, box: Box, xs: Floats, ys: Floats) -> tuple[slice, slice]:
    """The rows and the columns of the crossings at which the body would overlap a box."""
    across, down = box.half_width + body.half_width - SKIN, box.half_height + body.half_height - SKIN
    rows = slice(int(ys.searchsorted(box.y - down, "right")), int(ys.searchsorted(box.y + down)))
    return rows, slice(int(xs.searchsorted(box.x - across, "right")), int(xs.searchsorted(box.x + across)))


def _cells_covered(centres: Floats, halves: Floats, cell: float) -> tuple[Slots, Slots]:
    low = np.floor((centres - halves) / cell).astype(np.intp)
    spans = np.floor((centres + halves) / cell).astype(np.intp) - low + 1
    owners, nth = _expand(spans[:, 0] * spans[:, 1])
    return owners, ((low[owners, 0] + nth % spans[owners, 0]) << 32) + low[owners, 1] + nth // spans[owners, 0]


def _expand(counts: Slots) -> tuple[Slots, Slots]:
    """Each index as often as its count, and beside it 0, 1, 2... for that index."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
