"""Setting a model's fields from the properties that a Tiled export made of them."""

import json
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from doorsmith.model.schema.base import Model
from doorsmith.model.schema.custom_fields import FieldDefinition
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.project.refactor.rewriter import ReferenceRewriter, ReferenceSite, Symbol

M = TypeVar("M", bound=Model)
_NOT_EXPORTED = {"sound", "image", "font", "archetype", "routine", "timeline", "tileset"}
_MISSING = "not_in_the_export"


def take_prefixed(values: MutableMapping[str, Any], prefix: str) -> dict[str, Any]:
    """Remove the values whose names begin so, and return them by the rest of their names."""
    return {name.removeprefix(prefix): values.pop(name) for name in list(values) if name.startswith(prefix)}


def readings(value: Any) -> list[Any]:
    """Lists and objects were written as JSON text, which a text field may look like too."""
    if isinstance(value, str) and value[:1] in "[{":
        with suppress(ValueError, RecursionError):
            return [json.loads(value), value]
    return [value]


def with_settings(model: M, settings: Mapping[str, Any], builder: ImportBuilder, subject: str) -> M:
    """A model with each of these fields that fits it, less what refers to things that an export does not hold."""
    for name, value in settings.items():
        for reading in readings(value) if name in type(model).model_fields else ():
            with suppress(ValueError):
                changed = model.changed(**{name: reading})
                marked = ReferenceRewriter(_mark_missing).model(changed, ReferenceSite())
                if marked is not changed:
                    builder.note("An export has no sounds, pictures or archetypes, so these lost theirs", subject)
                    kept = _pruned(marked.stored()[name])
                    changed = model.changed(**{name: kept}) if kept else model
                model = changed
                break
        else:
            builder.note("Exported settings that no longer fit were left out", f"{name} of {subject}")
    return model


def with_lists(values: Mapping[str, Any], fields: Mapping[str, FieldDefinition]) -> dict[str, Any]:
    """The values, with those of list and point fields read from their text."""
    listed = {name for name, field in fields.items() if field.type in ("list", "point")}
    return {name: readings(value)[0] if name in listed else value for name, value in values.items()}


def _mark_missing(symbol: Symbol, site: ReferenceSite) -> Symbol:
    return replace(symbol, name=_MISSING) if symbol.kind in _NOT_EXPORTED else symbol


def _pruned(data: Any) -> Any:
    """Data without its marked references. A member of a list goes whole if its first key is one, as an action's is."""
    if isinstance(data, dict):
        return {key: _pruned(value) for key, value in data.items() if value != _MISSING}
    if isinstance(data, list):
        firsts = (next(iter(each.values()), None) if isinstance(each, dict) else each for each in data)
        return [_pruned(each) for each, first in zip(data, firsts, strict=True) if first != _MISSING]
    return None if data == _MISSING else data
