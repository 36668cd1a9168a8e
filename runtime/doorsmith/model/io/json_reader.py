"""Reading JSON into models, with errors that give the line and the cause."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NoReturn, TypeVar

from pydantic import BaseModel, ValidationError

from doorsmith.core.files import decode_text
from doorsmith.core.migrations import Migration, migrated
from doorsmith.core.problems import InputError, Problem
from doorsmith.model.schema.base import FORMAT
from doorsmith.model.schema.error_messages import explain_error, key_path

M = TypeVar("M", bound=BaseModel)
KeyPath = Sequence[str | int]

_SEPARATORS = re.compile(r"[\s,:]*")
_CONFLICT_MARKER = re.compile(r"^(<{7}|={7}|>{7})", re.MULTILINE)
_HIGH_SURROGATE = r"\\u[dD][89abAB]\w\w"
_LOW_SURROGATE = r"\\u[dD][c-fC-F]\w\w"
_LONE_SURROGATE = re.compile(
    f"{_HIGH_SURROGATE}(?!{_LOW_SURROGATE})|{_LOW_SURROGATE}(?<!{_HIGH_SURROGATE}{_LOW_SURROGATE})"
)
_MAX_PROBLEMS = 20
_SHORT_TEXT = 1 << 14
MAX_NESTING = 64
_TOO_DEEP = f"its lists and objects are nested too deeply; the limit is {MAX_NESTING}"
MIGRATIONS: Mapping[str, Sequence[Migration]] = {}
"""The steps that upgrade a file, by its model's class name. There is only format 1 so far."""


def read_model(kind: type[M], data: bytes, file: str) -> M:
    """Parse and validate a file. Raises `InputError`."""
    text = decode_text(data, file)
    value = parse_json_text(text, file)
    version = value.get("format") if isinstance(value, dict) else None
    if isinstance(version, int) and version > FORMAT:
        message = f"this is format {version}, from a newer Doorsmith; this one reads up to format {FORMAT}"
        raise InputError(Problem("newer-format", file, locate_path(text, ["format"]), message))
    if isinstance(value, dict) and (steps := MIGRATIONS.get(kind.__name__)) and version in (None, *range(1, FORMAT)):
        value = migrated(value, version or 1, steps) | {"format": FORMAT}
    try:
        return _validate(kind, value)
    except ValidationError as error:
        problems = [
            Problem("bad-value", file, locate_path(text, key_path(kind, detail)[0]), explain_error(kind, detail))
            for detail in error.errors()[:_MAX_PROBLEMS]
        ]
        raise InputError(*problems) from None


def _validate(kind: type[M], value: Any) -> M:
    """Validate, accepting 7.0 where an integer is expected, since Lua and GDScript write every number that way."""
    try:
        return kind.model_validate(value)
    except ValidationError as error:
        found = [each for each in error.errors() if each["type"] == "int_type" and _is_whole(each["input"])]
        if not found:
            raise
    for detail in found:
        path = key_path(kind, detail)[0]
        container = value
        with suppress(LookupError, TypeError):  # if it is not found there, the error stands
            for step in path[:-1]:
                container = container[step]
            if _is_whole(container[path[-1]]):
                container[path[-1]] = int(container[path[-1]])
    return kind.model_validate(value)


def _is_whole(value: object) -> bool:
    return isinstance(value, float) and value.is_integer()


def locate_path(text: str, path: KeyPath) -> str:
    """The line of the value at `path` in valid JSON (or of the nearest one that exists), and the path itself."""
    position = _skip_separators(text, 0)
    for step in path:
        found = next((start for key, start in _members(text, position) if key == step), None)
        if found is None:
            break
        position = found
    dotted = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path).removeprefix(".")
    return f"line {_line_number(text, position)}" + (f", {dotted}" if dotted else "")


class _RepeatedKeyError(Exception):
    pass


def parse_json_text(text: str, file: str) -> Any:
    """Parse JSON into plain data, rejecting repeated keys, deep nesting and lone surrogates. Raises `InputError`."""

    def fail(where: str, message: str) -> NoReturn:
        raise InputError(Problem("bad-json", file, where, message)) from None

    try:
        value = json.loads(text, object_pairs_hook=_reject_repeated_keys)
    except json.JSONDecodeError as error:
        if marker := _CONFLICT_MARKER.search(text):
            fail(f"line {_line_number(text, marker.start())}", "this is a git conflict marker; finish the merge first")
        fail(f"line {error.lineno}, column {error.colno}", _syntax_cause(text, error))
    except _RepeatedKeyError as error:
        fail(
            f"line {_line_number(text, _first_repeat(text, _skip_separators(text, 0)) or 0)}",
            f"the key {error} is given twice",
        )
    except RecursionError:
        fail("", _TOO_DEEP)
    except ValueError:
        fail("", "a number in it has too many digits")
    has_few_brackets = len(text) < _SHORT_TEXT and text.count("{") + text.count("[") <= MAX_NESTING
    if not has_few_brackets and _is_too_deep(value):
        fail("", _TOO_DEEP)
    if "\\u" in text and (surrogate := _LONE_SURROGATE.search(text.replace("\\\\", ".."))):
        fail(f"line {_line_number(text, surrogate.start())}", f"{surrogate[0]} is half of a character")
    return value


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING + 1):
        inside = chain.from_iterable(each.values() if type(each) is dict else each for each in level)
        if not (level := [each for each in inside if type(each) is dict or type(each) is list]):
            return False
    return True


def _syntax_cause(text: str, error: json.JSONDecodeError) -> str:
    before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if not after:
        return "the file ends too early" if before else "the file is empty"
    if after.startswith(("//", "/*", "#")):
        return "JSON has no comments"
    if (before.endswith(",") and after[0] in "]}") or "trailing comma" in error.msg:
        return "JSON allows no comma before a closing bracket"
    return f"this is not valid JSON: {error.msg.removesuffix(' at').lower()}"


def _reject_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        keys = [key for key, _ in pairs]
        raise _RepeatedKeyError(repr(next(key for key in keys if keys.count(key) > 1)))
    return value


def _first_repeat(text: str, position: int) -> int | None:
    seen = set()
    try:
        for key, start in _members(text, position):
            if inner := _first_repeat(text, start):
                return inner
            if key in seen:
                return start
            seen.add(key)
    except (ValueError, IndexError, RecursionError):
        pass  # the text also has a syntax error further on
    return None


def _members(text: str, position: int) -> Iterator[tuple[str | int, int]]:
    """The keys or indices of the object or list that starts at `position`, each with where its value starts."""
    if text[position] not in "{[":
        return
    decoder = json.JSONDecoder()
    is_object = text[position] == "{"
    index = 0
    position = _skip_separators(text, position + 1)
    while text[position] not in "}]":
        key: str | int = index
        if is_object:
            key, position = decoder.raw_decode(text, position)
            position = _skip_separators(text, position)
        yield key, position
        position = _skip_separators(text, decoder.raw_decode(text, position)[1])
        index += 1


def _skip_separators(text: str, position: int) -> int:
    separators = _SEPARATORS.match(text, position)
    return separators.end() if separators else position


def _line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
