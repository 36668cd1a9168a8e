"""The pipeline that every hit passes through. Its first stage is weaknesses, immunities and armour."""

from collections.abc import Callable
from dataclasses import dataclass

from doorsmith.core.pipeline import Pending, Pipeline
from doorsmith.ecs.entity import Entity
from doorsmith.model.components.combat import Health
from doorsmith.scenes.registrations import Registrations


@dataclass
class Hit:
    """Damage that has not landed yet."""

    target: Entity
    amount: int
    by: str | None = None
    """The id of the entity that dealt it."""
    knockback: tuple[float, float] = (0.0, 0.0)
    """How far it throws the target, in tiles."""
    kind: str | None = None
    """The kind of damage. None is plain."""


Stage = Callable[[Pending[Hit, None]], None]


def _armour(pending: Pending[Hit, None]) -> None:
    hit = pending.value
    health = hit.target[Health]
    hit.amount = health.scaled(hit.amount, hit.kind) - health.armour


class DamagePipeline(Pipeline[Hit, None]):
    """A stage that a script adds ends with that script."""

    def __init__(self, registrations: Registrations) -> None:
        super().__init__()
        self._registrations = registrations
        self._handles: list[_StageHandle] = []
        self.add(_armour)

    def add(self, stage: Stage) -> None:
        super().add(stage)
        self._handles.append(handle := _StageHandle(self, stage))
        self._registrations.add(self._registrations.owner_of(stage), "stage", stage, handle)

    def remove(self, stage: Stage) -> None:
        """One that is not there is no error, since it may have ended with its script."""
        for handle in [each for each in self._handles if each.stage == stage]:
            handle.active = False
            self._handles.remove(handle)
            super().remove(stage)


class _StageHandle:
    def __init__(self, pipeline: DamagePipeline, stage: Stage) -> None:
        self._pipeline = pipeline
        self.stage = stage
        self.active = True

    def cancel(self) -> None:
        if self.active:
            self._pipeline.remove(self.stage)
