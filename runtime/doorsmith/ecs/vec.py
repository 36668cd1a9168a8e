"""The 2D vector."""

from __future__ import annotations

import math
from typing import NamedTuple

new_tuple = tuple.__new__
"""Takes a named tuple's class and a tuple of all its values. It is twice as quick as the class's own constructor."""


class Vec(NamedTuple):
    """A point or a direction, in tiles, with y down."""

    x: float
    y: float

    # A tuple would join or repeat itself here, which is never what is meant.
    def __add__(self, other: tuple[float, float]) -> Vec:  # type: ignore[override]
        return new_tuple(Vec, (self[0] + other[0], self[1] + other[1]))

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return new_tuple(Vec, (self[0] * factor, self[1] * factor))

    def __rmul__(self, factor: float) -> Vec:  # type: ignore[override]
        return self * factor

    def __sub__(self, other: tuple[float, float]) -> Vec:
        return new_tuple(Vec, (self[0] - other[0], self[1] - other[1]))

    def __radd__(self, other: tuple[float, float]) -> Vec:
        return self + other

    def __rsub__(self, other: tuple[float, float]) -> Vec:
        return -self + other

    def __neg__(self) -> Vec:
        return Vec(-self.x, -self.y)

    def __truediv__(self, divisor: float) -> Vec:
        return Vec(self.x / divisor, self.y / divisor)

    @property
    def length(self) -> float:
        return math.sqrt(self.x * self.x + self.y * self.y)

    def unit(self) -> Vec:
        """The same direction, one tile long. Zero stays zero."""
        return self * (1 / self.length) if self.length else self


def finite_pair(value: tuple[float, float]) -> tuple[float, float]:
    """The same two numbers. Raises `ValueError` for an infinity, a NaN, or anything but two numbers."""
    try:
        x, y = value
        is_finite = math.isfinite(x) and math.isfinite(y)
    except (TypeError, ValueError):
        is_finite = False
    if not is_finite:
        raise ValueError(f"{value!r} is not a pair of finite numbers")
    return x, y
