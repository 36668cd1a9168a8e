"""Animation clips that play once, such as an attack or a death."""

from typing import NamedTuple

from doorsmith.core.loop import TICKS_PER_SECOND
from doorsmith.ecs.entity import Entity, Facing
from doorsmith.model.components.sprite import Sprite, find_clip
from doorsmith.model.entities.appearance import Appearance
from doorsmith.physics.box import Point
from doorsmith.scenes.context import RunContext

_MAX_CLIP_MS = 3000
FALL_MS = 400
"""As long as the player is held after a fall."""


class DetachedClip(NamedTuple):
    """A sprite that plays a clip where no entity is."""

    sprite: Sprite
    position: Point
    facing: Facing
    clip: str
    start: int


class Fall(NamedTuple):
    """Something that is shown dropping into a pit, after the game has removed it or put it back."""

    appearance: Appearance
    position: Point
    facing: Facing
    is_player: bool
    start: int


class OneShotClips:
    """Remembers which clips the mechanics have started, and at which tick."""

    def __init__(self, context: RunContext) -> None:
        self._context = context
        self._on_entities: dict[Entity, tuple[str, int]] = {}
        self._detached: list[DetachedClip] = []
        self._falls: list[Fall] = []
        self._for_scripts: dict[Entity, tuple[str, int, bool]] = {}

    def play(self, entity: Entity, clip: str) -> None:
        self._forget_old()
        self._on_entities[entity] = clip, self._context.state.tick

    def play_for_script(self, entity: Entity, clip: str | None, loop: bool) -> None:
        """It may be of any length. The mechanics' own clips interrupt it."""
        self._for_scripts = {each: it for each, it in self._for_scripts.items() if each.alive and each is not entity}
        if clip is not None:
            self._for_scripts[entity] = clip, self._context.state.tick, loop

    def play_detached(self, sprite: Sprite | None, position: Point, facing: Facing, clip: str) -> None:
        """Play a clip at a point, as for an entity that has just been destroyed."""
        self._forget_old()
        if sprite and sprite.image:
            self._detached.append(DetachedClip(sprite, position, facing, clip, self._context.state.tick))

    def play_fall(self, entity: Entity) -> None:
        """Call it while the entity is still over the pit."""
        context = self._context
        self._falls = [fall for fall, _ in self.falls()]
        if look := context.spawner.column_sync.looks.table[context.world.columns.look[entity.slot]]:
            self._falls.append(Fall(look, entity.position, entity.facing, entity is context.player, context.state.tick))

    def falls(self) -> list[tuple[Fall, int]]:
        """Each that is not over, and how many milliseconds of it have passed."""
        return [(each, ms) for each in self._falls if 0 <= (ms := self._ms_since(each.start)) < FALL_MS]

    def clear(self) -> None:
        self._falls = []
        self._on_entities = {}
        self._detached = []
        self._for_scripts = {}

    def playing(self) -> dict[Entity, tuple[str, int]]:
        """Each entity's clip, and how many milliseconds of it have passed."""
        playing = {
            entity: (clip, self._ms_since(start))
            for entity, (clip, start) in self._on_entities.items()
            if entity.alive and entity.active
        }
        for entity, (clip, start, loop) in self._for_scripts.items():
            if not (entity.alive and entity.active):
                continue
            ms = self._ms_since(start)
            length = length_ms(entity, clip)
            is_interrupted = entity in playing and playing[entity][1] < length_ms(entity, playing[entity][0])
            if length and (loop or ms < length) and not is_interrupted:
                playing[entity] = clip, ms % length
        return playing

    def detached(self) -> list[tuple[DetachedClip, int]]:
        """Each detached clip, and how many milliseconds of it have passed."""
        return [(each, self._ms_since(each.start)) for each in self._detached]

    def _ms_since(self, start: int) -> int:
        return (self._context.state.tick - start) * 1000 // TICKS_PER_SECOND

    def _forget_old(self) -> None:
        while self._detached and self._ms_since(self._detached[0].start) > _MAX_CLIP_MS:
            del self._detached[0]
        while (
            self._on_entities
            and self._ms_since(self._on_entities[oldest := next(iter(self._on_entities))][1]) > _MAX_CLIP_MS
        ):
            del self._on_entities[oldest]


def length_ms(entity: Entity, clip: str) -> int:
    found = (sprite := entity.get(Sprite)) and find_clip(sprite, clip, entity.facing)
    return found[0].length_ms if found else 0
