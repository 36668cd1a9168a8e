"""Randomness that is the same in every process, on every machine, and after every upgrade.

Generated scenes and saves depend on each number that this file gives. Never change one.
"""

import hashlib
import math
import operator
import re
from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

_SPAN = 1 << 64
_MASK = _SPAN - 1
_STRIDE = 0x9E3779B97F4A7C15
_FIRST_MIX = 0xBF58476D1CE4E5B9
_SECOND_MIX = 0x94D049BB133111EB


def stable_hash(seed: int, name: str) -> int:
    """A seed for the named part of a whole: the first 53 bits of the SHA-256 of `<seed>:<name>` in UTF-8.

    53 bits, so that any JSON reader keeps it exact. Raises `TypeError` if the seed is not a whole number.
    """
    digest = hashlib.sha256(f"{operator.index(seed):d}:{name}".encode("utf-8", "surrogatepass")).digest()
    return int.from_bytes(digest[:8], "big") >> 11


def position_after(position: int, count: int) -> int:
    """Where a source is after so many draws."""
    return (position + count * _STRIDE) & _MASK


def bits_after(position: int, count: int) -> NDArray[np.uint64]:
    """The draws that a source at this position would make next."""
    bits: NDArray[np.uint64] = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(_STRIDE) + np.uint64(position)
    bits = (bits ^ (bits >> 30)) * np.uint64(_FIRST_MIX)
    bits = (bits ^ (bits >> 27)) * np.uint64(_SECOND_MIX)
    bits ^= bits >> 31
    return bits


class RandomSource:
    """SplitMix64, seeded with the low 64 bits of a whole number.

    `guard` is called before each draw, and may raise to forbid it; the state is then unchanged.
    """

    def __init__(self, seed: int, guard: Callable[[], None] | None = None) -> None:
        self._state = operator.index(seed) & _MASK
        self._guard = guard

    @property
    def state(self) -> str:
        """Text from which the draws can be resumed. Setting it to anything else raises `ValueError`."""
        return f"splitmix64:{self._state:016x}"

    @state.setter
    def state(self, state: str) -> None:
        if not isinstance(state, str) or not re.fullmatch("splitmix64:[0-9a-f]{16}", state):
            raise ValueError(f"{state!r} is not a random source's state; use a value read from `state`")
        self._state = int(state[-16:], 16)

    def random(self) -> float:
        """From 0 up to, but not including, 1."""
        return (self._next() >> 11) / (1 << 53)

    def uniform(self, low: float, high: float) -> float:
        """From `low` to `high`. Raises `ValueError` if they are out of order or not finite."""
        if not 0 <= high - low < math.inf:
            raise ValueError(f"uniform needs finite bounds with the lower first, not {low} and {high}")
        return low + (high - low) * self.random()

    def randint(self, low: int, high: int) -> int:
        """From `low` to `high`, both included. Raises `ValueError` if that is no numbers, or more than 2**64."""
        low, high = operator.index(low), operator.index(high)
        count = high - low + 1
        if not 0 < count <= _SPAN:
            raise ValueError(f"randint needs the lower bound first and less than 2**64 between, not {low} and {high}")
        limit = _SPAN - _SPAN % count  # draws past this would favour the low numbers
        while (drawn := self._next()) >= limit:
            pass
        return low + drawn % count

    def choice(self, items: Sequence[T]) -> T:
        """One of the items. Raises `IndexError` if there are none."""
        if not len(items):
            raise IndexError("there is nothing to choose from; check for that first")
        return items[self.randint(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Reorder the items in place, by Fisher and Yates's method."""
        for last in range(len(items) - 1, 0, -1):
            other = self.randint(0, last)
            items[last], items[other] = items[other], items[last]

    def chance(self, probability: float) -> bool:
        """True this often. Always takes one draw. Raises `ValueError` outside 0 to 1."""
        if not 0 <= probability <= 1:
            raise ValueError(f"a chance is from 0 to 1, not {probability}; write 25% as 0.25")
        return self.random() < probability

    def skip(self, count: int) -> int:
        """Pass over some draws. Gives the position that they came after, for `bits_after`."""
        if self._guard is not None:
            self._guard()
        before = self._state
        self._state = position_after(before, count)
        return before

    def _next(self) -> int:
        if self._guard is not None:
            self._guard()
        self._state = bits = (self._state + _STRIDE) & _MASK
        bits = ((bits ^ (bits >> 30)) * _FIRST_MIX) & _MASK
        bits = ((bits ^ (bits >> 27)) * _SECOND_MIX) & _MASK
        return bits ^ (bits >> 31)
