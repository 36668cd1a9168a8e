"""Keeping saved positions true in a scene whose edges, walls or generated ground have changed."""

from collections.abc import Iterable, Sequence

import numpy as np

from doorsmith.banks.build import Bank
from doorsmith.model.scene.tilemap import Mask
from doorsmith.scenes.savegames.upgrade.renaming import without_position
from doorsmith.scenes.state import Data
from doorsmith.scenes.state_fields import STATE_FIELDS
from doorsmith.worlds.generator import prop_id
from doorsmith.worlds.masks import label_regions


def connected_to(open_cells: Mask, points: Iterable[Sequence[float]]) -> Mask:
    """The open cells that lead to one of the points, or to a cell beside one. All of them if there are none."""
    numbers = label_regions(open_cells)
    found = set[int]()
    for x, y in points:
        around = numbers[max(int(y) - 1, 0) : max(int(y) + 2, 0), max(int(x) - 1, 0) : max(int(x) + 2, 0)]
        found.update([int(numbers[int(y), int(x)])] if _is_open(open_cells, (x, y)) else around.flatten().tolist())
    return np.isin(numbers, list(found - {0})) if found - {0} else open_cells


def shifted(stash: Data, x: float, y: float) -> Data:
    """A scene's saved state with every position moved by this many tiles."""

    def row_shifted(row: Data) -> Data:
        row, notes = dict(row), dict(row.get("notes", {}))
        if "pos" in row:
            row["pos"] = shifted_point(row["pos"], x, y)
        for key in notes.keys() & STATE_FIELDS.keys():
            if shift := STATE_FIELDS[key].shifted:
                notes[key] = shift(notes[key], x, y)
        return row | {"notes": notes} if notes else row

    def cells_shifted(cells: Data) -> Data:
        return {",".join(map(str, shifted_point(list(map(int, at.split(","))), x, y))): cells[at] for at in cells}

    stash = stash | {"rows": {path: row_shifted(row) for path, row in stash["rows"].items()}}
    if ground := stash.get("ground"):
        tiles = {layer: cells_shifted(cells) for layer, cells in ground.get("tiles", {}).items()}
        stash["ground"] = {"walls": cells_shifted(ground.get("walls", {})), "tiles": tiles}
    return stash


def shifted_point(point: Sequence[float], x: float, y: float) -> list[float]:
    return [point[0] + x, point[1] + y, *point[2:]]


def regrown(stash: Data, bank: Bank) -> Data:
    """A generated scene's saved state, for new ground. Only hand-placed and spawned entities are kept."""
    kept = {each.id for each in bank.scene.entities if each.id != prop_id(each.archetype or "", *map(int, each.pos))}
    spawned = {each["id"] for each in stash["spawned"]}

    def is_kept(path: str) -> bool:
        return path in kept or path.partition("/")[0] in kept or path.partition("/")[0] in spawned

    rows = {
        path: row if path.partition("/")[0] in spawned else without_position(row)
        for path, row in stash["rows"].items()
        if is_kept(path)
    }
    stash = {key: value for key, value in stash.items() if key not in ("ground", "random")}
    stash |= {"rows": rows, "dead": list(filter(is_kept, stash["dead"]))}
    return _moved_onto(stash, connected_to(~bank.blocked, bank.scene.places.values()))


def out_of_walls(stash: Data, bank: Bank) -> Data:
    """Move entities out of new walls, so that none buries a dropped key or a pushed block."""
    open_cells = ~bank.blocked
    (height, width) = bank.blocked.shape
    ground = stash.get("ground", {})
    for cell in [*ground.get("walls", {}), *(cell for cells in ground.get("tiles", {}).values() for cell in cells)]:
        x, y = map(int, cell.split(","))
        if 0 <= x < width and 0 <= y < height:
            open_cells[y, x] = True  # play may have opened it
    return _moved_onto(stash, open_cells)


def _moved_onto(stash: Data, allowed: Mask) -> Data:
    """An entity that stands elsewhere goes back to its authored place. A spawned one goes to the nearest cell."""
    rows = dict(stash["rows"])
    spawned = {each["id"] for each in stash["spawned"]}
    misplaced = [path for path, row in rows.items() if "pos" in row and not _is_open(allowed, row["pos"])]
    ys, xs = np.nonzero(allowed) if spawned.intersection(misplaced) else (np.empty(0), np.empty(0))
    for root in (path for path in misplaced if "/" not in path):
        x, y = rows[root]["pos"]
        step = None
        if root in spawned and len(xs):
            nearest = np.argmin((xs + 0.5 - x) ** 2 + (ys + 0.5 - y) ** 2)
            step = float(xs[nearest] + 0.5 - x), float(ys[nearest] + 0.5 - y)
        for path in [path for path in rows if path.partition("/")[0] == root and "pos" in rows[path]]:
            at = rows[path]["pos"]
            rows[path] = without_position(rows[path]) | ({"pos": [at[0] + step[0], at[1] + step[1]]} if step else {})
    return stash | {"rows": rows}


def _is_open(cells: Mask, point: Sequence[float]) -> bool:
    x, y = point
    return 0 <= x < cells.shape[1] and 0 <= y < cells.shape[0] and bool(cells[int(y), int(x)])
