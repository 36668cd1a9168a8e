"""Checks of custom fields: that each value fits its definition, and that each entity it names exists."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from pydantic import JsonValue

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import PLAYER, SELF
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.analysis.index.file_index import FileLocation
from doorsmith_editor.analysis.index.project_index import ProjectIndex

Fields = Mapping[str, FieldDefinition]
Targets = Callable[[], set[str]] | None
"""Returns the names in the scene. None outside a scene, where a name cannot be checked."""


def archetype_field_problems(index: ProjectIndex) -> Iterator[Problem]:
    for source in index.project.archetypes.values():
        location = FileLocation(source.path, "")
        model = source.model
        yield from _component_problems(index, location, model.components, model.extends, None)


def scene_field_problems(index: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    location = FileLocation(scene.path, "")
    targets = cache(partial(_targets, index, scene))
    yield from _definition_problems(location, scene.model.fields)
    yield from _value_problems(location, scene.model.fields, scene.model.props, targets)
    for entity in scene.model.entities:
        if entity.components.model_fields_set:
            location = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
            yield from _component_problems(index, location, entity.components, entity.archetype, targets)


def _component_problems(
    index: ProjectIndex, location: FileLocation, own: Components, base: str | None, targets: Targets
) -> Iterator[Problem]:
    fields = (index.catalogue.inherited(base).fields or {}) | (own.fields or {})
    yield from _definition_problems(location, own.fields or {})
    yield from _value_problems(location, fields, own.props or {}, targets)
    children: Sequence[Placement] = own.children or ()
    for child in children:
        yield from _component_problems(
            index, location.at(f"child {child.id!r}"), child.components, child.archetype, targets
        )


def _definition_problems(location: FileLocation, fields: Fields) -> Iterator[Problem]:
    for name, field in fields.items():
        if field.member_type == "choice" and not field.choices:
            yield location.at(f"fields.{name}").problem(
                "bad-field", "this has nothing to choose; add choices", "warning"
            )
        elif expected := field.type_mismatch(field.default_value()):
            yield location.at(f"fields.{name}.default").problem("bad-field", f"this must be {expected}")


def _value_problems(
    location: FileLocation, fields: Fields, props: Mapping[str, JsonValue], targets: Targets
) -> Iterator[Problem]:
    for name in filter(fields.__contains__, props):
        field = fields[name]
        value = props[name]
        field_location = location.at(f"props.{name}")
        if expected := field.type_mismatch(value):
            yield field_location.problem("bad-field", f"this must be {expected}")
        elif field.member_type == "entity" and targets:
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, str) and each not in targets():
                    message = f"there is no entity or place {each!r} in this scene{suggestion(each, targets())}"
                    yield field_location.problem("unknown-entity", message, "warning")


def _targets(index: ProjectIndex, scene: SceneSource) -> set[str]:
    resolved = index.catalogue.resolved
    names = {PLAYER, SELF, *all_places(index.project, scene)}
    for entity in scene.model.entities:
        names.add(entity.id)
        if entity.components.children or index.catalogue.inherited(entity.archetype).children:
            names.update(member.id for member in resolve_hierarchy(entity, resolved))
    return names
