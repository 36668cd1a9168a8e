"""Reading a field's annotation, to choose and set up its editor."""

from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from doorsmith.model.schema.base import RefersTo
from doorsmith.model.schema.error_messages import COLOUR_PATTERN


@dataclass(frozen=True)
class FieldType:
    """A field's underlying type, with whether it is optional, what it refers to, and its bounds."""

    type: Any
    optional: bool = False
    names: RefersTo | None = None
    is_colour: bool = False
    minimum: float = -1e9
    maximum: float = 1e9

    @classmethod
    def of(cls, annotation: Any, *metadata: Any) -> "FieldType":
        """Unwrap `Annotated` and unions. A union of several types counts as its first."""
        found: dict[str, Any] = {}
        pending = list(metadata)
        while get_origin(annotation) in (Annotated, Union, UnionType):
            members = [member for member in get_args(annotation) if member is not NoneType]
            if get_origin(annotation) is Annotated:
                pending += members[1:]
            elif len(members) < len(get_args(annotation)):
                found["optional"] = True
            annotation = members[0]
        for item in pending:
            pending += getattr(item, "metadata", ())
            if isinstance(item, RefersTo):
                found["names"] = item
            if getattr(item, "pattern", None) == COLOUR_PATTERN:
                found["is_colour"] = True
            for bound, key, margin in (("ge", "minimum", 0), ("gt", "minimum", 0.01), ("le", "maximum", 0)):
                if getattr(item, bound, None) is not None:
                    found[key] = getattr(item, bound) + margin
        return cls(annotation, **found)

    @property
    def is_plain(self) -> bool:
        """Whether it is a number, a switch, a text, a choice, or a fixed group such as a point."""
        return self.type in (int, float, bool, str) or get_origin(self.type) in (Literal, tuple)
