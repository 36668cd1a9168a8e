"""pydantic's validation errors, in plain words."""

import json
import re
from collections.abc import Iterator
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from doorsmith.core.problems import UnknownName, suggestion

COLOUR_PATTERN = "^#[0-9a-fA-F]{6}$"
_MESSAGES = {
    "model_type": "should be an object, as in {...}",
    "dict_type": "should be an object, as in {...}",
    "tuple_type": "should be a list, as in [...]",
    "int_type": "should be a whole number",
    "float_type": "should be a number",
    "string_type": "should be text in double quotes",
    "bool_type": "should be true or false",
    "string_too_short": "should not be empty",
}


class BadValue(ValueError):
    """A value does not fit a field. `cause` is the message, less the field's name."""

    def __init__(self, kind: type[BaseModel], detail: ErrorDetails) -> None:
        self.path = key_path(kind, detail)[0]
        self.cause = explain_error(kind, detail)
        self.where = ".".join(map(str, [kind.__name__, *self.path]))
        super().__init__(f"{self.where}: {self.cause}")


def plain_error(kind: type[BaseModel], error: ValidationError) -> ValueError:
    """For a model that was made or changed in code, where there is no file to point into."""
    detail = error.errors()[0]
    if detail["type"] in ("no_such_attribute", "extra_forbidden") and len(detail["loc"]) == 1:
        return UnknownName("field", detail["loc"][0], kind.model_fields, kind.__name__)
    return BadValue(kind, detail)


def explain_error(kind: type[BaseModel], detail: ErrorDetails) -> str:
    """A pydantic validation error, in plain words."""
    last = detail["loc"][-1] if detail["loc"] else ""
    if detail["type"] == "extra_forbidden":
        return f"unknown key {last!r}{suggestion(str(last), key_path(kind, detail)[1])}"
    if detail["type"] == "missing":
        return f"the key {last!r} is missing" if isinstance(last, str) else "this list is too short"
    if detail.get("ctx", {}).get("pattern") == COLOUR_PATTERN:
        return f'{json.dumps(detail["input"])[:60]} should be a colour such as "#ffcc00"'
    cause = _MESSAGES.get(detail["type"]) or re.sub(r"^(Input|String|Tuple) | after validation", "", detail["msg"])
    if isinstance(detail["input"], dict | list | tuple):
        return cause
    return f"{json.dumps(detail['input'], default=str)[:60]} {cause}"


def key_path(kind: type[BaseModel], detail: ErrorDetails) -> tuple[list[str | int], list[str]]:
    """The path of a validation error without pydantic's union tags, and the keys that are allowed at its end."""
    path: list[str | int] = []
    candidates: list[type[BaseModel]] = [kind]
    keys: list[str] = []
    tag_follows = False
    for step in detail["loc"]:
        fields = {field.alias or name: field for model in candidates for name, field in model.model_fields.items()}
        if isinstance(step, str) and (step.startswith(("<", "[")) or tag_follows):
            tag_follows = False
            continue
        path.append(step)
        keys = list(fields)
        tag_follows = isinstance(step, int) and len(candidates) > 1
        if isinstance(step, str) and step in fields:
            candidates = list(_models_in(fields[step].annotation))
    return path, keys


def _models_in(annotation: object) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
