"""A cooldown, a charge or a progress bar."""

from doorsmith.core.durations import to_flicks


class Gauge:
    """Starts empty and fills in `seconds`. A negative time raises `ValueError`, here and in `advance`."""

    def __init__(self, seconds: float) -> None:
        self._length = to_flicks(seconds)
        self._elapsed = 0

    @property
    def value(self) -> float:
        """From 0 (empty) to 1 (full)."""
        return 1.0 if self.full else self._elapsed / self._length

    @property
    def full(self) -> bool:
        return self._elapsed >= self._length

    def advance(self, dt: float) -> float:
        """Let time pass, and return the value."""
        self._elapsed = min(self._length, self._elapsed + to_flicks(dt))
        return self.value

    def reset(self, value: float = 0.0) -> None:
        """Empty it, or set how full it is. Raises `ValueError` outside 0 to 1."""
        if not 0 <= value <= 1:
            raise ValueError(f"a gauge's value is from 0 to 1, not {value}")
        self._elapsed = round(value * self._length)
