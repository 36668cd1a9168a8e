"""The time limit of one search."""

import time
from collections.abc import Callable

SECONDS = 120.0
"""What a solve has, unless it is told otherwise."""


class OutOfBudget(Exception):
    """The search gave up. The message says which limit it met."""


class Budget:
    """`pause` is called often. It may wait, to let more urgent work run, or raise to cancel."""

    def __init__(
        self, seconds: float, pause: Callable[[], None] = lambda: None, tell: Callable[[str], None] = lambda _: None
    ) -> None:
        self.tell = tell
        """Takes a few words on what the solver is doing now, for whoever waits."""
        self._seconds = seconds
        self._pause = pause
        self.restart()

    def restart(self, share: float = 1) -> None:
        """Allow that share of its time again."""
        seconds = self._seconds * share
        self._deadline = time.thread_time() + seconds  # so that a busy machine, or a wait, changes no verdict
        self._next_look = time.monotonic() + seconds
        self._wall_deadline = time.monotonic() + 5 * seconds  # for work on other threads, as in the decision diagrams

    def check(self) -> None:
        before = time.monotonic()
        self._pause()
        now = time.monotonic()
        self._wall_deadline += now - before
        # The thread's clock is slow to read, and cannot run faster than the wall clock.
        if now >= self._next_look:
            if (left := self._deadline - time.thread_time()) <= 0 or now >= self._wall_deadline:
                raise OutOfBudget(f"it was not done after {self._seconds:g} seconds")
            self._next_look = now + min(left, 1)
