"""Checks of sprites, and of the fields that name their clips."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from weakref import WeakKeyDictionary

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.project.clip_references import (
    ClipReference,
    clip_names,
    clips_named_by_archetype,
    clips_named_by_game,
    clips_named_by_scene,
)
from doorsmith.model.project.project import GAME_FILE
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.references import FieldReference, find_references
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex

_without_clips: WeakKeyDictionary[SceneSource, SceneModel] = WeakKeyDictionary()
"""The scenes that name no clip, as most do not, each as it was when it was searched."""


def sprite_problems(index: ProjectIndex) -> Iterator[Problem | None]:
    """None marks a point to pause."""
    project = index.project
    yield from _unknown_clips(index, GAME_FILE, clips_named_by_game(project))
    yield from _misused_sheets(index, GAME_FILE, find_references(project.game.model))
    for path, source in project.archetypes.items():
        name = source.model.id
        parts = index.catalogue.inherited(name)
        references = _references_in(index.catalogue, name)
        if any(each.mark.kind == "clip" for each in references):
            yield from _unknown_clips(index, path, clips_named_by_archetype(project, name, parts))
        yield from _misused_sheets(index, path, references)
        yield None
    for scene in index.scenes:
        if _without_clips.get(scene) is not scene.model:
            if not (named := list(clips_named_by_scene(project, scene.model))):
                _without_clips[scene] = scene.model
            yield from _unknown_clips(index, scene.path, named)
            yield None


@lru_cache(maxsize=1)
def _known_references(catalogue: ArchetypeCatalogue) -> dict[str, list[FieldReference]]:
    return {}


def _references_in(catalogue: ArchetypeCatalogue, archetype: str) -> list[FieldReference]:
    """They are kept until an archetype is edited."""
    if archetype not in (known := _known_references(catalogue)):
        known[archetype] = list(find_references(catalogue.inherited(archetype)))
    return known[archetype]


def _unknown_clips(index: ProjectIndex, file: str, references: Iterable[ClipReference]) -> Iterator[Problem]:
    for field, entity, players in references:
        known = [names for each in players if (names := clip_names(index.project, index.catalogue, each)) is not None]
        if known and not any(field.name in names for names in known):
            location = FileLocation(file, f"entity {entity!r}" if entity else "", entity).at(field.path)
            message = f"the sprite of {players[0].id!r} has no clip {field.name!r}{suggestion(field.name, known[0])}"
            yield location.problem("unknown-clip", message, "warning")


def _misused_sheets(index: ProjectIndex, file: str, references: Iterable[FieldReference]) -> Iterator[Problem]:
    for mark, name, path, holder in references:
        if mark.kind != "image" or not (sheet := index.project.files.aseprite_sheet(name)):
            continue
        rect = getattr(holder, "rect", None)
        width, height = sheet.frame_size
        if isinstance(holder, Sprite):
            if rect and rect[2:] != sheet.frame_size and sheet.animations and not holder.clips:
                message = f"the rect is not {width} × {height}, as the frames of {name} are, so its tags do not play"
                yield FileLocation(file, path).problem("aseprite-frames", message, "warning")
        elif rect is None and (count := len(sheet.frame_times)) > 1:
            message = f"all {count} frames of {name} show here, side by side; pick one, or use a file with one frame"
            yield FileLocation(file, path).problem("aseprite-frames", message, "warning")
