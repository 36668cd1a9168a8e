"""Renaming an archetype's clip, and the fields that name it."""

from collections.abc import Iterator, Mapping
from typing import Any

from doorsmith.model.components.entity import Archetype, Components, Placement
from doorsmith.model.components.sprite import split_clip_name
from doorsmith.model.project import clip_references
from doorsmith.model.project.clip_references import ClipReference
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import Source
from doorsmith.model.schema.base import FACINGS
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.overrides import with_field
from doorsmith_editor.project.refactor.rewriter import M, ReferenceRewriter, ReferenceSite

_Changes = dict[tuple[str | None, int], dict[str, str]]
"""New values of fields, by the outermost entity and the `id` of the model that holds them."""


def rename_clip(document: Document, source: Source[Archetype], old: str, new: str) -> None:
    """As one undo step. Its other facings follow, unless its own facing changes. Raises `EditError`."""
    project = document.project
    own, names = with_clip_renamed(source.model.components, project.catalogue().inherited(source.model.id), old, new)
    with document.history.step(f"Rename {old}"):
        document.set_model(source, source.model.changed(components=own), "")
        for holder, references in list(_references(project)):
            changes: _Changes = {}
            for field, entity, players in references:
                if field.name in names and players and all(_has_clips_of(project, each, source) for each in players):
                    key = field.path.rpartition(".")[2]
                    changes.setdefault((entity, id(field.holder)), {})[key] = names[field.name]
            if changes:
                document.set_model(holder, _FieldSetter(changes).model(holder.model, ReferenceSite()), "")


def with_clip_renamed(own: Components, parts: Components, old: str, new: str) -> tuple[Components, dict[str, str]]:
    """`own` with the clip renamed, and the new name for each old one. `parts` includes what it inherits."""
    clips = parts.sprite.clips if parts.sprite else {}
    names = _new_names(old, new)
    for taken in (names[each] for each in clips if each in names and names[each] in clips):
        raise EditError(f"There is already a clip named “{taken}”.")
    own = with_field(own, "sprite", "clips", {names.get(name, name): clip.stored() for name, clip in clips.items()})
    if parts.follow and parts.follow.clip in names:  # it may be the default, which no file spells out
        own = with_field(own, "follow", "clip", names[parts.follow.clip])
    return own, names


def _new_names(old: str, new: str) -> dict[str, str]:
    (old_stem, old_facing), (new_stem, new_facing) = split_clip_name(old), split_clip_name(new)
    if old_facing != new_facing:
        return {old: new}
    return {old_stem: new_stem} | {f"{old_stem}_{facing}": f"{new_stem}_{facing}" for facing in FACINGS}


def _references(project: ProjectSource) -> Iterator[tuple[Source[Any], Iterator[ClipReference]]]:
    yield project.game, clip_references.clips_named_by_game(project)
    for each in project.archetypes.values():
        yield each, clip_references.clips_named_by_archetype(project, each.model.id, each.model.components)
    scenes: list[Source[Any]] = [*project.scenes.values(), *project.stamps.values(), *project.templates.values()]
    for scene in scenes:
        yield scene, clip_references.clips_named_by_scene(project, scene.model)


def _has_clips_of(project: ProjectSource, entity: Placement, source: Source[Archetype]) -> bool:
    """Whether an entity inherits its clips from this archetype."""
    archetypes: Mapping[str | None, Archetype] = {each.model.id: each.model for each in project.archetypes.values()}
    parts, parent = entity.components, entity.archetype
    for _ in archetypes:  # bounded, since archetypes may extend each other in a circle
        if _sets_clips(parts) or parent not in archetypes:
            break
        if parent == source.model.id:
            return True
        parts, parent = archetypes[parent].components, archetypes[parent].extends
    return False


def _sets_clips(parts: Components) -> bool:
    return parts.sprite is not None and "clips" in parts.sprite.model_fields_set


class _FieldSetter(ReferenceRewriter):
    def __init__(self, changes: _Changes) -> None:
        super().__init__(lambda symbol, _: symbol)
        self._changes = changes

    def model(self, model: M, site: ReferenceSite) -> M:
        new = super().model(model, site)
        return new.changed(**fields) if (fields := self._changes.get((site.entity, id(model)))) else new
