"""Reading a field's annotation, to choose and set up its editor."""

from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from doorsmith.model.schema.base import COLOUR_PATTERN, RefersTo


@dataclass(frozen=True)
class FieldType:
    """A field's annotation, taken apart."""

    type: Any
    optional: bool = False
    names: RefersTo | None = None
    is_colour: bool = False
    least: float = -1e9
    most: float = 1e9

    @classmethod
    def of(cls, annotation: Any, *marks: Any) -> "FieldType":
        found: dict[str, Any] = {}
        waiting = list(marks)
        while get_origin(annotation) in (Annotated, Union, UnionType):
            members = [member for member in get_args(annotation) if member is not NoneType]
            if get_origin(annotation) is Annotated:
                waiting += members[1:]
            elif len(members) < len(get_args(annotation)):
                found["optional"] = True
            annotation = members[0]
        for mark in waiting:
            waiting += getattr(mark, "metadata", ())
            if isinstance(mark, RefersTo):
                found["names"] = mark
            if getattr(mark, "pattern", None) == COLOUR_PATTERN:
                found["is_colour"] = True
            for bound, key, nudge in (("ge", "least", 0), ("gt", "least", 0.01), ("le", "most", 0)):
                if getattr(mark, bound, None) is not None:
                    found[key] = getattr(mark, bound) + nudge
        return cls(annotation, **found)
