"""Choosing cells for a generated scene's named places."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.core.random_source import stable_hash
from doorsmith.model.map.generator_settings import Preference, WorldPlace
from doorsmith.model.scene.tilemap import Mask
from doorsmith.worlds.landscape import Landscape
from doorsmith.worlds.masks import dilate
from doorsmith.worlds.noise import Size, cell_hash, stable_names

Cell = tuple[int, int]
IntArray = NDArray[np.int64]
_MAX_CANDIDATES = 4096
_NEAR_DISTANCE = 7
_FORBIDDEN = 1 << 24


def find_places(
    wanted: Sequence[WorldPlace],
    seed: int,
    land: Landscape,
    impassable: Mask,
    fixed: Mapping[str, Cell],
    spawn: str | None,
) -> dict[str, Cell]:
    """Choose cells for the places that are not `fixed` by hand. The player can never stand on `impassable`.

    The spawn is placed first and the others in order, so a place added at the end moves none.
    """
    height, width = impassable.shape
    xs, ys = _candidates(seed, (width, height))
    blocked = _summed_area_table(land.blocked())
    border = _summed_area_table(land.border)
    crowded = dilate(impassable)[ys, xs]
    origin = fixed.get(spawn or "", (width // 2, height // 2))
    found: dict[str, Cell] = {}
    gaps = np.full(len(xs), width + height)
    keyed = zip(wanted, stable_names(place.where for place in wanted), strict=True)
    for place, key in sorted(keyed, key=lambda pair: pair[0].name != spawn):
        if place.name in found:
            continue
        if place.name not in fixed:
            room = place.room
            side = 2 * place.room + 1
            rolls = cell_hash(stable_hash(seed, f"place/{key}"), xs, ys).astype(np.int64)
            cost = _preference_cost(place.where, xs, ys, origin, (width, height), rolls) * 16 + rolls % 48
            # Clearing some ground costs less than moving far. Cutting into the border or another place costs more.
            cost += _count_within(blocked, xs, ys, room + 1) * 160 // side + _count_within(border, xs, ys, room) * 4096
            cost += np.maximum(room + 3 - gaps, 0) * 4096 + (crowded | (gaps <= 0)) * _FORBIDDEN
            cost += impassable[ys, xs] * 2 * _FORBIDDEN
            cost += (np.minimum(np.minimum(xs, width - 1 - xs), np.minimum(ys, height - 1 - ys)) < max(room, 1)) * 65536
            best = int(np.argmin(cost))
            found[place.name] = int(xs[best]), int(ys[best])
        x, y = found.get(place.name) or fixed[place.name]
        gaps = np.minimum(gaps, np.maximum(abs(xs - x), abs(ys - y)) - place.room)
        origin = (x, y) if place.name == spawn else origin
    return {place.name: found[place.name] for place in wanted if place.name in found}


def _candidates(seed: int, size: Size) -> tuple[IntArray, IntArray]:
    cells = size[0] * size[1]
    picked = np.arange(min(cells, _MAX_CANDIDATES), dtype=np.int64)
    if cells > _MAX_CANDIDATES:
        picked = cell_hash(stable_hash(seed, "places"), picked, np.zeros_like(picked)).astype(np.int64) % cells
    return picked % size[0], picked // size[0]


def _preference_cost(
    where: Preference, xs: IntArray, ys: IntArray, spawn: Cell, size: Size, rolls: IntArray
) -> IntArray:
    """Roughly how many tiles each cell is from the place's preferred position."""
    across, down = abs(xs - size[0] // 2), abs(ys - size[1] // 2)
    dx, dy = abs(xs - spawn[0]), abs(ys - spawn[1])
    away = np.maximum(dx, dy) + np.minimum(dx, dy) // 2
    by_preference: dict[Preference, IntArray] = {
        "anywhere": (rolls >> 8) % 256,
        "centre": across + down,
        "near": abs(away - _NEAR_DISTANCE),
        "far": -away,
        "north": 2 * ys + across // 2,
        "south": 2 * (size[1] - ys) + across // 2,
        "west": 2 * xs + down // 2,
        "east": 2 * (size[0] - xs) + down // 2,
    }
    return by_preference[where]


def _summed_area_table(shape: Mask) -> NDArray[np.int32]:
    return np.pad(shape.cumsum(1, dtype=np.int32).cumsum(0, dtype=np.int32), ((1, 0), (1, 0)))


def _count_within(sums: NDArray[np.int32], xs: IntArray, ys: IntArray, reach: int) -> IntArray:
    """How many cells of a shape are within reach of each of these."""
    left, right = np.maximum(xs - reach, 0), np.minimum(xs + reach + 1, sums.shape[1] - 1)
    top, bottom = np.maximum(ys - reach, 0), np.minimum(ys + reach + 1, sums.shape[0] - 1)
    counts = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
    return np.asarray(counts, np.int64)
