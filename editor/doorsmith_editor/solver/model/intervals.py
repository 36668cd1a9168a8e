"""Numbers of which only the bounds are known, for use in the game's own expressions."""

import math
from collections.abc import Callable
from typing import Self


class Interval(float):
    """A comparison that the bounds do not decide calls `guess`. It is a float so that expressions accept it."""

    low: float
    high: float
    guess: Callable[[], bool]

    def __new__(cls, low: float, high: float, guess: Callable[[], bool]) -> Self:
        self = super().__new__(cls, 0)
        self.low = low
        self.high = high
        self.guess = guess
        return self

    def __hash__(self) -> int:
        return hash((self.low, self.high))

    def __bool__(self) -> bool:
        return self != 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, int | float):
            return False
        low, high = _bounds(other)
        return not (self.high < low or high < self.low) and self.guess()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: float) -> bool:
        low, high = _bounds(other)
        return self.high < low or (self.low < high and self.guess())

    def __gt__(self, other: float) -> bool:
        low, high = _bounds(other)
        return self.low > high or (self.high > low and self.guess())

    def __le__(self, other: float) -> bool:
        return not self > other

    def __ge__(self, other: float) -> bool:
        return not self < other

    def __add__(self, other: float) -> "Interval":
        low, high = _bounds(other)
        return Interval(self.low + low, self.high + high, self.guess)

    def __sub__(self, other: float) -> "Interval":
        low, high = _bounds(other)
        return Interval(self.low - high, self.high - low, self.guess)

    def __rsub__(self, other: float) -> "Interval":
        return self * -1 + other

    def __mul__(self, other: float) -> "Interval":
        products = [a * b if a and b else 0.0 for a in (self.low, self.high) for b in _bounds(other)]
        return Interval(min(products), max(products), self.guess)

    def _unbounded(self, other: float) -> "Interval":
        return Interval(-math.inf, math.inf, self.guess)

    __radd__ = __add__
    __rmul__ = __mul__
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _unbounded


def _bounds(number: float) -> tuple[float, float]:
    return (number.low, number.high) if isinstance(number, Interval) else (number, number)
