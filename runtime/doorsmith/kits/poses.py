"""Clips that play once, such as a blow or a death. They are presentation, not state."""

from typing import NamedTuple

from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity, Facing
from doorsmith.model.components import Sprite
from doorsmith.physics.box import Point
from doorsmith.scenes.stage import Stage

_LONGEST_MS = 3000


class Ghost(NamedTuple):
    """A sprite that plays a clip where no entity is."""

    sprite: Sprite
    position: Point
    facing: Facing
    clip: str
    start: int


class Poses:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._struck: dict[Entity, tuple[str, int]] = {}
        self._ghosts: list[Ghost] = []

    def play(self, entity: Entity, clip: str) -> None:
        self._forget_old()
        self._struck[entity] = clip, self._stage.state.tick

    def show(self, sprite: Sprite | None, position: Point, facing: Facing, clip: str) -> None:
        self._forget_old()
        if sprite and sprite.image:
            self._ghosts.append(Ghost(sprite, position, facing, clip, self._stage.state.tick))

    def clear(self) -> None:
        self._struck, self._ghosts = {}, []

    def playing(self) -> dict[Entity, tuple[str, int]]:
        """Each entity's clip, and how many milliseconds of it have passed."""
        return {e: (clip, self._ms_since(start)) for e, (clip, start) in self._struck.items() if e.alive and e.active}

    def ghosts(self) -> list[tuple[Ghost, int]]:
        return [(ghost, self._ms_since(ghost.start)) for ghost in self._ghosts]

    def _ms_since(self, start: int) -> int:
        return (self._stage.state.tick - start) * 1000 // TICKS_PER_SECOND

    def _forget_old(self) -> None:
        while self._ghosts and self._ms_since(self._ghosts[0].start) > _LONGEST_MS:
            del self._ghosts[0]
        while self._struck and self._ms_since(self._struck[oldest := next(iter(self._struck))][1]) > _LONGEST_MS:
            del self._struck[oldest]
