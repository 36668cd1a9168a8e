"""Telling whether two maps are versions of the same map, by comparing their contents."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.tiles import MAX_SLOT, SLOT_SHIFT
from doorsmith.model.project.sources import SceneSource

_WALL = MAX_SLOT << SLOT_SHIFT
"""A code that no tile has, once its tileset's slot is taken out."""
_X = 32
_Y = 48
"""The bits at which a corner holds its column and its row, above its tile."""

Object = tuple[str, tuple[float, float]]
"""Its id or name, and its position."""


@dataclass(frozen=True, eq=False)
class MapFingerprint:
    """The features of a map that survive ordinary edits: its size, its tile corners and its objects."""

    size: tuple[int, ...]
    corners: NDArray[np.int64]
    """Each cell that differs from those above and left of it.

    Counting all cells would make any two flat areas alike.
    """
    objects: Mapping[str, Object]
    """By the source's id."""

    @classmethod
    def of(cls, scene: SceneSource, objects: Mapping[str, Object] | None = None) -> "MapFingerprint":
        # An unrelated import may have taken a tileset's id, so only a tile's place in its sheet counts.
        grids = [scene.grids[layer.id].cells for layer in scene.model.layers if not layer.backdrop]
        parts = [_corners(cells, ~_WALL) for cells in grids] + [_corners(scene.walls, 0) | _WALL]
        unnumbered = {key: (re.sub(r"(_[0-9]+)+$", "", name), pos) for key, (name, pos) in (objects or {}).items()}
        return cls(scene.walls.shape, np.unique(np.concatenate(parts)), unnumbered)

    @property
    def weight(self) -> int:
        """How many features it has: its size, its corners, and each object's name and position."""
        return 1 + len(self.corners) + 2 * len(self.objects)

    def features_kept_in(self, new: "MapFingerprint") -> int:
        """How many of its corners, names and positions the other has too."""
        pairs = [(old, new.objects[key]) for key, old in self.objects.items() if key in new.objects]

        def kept(dx: int, dy: int) -> int:
            cells = np.intersect1d(self.corners + (dy << _Y) + (dx << _X), new.corners, assume_unique=True)
            return len(cells) + sum(math.dist((x + dx, y + dy), now[1]) < 0.01 for (_, (x, y)), now in pairs)

        shifts = [(0, 0), *(self._likely_shifts(new) if self.size != new.size else ())]
        return max(kept(*shift) for shift in shifts) + sum(old[0] == now[0] for old, now in pairs)

    def share_kept_in(self, new: "MapFingerprint") -> float:
        """The share of its features that `new` has, from 0 to 1.

        Additions do not count, as an update loses nothing by them.
        """
        # Tiled never gives an object's id to another, so one with another name is a sign of another map.
        replaced = sum(key in new.objects and new.objects[key][0] != name for key, (name, _) in self.objects.items())
        return (self.features_kept_in(new) + (self.size == new.size)) / (self.weight + replaced)

    def _likely_shifts(self, new: "MapFingerprint") -> list[tuple[int, int]]:
        """A resize may have moved everything: by the change in size, or as far as most of the rarest tiles moved."""
        codes, mine = _used_once(self.corners)
        other_codes, theirs = _used_once(new.corners)
        _, here, there = np.intersect1d(codes, other_codes, return_indices=True)
        dx, dy = ((theirs[there] >> bit & 0xFFFF) - (mine[here] >> bit & 0xFFFF) for bit in (_X, _Y))
        commonest = Counter(zip(dx.tolist(), dy.tolist(), strict=True)).most_common(1)
        taller, wider = (now - old for old, now in zip(self.size, new.size, strict=True))
        return [(wider, 0), (0, taller), (wider, taller), *(shift for shift, _ in commonest)]


def _used_once(corners: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The tiles that only one corner has, and those corners."""
    codes, first, counts = np.unique(corners & (1 << _X) - 1, return_index=True, return_counts=True)
    return codes[counts == 1], corners[first[counts == 1]]


def _corners(cells: np.ndarray, mask: int) -> NDArray[np.int64]:
    starts = cells != 0
    starts[1:] &= cells[1:] != cells[:-1]
    starts[:, 1:] &= cells[:, 1:] != cells[:, :-1]
    ys, xs = np.nonzero(starts)
    codes: NDArray[np.int64] = cells[ys, xs].astype(np.int64) & mask
    return codes | ys.astype(np.int64) << _Y | xs.astype(np.int64) << _X
