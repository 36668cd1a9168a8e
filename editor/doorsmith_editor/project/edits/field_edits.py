"""Edits of the definitions of custom fields."""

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
    """The fields that a scene or an archetype defines itself, without inherited ones."""
    return dict((source.model if isinstance(source, SceneSource) else source.model.components).fields or {})


def define_fields(document: Document, source: Source[Any], fields: Mapping[str, FieldDefinition]) -> None:
    """Replace a scene's or an archetype's definitions. Where one is renamed, its values and `prop()` follow."""
    renamed = detect_rename(list(defined_in(source)), list(fields))

    def with_definitions(owner: H) -> H:
        return owner.changed(fields=fields) if fields else owner.without("fields")

    with document.history.step("Define fields"):
        if isinstance(source, SceneSource):
            document.set_model(
                source, with_definitions(_rename_field(source.model, *renamed) if renamed else source.model), ""
            )
        else:
            if renamed:
                _rename_in_instances(document, _descendants(document.project, source.model.id), *renamed)
            document.set_model(source, source.model.changed(components=with_definitions(source.model.components)), "")
        # If something else still has a field of the old name, other expressions may mean that one.
        if renamed and not _has_field(document.project, renamed[0]):
            for each in document.project.sources():
                if (model := rename_local(each.model, "property", *renamed)) is not each.model:
                    document.set_model(each, model, "")


def _has_field(project: ProjectSource, name: str) -> bool:
    def has(owner: Components | SceneModel) -> bool:
        members = owner.entities if isinstance(owner, SceneModel) else owner.children or ()
        return name in (owner.fields or {}) or name in (owner.props or {}) or any(has(m.components) for m in members)

    archetypes = (source.model.components for source in project.archetypes.values())
    return any(map(has, archetypes)) or any(has(scene.model) for scene in project.scenes.values())


def _descendants(project: ProjectSource, archetype: str) -> set[str]:
    """An archetype and all that extend it, directly or not."""
    descendants = {archetype}
    models = [source.model for source in project.archetypes.values()]
    while more := {model.id for model in models if model.extends in descendants} - descendants:
        descendants |= more
    return descendants


def _rename_field(owner: H, old: str, new: str) -> H:
    for part in ("props", "fields"):
        if old in (members := getattr(owner, part) or {}):
            if new in members:
                raise EditError(f"“{new}” is taken: something that has “{old}” has that too.")
            owner = owner.changed(**{part: {new if key == old else key: each for key, each in members.items()}})
    # Its entities or children have fields of their own.
    members_key = "entities" if isinstance(owner, SceneModel) else "children"
    own = owner.without(members_key)
    if (rewritten := rename_local(own, "property", old, new)) is own:
        return owner
    return owner.changed(**{key: getattr(rewritten, key) for key in rewritten.model_fields_set})


def _rename_in_instances(document: Document, descendants: set[str], old: str, new: str) -> None:
    def in_components(components: Components, archetype: str | None) -> Components:
        if components.children and (children := tuple(map(in_entity, components.children))) != components.children:
            components = components.changed(children=children)
        return _rename_field(components, old, new) if archetype in descendants else components

    def in_entity(entity: Placement) -> Placement:
        components = in_components(entity.components, entity.archetype)
        return entity if components is entity.components else entity.changed(components=components)

    for source in document.project.archetypes.values():
        if (components := in_components(source.model.components, source.model.id)) is not source.model.components:
            document.set_model(source, source.model.changed(components=components), "")
    for scene in document.project.scenes.values():
        if (entities := tuple(map(in_entity, scene.model.entities))) != scene.model.entities:
            document.set_model(scene, scene.model.changed(entities=entities), "")
