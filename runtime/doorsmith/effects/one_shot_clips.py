"""Clips that play once, such as a blow or a death. They are presentation, not state."""

from typing import NamedTuple

from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity, Facing
from doorsmith.model.components.sprite import Sprite
from doorsmith.physics.box import Point
from doorsmith.scenes.context import RunContext

_LONGEST_MS = 3000


class DetachedClip(NamedTuple):
    """A sprite that plays a clip where no entity is."""

    sprite: Sprite
    position: Point
    facing: Facing
    clip: str
    start: int


class OneShotClips:
    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._struck: dict[Entity, tuple[str, int]] = {}
        self._ghosts: list[DetachedClip] = []

    def play(self, entity: Entity, clip: str) -> None:
        self._forget_old()
        self._struck[entity] = clip, self._context.state.tick

    def show(self, sprite: Sprite | None, position: Point, facing: Facing, clip: str) -> None:
        self._forget_old()
        if sprite and sprite.image:
            self._ghosts.append(DetachedClip(sprite, position, facing, clip, self._context.state.tick))

    def clear(self) -> None:
        self._struck, self._ghosts = {}, []

    def playing(self) -> dict[Entity, tuple[str, int]]:
        """Each entity's clip, and how many milliseconds of it have passed."""
        return {e: (clip, self._ms_since(start)) for e, (clip, start) in self._struck.items() if e.alive and e.active}

    def detached(self) -> list[tuple[DetachedClip, int]]:
        return [(ghost, self._ms_since(ghost.start)) for ghost in self._ghosts]

    def _ms_since(self, start: int) -> int:
        return (self._context.state.tick - start) * 1000 // TICKS_PER_SECOND

    def _forget_old(self) -> None:
        while self._ghosts and self._ms_since(self._ghosts[0].start) > _LONGEST_MS:
            del self._ghosts[0]
        while self._struck and self._ms_since(self._struck[oldest := next(iter(self._struck))][1]) > _LONGEST_MS:
            del self._struck[oldest]
