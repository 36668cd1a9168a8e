"""Checks of the designer's own fields: that each value fits its definition, and each entity named is there."""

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
"""None outside a scene, where a name may mean something in any of them."""


def archetype_field_problems(survey: ProjectIndex) -> Iterator[Problem]:
    for source in survey.project.archetypes.values():
        spot, model = FileLocation(source.path, ""), source.model
        yield from _component_problems(survey, spot, model.components, model.extends, None)


def scene_field_problems(survey: ProjectIndex, scene: SceneSource) -> Iterator[Problem]:
    spot, targets = FileLocation(scene.path, ""), cache(partial(_targets, survey, scene))
    yield from _definition_problems(spot, scene.model.fields)
    yield from _value_problems(spot, scene.model.fields, scene.model.props, targets)
    for entity in scene.model.entities:
        if entity.components.model_fields_set:
            spot = FileLocation(scene.path, f"entity {entity.id!r}", entity.id)
            yield from _component_problems(survey, spot, entity.components, entity.archetype, targets)


def _component_problems(
    survey: ProjectIndex, spot: FileLocation, own: Components, base: str | None, targets: Targets
) -> Iterator[Problem]:
    fields = (survey.catalogue.inherited(base).fields or {}) | (own.fields or {})
    yield from _definition_problems(spot, own.fields or {})
    yield from _value_problems(spot, fields, own.props or {}, targets)
    children: Sequence[Placement] = own.children or ()
    for child in children:
        yield from _component_problems(
            survey, spot.at(f"child {child.id!r}"), child.components, child.archetype, targets
        )


def _definition_problems(spot: FileLocation, fields: Fields) -> Iterator[Problem]:
    for name, field in fields.items():
        if field.member_type == "choice" and not field.choices:
            yield spot.at(f"fields.{name}").problem("bad-field", "this has nothing to choose; add choices", "warning")
        elif wanted := field.misfit(field.first_value()):
            yield spot.at(f"fields.{name}.default").problem("bad-field", f"this must be {wanted}")


def _value_problems(
    spot: FileLocation, fields: Fields, props: Mapping[str, JsonValue], targets: Targets
) -> Iterator[Problem]:
    for name in filter(fields.__contains__, props):
        field, value, here = fields[name], props[name], spot.at(f"props.{name}")
        if wanted := field.misfit(value):
            yield here.problem("bad-field", f"this must be {wanted}")
        elif field.member_type == "entity" and targets:
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, str) and each not in targets():
                    message = f"there is no entity or place {each!r} in this scene{suggestion(each, targets())}"
                    yield here.problem("unknown-entity", message, "warning")


def _targets(survey: ProjectIndex, scene: SceneSource) -> set[str]:
    resolved, names = survey.catalogue.resolved, {PLAYER, SELF, *all_places(survey.project, scene)}
    for entity in scene.model.entities:
        names.add(entity.id)
        if entity.components.children or survey.catalogue.inherited(entity.archetype).children:
            names.update(member.id for member in resolve_hierarchy(entity, resolved))
    return names
