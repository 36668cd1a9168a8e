"""The container of all entities, with deferred changes and the phases that forbid direct ones."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import count
from operator import call
from typing import Any, TypeVar
from weakref import WeakSet

import numpy as np

from doorsmith.core.events import EventScope, Listener, Subscription
from doorsmith.ecs.columns import Columns
from doorsmith.ecs.entity import FACINGS, Entity, EntityRecord, Facing, Handle, PermanentComponent, StaleEntity
from doorsmith.ecs.listing import MOST_LISTED, Listing
from doorsmith.ecs.query import Query, QueryIndex
from doorsmith.ecs.slots import SlotPool
from doorsmith.ecs.vec import finite_pair

C = TypeVar("C")
CopyRequest = tuple[Entity, str, tuple[float, float], Facing]
"""A prototype, and the id, position and facing of its copy."""
_MAX_CASCADING_CHANGES = 5000


class PhaseError(RuntimeError):
    """A change was made at a moment when it is not allowed. The message says what to do instead."""


class World:
    """Entities, oldest first, with their hot data in columns.

    `create`, `destroy`, `add`, `remove` and `reparent` act at once, and raise `PhaseError` while a phase runs. Each
    has a `_later` twin that acts at the next `flush`, and that does nothing if its entity has ended by then.
    """

    def __init__(self, new_id: Callable[[], str] | None = None) -> None:
        """`new_id` names the entities that are made without an id."""
        self._new_id = new_id or map("#{}".format, count(1)).__next__
        self.columns = Columns(64)
        self.slots = SlotPool()
        self.events = EventScope()
        """`enabled` and `disabled` carry `entity`. `destroying` carries `entities`, whose data can still be read."""
        self._by_slot: dict[int, Entity] = {}
        self._by_id: dict[str, Entity] = {}
        self._by_archetype: dict[str | None, dict[Entity, None]] = {}
        self._queries: WeakSet[QueryIndex] = WeakSet()  # one that nobody keeps costs nothing more
        self._component_hooks: dict[type, Callable[[Entity, Any], None]] = {}
        self._column_only_kinds: set[type] = set()
        self._deferred: deque[tuple[Callable[[], object], tuple[Entity, ...]]] = deque()
        self._reserved: set[Handle] = set()
        self._created = 0
        self._protected: Entity | None = None
        self._listing = Listing(self.columns, ())
        self.running_phase: str | None = None
        self.is_read_only = False
        self.has_deferred = False

    # Reading

    def __len__(self) -> int:
        return len(self._by_id)

    def __iter__(self) -> Iterator[Entity]:
        return iter(list(self._by_id.values()))

    def get(self, handle: Handle) -> Entity | None:
        """The entity, or None if it is gone, is not made yet, or belongs to another world."""
        if handle.world is not self or self.slots.generations[handle.slot] != handle.generation:
            return None
        return self._by_slot.get(handle.slot)

    def find(self, entity_id: str) -> Entity | None:
        return self._by_id.get(entity_id)

    def instances(self, archetype: str) -> list[Entity]:
        """The entities made from this archetype, active or not."""
        return list(self._by_archetype.get(archetype, ()))

    def at_slots(self, slots: Iterable[int]) -> list[Entity]:
        """The entities in these rows of the columns, in the same order."""
        return [self._by_slot[slot] for slot in slots]

    def listing(self) -> Listing | None:
        """None if there are so many entities that NumPy is the quicker."""
        if len(self._by_id) > MOST_LISTED:
            return None
        if self._listing.revision != self.columns.revision:
            self._listing = Listing(self.columns, self._by_id.values())
        return self._listing

    def query(self, *kinds: type, archetype: str | None = None, where: Callable[[Entity], bool] | None = None) -> Query:
        """A live set of the active entities that have all these components. It lasts until its `destroy()`.

        `where` narrows it, and may look only at an entity's components.
        """
        index = QueryIndex(kinds, archetype, where)
        self._queries.add(index)
        for entity in self._by_id.values():
            index.update(entity, self._order_if_active(entity))
        return Query(index, self._queries.discard)

    # Changing now

    def create(
        self,
        *components: object,
        entity_id: str | None = None,
        archetype: str | None = None,
        position: tuple[float, float] = (0.0, 0.0),
        facing: Facing = "south",
        parent: Entity | None = None,
        reserved: Handle | None = None,
    ) -> Entity:
        """Make an entity. `reserved` is a handle from `reserve` for it to take."""
        self._check_structural("create_later", *filter(None, [parent]))
        _check_components(*components)
        entity_id = entity_id or self._unused_id()
        if entity_id in self._by_id:
            raise ValueError(f"there is already an entity {entity_id!r}")
        position = finite_pair(position)
        handle = reserved or self.reserve()
        self._reserved.remove(handle)
        record = EntityRecord(self, dict(zip(map(type, components), components, strict=True)))
        entity = Entity(record, handle, entity_id, archetype)
        self._by_slot[handle.slot] = self._by_id[entity_id] = entity
        self._by_archetype.setdefault(archetype, {})[entity] = None
        self._created += 1
        columns = self.columns
        slot = handle.slot
        columns.order[slot] = columns.family[slot] = self._created
        columns.active[slot] = parent.active if parent else True
        columns.position[slot] = columns.previous[slot] = position
        columns.revision += 1
        entity.facing = facing
        for component in components:  # once all are there, so that no hook sees a half-made entity
            self._store(entity, type(component), component)
        if parent:
            self._link(entity, parent)
        for query in self._queries:
            if query.matches(entity):
                query.update(entity, self._order_if_active(entity))
        return entity

    def create_copies(self, wanted: Sequence[CopyRequest]) -> list[Entity]:
        """Create entities in bulk. Each prototype must be unchanged since `create`, and have no parent."""
        self._check_structural("create_later")
        slots = [self.slots.take() for _ in wanted]
        made = []
        while len(self.columns) < len(self.slots):
            self.columns.grow()
        prototypes, _, positions, facings = zip(*wanted, strict=True)
        columns = self.columns
        rows = np.array(slots)
        orders = range(self._created + 1, self._created + len(slots) + 1)
        columns.copy([prototype.handle.slot for prototype in prototypes], rows)
        columns.order[rows] = columns.family[rows] = orders
        columns.position[rows] = columns.previous[rows] = positions
        columns.facing[rows] = list(map(FACINGS.index, facings))
        self._created += len(slots)
        notified = {prototype: self._hooks_and_queries_for(prototype) for prototype in set(prototypes)}
        for (prototype, entity_id, _, _), slot, order in zip(wanted, slots, orders, strict=True):
            record = EntityRecord(self, prototype.record.components.copy())
            entity = Entity(record, Handle(slot, self.slots.generations[slot], self), entity_id, prototype.archetype)
            self._by_slot[slot] = self._by_id[entity_id] = entity
            self._by_archetype[prototype.archetype][entity] = None
            hooks, queries = notified[prototype]
            for write, component in hooks:
                write(entity, component)
            for query in queries:
                query.members[entity] = order
            made.append(entity)
        columns.revision += 1
        return made

    def _hooks_and_queries_for(
        self, prototype: Entity
    ) -> tuple[list[tuple[Callable[[Entity, Any], None], object]], list[QueryIndex]]:
        hooked = prototype.record.components.keys() & self._component_hooks.keys() - self._column_only_kinds
        hooks = [
            (self._component_hooks[kind], component)
            for kind, component in prototype.record.components.items()
            if kind in hooked
        ]
        return hooks, [query for query in self._queries if query.matches(prototype)]

    def destroy(self, *entities: Entity) -> None:
        """End entities and their subtrees. All are dead before anyone hears of it. Ending one twice does nothing."""
        self._check_structural("destroy_later", *(entity for entity in entities if entity.alive))
        if protected := self._protected:
            self._check_not_protected(*entities)
            if protected.parent and any(protected in entity.subtree() for entity in entities if entity.alive):
                self.reparent(protected, None)
        roots = [entity for entity in entities if entity.alive]
        dying = list({*roots, *(member for entity in roots if entity.record.children for member in entity.subtree())})
        dying = [dying[index] for index in self.columns.order[[each.handle.slot for each in dying]].argsort().tolist()]
        queries = list(self._queries)
        for entity in dying:
            entity.record.lifecycle = "dying"
            self.slots.generations[entity.handle.slot] += 1
            del self._by_slot[entity.handle.slot], self._by_id[entity.id], self._by_archetype[entity.archetype][entity]
            for query in queries:
                query.members.pop(entity, None)
        self.columns.revision += 1
        for entity in dying:
            if entity.record.parent and entity.record.parent.alive:
                self._link(entity, None)
        try:
            with self.phase("destroy"):
                self.events.emit("destroying", entities=dying)
        finally:
            self.columns.clear([entity.slot for entity in dying])
            for entity in dying:
                self.slots.free(entity.slot)
                entity.record.end()

    def add(self, entity: Entity, component: object) -> None:
        """Give an entity a component. Replacing one of the same class is allowed in a phase too."""
        _check_components(component)
        if type(component) in entity.record.components:
            self.check_writable(entity)
        else:
            self._check_structural("add_later", entity)
            self.columns.revision += 1
        self._store(entity, type(component), component)
        self._update_queries(entity)

    def remove(self, entity: Entity, kind: type) -> None:
        self._check_structural("remove_later", entity)
        self.columns.revision += 1
        self._store(entity, kind, None)
        self._update_queries(entity)

    def reparent(self, entity: Entity, parent: Entity | None) -> None:
        """Move an entity under another, or to the top. It keeps its position."""
        self._check_structural("reparent_later", entity, *filter(None, [parent]))
        if parent and parent in entity.subtree():
            raise ValueError(f"{entity.id!r} cannot be put under itself")
        self._link(entity, parent)
        self._propagate_active(entity)

    def adopt(self, entity: Entity) -> Entity:
        """Take an entity and its subtree from another world. Its old handles die, and this world owns it."""
        self._check_structural("defer")
        owner = entity.record.world
        owner.check_can_give_away(entity)
        members = list(entity.subtree())
        if owner is self:
            raise ValueError(f"{entity.id!r} belongs to this world already")
        copies: dict[Entity | None, Entity] = {}
        for member in members:
            name = None if member.id in self._by_id else member.id
            copy = copies[member] = self.create(
                *member.components, entity_id=name, archetype=member.archetype, parent=copies.get(member.parent)
            )
            copy.position = member.position
            copy.velocity = member.velocity
            copy.facing = member.facing
            copy.record.props.update(member.record.props)
            copy.set_active(member.switched_on)
        owner.destroy(entity)
        return copies[entity]

    def rename(self, entity: Entity) -> None:
        """Give an entity a new id, from `new_id`."""
        del self._by_id[entity.id]
        entity.id = self._unused_id()
        self._by_id[entity.id] = entity
        self._by_id = dict(sorted(self._by_id.items(), key=lambda item: self.columns.order[item[1].slot]))

    def switch(self, entity: Entity, on: bool) -> None:
        """Turn an entity on or off. `enabled` or `disabled` is emitted for each in its subtree that this affects."""
        self.check_writable(entity)
        entity.record.switched_on = on
        self._propagate_active(entity)

    # Changing later

    def reserve(self) -> Handle:
        """A handle for an entity that is yet to be made. Pass it to `create`, or else to `abandon`."""
        slot = self.slots.take()
        if slot >= len(self.columns):
            self.columns.grow()
        self._reserved.add(handle := Handle(slot, self.slots.generations[slot], self))
        return handle

    def abandon(self, reserved: Handle) -> None:
        self._reserved.remove(reserved)
        self.slots.generations[reserved.slot] += 1
        self.slots.free(reserved.slot)

    def create_later(self, *components: object, position: tuple[float, float] = (0.0, 0.0)) -> Handle:
        """Returns the handle at once; it gives None until the flush."""
        self.check_writable()
        _check_components(*components)
        position = finite_pair(position)
        handle = self.reserve()
        self.defer(lambda: self.create(*components, position=position, reserved=handle))
        return handle

    def destroy_later(self, entity: Entity) -> None:
        self._check_not_protected(entity)
        self.defer(lambda: self.destroy(entity), entity)

    def add_later(self, entity: Entity, component: object) -> None:
        _check_components(component)
        _check_detachable(type(component))
        self.defer(lambda: self.add(entity, component), entity)

    def remove_later(self, entity: Entity, kind: type) -> None:
        _check_detachable(kind)
        self.defer(lambda: self.remove(entity, kind), entity)

    def reparent_later(self, entity: Entity, parent: Entity | None) -> None:
        if parent and parent in entity.subtree():
            raise ValueError(f"{entity.id!r} cannot be put under itself")

        def change() -> None:
            if not (parent and parent in entity.subtree()):  # an earlier deferred change may have made it a loop
                self.reparent(entity, parent)

        self.defer(change, *filter(None, [entity, parent]))

    def defer(self, change: Callable[[], object], *involved: Entity) -> None:
        """Make a change at the next flush, unless one of `involved` has ended by then."""
        self.check_writable(*(entity for entity in involved if entity.alive))
        self._deferred.append((change, involved))
        self.has_deferred = True

    def flush(self, apply: Callable[[Callable[[], object]], object] = call) -> None:
        """Apply the deferred changes in order, and then those that they cause. `apply` calls each one."""
        if self.running_phase:
            raise PhaseError(f"{self.running_phase} is running; deferred changes are applied when it ends")
        budget = len(self._deferred) + _MAX_CASCADING_CHANGES
        while self._deferred:
            if (budget := budget - 1) < 0:
                self.discard_deferred()
                raise PhaseError("deferred changes kept causing more, as when an entity spawns its own kind in start")
            change, involved = self._deferred.popleft()
            self.has_deferred = bool(self._deferred)
            if all(entity.alive for entity in involved):
                apply(change)

    def discard_deferred(self) -> None:
        """Drop the deferred changes. The handles of entities that were still to be made die."""
        self._deferred.clear()
        self.has_deferred = False
        for handle in sorted(self._reserved, key=lambda handle: handle.slot):
            self.abandon(handle)

    # Guarding

    def phase(self, name: str, read_only: bool = False) -> AbstractContextManager[None]:
        """While this lasts, direct structural changes raise. If it is read-only, so does every change."""
        return _Phase(self, name, read_only)

    def check_writable(self, *entities: Entity) -> None:
        """Raises in a read-only phase, or if one of the entities is gone or another world's."""
        if self.is_read_only:
            raise PhaseError(f"{self.running_phase} must not change the game's state; do that in fixed_update")
        for entity in entities:
            if entity.record.lifecycle != "alive":
                raise StaleEntity.of(entity)
            if entity.record.world is not self:
                raise ValueError(f"the entity {entity.id!r} belongs to another world")

    def check_can_give_away(self, entity: Entity) -> None:
        """Raises unless another world may `adopt` this entity now."""
        self._check_structural("defer", entity)
        self._check_not_protected(*entity.subtree())

    def protect(self, entity: Entity | None) -> None:
        """Name the one entity that cannot be destroyed. If an ancestor is destroyed, it is detached first."""
        self._protected = entity

    def _check_not_protected(self, *entities: Entity) -> None:
        if self._protected in entities:
            raise ValueError("the player cannot be destroyed; switch it off, restart the scene or load a save")

    def on_component_set(
        self, kind: type[C], write: Callable[[Entity, C | None], None], columns_only: bool = False
    ) -> None:
        """Call `write` whenever a component of this class is set or removed, as to copy it into the columns.

        If that is all it does, say so: entities that are made in bulk then have their rows copied instead.
        """
        assert kind not in self._component_hooks, "a class has one hook, and so one Roster"
        self._component_hooks[kind] = write
        (self._column_only_kinds.add if columns_only else self._column_only_kinds.discard)(kind)

    def report_listener(self, entity: Entity, name: str, listener: Listener, subscription: Subscription) -> None:
        """Emit `listening`, for a listener that was added to an entity's own events."""
        self.events.emit("listening", entity=entity, event=name, listener=listener, subscription=subscription)

    def _check_structural(self, instead: str, *entities: Entity) -> None:
        self.check_writable(*entities)
        if self.running_phase:
            raise PhaseError(
                f"{self.running_phase} is running, so this cannot be done at once; call {instead}() instead"
            )

    def _unused_id(self) -> str:
        return next(name for name in iter(self._new_id, None) if name not in self._by_id)

    def _store(self, entity: Entity, kind: type, component: object | None) -> None:
        if component is None:
            entity.record.components.pop(kind, None)
        else:
            entity.record.components[kind] = component
        if write := self._component_hooks.get(kind):
            write(entity, component)

    def _link(self, entity: Entity, parent: Entity | None) -> None:
        columns = self.columns
        if old := entity.record.parent:
            old.record.children.remove(entity)
            columns.has_children[old.slot] = bool(old.record.children)
        entity.record.parent = parent
        if parent:
            parent.record.children.append(entity)
            parent.record.children.sort(key=lambda child: columns.order[child.slot])
            columns.has_children[parent.slot] = True
        family = columns.family[parent.slot] if parent else columns.order[entity.slot]
        columns.family[[member.slot for member in entity.subtree()]] = family
        columns.revision += 1

    def _propagate_active(self, root: Entity) -> None:
        changed = []
        for entity in root.subtree():
            active = entity.record.switched_on and (entity.record.parent is None or entity.record.parent.active)
            if active != entity.active:
                self.columns.active[entity.slot] = active
                self.columns.revision += 1
                self._update_queries(entity)
                changed.append((entity, active))
        for entity, active in changed:
            if entity.alive and entity.active == active:  # an earlier listener may have switched it back
                self.events.emit("enabled" if active else "disabled", entity=entity)

    def _order_if_active(self, entity: Entity) -> int | None:
        return int(self.columns.order[entity.slot]) if entity.alive and entity.active else None

    def _update_queries(self, entity: Entity) -> None:
        if self._queries:
            order = self._order_if_active(entity)
            for query in self._queries:
                query.update(entity, order)


class _Phase:
    """Not a generator, since that takes three times as long to enter and leave."""

    __slots__ = ("_name", "_outer", "_read_only", "_world")

    def __init__(self, world: World, name: str, read_only: bool) -> None:
        self._world = world
        self._name = name
        self._read_only = read_only

    def __enter__(self) -> None:
        world = self._world
        self._outer = world.running_phase, world.is_read_only
        world.running_phase = self._name
        world.is_read_only |= self._read_only

    def __exit__(self, *_: object) -> None:
        self._world.running_phase, self._world.is_read_only = self._outer


def _check_detachable(kind: type) -> None:
    if not isinstance(kind, type):
        raise TypeError(f"a component is removed by its class; pass {type(kind).__name__}")
    if issubclass(kind, PermanentComponent):
        reason = "a Behaviour stays on the entity that lists it; switch that off, or give the script a flag"
        raise TypeError(f"{kind.__name__} cannot be added or removed: {reason}")


def _check_components(*components: object) -> None:
    for component in components:
        if component is None or isinstance(component, type):
            raise TypeError(f"a component is an instance of a class, and {component!r} is not")
