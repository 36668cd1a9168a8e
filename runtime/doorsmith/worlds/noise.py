"""Random grids and value noise, in integer arithmetic only, so that they are the same on every machine."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from doorsmith.core.random_source import stable_hash

RandomGrid = NDArray[np.uint32]
Size = tuple[int, int]
NOISE_SPAN = 1 << 14
_FIXED_ONE = 1 << 12


def cell_hash(seed: int, xs: NDArray[np.integer], ys: NDArray[np.integer]) -> RandomGrid:
    """The top half of SplitMix64's output for the state `seed + (y << 32 | x) × gamma`."""
    bits = (ys.astype(np.uint64) << np.uint64(32)) | xs.astype(np.uint64)
    bits *= np.uint64(0x9E3779B97F4A7C15)
    bits += np.uint64(seed)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    top: RandomGrid = (bits >> np.uint64(32)).astype(np.uint32)
    return top


def random_grid(seed: int, name: str, size: Size) -> RandomGrid:
    """A random number for each cell, indexed [y, x]. A cell's number does not depend on the grid's size."""
    return cell_hash(stable_hash(seed, name), np.arange(size[0])[None, :], np.arange(size[1])[:, None])


def below_chance(numbers: RandomGrid, chance: float) -> NDArray[np.bool_]:
    """A mask in which each cell is set with probability `chance`."""
    return (numbers >> np.uint32(8)) < np.uint32(int(chance * (1 << 24)))


def stable_names(names: Iterable[str]) -> list[str]:
    """Number repeated names, so each member's seed stays the same when unlike members are added or removed."""
    seen: Counter[str] = Counter()
    keys = []
    for name in names:
        seen[name] += 1
        keys.append(f"{name}#{seen[name]}")
    return keys


def value_noise(seed: int, name: str, size: Size, scale: int, octaves: int) -> NDArray[np.int32]:
    """Fractal value noise in [0, `NOISE_SPAN`). Each octave has half the wavelength and amplitude of the last."""
    total = np.zeros(size[::-1], np.int32)
    for octave in range(octaves):
        total += _octave(seed, f"{name}/{octave}", size, max(1, scale >> octave)) << (octaves - 1 - octave)
    return total // np.int32((1 << octaves) - 1)


def _octave(seed: int, name: str, size: Size, step: int) -> NDArray[np.int32]:
    columns, across = _lattice_weights(size[0], step, stable_hash(seed, f"{name}/x"))
    rows, down = _lattice_weights(size[1], step, stable_hash(seed, f"{name}/y"))
    lattice = (random_grid(seed, name, (int(columns[-1]) + 2, int(rows[-1]) + 2)) >> np.uint32(18)).astype(np.int32)
    lines = (lattice[:, columns] * (_FIXED_ONE - across) + lattice[:, columns + 1] * across) >> 12
    blended: NDArray[np.int32] = (lines[rows] * (_FIXED_ONE - down[:, None]) + lines[rows + 1] * down[:, None]) >> 12
    return blended


def _lattice_weights(length: int, step: int, shift: int) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """For each cell along an axis, the lattice point before it, and how far it has eased towards the next."""
    points, rest = np.divmod(np.arange(length, dtype=np.int64) + shift % step, step)
    part = rest * _FIXED_ONE // step
    return points, (part * part * (3 * _FIXED_ONE - 2 * part) >> 24).astype(np.int32)
