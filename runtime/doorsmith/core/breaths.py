"""Long work that can give way to the next frame now and then, or be done in one go."""

from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
Breathing = Generator[None, None, T]
"""Work with a result. Between two items, a frame may be drawn."""

_A_BREATH = 250


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """As many entities at a time as can be dealt with in about a frame."""
    waiting = iter(items)
    while batch := list(islice(waiting, _A_BREATH)):
        yield batch


def pause_after(batch: list[T]) -> Breathing[None]:
    """A small scene is done with no pause at all."""
    if len(batch) == _A_BREATH:
        yield


def at_once(work: Breathing[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
