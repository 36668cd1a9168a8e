"""A number that moves from one value to another."""

from collections.abc import Callable
from typing import Literal

from doorsmith.core.durations import to_flicks
from doorsmith.core.problems import UnknownName
from doorsmith.helpers.gauge import Gauge

Ease = Literal["linear", "smoothstep", "quad_in", "quad_out"]

_CURVES: dict[Ease, Callable[[float], float]] = {
    "linear": lambda t: t,
    "smoothstep": lambda t: t * t * (3 - 2 * t),
    "quad_in": lambda t: t * t,
    "quad_out": lambda t: t * (2 - t),
}


class Tween:
    """Goes from `start` to `end` in `seconds`. Raises `ValueError` for a negative time or an unknown ease.

    `on_complete` is called once, on arrival; for zero length that is before the constructor returns.
    """

    def __init__(
        self,
        start: float,
        end: float,
        seconds: float,
        ease: Ease = "linear",
        *,
        on_complete: Callable[[], object] | None = None,
    ) -> None:
        if ease not in _CURVES:
            raise UnknownName("ease", ease, _CURVES)
        self._start = start
        self._end = end
        self._ease = ease
        self._progress = Gauge(seconds)
        self._on_complete = on_complete
        self._cancelled = False
        self._report()

    @property
    def value(self) -> float:
        if self.done:
            return self._end
        return self._start + (self._end - self._start) * _CURVES[self._ease](self._progress.value)

    @property
    def done(self) -> bool:
        """Whether it reached the end, which a cancelled one never does."""
        return self._progress.full

    @property
    def cancelled(self) -> bool:
        return self._cancelled

    def advance(self, dt: float) -> float:
        """Let time pass, and return the value. Raises `ValueError` for a negative time."""
        to_flicks(dt)
        if not self._cancelled and not self.done:
            self._progress.advance(dt)
            self._report()
        return self.value

    def cancel(self) -> None:
        """Freeze it where it is. Does nothing once it is done."""
        self._cancelled = not self.done

    def _report(self) -> None:
        if self.done and self._on_complete is not None:
            self._on_complete()
