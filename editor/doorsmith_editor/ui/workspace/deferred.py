"""Parts of the window that are made, and whose modules are imported, only when they are first needed."""

from collections.abc import Callable
from typing import Generic, TypeVar

P = TypeVar("P")
T_co = TypeVar("T_co", covariant=True)


class Deferred(Generic[T_co]):
    """Makes a value the first time that it is asked for."""

    def __init__(self, make: Callable[[], T_co]) -> None:
        self._make = make
        self._made: T_co | None = None
        self._waiting: list[Callable[[T_co], object]] = []

    @property
    def if_made(self) -> T_co | None:
        return self._made

    def get(self) -> T_co:
        if self._made is None:
            self._made = self._make()
            while self._waiting:
                self._waiting.pop(0)(self._made)
        return self._made

    def part(self, pick: Callable[[T_co], P]) -> "Deferred[P]":
        """Something that the value holds. Asking for either makes both."""
        part = Deferred(lambda: pick(self.get()))
        self.when_made(lambda _: part.get())
        return part

    def when_made(self, use: Callable[[T_co], object]) -> None:
        """Call `use` with the value once there is one, which may be now."""
        if self._made is None:
            self._waiting.append(use)
        else:
            use(self._made)
