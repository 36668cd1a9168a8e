"""Timers that run on game time, which their owner supplies."""

from bisect import bisect_left, insort
from collections.abc import Callable
from typing import Protocol

from doorsmith.core.durations import FLICKS_PER_SECOND, to_flicks

_MAX_CHAIN = 1000


class Timer(Protocol):
    """A call that is waiting."""

    def cancel(self) -> None:
        """Drop the call. Does nothing if it has been made or dropped."""


class Scheduler(Protocol):
    """Calls functions after a delay. Timed helpers take one in place of a clock."""

    def call_later(self, seconds: float, callback: Callable[[], object]) -> Timer:
        """Call once, after this long and never before returning. Raises `ValueError` for a negative time."""


class ManualScheduler:
    """A scheduler that moves only when advanced. Sixty advances of 1/60 are exactly one second."""

    def __init__(self, guard: Callable[[], None] | None = None) -> None:
        """`guard` is called before each call is scheduled, and may raise to forbid it."""
        self._guard = guard
        self._now = 0
        self._scheduled = 0
        self._waiting: list[tuple[int, int, ScheduledCall]] = []  # sorted by due time, then by order of scheduling
        self._firing: ScheduledCall | None = None

    def __len__(self) -> int:
        """The number of waiting calls."""
        return len(self._waiting)

    @property
    def now(self) -> float:
        """The seconds that have passed. Within a callback, the time at which it was due."""
        return self._now / FLICKS_PER_SECOND

    def call_later(self, seconds: float, callback: Callable[[], object]) -> "ScheduledCall":
        """Call once, after this long. Ties fire in order of scheduling.

        Raises `ValueError` for a negative time, and `RuntimeError` when callbacks chain with no delay 1000 deep.
        """
        if not callable(callback):
            raise TypeError("the callback must be a function; pass it without calling it")
        if self._guard is not None:
            self._guard()
        delay = to_flicks(seconds)
        chain = self._firing.chain + 1 if self._firing and not delay else 0
        if chain > _MAX_CHAIN:
            raise RuntimeError("a callback keeps scheduling another with no delay, so time cannot pass; give it one")
        self._scheduled += 1
        call = ScheduledCall(self._waiting, (self._now + delay, self._scheduled), callback, chain)
        insort(self._waiting, (*call.key, call))
        return call

    def advance(self, seconds: float) -> None:
        """Let time pass and make the calls that fall due, including those scheduled meanwhile.

        Raises `ValueError` for a negative time, and `RuntimeError` from within a callback. A callback's error passes
        through; time then stands at that call, and later ones still wait.
        """
        if self._firing:
            raise RuntimeError("a callback cannot advance its own scheduler; use call_later")
        end = self._now + to_flicks(seconds)
        try:
            while self._waiting and self._waiting[0][0] <= end:
                self._now, _, self._firing = self._waiting.pop(0)
                self._firing.callback()
        finally:
            self._firing = None
        self._now = end

    def flicks_until(self, call: "ScheduledCall") -> int:
        return call.key[0] - self._now

    def reschedule(self, call: "ScheduledCall", flicks: int) -> None:
        """Make a waiting call due this long from now, after any others that are due then."""
        call.cancel()
        self._scheduled += 1
        call.key = (self._now + flicks, self._scheduled)
        insort(self._waiting, (*call.key, call))

    def clear(self) -> None:
        """Cancel every waiting call. `now` stays as it is."""
        self._waiting.clear()


class ScheduledCall:
    """A `ManualScheduler`'s timer. `key` is its due time and its order; `chain` counts zero-delay calls before it."""

    def __init__(
        self,
        peers: list[tuple[int, int, "ScheduledCall"]],
        key: tuple[int, int],
        callback: Callable[[], object],
        chain: int,
    ) -> None:
        self._peers = peers
        self.key = key
        self.callback = callback
        self.chain = chain

    @property
    def active(self) -> bool:
        place = bisect_left(self._peers, self.key)
        return place < len(self._peers) and self._peers[place][2] is self

    def cancel(self) -> None:
        if self.active:
            del self._peers[bisect_left(self._peers, self.key)]
