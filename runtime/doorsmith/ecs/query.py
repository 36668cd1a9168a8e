"""A set of entities that keeps itself current."""

from collections.abc import Callable, Iterator

from doorsmith.ecs.entity import Entity


class QueryIndex:
    """The world's side of a query: what it asks for, and the entities that match."""

    def __init__(
        self, kinds: tuple[type, ...], archetype: str | None, where: Callable[[Entity], bool] | None = None
    ) -> None:
        self.kinds = kinds
        self.archetype = archetype
        self._where = where
        self.members: dict[Entity, int] = {}
        """Each one's order of creation."""

    def matches(self, entity: Entity) -> bool:
        return (
            self.archetype in (None, entity.archetype)
            and all(map(entity.record.components.__contains__, self.kinds))
            and (self._where is None or self._where(entity))
        )

    def update(self, entity: Entity, order: int | None) -> None:
        """Add or drop an entity. `order` is None for one that is inactive or gone."""
        if order is not None and self.matches(entity):
            self.members[entity] = order
        else:
            self.members.pop(entity, None)


class Query:
    """The active entities that have all of some components, oldest first. `World.query` makes it."""

    def __init__(self, index: QueryIndex, on_destroy: Callable[[QueryIndex], object]) -> None:
        self._index = index
        self._on_destroy: Callable[[QueryIndex], object] | None = on_destroy

    def __iter__(self) -> Iterator[Entity]:
        members = self._members()
        return (entity for entity in sorted(members, key=members.__getitem__) if entity in members)

    def __len__(self) -> int:
        return len(self._members())

    def __contains__(self, entity: object) -> bool:
        return entity in self._members()

    @property
    def kinds(self) -> tuple[type, ...]:
        return self._index.kinds

    @property
    def archetype(self) -> str | None:
        return self._index.archetype

    @property
    def destroyed(self) -> bool:
        return self._on_destroy is None

    def first(self) -> Entity | None:
        return next(iter(self), None)

    def destroy(self) -> None:
        """Stop keeping it current. Using it afterwards raises; destroying it again does nothing."""
        if self._on_destroy:
            self._on_destroy(self._index)
        self._on_destroy = None
        self._index.members.clear()

    def _members(self) -> dict[Entity, int]:
        if self._on_destroy is None:
            raise RuntimeError("this query was destroyed, or ended with its scene; make a new one")
        return self._index.members
