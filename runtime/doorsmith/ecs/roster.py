"""Cheap lists of the few entities that have some component, or some note."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from doorsmith.ecs.entity import Entity
from doorsmith.ecs.world import World

C = TypeVar("C")


class _Members:
    def __init__(self, world: World) -> None:
        self._world = world
        self._members: dict[Entity, None] = {}
        world.events.on("destroying", lambda event: self._drop(event["entities"]))

    def _oldest_first(self, inactive_too: bool) -> list[Entity]:
        order = self._world.columns.order
        return sorted((each for each in self._members if inactive_too or each.active), key=lambda e: order[e.slot])

    def _note(self, entity: Entity, belongs: bool) -> None:
        if belongs:
            self._members[entity] = None
        else:
            self._members.pop(entity, None)

    def _drop(self, entities: list[Entity]) -> None:
        for entity in entities if self._members else ():
            self._members.pop(entity, None)


class Roster(_Members, Generic[C]):
    """The entities with one kind of component. Unlike a query, it costs other entities nothing."""

    def __init__(self, world: World, kind: type[C], wanted: Callable[[C], bool] = lambda _: True) -> None:
        super().__init__(world)
        self._kind = kind
        world.mirror(kind, lambda entity, part: self._note(entity, part is not None and wanted(part)))

    def items(self, inactive_too: bool = False) -> list[tuple[Entity, C]]:
        return [(entity, entity[self._kind]) for entity in self._oldest_first(inactive_too)] if self._members else []


class Noted(_Members):
    """The entities that have a note of one name, such as those being knocked back. It survives a load."""

    def __init__(self, world: World, key: str) -> None:
        super().__init__(world)
        self._key = key
        world.events.on("restored", lambda event: self._note(event["entity"], key in event["entity"]._notes))

    def __contains__(self, entity: object) -> bool:
        return entity in self._members

    def start(self, entity: Entity, note: Any) -> None:
        entity._notes[self._key] = note
        self._note(entity, True)

    def stop(self, entity: Entity) -> None:
        entity._notes.pop(self._key, None)
        self._note(entity, False)

    def items(self) -> list[tuple[Entity, Any]]:
        return [(entity, entity._notes[self._key]) for entity in self._oldest_first(False)] if self._members else []
