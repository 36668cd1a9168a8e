"""Giving a sprite the frame size and the clips of its Aseprite file.

A project's files never hold these, so they follow the file. The compiler writes them into the game.
"""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.sprite import LONGEST_FRAME_MS, Clip, Sprite, split_clip_name
from doorsmith.model.io.media import is_aseprite
from doorsmith.model.io.project_files import ProjectFiles

if TYPE_CHECKING:
    from doorsmith.model.io.aseprite.sheet import AsepriteSheet

_clips: "WeakKeyDictionary[AsepriteSheet, dict[str, Clip]]" = WeakKeyDictionary()


def tag_clips(sheet: "AsepriteSheet") -> dict[str, Clip]:
    if sheet not in _clips:
        clips = {}
        for name, (frames, loops) in sheet.animations.items():
            times = [min(max(sheet.frame_times[frame], 1), LONGEST_FRAME_MS) for frame in frames]
            usual = Counter(times).most_common(1)[0][0]
            clip = Clip(frames=tuple(map(sheet.cell, frames)), ms=usual)
            if len(set(times)) > 1:
                clip = clip.changed(times=[None if time == usual else time for time in times])
            # These two go by the game's clock, so one that ended would never be seen to move.
            clips[name] = clip if loops or split_clip_name(name)[0] in ("idle", "walk") else clip.changed(loops=False)
        _clips[sheet] = clips
    return _clips[sheet]


def with_sheet(sprite: Sprite, sheet: "AsepriteSheet | None") -> Sprite:
    """A clip of its own takes the place of a tag. A sprite that is cut at another size gets no tags."""
    if sheet is None or not sheet.animations or (sprite.rect and sprite.rect[2:] != sheet.frame_size):
        return sprite
    uncut = sprite.model_copy(update={"margin": 0, "spacing": 0, "clips": tag_clips(sheet) | sprite.clips})
    resting = next((uncut.clips[name].frames[0] for name in ("idle", "idle_south") if name in uncut.clips), (0, 0))
    return uncut.model_copy(update={"rect": sprite.rect or uncut.frame_rect(resting, sheet.frame_size)})


def with_tags(sprite: Sprite, files: ProjectFiles) -> Sprite:
    """The same object, unless its image is an Aseprite file that can be read."""
    return with_sheet(sprite, files.aseprite_sheet(sprite.image))


class TagWriter:
    """Writes tags into archetypes and entities, in such a way that inheritance still gives the right sprite."""

    def __init__(self, files: ProjectFiles, archetypes: Mapping[str, Components]) -> None:
        """`archetypes` are resolved."""
        self._files = files
        self._archetypes = archetypes

    def archetypes(self) -> dict[str, Components]:
        return {name: self._components(parts, None) for name, parts in self._archetypes.items()}

    def entities(self, entities: tuple[Placement, ...]) -> tuple[Placement, ...]:
        """The same object if none has an Aseprite sprite of its own."""
        written = tuple(self._entity(each) if each.components.model_fields_set else each for each in entities)
        return entities if all(new is old for new, old in zip(written, entities, strict=True)) else written

    def _entity(self, entity: Placement) -> Placement:
        inherited = self._archetypes.get(entity.archetype or "")
        own = self._components(entity.components, inherited.sprite if inherited else None)
        return entity if own is entity.components else entity.model_copy(update={"components": own})

    def _components(self, own: Components, inherited: Sprite | None) -> Components:
        if own.children and (children := self.entities(own.children)) is not own.children:
            own = own.model_copy(update={"children": children})
        if own.sprite and any(each and is_aseprite(each.image) for each in (own.sprite, inherited)):
            merged = own.over(Components(sprite=inherited)).sprite or own.sprite
            whole = with_tags(merged, self._files)
            # All four are set, or the archetype's tags would show through.
            cut = {name: getattr(whole, name) for name in ("rect", "margin", "spacing", "clips")}
            own = own.model_copy(update={"sprite": own.sprite.model_copy(update=cut)})
        return own
