"""A set of entities that keeps itself current."""

from collections.abc import Callable, Iterator

from doorsmith.ecs.entity import Entity


class Query:
    """The active entities that have all of some components, oldest first."""

    def __init__(self, kinds: tuple[type, ...], archetype: str | None, on_destroy: Callable[["Query"], object]) -> None:
        self._kinds = kinds
        self._archetype = archetype
        self._on_destroy: Callable[[Query], object] | None = on_destroy
        self._members: dict[Entity, int] = {}

    def __iter__(self) -> Iterator[Entity]:
        members = self._current()
        return (entity for entity in sorted(members, key=members.__getitem__) if entity in self._members)

    def __len__(self) -> int:
        return len(self._current())

    def __contains__(self, entity: object) -> bool:
        return entity in self._current()

    def first(self) -> Entity | None:
        return next(iter(self), None)

    def destroy(self) -> None:
        """Stop keeping it current. Using it afterwards raises; destroying it again does nothing."""
        if self._on_destroy:
            self._on_destroy(self)
        self._on_destroy = None
        self._members.clear()

    def _consider(self, entity: Entity, order: int | None) -> None:
        """`order` is None for an entity that is inactive or gone."""
        wanted = self._archetype in (None, entity.archetype) and self._kinds_held_by(entity)
        if wanted and order is not None:
            self._members[entity] = order
        else:
            self._members.pop(entity, None)

    def _kinds_held_by(self, entity: Entity) -> bool:
        return all(map(entity._components.__contains__, self._kinds))

    def _current(self) -> dict[Entity, int]:
        if self._on_destroy is None:
            raise RuntimeError("this query was destroyed, or ended with its scene; make a new one")
        return self._members
