"""Custom fields, which designers define. A definition gives the type and the default; the values are in `props`."""

from collections.abc import Mapping
from typing import Literal

from pydantic import JsonValue

from doorsmith.model.schema.base import Boolean, Model, Name

MemberType = Literal["number", "text", "switch", "choice", "point", "entity"]

_EXPECTED = {
    "number": "a number",
    "text": "a text",
    "switch": "true or false",
    "point": "a point, as [x, y]",
    "entity": "the name of an entity or a place, or null",
}


class FieldDefinition(Model):
    """One of the designer's own fields. Its value is the prop of the same name."""

    type: Literal["number", "text", "switch", "choice", "list", "point", "entity"] = "number"
    """What it holds. An entity is the name of an entity or a place in the same scene."""
    of: MemberType = "text"
    """What each member of a list is."""
    gaps: Boolean = False
    """Whether a member of a list can be null."""
    choices: tuple[Name, ...] = ()
    """What a choice can be."""
    default: JsonValue = None
    """The value where none is set. If not given: 0, no text, false, the first choice, no members, [0, 0] or null."""
    note: str = ""
    """Shown as the field's tip."""

    @property
    def member_type(self) -> MemberType:
        """The field's type or, for a list, the type of its members."""
        return self.of if self.type == "list" else self.type

    def empty_member(self) -> JsonValue:
        empty_values: dict[str, JsonValue] = {"number": 0, "text": "", "switch": False, "point": [0, 0], "entity": None}
        return empty_values.get(self.member_type, next(iter(self.choices), None))

    def default_value(self) -> JsonValue:
        if self.default is not None:
            return self.default
        return [] if self.type == "list" else self.empty_member()

    def type_mismatch(self, value: object) -> str | None:
        """A description of the expected value if `value` does not fit this field, or else None."""
        expected = _EXPECTED.get(self.member_type) or f"one of {', '.join(map(repr, self.choices)) or 'its choices'}"
        if self.type != "list":
            return None if self._fits(value) else expected
        fits = isinstance(value, list) and all((self.gaps and each is None) or self._fits(each) for each in value)
        return None if fits else f"a list in which each member is {expected}"

    def _fits(self, value: object) -> bool:
        match self.member_type:
            case "number":
                return _is_number(value)
            case "text":
                return isinstance(value, str)
            case "switch":
                return isinstance(value, bool)
            case "choice":
                return value in (self.choices or (None,))
            case "point":
                return isinstance(value, list) and len(value) == 2 and all(map(_is_number, value))
        return value is None or isinstance(value, str)


def with_defaults(
    fields: Mapping[str, FieldDefinition] | None, props: Mapping[str, JsonValue] | None
) -> dict[str, JsonValue]:
    """The props, and the default of each field that has no value among them."""
    return {**{name: field.default_value() for name, field in (fields or {}).items()}, **(props or {})}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
