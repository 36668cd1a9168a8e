"""Checks of the designer's own fields: that each value fits its definition, and each entity named is there."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial

from pydantic import JsonValue

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.base import PLAYER, SELF
from doorsmith.model.components import Components, Placement
from doorsmith.model.family import family
from doorsmith.model.fields import FieldDefinition
from doorsmith.model.sources import SceneSource
from doorsmith.worlds.grown import all_places
from doorsmith_editor.analysis.facts import Spot
from doorsmith_editor.analysis.survey import Survey

Fields = Mapping[str, FieldDefinition]
Targets = Callable[[], set[str]] | None
"""None outside a scene, where a name may mean something in any of them."""


def archetype_field_problems(survey: Survey) -> Iterator[Problem]:
    for source in survey.project.archetypes.values():
        spot, model = Spot(source.path, ""), source.model
        yield from _component_problems(survey, spot, model.components, model.extends, None)


def scene_field_problems(survey: Survey, scene: SceneSource) -> Iterator[Problem]:
    spot, targets = Spot(scene.path, ""), cache(partial(_targets, survey, scene))
    yield from _definition_problems(spot, scene.model.fields)
    yield from _value_problems(spot, scene.model.fields, scene.model.props, targets)
    for entity in scene.model.entities:
        if entity.components.model_fields_set:
            spot = Spot(scene.path, f"entity {entity.id!r}", entity.id)
            yield from _component_problems(survey, spot, entity.components, entity.archetype, targets)


def _component_problems(
    survey: Survey, spot: Spot, own: Components, base: str | None, targets: Targets
) -> Iterator[Problem]:
    fields = (survey.catalogue.inherited(base).fields or {}) | (own.fields or {})
    yield from _definition_problems(spot, own.fields or {})
    yield from _value_problems(spot, fields, own.props or {}, targets)
    children: Sequence[Placement] = own.children or ()
    for child in children:
        yield from _component_problems(
            survey, spot.at(f"child {child.id!r}"), child.components, child.archetype, targets
        )


def _definition_problems(spot: Spot, fields: Fields) -> Iterator[Problem]:
    for name, field in fields.items():
        if field.member_type == "choice" and not field.choices:
            yield spot.at(f"fields.{name}").problem("bad-field", "this has nothing to choose; add choices", "warning")
        elif wanted := field.misfit(field.first_value()):
            yield spot.at(f"fields.{name}.default").problem("bad-field", f"this must be {wanted}")


def _value_problems(spot: Spot, fields: Fields, props: Mapping[str, JsonValue], targets: Targets) -> Iterator[Problem]:
    for name in filter(fields.__contains__, props):
        field, value, here = fields[name], props[name], spot.at(f"props.{name}")
        if wanted := field.misfit(value):
            yield here.problem("bad-field", f"this must be {wanted}")
        elif field.member_type == "entity" and targets:
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, str) and each not in targets():
                    message = f"there is no entity or place {each!r} in this scene{suggestion(each, targets())}"
                    yield here.problem("unknown-entity", message, "warning")


def _targets(survey: Survey, scene: SceneSource) -> set[str]:
    resolved, names = survey.catalogue.resolved, {PLAYER, SELF, *all_places(survey.project, scene)}
    for entity in scene.model.entities:
        names.add(entity.id)
        if entity.components.children or survey.catalogue.inherited(entity.archetype).children:
            names.update(member.id for member in family(entity, resolved))
    return names
