"""Particles, stepped in bulk. They move by frames and not by ticks, and have their own random numbers."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.model.components.effects import Particles

MAX_PARTICLES = 20_000
_ROW = np.dtype(
    [
        ("position", "f8", 2),
        ("velocity", "f8", 2),
        *((name, "f8") for name in ("gravity", "age", "life", "size")),
        ("color", "u4"),
        ("owner", "i8"),
    ]
)
_NO_OWNER = -1


class _Clock(NamedTuple):
    """Since the rows were last brought up to date."""

    seconds: float = 0.0
    drop: float = 0.0
    """How far a gravity of 1 would have moved a particle that was then at rest, frame by frame."""


class _Emission(NamedTuple):
    point: tuple[float, float]
    settings: Particles
    number: int
    owner: int
    born: _Clock


@dataclass(slots=True)
class _Emitter:
    slot: int
    rate: float
    owed: float = 0.0
    """The fraction of a particle that is left over from its last frame."""


class ParticleField:
    """All of a run's live particles, and the entities that emit them. Particles are made and moved when looked at."""

    def __init__(self, world: World) -> None:
        self._rows = np.zeros(0, _ROW)
        self._seconds = self._drop = 0.0
        self._emissions: deque[_Emission] = deque(maxlen=MAX_PARTICLES)
        self._random = np.random.default_rng(0)
        self._emitters: dict[Entity, _Emitter] = {}
        self._columns = world.columns
        world.on_component_set(Particles, self._on_component)
        world.events.on("disabled", lambda event: self._remove_owned_by([event["entity"]]))
        world.events.on("destroying", lambda event: self._remove_owned_by(event["entities"]))

    @property
    def rows(self) -> np.ndarray:
        """One for each live particle."""
        if self._emissions or (self._seconds and len(self._rows)):
            emitted = [self._moved(self._new_rows(*each[:4]), each.born) for each in self._emissions]
            rows = self._moved(self._rows, _Clock())
            rows = np.concatenate((rows, *emitted)) if emitted else rows
            self._rows = rows[rows["age"] < rows["life"]][-MAX_PARTICLES:]
            self._emissions.clear()
        self._seconds = self._drop = 0.0
        return self._rows

    def emit(self, point: tuple[float, float], settings: Particles, count: int, owner: int = _NO_OWNER) -> None:
        emissions = self._emissions
        while emissions and self._seconds - emissions[0].born.seconds >= emissions[0].settings.life:
            emissions.popleft()
        emissions.append(
            _Emission(point, settings, min(count, MAX_PARTICLES), owner, _Clock(self._seconds, self._drop))
        )

    def advance(self, seconds: float) -> None:
        self._seconds += seconds
        self._drop += self._seconds * seconds
        span = min(seconds, 0.1)
        for entity, emitter in self._emitters.items():
            if self._columns.is_active[emitter.slot]:
                emitter.owed += emitter.rate * span
                if emitter.owed >= 1:
                    count, emitter.owed = divmod(emitter.owed, 1)
                    self.emit(entity.position, entity[Particles], int(count), emitter.slot)

    def clear(self) -> None:
        self._rows = self._rows[:0]
        self._emissions.clear()

    def _moved(self, rows: np.ndarray, since: _Clock) -> np.ndarray:
        """As if, in each frame since then, gravity had changed their velocities, and those their positions."""
        if seconds := self._seconds - since.seconds:
            rows["age"] += seconds
            rows["position"] += rows["velocity"] * seconds
            rows["position"][:, 1] += rows["gravity"] * (self._drop - since.drop - since.seconds * seconds)
            rows["velocity"][:, 1] += rows["gravity"] * seconds
        return rows

    def _new_rows(self, point: tuple[float, float], settings: Particles, count: int, owner: int) -> np.ndarray:
        rows = np.zeros(count, _ROW)
        angles = np.radians(settings.direction + (self._random.random(count) - 0.5) * settings.spread)
        speeds = settings.speed * self._random.uniform(0.6, 1, count)
        rows["velocity"] = np.column_stack((np.sin(angles) * speeds, -np.cos(angles) * speeds))
        rows["position"] = point
        rows["gravity"] = settings.gravity
        rows["life"] = settings.life
        rows["size"] = settings.size
        rows["color"] = int(settings.color[1:], 16)
        rows["owner"] = owner
        return rows

    def _on_component(self, entity: Entity, particles: Particles | None) -> None:
        if particles:
            self._emitters.setdefault(entity, _Emitter(entity.slot, particles.rate)).rate = particles.rate
        else:
            self._emitters.pop(entity, None)

    def _remove_owned_by(self, entities: list[Entity]) -> None:
        if len(self._rows) or self._emissions:
            owners = {entity.slot for entity in entities}
            self._emissions = deque((each for each in self._emissions if each.owner not in owners), MAX_PARTICLES)
            if len(self._rows):
                self._rows = self._rows[~np.isin(self._rows["owner"], list(owners))]
        for entity in entities:
            if not entity.alive:
                self._emitters.pop(entity, None)
