"""A chain of stages that may change or cancel something before it happens, such as a hit."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Pending(Generic[T, R]):
    """The thing that passes through the stages, and what became of it."""

    __slots__ = ("_cancelled", "_result", "value")

    def __init__(self, value: T) -> None:
        self.value = value
        """A stage may change or replace this."""
        self._result: tuple[R] | None = None  # boxed, since None may be the result
        self._cancelled = False

    @property
    def cancelled(self) -> bool:
        return self._cancelled

    @property
    def resolved(self) -> bool:
        return self._result is not None

    @property
    def result(self) -> R:
        """What a stage gave to `resolve`. Raises `RuntimeError` if none did."""
        if self._result is None:
            raise RuntimeError("no stage gave a result; check `resolved` first, or read `value`")
        return self._result[0]

    def resolve(self, result: R) -> None:
        """Give the result, and skip the later stages. Raises `RuntimeError` if already resolved or cancelled."""
        self._check_open()
        self._result = (result,)

    def cancel(self) -> None:
        """Call it off, and skip the later stages. Raises `RuntimeError` if already resolved or cancelled."""
        self._check_open()
        self._cancelled = True

    def _check_open(self) -> None:
        if self.cancelled or self.resolved:
            raise RuntimeError("this is already decided; return from the stage after resolve() or cancel()")


class Pipeline(Generic[T, R]):
    """Stages that see a pending `T` in turn, and may change it, give the result `R`, or cancel it."""

    def __init__(self) -> None:
        self._stages: list[Callable[[Pending[T, R]], None]] = []

    def __len__(self) -> int:
        """The number of stages."""
        return len(self._stages)

    def add(self, stage: Callable[[Pending[T, R]], None]) -> None:
        """Put a stage last. Raises `ValueError` if it is already there."""
        if not callable(stage):
            raise TypeError("a stage must be a function; pass it without calling it")
        if stage in self._stages:
            raise ValueError("this stage is already in the pipeline; remove it first")
        self._stages.append(stage)

    def remove(self, stage: Callable[[Pending[T, R]], None]) -> None:
        """Take a stage out, even during a run. Raises `ValueError` if it is not there."""
        if stage not in self._stages:
            raise ValueError("this stage is not in the pipeline; pass the same function that was given to add")
        self._stages.remove(stage)

    def run(self, value: T) -> Pending[T, R]:
        """Pass a value through the stages. One added meanwhile sees only later runs.

        Raises `TypeError` if a stage returns something, which would otherwise be lost.
        """
        pending: Pending[T, R] = Pending(value)
        stages: list[Callable[[Pending[T, R]], object]] = list(self._stages)
        for stage in stages:
            if stage in self._stages and stage(pending) is not None:
                raise TypeError("a stage returns nothing; set pending.value, or call pending.resolve(result)")
            if pending.cancelled or pending.resolved:
                break
        return pending
