"""The pipeline that every hit passes through."""

from collections.abc import Callable
from typing import Generic, TypeVar

from doorsmith.core.pipeline import Pending, Pipeline
from doorsmith.scenes.registrations import Registrations

T = TypeVar("T")


class DamagePipeline(Pipeline[T, None]):
    """A stage that a script adds ends with that script."""

    def __init__(self, registrations: Registrations) -> None:
        super().__init__()
        self._registrations = registrations
        self._handles: list[_StageHandle[T]] = []

    def add(self, stage: Callable[[Pending[T, None]], None]) -> None:
        super().add(stage)
        self._handles.append(handle := _StageHandle(self, stage))
        self._registrations.add(self._registrations.owner_of(stage), "stage", stage, handle)

    def remove(self, stage: Callable[[Pending[T, None]], None]) -> None:
        """One that is not there is no error, since it may have ended with its script."""
        for handle in [each for each in self._handles if each.stage == stage]:
            handle.active = False
            self._handles.remove(handle)
            super().remove(stage)


class _StageHandle(Generic[T]):
    def __init__(self, pipeline: DamagePipeline[T], stage: Callable[[Pending[T, None]], None]) -> None:
        self._pipeline = pipeline
        self.stage = stage
        self.active = True

    def cancel(self) -> None:
        if self.active:
            self._pipeline.remove(self.stage)
