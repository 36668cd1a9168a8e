"""Converting a spawn zone's area between a list of rectangles and a mask."""

from collections.abc import Sequence

import numpy as np

from doorsmith.model.scene.spawn_zones import Block
from doorsmith.model.scene.tilemap import CellRect, Mask


def bounds(blocks: Sequence[Block]) -> CellRect:
    """The bounding rectangle of one or more blocks."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in blocks), strict=True)
    return CellRect(min(lefts), min(tops), max(rights), max(bottoms))


def mask_of(blocks: Sequence[Block], area: CellRect) -> Mask:
    """Which of an area's cells the blocks cover."""
    mask = np.zeros(area.size[::-1], np.bool_)
    for x, y, width, height in blocks:
        mask[CellRect(x, y, x + width, y + height).moved(-area.left, -area.top).within(*area.size).slices] = True
    return mask


def blocks_of(mask: Mask, left: int, top: int) -> list[Block]:
    """The reverse of `mask_of`: each row's runs, joined to equal runs in the rows below."""
    blocks: list[list[int]] = []
    open_blocks: dict[tuple[int, int], list[int]] = {}
    for y, row in enumerate(mask):
        edges = np.flatnonzero(np.diff(row, prepend=False, append=False)).tolist()
        above = open_blocks
        open_blocks = {}
        for run in zip(edges[::2], edges[1::2], strict=True):
            if run not in above:
                blocks.append([left + run[0], top + y, run[1] - run[0], 0])
            open_blocks[run] = above.get(run) or blocks[-1]
            open_blocks[run][3] += 1
    return [(x, y, width, height) for x, y, width, height in blocks]
