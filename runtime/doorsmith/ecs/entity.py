"""An entity as a plain object, and the handle that can be kept."""

from __future__ import annotations

import math
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, cast

from doorsmith.core.events import EventScope
from doorsmith.core.guarded import GuardedDict

if TYPE_CHECKING:
    from doorsmith.ecs.world import World

C = TypeVar("C")
Facing = Literal["north", "east", "south", "west"]
FACINGS: tuple[Facing, ...] = ("north", "east", "south", "west")


class StaleEntity(RuntimeError):
    """An `Entity` was used after its end. Keep its `Handle` instead."""

    @classmethod
    def of(cls, entity: Entity) -> StaleEntity:
        return cls(f"the entity {entity.id!r} is gone; keep entity.handle, and call its get() when you need it")


class Vec(NamedTuple):
    """A point or a direction, in tiles, with y down."""

    x: float
    y: float

    # A tuple would join or repeat itself here, which is never what is meant.
    def __add__(self, other: tuple[float, float]) -> Vec:  # type: ignore[override]
        return Vec(self.x + other[0], self.y + other[1])

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return Vec(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec:  # type: ignore[override]
        return self * factor

    def __sub__(self, other: tuple[float, float]) -> Vec:
        return Vec(self.x - other[0], self.y - other[1])

    def __radd__(self, other: tuple[float, float]) -> Vec:
        return self + other

    def __rsub__(self, other: tuple[float, float]) -> Vec:
        return -self + other

    def __neg__(self) -> Vec:
        return Vec(-self.x, -self.y)

    def __truediv__(self, divisor: float) -> Vec:
        return Vec(self.x / divisor, self.y / divisor)

    @property
    def length(self) -> float:
        return math.sqrt(self.x * self.x + self.y * self.y)

    def unit(self) -> Vec:
        """The same direction, one tile long. Zero stays zero."""
        return self * (1 / self.length) if self.length else self


@dataclass(frozen=True)
class Handle:
    """A reference to an entity that is always safe to keep."""

    slot: int
    generation: int
    _world: World = field(repr=False)

    def get(self) -> Entity | None:
        """The entity: None until a deferred spawn is made, and for ever once it is gone."""
        return self._world.get(self)

    def __deepcopy__(self, memo: object) -> Handle:
        return self  # and not a handle into a copy of the whole world


class Entity:
    """A view of one live entity. Once that is gone, all but `id`, `archetype`, `handle` and `alive` raise."""

    __slots__ = (
        "_children",
        "_components",
        "_events",
        "_notes",
        "_on",
        "_parent",
        "_props",
        "_state",
        "_world",
        "archetype",
        "handle",
        "id",
    )

    def __init__(self, world: World, handle: Handle, entity_id: str, archetype: str | None) -> None:
        self.id = entity_id
        """Its lasting name, which is the same after a return to the scene or a load."""
        self.archetype = archetype
        self.handle = handle
        self._world = world
        self._state: Literal["alive", "dying", "gone"] = "alive"
        self._on = True
        self._parent: Entity | None = None
        self._children: list[Entity] = []
        self._components: dict[type, object] = {}
        self._events: EventScope | None = None
        self._props: dict[str, Any] = {}
        self._notes: dict[str, Any] = {}
        """What the kits remember of it, as JSON data. It is saved with the entity."""

    def __repr__(self) -> str:
        return f"<Entity {self.id!r}{'' if self.alive else ', gone'}>"

    @property
    def alive(self) -> bool:
        return self._state == "alive"

    @property
    def slot(self) -> int:
        """Its row in the world's columns."""
        return self._checked().handle.slot

    @property
    def position(self) -> Vec:
        """Its centre. Setting it is a jump: nothing blocks it, and the children come along."""
        return Vec(*self._world.columns.position[self.slot].tolist())

    @position.setter
    def position(self, value: tuple[float, float]) -> None:
        columns, slot = self._world.columns, self._writable_slot()
        shift = finite_pair(value) - columns.position[slot]
        for member in self.subtree():
            columns.position[member.slot] = value if member is self else columns.position[member.slot] + shift
            columns.previous[member.slot] = columns.position[member.slot]

    @property
    def velocity(self) -> Vec:
        """Tiles a second. Walls and solid bodies stop the motion, and leave this value as it is."""
        return Vec(*self._world.columns.velocity[self.slot].tolist())

    @velocity.setter
    def velocity(self, value: tuple[float, float]) -> None:
        self._world.columns.velocity[self._writable_slot()] = finite_pair(value)

    @property
    def facing(self) -> Facing:
        return FACINGS[int(self._world.columns.facing[self.slot])]

    @facing.setter
    def facing(self, value: Facing) -> None:
        if value not in FACINGS:
            raise ValueError(f"facing must be one of {', '.join(FACINGS)}, not {value!r}")
        self._world.columns.facing[self._writable_slot()] = FACINGS.index(value)

    @property
    def active(self) -> bool:
        """Whether it and all its ancestors are switched on."""
        return bool(self._world.columns.active[self.slot])

    @property
    def switched_on(self) -> bool:
        """Its own switch, whatever its ancestors' are."""
        return self._checked()._on

    def set_active(self, on: bool) -> None:
        """Switch it, and so its subtree, on or off. While off it keeps its data, but takes no part in the game."""
        self._world.switch(self, on)

    @property
    def parent(self) -> Entity | None:
        return self._checked()._parent

    @property
    def children(self) -> tuple[Entity, ...]:
        return tuple(self._checked()._children)

    def subtree(self) -> Iterator[Entity]:
        """Itself, then its descendants, each parent before its children."""
        waiting = [self._checked()]
        while waiting:
            yield (entity := waiting.pop())
            waiting.extend(reversed(entity._children))

    @property
    def events(self) -> EventScope:
        """Its own events. The listeners end with it."""
        if self._checked()._events is None:
            self._events = EventScope(partial(self._world._note_listener, self))
        return cast(EventScope, self._events)

    @property
    def props(self) -> MutableMapping[str, Any]:
        """The designer's own fields. They are part of the state."""
        return GuardedDict(self._checked()._props, lambda: self._world.check_writable(self))

    @property
    def components(self) -> tuple[object, ...]:
        return tuple(self._checked()._components.values())

    def get(self, kind: type[C]) -> C | None:
        """Its component of this class, if it has one."""
        return cast("C | None", self._checked()._components.get(kind))

    def __getitem__(self, kind: type[C]) -> C:
        """Its component of this class. Raises `KeyError` if it has none."""
        component = self.get(kind)
        if component is None:
            raise KeyError(f"the entity {self.id!r} has no {kind.__name__}")
        return component

    def set(self, component: object) -> None:
        """Replace its component of the same class, at once. Raises `KeyError` if it has none: `add` gives it one."""
        if not isinstance(component, type) and self.get(type(component)) is None:
            raise KeyError(f"the entity {self.id!r} has no {type(component).__name__} to replace; use add()")
        self._world.add(self, component)

    def add(self, component: object) -> None:
        """Give it a component, at the next flush."""
        self._world.add_later(self._checked(), component)

    def remove(self, kind: type) -> None:
        """Take a component away, at the next flush."""
        self._world.remove_later(self._checked(), kind)

    def set_parent(self, parent: Entity | None) -> None:
        """Move it under another entity, or to the top, at the next flush. It keeps its position."""
        self._world.reparent_later(self._checked(), parent)

    def destroy(self) -> None:
        """End it and its subtree, at the next flush."""
        self._world.destroy_later(self._checked())

    def _checked(self) -> Entity:
        if self._state == "gone":
            raise StaleEntity.of(self)
        return self

    def _writable_slot(self) -> int:
        self._world.check_writable(self)
        return self.handle.slot

    def _end(self) -> None:
        self._state = "gone"
        if self._events is not None:
            self._events.clear()
        self._parent, self._children, self._components = None, [], {}


def finite_pair(value: tuple[float, float]) -> tuple[float, float]:
    x, y = value
    if not (math.isfinite(x) and math.isfinite(y)):
        raise ValueError(f"{value!r} is not a pair of finite numbers")
    return x, y
