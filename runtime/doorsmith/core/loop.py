"""The fixed time step: turning the time between frames into ticks."""

TICKS_PER_SECOND = 60
TICK = 1 / TICKS_PER_SECOND
"""The length of a tick, in seconds."""

_PARTS = 1_000_000  # of a tick; time is kept in whole parts, so that it never drifts
_SLACK = 100  # so that frames of 1/144 s, each rounded, still add up to whole ticks


class TickClock:
    """Says how many ticks are due. It reads no clock: time is given to it."""

    def __init__(self, max_catch_up: int = 8) -> None:
        if max_catch_up < 1:
            raise ValueError("max_catch_up must be at least 1")
        self.max_catch_up = max_catch_up
        self.dropped = 0
        """Ticks that were due but not run, because a frame came too late."""
        self._accumulator = 0

    def advance(self, seconds: float) -> int:
        """Let time pass, and return the number of ticks to run."""
        if seconds < 0:
            raise ValueError("time cannot run backwards")
        self._accumulator += round(seconds * TICKS_PER_SECOND * _PARTS)
        due = (self._accumulator + _SLACK) // _PARTS
        self._accumulator -= due * _PARTS
        self.dropped += max(0, due - self.max_catch_up)
        return min(due, self.max_catch_up)

    @property
    def alpha(self) -> float:
        """How far the present is from the last tick to the next, from 0 to 1."""
        return max(0, self._accumulator) / _PARTS
