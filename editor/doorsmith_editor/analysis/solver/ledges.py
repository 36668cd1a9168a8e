"""Where jumps lead in a side-view scene, judged cell by cell and a little generously."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.danger import Walker
from doorsmith.model.terrain import Mask
from doorsmith_editor.analysis.solver.graphs import strong_components

Cell = tuple[int, int]
"""A row and a column."""


class Ledges(NamedTuple):
    parts: NDArray[np.intp]
    """The same number for footholds that all lead to each other, and 0 in the air and in walls."""
    borders: set[tuple[int, int]]
    in_the_air: dict[Cell, set[int]]
    """The parts from which each cell can be passed through."""
    assumed: str


def ledges(free: Mask, platforms: Mask, ladders: Mask, labels: NDArray[np.intp], walker: Walker) -> Ledges:
    """A cell with a label counts as a foothold, so that what stands there has its say before the player goes on."""
    rise = math.floor(walker.jump + 1e-9)
    reach = math.ceil(walker.speed * 2 * math.sqrt(2 * walker.jump / walker.gravity)) + 1
    floor_below = np.vstack((~free[1:] | platforms[1:] | ladders[1:], np.ones_like(free[:1])))
    footholds = {(row, column) for row, column in np.argwhere(free & (floor_below | ladders | (labels > 0))).tolist()}
    open_cells = {(row, column) for row, column in np.argwhere(free).tolist()}
    labelled = {(row, column) for row, column in np.argwhere(labels).tolist()}
    passed = {
        cell: _flight(
            cell,
            open_cells,
            labelled,
            max(rise, int(ladders[cell])) if floor_below[cell] or ladders[cell] else 1,
            reach,
        )
        for cell in sorted(footholds)
    }
    leaders = strong_components(
        {
            cell: [other for other in cells & footholds if labels[other] == labels[cell]]
            for cell, cells in passed.items()
        }
    )
    numbers = {leader: number for number, leader in enumerate(sorted(set(leaders.values())), 1)}
    parts, borders, in_the_air = np.zeros(free.shape, np.intp), set(), dict[Cell, set[int]]()
    for cell, cells in passed.items():
        parts[cell] = part = numbers[leaders[cell]]
        borders |= {(part, numbers[leaders[other]]) for other in cells & footholds if leaders[other] != leaders[cell]}
        for other in cells - footholds:
            in_the_air.setdefault(other, set()).add(part)
    return Ledges(parts, borders, in_the_air, f"A jump is assumed to clear {rise} tiles up and {reach - 1} across")


def _flight(start: Cell, open_cells: set[Cell], labelled: set[Cell], rise: int, reach: int) -> set[Cell]:
    """The cells that one jump, or one fall, can pass through."""
    best: dict[tuple[Cell, int], float] = {}
    waiting = [(start, rise, float(reach))]
    while waiting:
        cell, up, across = waiting.pop()
        if cell not in open_cells or best.get((cell, up), -1) >= across:
            continue
        best[cell, up] = across
        if cell in labelled and cell != start:
            continue
        row, column = cell
        waiting.append(((row + 1, column), 0, across + (0.3 if row >= start[0] else 0)))
        waiting += [((row, column + way), up, across - 1) for way in (-1, 1) if across >= 1]
        waiting += [((row - 1, column), up - 1, across)] if up else []
    return {cell for cell, _ in best}
