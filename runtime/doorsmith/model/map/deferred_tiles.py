"""Checking rows of tiles without decoding them, so that a scene is decoded only when its tiles are first read."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from pydantic_core import SchemaValidator, core_schema

from doorsmith.model.map.tiles import MAX_SLOT, Cells, TileGrid

LayerRows = tuple[Sequence[str], int, int]
"""A layer's rows of text, its width and its height."""

_COUNT = r"(?:[1-9][0-9]{0,2}\*)?"
_RUN = rf"{_COUNT}(?:\.|[0-9]{{1,3}},[0-9]{{1,3}}h?v?d?)"
_TILESET = r"[A-Za-z0-9_-]{1,64}: "
_ROW = rf"(?:{_COUNT}\. )*(?:{_TILESET}{_RUN}(?: (?:{_TILESET})?{_RUN})*)?"
# pydantic's regular expressions do not backtrack, and match this many times faster than those of `re`.
_USUAL_ROWS = SchemaValidator(core_schema.str_schema(pattern=rf"^(?:\n{_ROW})*$"))
_DIGITS = np.array([code - 48 if 48 <= code < 58 else 0 for code in range(256)], np.int32)
_MOST_CHARACTERS = 1 << 20


class DeferredGrid(TileGrid):
    """A grid that decodes its rows on first use. They must have passed `will_decode`."""

    def __init__(self, rows: Sequence[str], width: int, height: int) -> None:
        self._layer = rows, width, height
        self._row_text = [*rows, *[""] * (height - len(rows))]

    @cached_property
    def cells(self) -> Cells:  # type: ignore[override]
        return self._decoded.cells

    @cached_property
    def tilesets(self) -> list[str]:  # type: ignore[override]
        return self._decoded.tilesets

    @cached_property
    def _decoded(self) -> TileGrid:
        return TileGrid.from_rows(*self._layer)


def will_decode(layers: Sequence[LayerRows]) -> bool:
    """Whether `TileGrid.from_rows` is sure to accept every layer. This takes a tenth of the time that it would.

    False proves nothing: rows may be sound, but very large, or not spelt as the editor writes them.
    """
    texts = []
    for rows, _, height in layers:
        if len(rows) > min(height, MAX_SLOT) or (text := "\n".join(["", *rows])).count(":") > MAX_SLOT:
            return False
        texts.append(text)
    if not (text := "".join(texts)):
        return True
    if len(text) > _MOST_CHARACTERS or not text.isascii() or not _USUAL_ROWS.isinstance_python(text):
        return False
    lengths = _row_lengths(text)
    start = 0
    for rows, width, _ in layers:
        if max(lengths[start : (start := start + len(rows))], default=0) > width:
            return False
    return start == len(lengths)  # or else a row holds a line break


def _row_lengths(text: str) -> list[int]:
    """The cells in each row of well-formed text, in which a line break comes before every row."""
    codes = np.frombuffer(text.encode(), np.uint8)
    cells = ((codes | 2) == ord(".")).astype(np.int32)  # every run has either one comma or one dot
    stars = (codes == ord("*")).nonzero()[0]
    ones, tens, hundreds = (codes.take(stars - back) for back in (1, 2, 3))
    more = (_DIGITS.take(tens) * 10 + _DIGITS.take(hundreds) * 100) * (tens >= ord("0"))
    cells[stars] = _DIGITS.take(ones) + more - 1
    lengths: list[int] = np.add.reduceat(cells, (codes == ord("\n")).nonzero()[0]).tolist()
    return lengths
