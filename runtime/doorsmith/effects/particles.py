"""Particles, stepped in bulk. They move by frames and not by ticks, and have their own random numbers."""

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


class ParticleField:
    """All of a run's live particles, a row each, and the entities that emit them."""

    def __init__(self, world: World) -> None:
        self.rows = np.zeros(0, _ROW)
        self._random = np.random.default_rng(0)
        self._emitters: dict[Entity, float] = {}
        """Each emitter, and the fraction of a particle left over from its last frame."""
        world.on_component_set(Particles, self._on_component)
        world.events.on("disabled", lambda event: self._remove_owned_by([event["entity"]]))
        world.events.on("destroying", lambda event: self._remove_owned_by(event["entities"]))

    def emit(self, point: tuple[float, float], settings: Particles, count: int, owner: int = _NO_OWNER) -> None:
        new_rows = self._new_rows(point, settings, min(count, MAX_PARTICLES), owner)
        self.rows = np.concatenate((self.rows, new_rows))[-MAX_PARTICLES:]

    def advance(self, seconds: float) -> None:
        if len(rows := self.rows):
            rows["age"] += seconds
            rows["velocity"][:, 1] += rows["gravity"] * seconds
            rows["position"] += rows["velocity"] * seconds
            self.rows = rows[rows["age"] < rows["life"]]
        emitted = []
        for entity, remainder in self._emitters.items():
            if entity.active:
                count, self._emitters[entity] = divmod(remainder + entity[Particles].rate * min(seconds, 0.1), 1)
                if count:
                    emitted.append(self._new_rows(entity.position, entity[Particles], int(count), entity.slot))
        if emitted:
            self.rows = np.concatenate((self.rows, *emitted))[-MAX_PARTICLES:]

    def clear(self) -> None:
        self.rows = self.rows[:0]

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
            self._emitters.setdefault(entity, 0.0)
        else:
            self._emitters.pop(entity, None)

    def _remove_owned_by(self, entities: list[Entity]) -> None:
        if len(self.rows):
            self.rows = self.rows[~np.isin(self.rows["owner"], [entity.slot for entity in entities])]
        for entity in entities:
            if not entity.alive:
                self._emitters.pop(entity, None)
