"""Keeping the order in which another editor draws objects, among sprites that are sorted by where they stand."""

from collections.abc import Sequence

import numpy as np

from doorsmith_editor.exchange.importers.common.source import SourceObject

_STEP = 0.001
"""In tiles: enough to sort by, and too little to pass anything else."""


def keep_draw_order(objects: Sequence[SourceObject], order: Sequence[int]) -> None:
    """Give a sort offset to each sprite that would be hidden by one that it should cover.

    `order` lists the indices of the objects that are drawn, from the back to the front.
    """
    for flat in (True, False):
        rows = [row for row in order if (sprite := objects[row].sprite) and sprite.image and sprite.flat == flat]
        if len(rows) > 1:
            _order_group([objects[row] for row in rows], np.array(rows), flat)


def _order_group(objects: list[SourceObject], rows: np.ndarray, flat: bool) -> None:
    table = np.array([(*each.pos, *(each.size or (1, 1))) for each in objects])
    lows, highs = table[:, :2] - table[:, 2:] / 2, table[:, :2] + table[:, 2:] / 2
    own = np.zeros(len(objects)) if flat else highs[:, 1]
    depths = own.copy()
    # Sprites at one depth are drawn in the scene's order.
    keys = depths + rows * 1e-12
    highest = -np.inf
    (left, top), (right, bottom) = lows.T.copy(), highs.T.copy()
    for at, each in enumerate(objects):
        if keys[at] < highest:
            near = np.flatnonzero((left[:at] < right[at] - _STEP) & (right[:at] > left[at] + _STEP))
            near = near[(top[near] < bottom[at] - _STEP) & (bottom[near] > top[at] + _STEP) & (keys[near] > keys[at])]
            if len(near) and each.sprite:
                depths[at] = depths[near].max() + _STEP
                keys[at] = depths[at] + rows[at] * 1e-12
                each.sprite = each.sprite.changed(sort_offset=round(float(depths[at] - own[at]), 5))
        highest = max(highest, keys[at])
