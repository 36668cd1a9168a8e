"""Defining the designer's own fields."""

from collections.abc import Mapping
from typing import Any, TypeVar

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource, Source
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.refactor.rename import detect_rename
from doorsmith_editor.project.refactor.rewriter import rename_local

H = TypeVar("H", Components, SceneModel)


def defined_in(source: Source[Any]) -> dict[str, FieldDefinition]:
    """Those of a scene or an archetype, without what it inherits."""
    return dict((source.model if isinstance(source, SceneSource) else source.model.components).fields or {})


def define_fields(document: Document, source: Source[Any], fields: Mapping[str, FieldDefinition]) -> None:
    """Replace a scene's or an archetype's definitions. Where one is renamed, its values and `prop()` follow."""
    renamed = detect_rename(list(defined_in(source)), list(fields))

    def defining(holder: H) -> H:
        return holder.changed(fields=fields) if fields else holder.without("fields")

    with document.history.step("Define fields"):
        if isinstance(source, SceneSource):
            document.set_model(source, defining(_rekeyed(source.model, *renamed) if renamed else source.model), "")
        else:
            if renamed:
                _move_values(document, _heirs(document.project, source.model.id), *renamed)
            document.set_model(source, source.model.changed(components=defining(source.model.components)), "")
        # While something else has a field of the old name, an expression elsewhere may mean that one.
        if renamed and not _has_field(document.project, renamed[0]):
            for each in document.project.sources():
                if (model := rename_local(each.model, "property", *renamed)) is not each.model:
                    document.set_model(each, model, "")


def _has_field(project: ProjectSource, name: str) -> bool:
    def has(holder: Components | SceneModel) -> bool:
        members = holder.entities if isinstance(holder, SceneModel) else holder.children or ()
        return name in (holder.fields or {}) or name in (holder.props or {}) or any(has(m.components) for m in members)

    archetypes = (source.model.components for source in project.archetypes.values())
    return any(map(has, archetypes)) or any(has(scene.model) for scene in project.scenes.values())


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
    # Its entities or children have fields of their own.
    members_key = "entities" if isinstance(holder, SceneModel) else "children"
    own = holder.without(members_key)
    if (rewritten := rename_local(own, "property", old, new)) is own:
        return holder
    return holder.changed(**{key: getattr(rewritten, key) for key in rewritten.model_fields_set})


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
