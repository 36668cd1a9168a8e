"""The interface for recording or replaying a run, and its profiler's timers."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Literal, Protocol

from doorsmith.core.input import Controls

RunCommand = Literal["save", "load", "retry", "back", "survive"]
"""What the program around a run may ask of it between ticks."""


class RunObserver(Protocol):
    """Called around each step: a tick, or one update of a screen that covers the scene."""

    def before(self, controls: Controls, screen_seconds: float | None) -> Controls | None:
        """A step is about to run. Give its input, or None to skip it."""

    def after(self) -> None:
        """The step has ended. No save, load or scene change that it asked for has begun."""

    def on_command(self, command: RunCommand, slot: str) -> None:
        """`Run.command` was called."""


class Timings:
    """Real seconds by the name of the work. Nothing in the simulation reads them."""

    def __init__(self) -> None:
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._since = perf_counter()
        self.is_read = False
        """Whether `take` has been called. Until then, a run does not time its phases."""

    def start(self) -> None:
        self._since = perf_counter()

    def lap(self, name: str) -> None:
        """Count the time since `start`, or since the last lap. It costs a fraction of what `of` does."""
        now = perf_counter()
        self._spent[name] += now - self._since
        self._since = now

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self._spent[name] += perf_counter() - began

    def take(self) -> dict[str, float]:
        """What was spent since the last call."""
        self.is_read = True
        spent = self._spent
        self._spent = defaultdict(float)
        return spent
