"""The text of a link rule, and reading an object's properties by it.

A pattern is `property=template` clauses with semicolons between them. An object must fit the first, and the others
add what they find. A template is words and the slots {map}, {at}, {x}, {y} and {any}. Spaces and punctuation all match
each other, and further arguments may follow.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from doorsmith_editor.exchange.importers.common.source import Reference, SourceLevel, SourceObject, Value

NAME = "@name"
"""Stands for the object's own name."""
OF_MAP = "@map."
"""Comes before the name of a property of the object's map."""
MAX_TEXT_LENGTH = 400
NUMBER = r"[-+]?[0-9]{1,9}(?:\.[0-9]{0,20})?"
PUNCTUATION = r""",;:|()\[\]{}<>"'=#@"""

Properties = dict[str, str | Reference]

_SLOTS = ("map", "at", "x", "y", "any")
_MOST_SLOTS = 8
_SEPARATOR = rf"[\s{PUNCTUATION}]++"
_PIECE = re.compile(rf"\{{(\w*)\}}|((?:(?!\{{\w*\}})[\s{PUNCTUATION}])+)|[^\s{PUNCTUATION}]+")


class PatternError(ValueError):
    """A pattern cannot be read. The message says why."""


@dataclass(frozen=True)
class Address:
    """Where an object's properties say that it leads."""

    map: str | None = None
    at: str | Reference | None = None
    point: tuple[float, float] | None = None


@dataclass(frozen=True)
class _Clause:
    key: str
    slot: str | None
    """Set if the template is one slot alone, which takes the whole value."""
    expression: re.Pattern[str]

    def read(self, properties: Properties) -> Properties | None:
        for key, value in properties.items():
            if key != self.key and not (self.key.endswith("*") and key.startswith(self.key[:-1])):
                continue
            if isinstance(value, Reference):
                if self.slot == "at":
                    return {"at": value}
            elif self.slot in ("map", "at"):
                return {self.slot: value}
            elif match := self.expression.search(value):
                return {slot: text.strip() for slot, text in match.groupdict().items()}
        return None


class Pattern:
    """A parsed pattern."""

    def __init__(self, text: str) -> None:
        """Raises `PatternError`."""
        if len(text) > MAX_TEXT_LENGTH:
            raise PatternError(f"a rule can be at most {MAX_TEXT_LENGTH} characters long")
        self._clauses = [_clause(part) for part in text.split(";") if part.strip()]
        slots = [slot for clause in self._clauses for slot in clause.expression.groupindex]
        if not slots:
            raise PatternError("a rule needs {map}, {at}, or {x} and {y}, as in map={map}; spawn={at}")
        if ("x" in slots) != ("y" in slots):
            raise PatternError("a rule needs both {x} and {y}, or neither")
        self.goes_by_name = self._clauses[0].key == NAME and self._clauses[0].slot == "map"
        self.has_point = "x" in slots

    def read(self, properties: Properties) -> Address | None:
        first, *rest = self._clauses
        if (found := first.read(properties)) is None:
            return None
        for clause in rest:
            found = (clause.read(properties) or {}) | found
        name, at, x, y = (found.get(slot) for slot in ("map", "at", "x", "y"))
        point = (float(x), float(y)) if isinstance(x, str) and isinstance(y, str) else None
        return Address(name if isinstance(name, str) else None, at, point) if name or at or point else None


parse_pattern = lru_cache(Pattern)


def clauses_of(pattern: str) -> list[str]:
    return [part.strip() for part in pattern.split(";")]


def properties_of(obj: SourceObject, level: SourceLevel) -> Properties:
    """All that a pattern can read of an object."""
    of_map = {OF_MAP + key: value for key, value in flattened(level.values).items()}
    return flattened({NAME: obj.name, **obj.values}) | of_map


def flattened(values: Mapping[str, Value]) -> Properties:
    """Values as texts and references, without the empty ones. A member of a class is named `outer.inner`."""
    return dict(pair for key, value in values.items() for pair in _flatten(key, value))


def _flatten(key: str, value: Value) -> Iterator[tuple[str, str | Reference]]:
    match value:
        case dict():
            yield from (pair for name, member in value.items() for pair in _flatten(f"{key}.{name}", member))
        case [int() | float() as x, int() | float() as y]:
            yield key, f"{x},{y}"
        case [str() | Reference() as first, *_]:
            yield from _flatten(key, first)
        case Reference():
            yield key, value
        case float() if math.isfinite(value) and value.is_integer():
            yield key, str(int(value))
        case str() | int() | float():
            if text := str(value)[:MAX_TEXT_LENGTH].strip():
                yield key, text


def _clause(text: str) -> _Clause:
    key, equals, template = (part.strip() for part in text.partition("="))
    if not (key and equals and template):
        raise PatternError(f"{text.strip()!r} is not a property's name, = and its value, as in map={{map}}")
    pieces = list(_PIECE.finditer(template))
    slots = [piece[1] for piece in pieces if piece[1] is not None]
    if unknown := [slot for slot in slots if slot not in _SLOTS]:
        raise PatternError(f"{{{unknown[0]}}} is none of {', '.join(f'{{{slot}}}' for slot in _SLOTS)}")
    if twice := [slot for slot in slots if slot != "any" and slots.count(slot) > 1]:
        raise PatternError(f"{{{twice[0]}}} is in {key} twice")
    if len(slots) > _MOST_SLOTS:
        raise PatternError(f"a property's value can have at most {_MOST_SLOTS} slots")
    while pieces and pieces[-1][2]:
        pieces.pop()
    while pieces and pieces[0][2]:
        pieces.pop(0)
    start = f"^(?:{_SEPARATOR})?" if pieces and pieces[0][1] else r"(?<!\w)"
    body = "".join(_expression(pieces, index) for index in range(len(pieces)))
    expression = re.compile(rf"{start}{body}(?![^\s{PUNCTUATION}])", re.IGNORECASE)
    return _Clause(key, slots[0] if slots and len(pieces) == 1 else None, expression)


def _expression(pieces: list[re.Match[str]], index: int) -> str:
    slot, separator = pieces[index].groups()
    if separator and separator.strip() and pieces[index - 1][1] in ("map", "at"):
        return rf"\s*+[{PUNCTUATION}](?:{_SEPARATOR})?"  # a space alone would end a name that has one in it
    if slot is None:
        return _SEPARATOR if separator else re.escape(pieces[index][0])
    if slot in ("x", "y"):
        return f"(?P<{slot}>{NUMBER})"
    if slot == "any":
        return rf"[^\s{PUNCTUATION}]++"
    if index + 1 < len(pieces):
        return rf"(?P<{slot}>[^\n{PUNCTUATION}]+?)"
    # A last name may have spaces in it, unless spaces are what the template puts between its arguments.
    excluded = r"\s" if index and pieces[index - 1][0].isspace() else r"\n"
    return rf"(?P<{slot}>[^{excluded}{PUNCTUATION}]+)"
