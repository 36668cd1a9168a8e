"""The base class of every model, and the strict field types that models share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Final, Literal, Self
from unicodedata import normalize

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    PlainSerializer,
    Strict,
    ValidationError,
)
from pydantic_core import CoreSchema

from doorsmith.model.schema.descriptions import field_description
from doorsmith.model.schema.error_messages import COLOUR_PATTERN, plain_error

FORMAT: Final = 1
MAX_SIDE = 8192
"""Cells along one side of a scene or a layer."""


if TYPE_CHECKING:
    _Base = BaseModel
else:

    class _PlainErrors(type(BaseModel)):
        # Here and not in `__init__`, which pydantic would then call for every model that it reads from a file.
        def __call__(cls, /, **fields: object) -> BaseModel:
            try:
                return super().__call__(**fields)
            except ValidationError as error:
                raise plain_error(cls, error) from None

    class _Base(BaseModel, metaclass=_PlainErrors, defer_build=True):
        pass


class Model(_Base):
    """An immutable part of a file. It remembers which fields were set, and only those are stored."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        serialize_by_alias=True,
        defer_build=True,
    )

    if not TYPE_CHECKING:  # hidden from type checkers, which would otherwise accept any misspelt attribute

        def __setattr__(self, name: str, value: object) -> None:
            kind = type(self).__name__
            raise AttributeError(f"a {kind} is immutable; use entity.set(entity[{kind}].changed({name}=...))")

    @classmethod
    def __get_pydantic_json_schema__(cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        # Before 2.14, pydantic cannot serialize a default whose class has a deferred build.
        for field in cls.model_fields.values():
            for default in field.default if isinstance(field.default, tuple) else [field.default]:
                if isinstance(default, Model):
                    type(default).model_rebuild()
        # pydantic can read descriptions from docstrings itself, but that would slow every start.
        schema = handler(core_schema)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, field in cls.model_fields.items():
            if (key := field.alias or name) in properties and (text := field_description(cls, name)):
                properties[key]["description"] = text
        return schema

    def changed(self, **fields: object) -> Self:
        """A copy with these fields set. Raises `BadValue` or `UnknownName`, as the constructor does."""
        copy = self.model_copy()
        try:
            for name, value in fields.items():
                self.__pydantic_validator__.validate_assignment(copy, name, value)
        except ValidationError as error:
            raise plain_error(type(self), error) from None
        return copy

    def without(self, *names: str) -> Self:
        """The same with these fields not set."""
        if not (present := self.model_fields_set.intersection(names)):
            return self
        copy = self.model_copy()
        fields = type(self).model_fields
        for name in present:
            copy.__pydantic_fields_set__.remove(name)
            if fields[name].is_required():
                del copy.__dict__[name]
            else:
                copy.__dict__[name] = fields[name].get_default(call_default_factory=True)
        return copy

    def overridden_by(self, upper: Self) -> Self:
        """A copy with the fields that were set in `upper`."""
        return self.model_copy(update={name: getattr(upper, name) for name in upper.model_fields_set})

    def stored(self) -> dict[str, Any]:
        """The fields that were set, as JSON data."""
        return self.model_dump(mode="json", exclude_unset=True)


def resolve_fields(kind: type[BaseModel]) -> None:
    """Resolve a model's forward references. Call it before reading `model_fields`."""
    if not kind.__pydantic_fields_complete__:
        kind.model_rebuild()


class FileModel(Model):
    """A model that is a whole file."""

    format: Literal[1] = 1
    """The version of the file format."""


UidText = Annotated[str, Field(min_length=1, max_length=4000)]


class Identified(Model):
    """A list member that has no name, and so is identified by a uid: a rule, a step or a page."""

    uid: UidText | None = None
    """Its [identity](#identities), which the editor writes."""


ReferenceKind = Literal[
    "scene", "target", "place", "archetype", "item", "latch", "variable", "timeline", "timer", "event", "state", "page",
    "image", "sound", "font", "expression", "text", "tileset", "entity", "lock", "clip", "slot", "action",
    "damage", "tag", "routine", "layer",
]  # fmt: skip
"""What a field can refer to. A "target" is a place, an entity or an archetype.

An "expression" holds references inside it, and so does a "text", in braces.
"""

PLAYER = "@player"
SELF = "@self"
"""The two targets that exist in every scene: the player, and the entity that owns the rule, brain or dialogue."""


@dataclass(frozen=True)
class RefersTo:
    """Marks a text field as a reference. The checks, renaming, the pickers and the compiler all read these marks."""

    kind: ReferenceKind
    writes: bool = False
    """Whether the field gives the item, sets the latch or the variable, or sends the event, and does not only read."""
    one_line: bool = False
    """Whether a text is a single-line label."""
    of: str = SELF
    """Whose sprite has a clip: `SELF`, `PLAYER`, or the name of the field beside it that holds a target."""


def _int_if_whole(value: float) -> float:
    return int(value) if value == int(value) else value


def _normalize_path(path: str) -> str:
    return normalize("NFC", path.replace("\\", "/"))


Boolean = Annotated[bool, Strict()]
Integer = Annotated[int, Strict()]
Number = Annotated[float, Strict(), Field(ge=-1e6, le=1e6), PlainSerializer(_int_if_whole, return_type=Any)]
Length = Annotated[Number, Field(gt=0, le=MAX_SIDE)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Point = tuple[Number, Number]
Side = Annotated[Integer, Field(ge=1, le=MAX_SIDE)]
Pixels = Annotated[Integer, Field(ge=0, le=1 << 24)]
TileSide = Annotated[Integer, Field(ge=1, le=1024)]
Colour = Annotated[str, Field(pattern=COLOUR_PATTERN)]
ProjectPath = Annotated[str, Field(min_length=1), AfterValidator(_normalize_path)]
Volume = Annotated[Number, Field(ge=0, le=1)]
SoundPath = Annotated[ProjectPath | None, RefersTo("sound")]
ImagePath = Annotated[ProjectPath | None, RefersTo("image")]
Condition = Annotated[str | None, RefersTo("expression")]
Formula = Annotated[str, RefersTo("expression")]
DisplayText = Annotated[str, Field(max_length=4000), RefersTo("text")]
Label = Annotated[Name, RefersTo("text", one_line=True)]
Target = Annotated[Name, RefersTo("target")]
ItemNeeded = Annotated[Name | None, RefersTo("item")]
ItemGiven = Annotated[Name | None, RefersTo("item", writes=True)]
DamageKind = Annotated[Name, RefersTo("damage")]
DamageDealt = Annotated[Name | None, RefersTo("damage", writes=True)]
Count = Annotated[Integer, Field(ge=1, le=1_000_000)]
Seconds = Annotated[Number, Field(ge=0, le=86_400)]
Speed = Annotated[Number, Field(ge=0, le=100)]
Rate = Annotated[Number, Field(ge=-8, le=8)]
Trigger = Literal["use", "touch"]
Facing = Literal["north", "east", "south", "west"]

DIRECTIONS: dict[Facing, tuple[int, int]] = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
"""The unit step for each facing, clockwise from north. y points down."""
FACINGS = tuple(DIRECTIONS)
