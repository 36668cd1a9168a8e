"""Setting and clearing the component fields that an entity overrides."""

from collections.abc import Mapping
from typing import Any

from doorsmith.model.components.entity import Components, Placement


def with_components(entity: Placement, own: Components) -> Placement:
    return entity.changed(components=own) if own.model_fields_set else entity.without("components")


def with_field(own: Components, component: str, field: str, value: object) -> Components:
    """`own` with one field of one component set. Raises `BadValue` for a value that does not fit."""
    stored: dict[str, Any] = own.stored()
    return Components.model_validate(stored | {component: (stored.get(component) or {}) | {field: value}})


def with_values(own: Components, inherited: Components, component: str, values: Mapping[str, object]) -> Components:
    """`own` with these fields of one component, overriding only those that it would not inherit."""
    for field, value in values.items():
        own = with_field(own, component, field, value)
        plain = without_field(own, component, field, inherited)
        if getattr(getattr(plain.over(inherited), component), field) == getattr(getattr(own, component), field):
            own = plain
    return own


def without_field(own: Components, component: str, field: str, inherited: Components) -> Components:
    """`own` with one field inherited again."""
    stored = own.stored()
    stored[component] = {name: value for name, value in (stored.get(component) or {}).items() if name != field}
    if not stored[component] and (component == "props" or getattr(inherited, component) is not None):
        del stored[component]
    return Components.model_validate(stored)
