"""Merging one row of a grid, cell by cell."""

import re
from itertools import groupby, zip_longest

from doorsmith.model.schema.base import MAX_SIDE

_RUN = re.compile(r"(?:([0-9]{1,5})\*)?(.+)")
_EMPTY = ("", ".")

_Cell = tuple[str, str]
"""The tileset, if the row names one, and the cell's word."""


def merged_row(base: str, ours: str, theirs: str, *, is_walls: bool, prefer_ours: bool) -> tuple[str, list[int]]:
    """The row, and the columns where the two sides differ from the base and from each other."""
    if base in (ours, theirs) or ours == theirs:
        return theirs if base == ours else ours, []
    sides = [[("", letter) for letter in row] if is_walls else _cells(row) for row in (base, ours, theirs)]
    cells = []
    clashes = []
    for x, (old, mine, other) in enumerate(zip_longest(*sides, fillvalue=_EMPTY)):
        clashes += [x] if len({old, mine, other}) == 3 else []
        cells.append(other if mine == old or (other != old and not prefer_ours) else mine)
    return "".join(word for _, word in cells) if is_walls else _text(cells), clashes


def _cells(row: str) -> list[_Cell]:
    cells: list[_Cell] = []
    tileset = ""
    for word in row.replace(":", ": ").split():
        if word.endswith(":"):
            tileset = word
        elif run := _RUN.fullmatch(word):
            cells += [_EMPTY if run[2] == "." else (tileset, run[2])] * int(run[1] or 1)
        if len(cells) > MAX_SIDE:
            raise ValueError(f"a row has more than {MAX_SIDE} cells")
    return cells


def _text(cells: list[_Cell]) -> str:
    """Encode a row as the editor does: the first tileset is named at its start, and each other where it begins."""
    while cells and cells[-1] == _EMPTY:
        cells.pop()
    current = next((tileset for tileset, _ in cells if tileset), "")
    words = [current] if current else []
    for (tileset, word), run in groupby(cells):
        if tileset not in ("", current):
            words.append(current := tileset)
        words.append(f"{count}*{word}" if (count := len(list(run))) > 1 else word)
    return " ".join(words)
