"""Defining the designer's own fields."""

from collections.abc import Mapping
from typing import Any, TypeVar

from doorsmith.model.components import Components, Placement
from doorsmith.model.fields import FieldDefinition
from doorsmith.model.project import ProjectSource
from doorsmith.model.scene import Scene
from doorsmith.model.sources import SceneSource, Source
from doorsmith_editor.project.document import Document, EditError
from doorsmith_editor.project.renaming import renamed_in

H = TypeVar("H", Components, Scene)


def defined_in(source: Source[Any]) -> dict[str, FieldDefinition]:
    """Those of a scene or an archetype, without what it inherits."""
    return dict((source.model if isinstance(source, SceneSource) else source.model.components).fields or {})


def define_fields(document: Document, source: Source[Any], fields: Mapping[str, FieldDefinition]) -> None:
    """Replace a scene's or an archetype's definitions. Where one is renamed, its values follow everywhere."""
    renamed = renamed_in(list(defined_in(source)), list(fields))

    def defining(holder: H) -> H:
        return holder.changed(fields=fields) if fields else holder.without("fields")

    with document.history.step("Define fields"):
        if isinstance(source, SceneSource):
            document.set_model(source, defining(_rekeyed(source.model, *renamed) if renamed else source.model), "")
            return
        if renamed:
            _move_values(document, _heirs(document.project, source.model.id), *renamed)
        document.set_model(source, source.model.changed(components=defining(source.model.components)), "")


def _heirs(project: ProjectSource, archetype: str) -> set[str]:
    heirs, models = {archetype}, [source.model for source in project.archetypes.values()]
    while more := {model.id for model in models if model.extends in heirs} - heirs:
        heirs |= more
    return heirs


def _rekeyed(holder: H, old: str, new: str) -> H:
    for part in ("props", "fields"):
        if old in (members := getattr(holder, part) or {}):
            if new in members:
                raise EditError(f"“{new}” is taken: something that has “{old}” has that too.")
            holder = holder.changed(**{part: {new if key == old else key: each for key, each in members.items()}})
    return holder


def _move_values(document: Document, heirs: set[str], old: str, new: str) -> None:
    def in_parts(parts: Components, archetype: str | None) -> Components:
        if parts.children and (children := tuple(map(in_entity, parts.children))) != parts.children:
            parts = parts.changed(children=children)
        return _rekeyed(parts, old, new) if archetype in heirs else parts

    def in_entity(entity: Placement) -> Placement:
        parts = in_parts(entity.components, entity.archetype)
        return entity if parts is entity.components else entity.changed(components=parts)

    for source in document.project.archetypes.values():
        if (parts := in_parts(source.model.components, source.model.id)) is not source.model.components:
            document.set_model(source, source.model.changed(components=parts), "")
    for scene in document.project.scenes.values():
        if (entities := tuple(map(in_entity, scene.model.entities))) != scene.model.entities:
            document.set_model(scene, scene.model.changed(entities=entities), "")
