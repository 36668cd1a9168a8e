"""Long work as a generator, so that it can be spread over frames or run in one go."""

from collections.abc import Generator, Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
IncrementalTask = Generator[None, None, T]
"""Work that yields wherever a frame may be drawn, and returns its result."""

_BATCH_SIZE = 250


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    """The items in lists of `_BATCH_SIZE`, which is about a frame's work on entities."""
    waiting = iter(items)
    while batch := list(islice(waiting, _BATCH_SIZE)):
        yield batch


def yield_after(batch: list[T]) -> IncrementalTask[None]:
    """Yield only after a full batch, so that a small scene costs no extra frame."""
    if len(batch) == _BATCH_SIZE:
        yield


def run_to_end(work: IncrementalTask[T]) -> T:
    """Do all of the work now, and give its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            result: T = end.value
            return result
