"""Long work that can give way to the next frame now and then, or be done in one go."""

from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
IncrementalTask = Generator[None, None, T]
"""Work with a result. Between two items, a frame may be drawn."""

_BATCH_SIZE = 250


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """As many entities at a time as can be dealt with in about a frame."""
    waiting = iter(items)
    while batch := list(islice(waiting, _BATCH_SIZE)):
        yield batch


def yield_after(batch: list[T]) -> IncrementalTask[None]:
    """A small scene is done with no pause at all."""
    if len(batch) == _BATCH_SIZE:
        yield


def run_to_end(work: IncrementalTask[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
