"""Removing designer-only fields from a model before it is exported."""

from typing import Any, TypeVar

from doorsmith.model.schema.base import Model
from doorsmith.model.schema.references import reference_fields

M = TypeVar("M", bound=Model)
_DESIGNER_ONLY = frozenset({"note", "solver", "editor", "include"})
"""Fields of these names, in any model, have no effect in play."""


def without_notes(model: M) -> M:
    """The model without its designer-only fields, at any depth. The same object if it has none."""
    set_fields = model.model_fields_set
    if not set_fields:
        return model
    nested = (name for name, mark in reference_fields(type(model)).items() if mark is None and name in set_fields)
    values = {name: getattr(model, name) for name in nested}
    changes = {name: stripped for name, value in values.items() if (stripped := _stripped(value)) is not value}
    result = model.model_copy(update=changes) if changes else model
    return result.without(*notes) if (notes := set_fields & _DESIGNER_ONLY) else result


def _stripped(value: Any) -> Any:
    if isinstance(value, Model):
        return without_notes(value)
    if not isinstance(value, tuple | dict):
        return value
    before = list(value.values() if isinstance(value, dict) else value)
    after = list(map(_stripped, before))
    if all(new is old for new, old in zip(after, before, strict=True)):
        return value
    return dict(zip(value, after, strict=True)) if isinstance(value, dict) else tuple(after)
