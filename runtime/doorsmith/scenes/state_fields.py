"""What mechanics remember on an entity. Each value is declared once, with a name and a type.

An entity holds the values as JSON data, so saving and hashing need no code for a new one. A value that was never set is
not stored, so a new field changes no old save or recording.
"""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, Generic, TypeVar

from pydantic import Field, Strict, TypeAdapter

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.roster import EntitySet
from doorsmith.ecs.world import World
from doorsmith.model.schema.base import Integer

T = TypeVar("T")
Real = Annotated[float, Strict(), Field(ge=-1e15, le=1e15)]
Tally = Annotated[Integer, Field(ge=0, le=1 << 62)]

STATE_FIELDS: dict[str, "StateField[Any]"] = {}
"""All that are declared, by key."""


class StateField(Generic[T]):
    """A number, a switch, or a `TypedDict` that is changed in place."""

    def __init__(
        self,
        key: str,
        stored_as: Any,
        default: T,
        *,
        shifted: Callable[[Any, float, float], Any] | None = None,
        clip: Callable[[Entity], str] | None = None,
        keyed_by: str | None = None,
    ) -> None:
        """`key` is its name in saves, and a save must match the type `stored_as`.

        `shifted` is for a value that holds positions: it gives the stored value for a scene whose contents have moved.
        `clip` names the sprite's clip that shows while the value is true.
        `keyed_by` is for a dictionary whose keys are names of one kind, such as item. They then follow a renaming.
        """
        if key in STATE_FIELDS:
            raise ValueError(f"the state field {key!r} is declared twice")
        STATE_FIELDS[key] = self
        self.key = key
        self.default = default
        self.shifted = shifted
        self.clip = clip
        self.keyed_by = keyed_by
        self._stored_as = stored_as

    def get(self, entity: Entity) -> T:
        value: T = entity.record.state.get(self.key, self.default)
        return value

    def set(self, entity: Entity, value: T) -> None:
        entity.record.state[self.key] = value

    def is_set(self, entity: Entity) -> bool:
        return self.key in entity.record.state

    def clear(self, entity: Entity) -> None:
        entity.record.state.pop(self.key, None)

    def check(self, stored: Any) -> None:
        """Raises `ValueError` for a value from a file that it could not take up."""
        self._adapter.validate_python(stored)

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self._stored_as)


class RecordField(StateField[T | None]):
    """A `NamedTuple`, or None.

    Its first fields are stored as a list. Those added since it was released have defaults, and follow by name where
    they differ from those.
    """

    def __init__(
        self,
        key: str,
        record: type[T],
        released_types: tuple[Any, ...],
        *,
        shifted: Callable[[Any, float, float], Any] | None = None,
    ) -> None:
        """`released_types` are those of the fields in the list. Never add to them."""
        super().__init__(key, tuple[released_types], None, shifted=shifted)  # type: ignore[valid-type]
        self._record: Any = record
        self._listed = len(released_types)
        added = list(inspect.signature(record).parameters.values())[self._listed :]
        self._added = {each.name: each.default for each in added}
        self._defaults = tuple(self._added.values())

    def get(self, entity: Entity) -> T | None:
        if (stored := entity.record.state.get(self.key)) is None:
            return None
        record: T = self._record(*stored) if len(stored) == self._listed else self._record(*stored[:-1], **stored[-1])
        return record

    def set(self, entity: Entity, value: Any) -> None:
        if value is None:
            self.clear(entity)
            return
        stored = entity.record.state[self.key] = list(value[: self._listed])
        if value[self._listed :] != self._defaults:
            stored.append({n: now for n, first in self._added.items() if (now := getattr(value, n)) != first})

    def check(self, stored: Any) -> None:
        if isinstance(stored, list) and len(stored) == self._listed + 1 and isinstance(stored[-1], dict):
            if not stored[-1].keys() <= self._added.keys():
                raise ValueError(f"{self.key} has a field that is not known")
            TypeAdapter(self._record).validate_python(self._record(*stored[:-1], **stored[-1]))
            stored = stored[:-1]
        super().check(stored)


class StateRoster(EntitySet, Generic[T]):
    """The entities on which one field is set, such as those being knocked back. It survives a load."""

    def __init__(self, world: World, field: StateField[T | None]) -> None:
        super().__init__(world)
        self._field = field
        world.events.on("restored", lambda event: self.include(event["entity"], field.is_set(event["entity"])))

    def start(self, entity: Entity, value: T) -> None:
        self._field.set(entity, value)
        self.include(entity, True)

    def stop(self, entity: Entity) -> None:
        self._field.clear(entity)
        self.include(entity, False)

    def items(self) -> list[tuple[Entity, T]]:
        """The active ones, oldest first."""
        if not self._members:
            return []
        return [(entity, value) for entity in self.oldest_first() if (value := self._field.get(entity)) is not None]


def checked_state(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Raises `ValueError`. A key that no mechanic declares is let through."""
    for key in stored.keys() & STATE_FIELDS.keys():
        STATE_FIELDS[key].check(stored[key])
    return stored


def state_clip(entity: Entity) -> str | None:
    """The clip that one of its fields asks for."""
    fields = (STATE_FIELDS.get(key) for key, value in entity.record.state.items() if value is True)
    return next((field.clip(entity) for field in fields if field and field.clip), None)
