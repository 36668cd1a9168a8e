"""Tile grids: 32 bits a cell in memory, run-length text on disk.

A cell holds, from the lowest bit: column (10 bits), row (10), tileset slot (9; 0 is an empty cell), and the
diagonal, vertical and horizontal flips. Slots number the grid's own list of tileset ids, from 1.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.tileset import TILESET_ID
from doorsmith.model.map.words import look_up_words

Cells = NDArray[np.uint32]

FLIP_D = 1 << 29
FLIP_V = 1 << 30
FLIP_H = 1 << 31
FLIPS = FLIP_D | FLIP_V | FLIP_H
ROW_SHIFT = 10
SLOT_SHIFT = 20
MAX_INDEX = 1023
MAX_SLOT = 511

_FLIP_LETTERS = {"h": FLIP_H, "v": FLIP_V, "d": FLIP_D}
_RUN = re.compile(r"(?:([1-9][0-9]{0,5})\*)?(?:\.|([0-9]{1,4}),([0-9]{1,4})(h?v?d?))")
_TILESET_SWITCH = re.compile(rf"(?=.{{2,201}}$){TILESET_ID}:")
_END_OF_ROW = "\0"
_LETTERS_PER_BLOCK = 1 << 16  # so that decoding a large, noisy layer stays within the processor's cache
_CELLS_PER_BLOCK = 1 << 18
_CELLS_PER_ENCODING = 1 << 16  # so that a run's tile, length and marks fit in 32 bits
_HASH_THRESHOLD = 2048
_HASH_FACTORS = np.array([0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35, 0x27D4EB2F], np.uint32)


class Tile(NamedTuple):
    """A tile by tileset, column and row, with its flips. The diagonal flip swaps x and y, and is applied first."""

    tileset: str
    column: int
    row: int
    flips: int = 0

    def flipped(self, *, x: bool = False, y: bool = False, diagonal: bool = False) -> "Tile":
        """The same tile with just these flips."""
        return self._replace(flips=FLIP_H * bool(x) | FLIP_V * bool(y) | FLIP_D * bool(diagonal))


class RowError(ValueError):
    """A row of a grid is malformed."""

    def __init__(self, row: int, message: str) -> None:
        super().__init__(message)
        self.row = row


class TileGrid:
    """The tiles of one layer, as an array of codes."""

    def __init__(self, cells: Cells, tilesets: Sequence[str] = ()) -> None:
        self.cells = cells
        """Indexed [y, x]. Change it through `put`."""
        self.tilesets = list(tilesets)
        self._row_text: list[str | None] = [None] * len(cells)

    @classmethod
    def empty(cls, width: int, height: int) -> "TileGrid":
        return cls(np.zeros((height, width), np.uint32))

    @classmethod
    def from_rows(cls, rows: Sequence[str], width: int, height: int) -> "TileGrid":
        """Decode rows of text. Raises `RowError`."""
        if len(rows) > height:
            raise RowError(height, f"there are {len(rows)} rows, but the layer is {height} high")
        grid = cls.empty(width, height)
        grid.load_rows(rows)
        return grid

    def load_rows(self, rows: Sequence[str]) -> None:
        """Decode rows of text into an empty grid that is large enough for them. Raises `RowError`."""
        height, width = self.cells.shape
        words = _RunDecoder(self)
        letters = sum(map(len, rows)) or 1
        step = max(1, min(_CELLS_PER_BLOCK // width, _LETTERS_PER_BLOCK * len(rows) // letters))
        for start in range(0, len(rows), step):
            self._decode_block(rows[start : start + step], start, words)
        self._row_text = [*rows, *[""] * (height - len(rows))]

    def rows(self) -> list[str]:
        """The grid as text, without trailing empty rows. Only rows that changed are encoded again."""
        changed = [y for y, text in enumerate(self._row_text) if text is None]
        step = max(1, _CELLS_PER_ENCODING // max(1, self.cells.shape[1])) if changed else 1
        for ys in (changed[start : start + step] for start in range(0, len(changed), step)):
            for y, text in zip(ys, self._encode_block(self.cells[ys]), strict=True):
                self._row_text[y] = text
        rows = [text or "" for text in self._row_text]
        while rows and not rows[-1]:
            rows.pop()
        return rows

    def slot(self, tileset: str) -> int:
        """A tileset's slot in this grid, assigned on first use."""
        if tileset not in self.tilesets:
            if len(self.tilesets) == MAX_SLOT:
                raise ValueError(f"a layer can use at most {MAX_SLOT} tilesets")
            self.tilesets.append(tileset)
        return self.tilesets.index(tileset) + 1

    def code(self, tile: Tile | None) -> int:
        if tile is None:
            return 0
        return tile.flips | self.slot(tile.tileset) << SLOT_SHIFT | tile.row << ROW_SHIFT | tile.column

    def tile(self, code: int) -> Tile | None:
        if not code:
            return None
        tileset = self.tilesets[(code >> SLOT_SHIFT & MAX_SLOT) - 1]
        return Tile(tileset, code & MAX_INDEX, code >> ROW_SHIFT & MAX_INDEX, code & FLIPS)

    def put(self, ys: NDArray[np.intp], xs: NDArray[np.intp], codes: NDArray[np.generic]) -> None:
        self.cells[ys, xs] = codes
        for y in np.unique(ys).tolist():
            self._row_text[y] = None

    def used_tilesets(self) -> list[str]:
        """The ids of the tilesets that some cell uses, sorted."""
        if len(self.tilesets) < 2:
            return list(self.tilesets) if self.tilesets and self.cells.any() else []
        slots = self.cells & np.uint32(MAX_SLOT << SLOT_SHIFT)
        return sorted(name for slot, name in enumerate(self.tilesets, 1) if (slots == slot << SLOT_SHIFT).any())

    def snapshot(self) -> "TileGrid":
        """A copy with its slots in sorted order, so that equal pictures have equal codes however they were painted."""
        used = self.used_tilesets()
        if used == self.tilesets[: len(used)]:
            return TileGrid(self.cells.copy(), used)
        slots = np.array([0] + [used.index(name) + 1 if name in used else 0 for name in self.tilesets], np.uint32)
        rest = self.cells & ~np.uint32(MAX_SLOT << SLOT_SHIFT)
        return TileGrid(rest | slots[self.cells >> SLOT_SHIFT & MAX_SLOT] << SLOT_SHIFT, used)

    def _decode_block(self, rows: Sequence[str], start: int, words: "_RunDecoder") -> None:
        width = self.cells.shape[1]
        text = f" {_END_OF_ROW} ".join([*rows, ""])
        try:
            if text.count(_END_OF_ROW) != len(rows):
                raise ValueError("a row cannot hold a null character")
            table = look_up_words(text.replace(":", ": "), words.__getitem__)
        except ValueError as error:
            if len(rows) == 1:
                raise RowError(start, str(error)) from None
            for y, row in enumerate(rows, start):  # decode row by row, to find the bad one
                self._decode_block([row], y, words)
            raise
        marks = np.flatnonzero(table < 0)
        slots = ~table[marks]
        counts = np.maximum(table >> 32, 0)
        ends = marks[slots == 0]
        # A tileset's name sets the slot of the runs after it. The end of a row clears the slot.
        current_slots = np.concatenate(([0], slots)).repeat(
            np.concatenate((marks, [len(table)])) - np.concatenate(([0], marks))
        )
        table[marks] = 0
        painted = (table & 1 << SLOT_SHIFT) != 0
        if len(missing_tileset := np.flatnonzero(painted & (current_slots == 0))):
            word = text.replace(":", ": ").split()[missing_tileset[0]]
            message = f"the tile {word!r} needs a tileset before it, as in 'meadow: {word}'"
            raise RowError(start + int(ends.searchsorted(missing_tileset[0])), message)
        table += painted * (current_slots - 1) << SLOT_SHIFT
        lengths = counts.cumsum()[ends]
        lengths[1:] -= lengths[:-1].copy()
        if lengths.max() > width:
            y = int(np.argmax(lengths > width))
            raise RowError(start + y, f"this row has {lengths[y]} cells, but the layer is {width} wide")
        counts[ends] = width - lengths  # each end-of-row marker becomes the empty run that pads its row
        self.cells[start : start + len(rows)] = table.astype(np.uint32).repeat(counts).reshape(-1, width)

    def _encode_block(self, cells: Cells) -> list[str]:
        """Each run is looked up in a table of the few words that occur, so that no loop goes over the runs."""
        height, width = cells.shape
        flat = cells.ravel()
        is_start = np.ones(len(flat) + 1, np.bool_)
        np.not_equal(flat[1:], flat[:-1], out=is_start[1:-1])
        is_start[::width] = True
        bounds = np.flatnonzero(is_start)
        codes = flat.take(bounds[:-1])
        counts = bounds[1:] - bounds[:-1]
        firsts = bounds.searchsorted(np.arange(height + 1) * width)
        distinct, numbers = unique_codes(codes)
        if not distinct.any():
            return [""] * height
        switches, slots = _tileset_switches(codes, firsts, distinct)
        longest = int(counts.max()) + 1
        keys = (numbers * longest + counts << 2).astype(np.uint32)
        keys[switches] |= 1
        keys[firsts[1:] - 1] |= 2
        used, indices = unique_codes(keys)
        tiles = distinct.tolist()
        words = [_encode_run(tiles[(key >> 2) // longest], (key >> 2) % longest, key & 3) for key in used.tolist()]
        # Words are padded with zeros to a length that NumPy copies quickly.
        table = np.array(words, f"S{1 << (max(map(len, words)) - 1).bit_length()}")
        pieces = table.take(indices).tobytes().translate(None, b"\0").decode().split(":")
        names = [f"{self.tilesets[slot - 1]}: " for slot in slots]
        text = "".join(chain.from_iterable(zip(["", *names], pieces, strict=True)))
        return [row.removesuffix(" ") for row in text.split("\n")[:-1]]


def _tileset_switches(codes: Cells, firsts: NDArray[np.intp], distinct: Cells) -> tuple[NDArray[np.intp], list[int]]:
    """The runs that a tileset's name comes before, and its slot. `firsts` are the runs that begin rows."""
    slots = set((distinct[distinct != 0] >> SLOT_SHIFT & MAX_SLOT).tolist())
    if len(slots) == 1:
        starts = firsts[:-1][(np.diff(firsts) > 1) | (codes[firsts[:-1]] != 0)]
        return starts, [*slots] * len(starts)
    filled = np.flatnonzero(codes)
    own = codes[filled] >> SLOT_SHIFT & MAX_SLOT
    rows = firsts.searchsorted(filled, "right") - 1
    begins_row = np.diff(rows, prepend=-1) != 0
    is_switch = begins_row | (np.diff(own, prepend=0) != 0)
    return np.where(begins_row, firsts[rows], filled)[is_switch], own[is_switch].tolist()


def unique_codes(cells: Cells) -> tuple[Cells, NDArray[np.intp]]:
    """Like `np.unique` with `return_inverse`, but faster: the distinct codes, and each cell's index among them."""
    if cells.size > _HASH_THRESHOLD and (highest := int(cells.max())) < _HASH_THRESHOLD:
        indices = cells.astype(np.intp)
        is_used = np.zeros(highest + 1, np.bool_)
        is_used[indices] = True
        return np.flatnonzero(is_used).astype(np.uint32), (np.cumsum(is_used) - 1).take(indices)
    ordered = np.sort(cells, axis=None)
    codes = ordered[np.concatenate(([0], np.flatnonzero(ordered[1:] != ordered[:-1]) + 1))]
    if cells.size > _HASH_THRESHOLD:
        # Binary search mispredicts a branch at every step. A hash that is perfect for these codes has no branches.
        for factor in _HASH_FACTORS:
            if len(set((keys := codes * factor >> 20).tolist())) == len(codes):
                numbers = np.zeros(1 << 12, np.intp)
                numbers[keys] = np.arange(len(codes))
                return codes, numbers.take(cells * factor >> 20)
    return codes, codes.searchsorted(cells)


class _RunDecoder(dict[str, int]):
    """A cache from a row's words to packed numbers. A tileset's name is ~slot, and the end of a row is ~0."""

    def __init__(self, grid: TileGrid) -> None:
        self._grid = grid
        self[_END_OF_ROW] = ~0

    def __missing__(self, word: str) -> int:
        is_name = word[-1] == ":" and _TILESET_SWITCH.fullmatch(word)
        number = self[word] = ~self._grid.slot(word[:-1]) if is_name else _decode_run(word)
        return number


@lru_cache(maxsize=1 << 14)
def _decode_run(word: str) -> int:
    """A run packed as count << 32 | code, with 1 in place of the tileset's slot."""
    match = _RUN.fullmatch(word)
    if not match:
        raise ValueError(f"{word[:40]!r} is not a run of tiles such as '3,1', '12*3,1h' or '4*.'")
    count, column, row, flips = match.groups()
    code = 0
    if column is not None:
        if max(int(column), int(row)) > MAX_INDEX:
            raise ValueError(f"in {word!r}, a column or row is above {MAX_INDEX}")
        code = sum(map(_FLIP_LETTERS.__getitem__, flips)) | 1 << SLOT_SHIFT | int(row) << ROW_SHIFT | int(column)
    return int(count or 1) << 32 | code


@lru_cache(maxsize=1 << 14)
def _encode_run(code: int, count: int, marks: int) -> bytes:
    """With bit 0 of `marks`, a colon stands for a tileset's name before it. With bit 1, it ends its row."""
    flips = "".join(letter for letter, bit in _FLIP_LETTERS.items() if code & bit)
    word = f"{code & MAX_INDEX},{code >> ROW_SHIFT & MAX_INDEX}{flips}" if code else "."
    word = f"{count}*{word}" if count > 1 else word
    if marks & 2:
        word = f"{word}\n" if code else "\n"
    return f"{':' * (marks & 1)}{word}{'' if marks & 2 else ' '}".encode()
