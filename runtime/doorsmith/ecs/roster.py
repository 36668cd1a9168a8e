"""Cheap lists of the few entities that have something in common."""

from collections.abc import Callable
from typing import Generic, TypeVar

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World

C = TypeVar("C")


class EntitySet:
    """A set of entities. One that is destroyed leaves it."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._members: dict[Entity, None] = {}
        self._edits = 0
        self.is_empty = True
        world.events.on("destroying", lambda event: self._drop(event["entities"]))

    def __contains__(self, entity: object) -> bool:
        return entity in self._members

    def include(self, entity: Entity, belongs: bool) -> None:
        self._edits += 1
        if belongs:
            self._members[entity] = None
        else:
            self._members.pop(entity, None)
        self.is_empty = not self._members

    def oldest_first(self, inactive_too: bool = False) -> list[Entity]:
        if not self._members:
            return []
        order = self._world.columns.order
        return sorted((each for each in self._members if inactive_too or each.active), key=lambda e: order[e.slot])

    def _drop(self, entities: list[Entity]) -> None:
        self._edits += 1
        for entity in entities if self._members else ():
            self._members.pop(entity, None)
        self.is_empty = not self._members


class Roster(EntitySet, Generic[C]):
    """The entities with one kind of component. Unlike a query, it costs other entities nothing."""

    def __init__(self, world: World, kind: type[C], wanted: Callable[[C], bool] = lambda _: True) -> None:
        super().__init__(world)
        self._kind = kind
        self._items: dict[bool, list[tuple[Entity, C]]] = {}
        self._items_as_of = (0, 0)
        world.on_component_set(kind, lambda entity, part: self.include(entity, part is not None and wanted(part)))

    def items(self, inactive_too: bool = False) -> list[tuple[Entity, C]]:
        if not self._members:
            return []
        if (now := (self._edits, self._world.columns.revision)) != self._items_as_of:
            self._items, self._items_as_of = {}, now
        if inactive_too not in self._items:
            self._items[inactive_too] = [(entity, entity[self._kind]) for entity in self.oldest_first(inactive_too)]
        return self._items[inactive_too].copy()
