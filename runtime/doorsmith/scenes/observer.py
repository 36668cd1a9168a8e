"""What a run tells whoever records it or times it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Literal, Protocol

from doorsmith.core.input import Controls

RunCommand = Literal["save", "load", "retry", "back"]
"""What a host may ask of a run between ticks."""


class RunObserver(Protocol):
    """A beat is a tick, or one update of a screen that covers the scene."""

    def before(self, controls: Controls, screen_seconds: float | None) -> Controls | None:
        """A beat is due, and the state is whole. Give its input, or None for it not to happen."""

    def after(self) -> None:
        """The beat is over, and nothing that it asked for has begun."""

    def ordered(self, order: RunCommand, slot: str) -> None: ...


class Timings:
    """Real seconds by the name of the work. Nothing in the simulation reads them."""

    def __init__(self) -> None:
        self._spent: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def of(self, name: str) -> Iterator[None]:
        began = perf_counter()
        try:
            yield
        finally:
            self._spent[name] += perf_counter() - began

    def take(self) -> dict[str, float]:
        """What was spent since the last call."""
        spent, self._spent = self._spent, defaultdict(float)
        return spent
