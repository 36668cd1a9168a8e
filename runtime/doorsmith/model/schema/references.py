"""Every name that a model holds, found from the marks on its fields. A new field is thus checked with no more work."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, get_args

from doorsmith.model.schema.base import Model, RefersTo, resolve_fields


class FieldReference(NamedTuple):
    names: RefersTo
    name: str
    path: str
    """From the model that was searched, as in rules[0].do[1].at."""
    holder: Model
    """The model whose field it is."""


def find_references(model: Model, path: str = "", skip: tuple[str, ...] = ()) -> Iterator[FieldReference]:
    """Those in the fields that were set, at any depth. `skip` names fields to pass over, at any depth too."""
    given = model.model_fields_set
    for field, names in reference_fields(type(model)).items():
        if field in given and field not in skip:
            for where, value in _members(getattr(model, field), f"{path}.{field}" if path else field):
                if isinstance(value, Model):
                    yield from find_references(value, where, skip)
                elif names and isinstance(value, str):
                    yield FieldReference(names, value, where, model)


@cache
def reference_fields(kind: type[Model]) -> dict[str, RefersTo | None]:
    """The fields that name something, with their marks, and those that hold other models, with None."""
    resolve_fields(kind)
    fields: dict[str, RefersTo | None] = {}
    for name, info in kind.model_fields.items():
        parts = [*info.metadata, *_parts(info.annotation)]
        if any(isinstance(part, type) and issubclass(part, Model) for part in parts):
            fields[name] = None
        elif mark := next((part for part in parts if isinstance(part, RefersTo)), None):
            fields[name] = mark
    return fields


def _parts(annotation: object) -> Iterator[object]:
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def _members(value: object, path: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, tuple):
        yield from ((f"{path}[{index}]", member) for index, member in enumerate(value))
    elif isinstance(value, dict):
        yield from ((f"{path}.{key}", member) for key, member in value.items())
    else:
        yield path, value
