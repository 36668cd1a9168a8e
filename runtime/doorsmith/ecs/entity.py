"""An entity as scripts see it, the record that the engine keeps of it, and the handle that outlives it."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, Protocol, TypeVar

from doorsmith.core.events import EventScope, Listener, Subscription
from doorsmith.core.guarded_collections import GuardedDict
from doorsmith.core.problems import UnknownName
from doorsmith.ecs.columns import Columns
from doorsmith.ecs.vec import Vec, finite_pair, new_tuple

C = TypeVar("C")
Facing = Literal["north", "east", "south", "west"]
FACINGS: tuple[Facing, ...] = ("north", "east", "south", "west")


class StaleEntity(RuntimeError):
    """An `Entity` was used after its end. Keep its `Handle` instead."""

    @classmethod
    def of(cls, entity: Entity) -> StaleEntity:
        return cls(f"the entity {entity.id!r} is gone; keep entity.handle, and call its get() when you need it")


class PermanentComponent:
    """Marks a class of component that `Entity.add` and `Entity.remove` refuse."""


class EntityOwner(Protocol):
    """What entities and handles call on their `World`."""

    columns: Columns

    def get(self, handle: Handle) -> Entity | None: ...
    def switch(self, entity: Entity, on: bool) -> None: ...
    def add(self, entity: Entity, component: object) -> None: ...
    def destroy(self, *entities: Entity) -> None: ...
    def add_later(self, entity: Entity, component: object) -> None: ...
    def remove_later(self, entity: Entity, kind: type) -> None: ...
    def reparent_later(self, entity: Entity, parent: Entity | None) -> None: ...
    def destroy_later(self, entity: Entity) -> None: ...
    def check_writable(self, *entities: Entity) -> None: ...
    def check_can_give_away(self, entity: Entity) -> None: ...
    def report_listener(self, entity: Entity, name: str, listener: Listener, subscription: Subscription) -> None: ...


@dataclass(frozen=True)
class Handle:
    """A reference to an entity that is always safe to keep."""

    slot: int
    generation: int
    world: EntityOwner = field(repr=False)

    def get(self) -> Entity | None:
        """The entity: None until a deferred spawn is made, and for ever once it is gone."""
        return self.world.get(self)

    def __deepcopy__(self, memo: object) -> Handle:
        return self  # and not a handle into a copy of the whole world


class EntityRecord:
    """The engine's interface to an entity: its data that is not in the columns.

    Unlike `Entity`, it checks neither that the entity is alive nor that the phase allows a change.
    """

    __slots__ = ("children", "components", "events", "lifecycle", "parent", "props", "state", "switched_on", "world")

    def __init__(self, world: EntityOwner, components: dict[type, object]) -> None:
        self.world = world
        self.lifecycle: Literal["alive", "dying", "gone"] = "alive"
        """A dying entity's handle is dead, but its data can still be read."""
        self.switched_on = True
        self.parent: Entity | None = None
        self.children: list[Entity] = []
        self.components = components
        self.events: EventScope | None = None
        """None until someone asks for `Entity.events`."""
        self.props: dict[str, Any] = {}
        self.state: dict[str, Any] = {}
        """What the mechanics remember of the entity, as JSON data. It is saved and hashed."""

    def end(self) -> None:
        self.lifecycle = "gone"
        if self.events is not None:
            self.events.clear()
        self.parent = None
        self.children.clear()
        self.components = {}


