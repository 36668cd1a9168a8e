"""Finding the references in a model from the `RefersTo` marks on its fields, so a new field needs no new check."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple, get_args

from doorsmith.model.schema.base import Model, RefersTo, resolve_fields


class FieldReference(NamedTuple):
    """One name that a model's field refers to."""

    mark: RefersTo
    name: str
    path: str
    """The field's path from the model that was searched, as in rules[0].do[1].at."""
    holder: Model
    """The model whose field it is."""


def find_references(model: Model, path: str = "", skip: tuple[str, ...] = ()) -> Iterator[FieldReference]:
    """The references in the fields that were set, at any depth. Fields named in `skip` are ignored at any depth."""
    for field, mark in _set_fields(type(model), frozenset(model.model_fields_set), skip):
        for where, value in members(getattr(model, field), _path_of(field, path)):
            if isinstance(value, str):
                if mark:
                    yield FieldReference(mark, value, where, model)
            elif isinstance(value, Model):
                yield from find_references(value, where, skip)


def find_models(model: Model, path: str = "", skip: tuple[str, ...] = ()) -> Iterator[tuple[str, Model]]:
    """The models inside one, at any depth, each with its path. `skip` is as for `find_references`."""
    for field, mark in _set_fields(type(model), frozenset(model.model_fields_set), skip):
        if not mark:
            for where, value in members(getattr(model, field), _path_of(field, path)):
                if isinstance(value, Model):
                    yield where, value
                    yield from find_models(value, where, skip)


@cache
def reference_fields(kind: type[Model]) -> dict[str, RefersTo | None]:
    """Each reference field with its mark, and each field that holds other models with None."""
    resolve_fields(kind)
    fields: dict[str, RefersTo | None] = {}
    for name, info in kind.model_fields.items():
        parts = [*info.metadata, *_annotation_parts(info.annotation)]
        if any(isinstance(part, type) and issubclass(part, Model) for part in parts):
            fields[name] = None
        elif mark := next((part for part in parts if isinstance(part, RefersTo)), None):
            fields[name] = mark
    return fields


@lru_cache(maxsize=4096)
def _set_fields(kind: type[Model], names: frozenset[str], skip: tuple[str, ...]) -> list[tuple[str, RefersTo | None]]:
    """Those of the `reference_fields` that are among `names`. A model sets few of its many."""
    return [(name, mark) for name, mark in reference_fields(kind).items() if name in names and name not in skip]


def _path_of(field: str, path: str) -> str:
    key = field.removesuffix("_")  # a field that is named after a keyword
    return f"{path}.{key}" if path else key


def _annotation_parts(annotation: object) -> Iterator[object]:
    yield annotation
    for argument in get_args(annotation):
        yield from _annotation_parts(argument)


def members(value: object, path: str) -> list[tuple[str, object]]:
    """Each member of a list or a table with its path, or else the value itself."""
    if isinstance(value, tuple):
        return [(f"{path}[{index}]", member) for index, member in enumerate(value)]
    if isinstance(value, dict):
        return [(f"{path}.{key}", member) for key, member in value.items()]
    return [(path, value)]
