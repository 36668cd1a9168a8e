"""The terrain values that are painted in a scene: an array in memory, run-length text on disk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from doorsmith.model.map.layers import Layer, Offset
from doorsmith.model.map.tiles import RowError
from doorsmith.model.schema.base import Boolean, Integer, Model, Name, Side, TileSide

WORD = r"[\w-]{1,80}"
ANY_WORD = r"[\w-]+"
"""`WORD` without the length limit, which takes pydantic 25 ms to compile. Fields set `max_length` instead."""
Word = Annotated[str, Field(pattern=f"^{ANY_WORD}$", max_length=80)]
_RUN = re.compile(rf"(?:([1-9][0-9]{{0,5}})\*)?(\.|{WORD})")
_MAX_NAMES = 4000


class PaintedTerrain(Model):
    """Where a terrain's values are painted in a scene."""

    id: Word
    """The terrain."""
    grid: tuple[TileSide, TileSide] | None = None
    """Width and height of a cell, in pixels. The scene's tile size if not given."""
    offset: tuple[Offset, Offset] = (0, 0)
    """From the scene's top left to the grid's, in pixels."""
    size: tuple[Side, Side] | None = None
    """Columns and rows. Enough to cover the scene if not given."""
    exact: Boolean = False
    """Whether solids and platforms block just where they lie. If not, they block the nearest cells of the scene."""
    seed: Integer = 0
    """Another number gives the rules other luck."""
    origin: tuple[Offset, Offset] = (0, 0)
    """The cell that luck and repeats are counted from. It follows the contents when the scene is resized."""
    options: tuple[Name, ...] = ()
    """The optional rule groups that are used here."""
    rows: tuple[str, ...] = ()
    """The values, one run-length text a row, as in "3*. 12*wall water"."""

    @property
    def layout(self) -> Layer:
        """An empty layer with this terrain's grid, offset and size, for code that measures layers."""
        return Layer(id=self.id, grid=self.grid, offset=self.offset, size=self.size)


@dataclass(eq=False)
class ValueGrid:
    """The values that one terrain has painted in a scene."""

    cells: NDArray[np.uint16]
    """Indexed [y, x]. 0 is empty, and n is `names[n - 1]`."""
    names: list[str] = field(default_factory=list)

    @classmethod
    def empty(cls, width: int, height: int) -> "ValueGrid":
        return cls(np.zeros((height, width), np.uint16))

    @classmethod
    def from_rows(cls, rows: Sequence[str], width: int, height: int) -> "ValueGrid":
        """Decode rows of run-length text. Raises `RowError`."""
        if len(rows) > height:
            raise RowError(height, f"there are {len(rows)} rows, but the terrain is {height} high")
        grid = cls.empty(width, height)
        runs = dict[str, tuple[int, int]]()
        for y, row in enumerate(rows):
            words = row.split()
            for word in (word for word in words if word not in runs):
                if not (match := _RUN.fullmatch(word)):
                    raise RowError(y, f"{word[:40]!r} is not a run of values such as 'wall', '12*wall' or '4*.'")
                runs[word] = grid.code(None if match[2] == "." else match[2]), int(match[1] or 1)
                if len(grid.names) > _MAX_NAMES:
                    raise RowError(y, f"a terrain can have at most {_MAX_NAMES} values")
            codes, counts = np.array([runs[word] for word in words], np.intp).reshape(-1, 2).T
            if (length := counts.sum()) > width:
                raise RowError(y, f"this row has {length} cells, but the terrain is {width} wide")
            grid.cells[y, :length] = np.repeat(codes, counts)
        return grid

    def rows(self) -> list[str]:
        """The grid as run-length text, without trailing empty cells and rows."""
        words = [".", *self.names]
        painted = np.flatnonzero(self.cells.any(axis=1)).tolist()
        rows = [""] * (painted[-1] + 1 if painted else 0)
        for y in painted:
            row = self.cells[y, : np.flatnonzero(self.cells[y])[-1] + 1]
            starts = np.flatnonzero(np.concatenate(([True], row[1:] != row[:-1])))
            runs = zip(np.diff(starts, append=len(row)).tolist(), row[starts].tolist(), strict=True)
            rows[y] = " ".join(f"{count}*{words[code]}" if count > 1 else words[code] for count, code in runs)
        return rows

    def code(self, name: str | None) -> int:
        """A value's code in this grid, assigned on first use."""
        if name is not None and name not in self.names:
            self.names.append(name)
        return 0 if name is None else self.names.index(name) + 1

    def name(self, code: int) -> str | None:
        return self.names[code - 1] if code else None

    def table(self, names: Sequence[str]) -> NDArray[np.bool_]:
        """A lookup table by code: whether the code is one of these values."""
        return np.array([False, *(name in names for name in self.names)])