class Entity:
    """One live entity, as scripts see it. Once that is gone, all but `id`, `archetype`, `handle` and `alive` raise."""

    __slots__ = ("archetype", "handle", "id", "record")

    def __init__(self, record: EntityRecord, handle: Handle, entity_id: str, archetype: str | None) -> None:
        self.id = entity_id
        """Its lasting name, which is the same after a return to the scene or a load."""
        self.archetype = archetype
        self.handle = handle
        self.record = record
        """For the engine. It is no part of the script API."""

    def __repr__(self) -> str:
        return f"<Entity {self.id!r}{'' if self.alive else ', gone'}>"

    @property
    def alive(self) -> bool:
        return self.record.lifecycle == "alive"

    @property
    def slot(self) -> int:
        """Its row in the world's columns."""
        if self.record.lifecycle == "gone":  # not through _live_record, since this is on every hot path
            raise StaleEntity.of(self)
        return self.handle.slot

    @property
    def position(self) -> Vec:
        """Its centre. Setting it is a jump: nothing blocks it, and the children come along."""
        columns, slot = self.record.world.columns, self.slot
        return new_tuple(Vec, (columns.x[slot], columns.y[slot]))

    @position.setter
    def position(self, value: tuple[float, float]) -> None:
        slot = self._writable_slot()
        columns = self.record.world.columns
        shift = finite_pair(value) - columns.position[slot]
        for member in self.subtree():
            columns.position[member.slot] = value if member is self else columns.position[member.slot] + shift
            columns.previous[member.slot] = columns.position[member.slot]

    @property
    def velocity(self) -> Vec:
        """Tiles a second. Walls and solid bodies stop the motion, and leave this value as it is."""
        columns, slot = self.record.world.columns, self.slot
        return new_tuple(Vec, (columns.vx[slot], columns.vy[slot]))

    @velocity.setter
    def velocity(self, value: tuple[float, float]) -> None:
        columns, slot = self.record.world.columns, self._writable_slot()
        columns.vx[slot], columns.vy[slot] = finite_pair(value)

    @property
    def facing(self) -> Facing:
        return FACINGS[self.record.world.columns.turns[self.slot]]

    @facing.setter
    def facing(self, value: Facing) -> None:
        if value not in FACINGS:
            raise UnknownName("facing", value, FACINGS)
        self.record.world.columns.turns[self._writable_slot()] = FACINGS.index(value)

    @property
    def active(self) -> bool:
        """Whether it and all its ancestors are switched on."""
        return bool(self.record.world.columns.is_active[self.slot])

    @property
    def switched_on(self) -> bool:
        """Its own switch, whatever its ancestors' are."""
        return self._live_record().switched_on

    def set_active(self, on: bool) -> None:
        """Switch it, and so its subtree, on or off. While off it keeps its data, but takes no part in the game."""
        self.record.world.switch(self, on)

    @property
    def parent(self) -> Entity | None:
        return self._live_record().parent

    @property
    def children(self) -> tuple[Entity, ...]:
        return tuple(self._live_record().children)

    def subtree(self) -> Iterator[Entity]:
        """Itself, then its descendants, each parent before its children."""
        self._live_record()
        waiting = [self]
        while waiting:
            yield (entity := waiting.pop())
            waiting.extend(reversed(entity.record.children))

    @property
    def events(self) -> EventScope:
        """Its own events. The listeners end with it."""
        record = self._live_record()
        if record.events is None:
            record.events = EventScope(partial(record.world.report_listener, self))
        return record.events

    @property
    def props(self) -> MutableMapping[str, Any]:
        """The designer's own fields. They are part of the state."""
        return GuardedDict(self._live_record().props, lambda: self.record.world.check_writable(self), "field")

    @property
    def components(self) -> tuple[object, ...]:
        return tuple(self._live_record().components.values())

    def get(self, kind: type[C]) -> C | None:
        """Its component of this class, if it has one."""
        if (record := self.record).lifecycle == "gone":
            raise StaleEntity.of(self)
        return record.components.get(kind)  # type: ignore[return-value]

    def __getitem__(self, kind: type[C]) -> C:
        """Its component of this class. Raises `KeyError` if it has none."""
        component = self.get(kind)
        if component is None:
            if not isinstance(kind, type):
                raise TypeError(f"a component is asked for by its class, as in entity[Health], not by {kind!r}")
            raise KeyError(f"the entity {self.id!r} has no {kind.__name__}")
        return component

    def set(self, component: object) -> None:
        """Replace its component of the same class, at once. Raises `KeyError` if it has none: `add` gives it one."""
        if not isinstance(component, type) and self.get(type(component)) is None:
            raise KeyError(f"the entity {self.id!r} has no {type(component).__name__} to replace; use add()")
        self.record.world.add(self, component)

    def add(self, component: object) -> None:
        """Give it a component, at the next flush."""
        self._live_record().world.add_later(self, component)

    def remove(self, kind: type) -> None:
        """Take a component away, at the next flush."""
        self._live_record().world.remove_later(self, kind)

    def set_parent(self, parent: Entity | None) -> None:
        """Move it under another entity, or to the top, at the next flush. It keeps its position."""
        self._live_record().world.reparent_later(self, parent)

    def destroy(self) -> None:
        """End it and its subtree, at the next flush."""
        self._live_record().world.destroy_later(self)

    def _live_record(self) -> EntityRecord:
        if self.record.lifecycle == "gone":
            raise StaleEntity.of(self)
        return self.record

    def _writable_slot(self) -> int:
        self.record.world.check_writable(self)
        return self.handle.slot
