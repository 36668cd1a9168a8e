"""Particles, stepped in bulk. They are presentation: they move by frames, with randomness of their own."""

import numpy as np

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World
from doorsmith.model.components.effects import Particles

MOST_PARTICLES = 20_000
_ROW = np.dtype(
    [
        ("position", "f8", 2),
        ("velocity", "f8", 2),
        *((name, "f8") for name in ("gravity", "age", "life", "size")),
        ("color", "u4"),
        ("owner", "i8"),
    ]
)
_NOBODY = -1


class ParticleField:
    def __init__(self, world: World) -> None:
        self.rows = np.zeros(0, _ROW)
        self._dice = np.random.default_rng(0)
        self._owed: dict[Entity, float] = {}
        """Each emitter, and the part of a particle that it has yet to send."""
        world.on_component_set(Particles, self._on_component)
        world.events.on("disabled", lambda event: self._drop([event["entity"]]))
        world.events.on("destroying", lambda event: self._drop(event["entities"]))

    def emit(self, point: tuple[float, float], kind: Particles, count: int, owner: int = _NOBODY) -> None:
        self.rows = np.concatenate((self.rows, self._made(point, kind, min(count, MOST_PARTICLES), owner)))[
            -MOST_PARTICLES:
        ]

    def advance(self, seconds: float) -> None:
        if len(rows := self.rows):
            rows["age"] += seconds
            rows["velocity"][:, 1] += rows["gravity"] * seconds
            rows["position"] += rows["velocity"] * seconds
            self.rows = rows[rows["age"] < rows["life"]]
        born = []
        for entity, owed in self._owed.items():
            if entity.active:
                count, self._owed[entity] = divmod(owed + entity[Particles].rate * min(seconds, 0.1), 1)
                if count:
                    born.append(self._made(entity.position, entity[Particles], int(count), entity.slot))
        if born:
            self.rows = np.concatenate((self.rows, *born))[-MOST_PARTICLES:]

    def clear(self) -> None:
        self.rows = self.rows[:0]

    def _made(self, point: tuple[float, float], kind: Particles, count: int, owner: int) -> np.ndarray:
        rows = np.zeros(count, _ROW)
        angles = np.radians(kind.direction + (self._dice.random(count) - 0.5) * kind.spread)
        speeds = kind.speed * self._dice.uniform(0.6, 1, count)
        rows["velocity"] = np.column_stack((np.sin(angles) * speeds, -np.cos(angles) * speeds))
        rows["position"], rows["gravity"], rows["life"], rows["size"] = point, kind.gravity, kind.life, kind.size
        rows["color"], rows["owner"] = int(kind.color[1:], 16), owner
        return rows

    def _on_component(self, entity: Entity, particles: Particles | None) -> None:
        if particles:
            self._owed.setdefault(entity, 0.0)
        else:
            self._owed.pop(entity, None)

    def _drop(self, entities: list[Entity]) -> None:
        if len(self.rows):
            self.rows = self.rows[~np.isin(self.rows["owner"], [entity.slot for entity in entities])]
        for entity in entities:
            if not entity.alive:
                self._owed.pop(entity, None)
