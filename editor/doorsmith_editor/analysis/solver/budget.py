"""The limits of one search."""

import time
from collections.abc import Callable


class OutOfBudget(Exception):
    """The search gave up. The message says which limit it met."""


class Budget:
    """`breathe` is called often. It may wait, to let something more urgent by, or raise to cancel."""

    def __init__(self, seconds: float, breathe: Callable[[], None] = lambda: None) -> None:
        self._seconds, self._breathe = seconds, breathe
        self._deadline = time.thread_time() + seconds  # so that a busy machine, or a wait, changes no verdict
        self._wall_deadline = time.monotonic() + 5 * seconds

    def check(self) -> None:
        before = time.monotonic()
        self._breathe()
        self._wall_deadline += time.monotonic() - before
        if time.thread_time() > self._deadline or time.monotonic() > self._wall_deadline:
            raise OutOfBudget(f"it was not done after {self._seconds:g} seconds")
