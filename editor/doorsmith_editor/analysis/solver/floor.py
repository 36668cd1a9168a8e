"""The parts of a scene that can be walked within, and how they border on each other.

It uses the lattice that the bot walks on. A part ends where a gate, or anything else that can come and go, begins.
"""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.ecs.columns import Floats
from doorsmith.kits import edges
from doorsmith.kits.collision import SKIN
from doorsmith.kits.ground import Box, Ground, Point
from doorsmith.kits.interaction import REACH
from doorsmith.model.danger import Walker
from doorsmith.model.terrain import Mask
from doorsmith.worlds.masks import regions
from doorsmith_editor.analysis.solver.cast import Cast, Piece, Room
from doorsmith_editor.analysis.solver.ledges import ledges

MOST_CELLS, _MOST_CELLS_WITH_JUMPS = 1024 * 1024, 128 * 128
NOWHERE = 0


class Floor:
    def __init__(self, cast: Cast, room: Room, fixed: Sequence[Piece], changing: Sequence[Piece]) -> None:
        """`fixed` pieces always block. `changing` ones may, or do something when they are walked into."""
        self.covers: dict[int, frozenset[Piece]] = {}
        self.borders: set[tuple[int, int]] = set()
        """From one part into another."""
        self.assumed: str | None = None
        self._room, self._body, blocked = room, cast.body, room.bank.blocked
        self._ground = Ground(blocked, np.array([piece.box for piece in fixed], float))
        self._in_the_air: dict[tuple[int, int], set[int]] = {}
        self.xs: Floats
        self.ys: Floats
        self._merged: dict[int, int] = {}
        movement, (height, width) = room.model.movement, blocked.shape
        if blocked.size > MOST_CELLS:
            self.assumed = "It is too large to survey, so all of it is assumed to be within walking distance"
            self.xs, self.ys, self.parts = np.zeros(0), np.zeros(0), np.zeros((0, 0), np.intp)
            self.covers[1] = frozenset()
            return
        if movement == "top-down":
            self.xs, self.ys = np.arange(2 * width + 1) / 2, np.arange(2 * height + 1) / 2
        else:
            self.xs = np.arange(width, dtype=np.float64) + 0.5
            self.ys = np.arange(height, dtype=np.float64) + (0.5 if movement == "grid" else 1 - cast.body.half_height)
        self.free = self._clear_of_walls(blocked)
        for piece in fixed:
            self.free[self._overlapping(piece.box)] = False
        labels, covers = self._labels(changing)
        if movement == "platformer" and blocked.size <= _MOST_CELLS_WITH_JUMPS:
            self._split_by_jumps(cast, labels, covers)
        else:
            self._split(labels, covers)
            self.assumed = "All of its open air is assumed to be within reach" if movement == "platformer" else None

    def near(self, piece: Piece, touching: bool = False) -> set[int]:
        """The parts from which a piece can be used, or touched."""
        if not self.parts.size:
            return {1}
        reach = REACH - 0.05
        rows, columns = self._overlapping(piece.box.grown(reach + 0.01))
        across = np.abs(self.xs[columns] - piece.box.x) - piece.box.half_width - self._body.half_width
        down = (np.abs(self.ys[rows] - piece.box.y) - piece.box.half_height - self._body.half_height)[:, None]
        close = np.maximum(across, 0) ** 2 + np.maximum(down, 0) ** 2 <= reach**2
        if touching:
            close &= (np.minimum(across, down) < -0.05) & (np.maximum(across, down) <= 0.53)
        found = set(np.unique(self.parts[rows, columns][close]).tolist())
        for row, column in np.argwhere(close).tolist() if self._in_the_air else ():
            found |= self._in_the_air.get((row + rows.start, column + columns.start), set())
        return {self._merged.get(part, part) for part in found} - {NOWHERE}

    def arrival(self, target: Piece | Point) -> int:
        """The part where the player is set down."""
        if not self.parts.size:
            return 1
        ground, body = self._ground, self._body
        if not isinstance(target, Piece):
            x, y = ground.nearest_free(body.at(target)) or target
        elif (door := target.parts.door) and door.edge:
            x, y = edges.mouth(ground, body, target.box, door.edge, 0, self._room.model.movement == "grid")
        else:
            (x, y), _ = ground.beside(body, target.box, target.facing)
        for reach in (0.51, 1.01):
            rows, columns = self._overlapping(Box(x, y, reach - body.half_width, reach - body.half_height))
            spots = [
                (row, column) for row in range(rows.start, rows.stop) for column in range(columns.start, columns.stop)
            ]
            for row, column in sorted(spots, key=lambda spot: abs(self.ys[spot[0]] - y) + abs(self.xs[spot[1]] - x)):
                while self.free[row, column] and not self.parts[row, column] and row + 1 < len(self.ys):
                    row += 1  # in the air, so they fall
                if part := int(self.parts[row, column]):
                    return self._merged.get(part, part)
        return NOWHERE

    def point_in(self, part: int) -> Point:
        rows, columns = np.nonzero(self.parts == part)
        middle = int(np.argmin(np.abs(rows - rows.mean()) + np.abs(columns - columns.mean())))
        return float(self.xs[columns[middle]]), float(self.ys[rows[middle]])

    def drop_idle_parts(self, wanted: Collection[set[int]]) -> None:
        """What can simply be walked round, and hides nothing, joins the part around it. `wanted` are sets of `near`."""
        neighbours: dict[int, set[int]] = {part: set() for part in self.covers}
        for one, other in self.borders:
            neighbours[one].add(other)
            neighbours[other].add(one)
        seen: set[int] = set()
        for start in (part for part, pieces in self.covers.items() if pieces and part not in seen):
            cluster, waiting = {start}, [start]
            while waiting:
                waiting += (fresh := [part for part in neighbours[waiting.pop()] - cluster if self.covers[part]])
                cluster.update(fresh)
            seen |= cluster
            around = set[int]().union(*(neighbours[part] for part in cluster)) - cluster
            if len(around) == 1 and all(near & around for near in wanted if near & cluster):
                self._merged |= dict.fromkeys(cluster, around.pop())
        self.covers = {part: pieces for part, pieces in self.covers.items() if part not in self._merged}
        self.borders = {pair for pair in self.borders if not self._merged.keys() & set(pair)}

    def _clear_of_walls(self, blocked: Mask) -> Mask:
        sums = np.pad(blocked.cumsum(0, dtype=np.int32).cumsum(1), ((1, 0), (1, 0)))
        spans = []
        for centres, half, length in zip((self.ys, self.xs), self._halves()[::-1], blocked.shape, strict=True):
            first, last = np.floor(centres - half + SKIN).astype(int), np.floor(centres + half - SKIN).astype(int) + 1
            spans.append((first.clip(0, length), last.clip(0, length), (first >= 0) & (last <= length)))
        (top, bottom, rows_inside), (left, right, columns_inside) = spans
        band = sums[bottom] - sums[top]
        clear: Mask = (band[:, right] == band[:, left]) & rows_inside[:, None] & columns_inside
        return clear

    def _halves(self) -> Point:
        return max(self._body.half_width, 0.25), max(self._body.half_height, 0.25)

    def _overlapping(self, box: Box) -> tuple[slice, slice]:
        """The rows and the columns of the lattice points at which the player would overlap a box."""
        across, down = (half + own - SKIN for half, own in zip(box[2:], self._halves(), strict=True))
        rows = slice(int(self.ys.searchsorted(box.y - down, "right")), int(self.ys.searchsorted(box.y + down)))
        return rows, slice(
            int(self.xs.searchsorted(box.x - across, "right")), int(self.xs.searchsorted(box.x + across))
        )

    def _labels(self, changing: Sequence[Piece]) -> tuple[NDArray[np.intp], list[frozenset[Piece]]]:
        """A number at each lattice point, for the set of pieces that cover it."""
        labels, covers = np.zeros(self.free.shape, np.intp), [frozenset[Piece]()]
        for piece in changing:
            window = labels[self._overlapping(piece.box)]
            for label in np.unique(window).tolist():
                window[window == label] = len(covers)
                covers.append(covers[label] | {piece})
        return labels, covers

    def _split(self, labels: NDArray[np.intp], covers: list[frozenset[Piece]]) -> None:
        # Points are joined only where their labels agree, so a gap is drawn between all others.
        height, width = labels.shape
        spread = np.zeros((2 * height - 1, 2 * width - 1), np.bool_) if len(covers) > 1 else self.free
        if len(covers) > 1:
            spread[::2, ::2] = self.free
            spread[::2, 1::2] = self.free[:, 1:] & self.free[:, :-1] & (labels[:, 1:] == labels[:, :-1])
            spread[1::2, ::2] = self.free[1:] & self.free[:-1] & (labels[1:] == labels[:-1])
        self.parts = parts = regions(spread)[::2, ::2] if len(covers) > 1 else regions(spread)
        numbers, firsts = np.unique(parts, return_index=True)
        self.covers = {int(part): covers[labels.flat[at]] for part, at in zip(numbers, firsts, strict=True) if part}
        for one, other in ((parts[1:], parts[:-1]), (parts[:, 1:], parts[:, :-1])):
            differ = (one != other) & (one > 0) & (other > 0)
            pairs = set(zip(one[differ].tolist(), other[differ].tolist(), strict=True))
            self.borders |= pairs | {(b, a) for a, b in pairs}

    def _split_by_jumps(self, cast: Cast, labels: NDArray[np.intp], covers: list[frozenset[Piece]]) -> None:
        terrain, walker = self._room.bank.terrain, cast.player.walker or Walker()
        platforms, ladders = (terrain.marked(cast.build.tilesets, mark) for mark in ("platform", "ladder"))
        self.parts, self.borders, self._in_the_air, self.assumed = ledges(self.free, platforms, ladders, labels, walker)
        numbers, firsts = np.unique(self.parts, return_index=True)
        self.covers = {int(part): covers[labels.flat[at]] for part, at in zip(numbers, firsts, strict=True) if part}
