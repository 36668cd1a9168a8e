"""Resolving archetypes: merging each one's components with those that it inherits."""

from collections.abc import Mapping

from doorsmith.core.problems import suggestion
from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Archetype, Components, Placement


class ArchetypeError(ValueError):
    """An archetype cannot be resolved. `broken_archetype` is the archetype whose `extends` is at fault, if any."""

    def __init__(self, code: str, message: str, broken_archetype: str | None) -> None:
        super().__init__(message)
        self.code = code
        self.broken_archetype = broken_archetype


def resolve_archetype(archetype_id: str, archetypes: Mapping[str, Archetype]) -> Components:
    """An archetype's components, with all that it inherits. Raises `ArchetypeError`."""
    chain: list[str] = []
    current: str | None = archetype_id
    while current is not None:
        if current in chain:
            loop = " extends ".join(map(repr, [*chain[chain.index(current) :], current]))
            raise ArchetypeError("archetype-cycle", f"{current!r} extends itself: {loop}", current)
        if current not in archetypes:
            message = f"there is no archetype {current!r}{suggestion(current, set(archetypes).difference(chain))}"
            raise ArchetypeError("unknown-archetype", message, chain[-1] if chain else None)
        chain.append(current)
        current = archetypes[current].extends
    components = Components()
    for ancestor in reversed(chain):
        components = archetypes[ancestor].components.over(components)
    return components


class ArchetypeCatalogue:
    """A snapshot of a project's archetypes with inheritance resolved, and the errors of those that fail."""

    def __init__(self, archetypes: dict[str, Archetype]) -> None:
        self.resolved: dict[str, Components] = {}
        self.errors: dict[str, ArchetypeError] = {}
        for archetype_id in sorted(archetypes):
            try:
                self.resolved[archetype_id] = resolve_archetype(archetype_id, archetypes)
            except ArchetypeError as error:
                self.errors[archetype_id] = error
        self._no_components = Components()

    def inherited(self, archetype: str | None) -> Components:
        """An archetype's components, or none if it is missing or broken."""
        return self.resolved.get(archetype or "", self._no_components)

    def components(self, entity: Placement) -> Components:
        """An entity's own components merged over its archetype's."""
        return entity.components.over(self.inherited(entity.archetype))

    def door(self, entity: Placement) -> Door | None:
        """An entity's door, own or inherited. Faster than merging all of its components."""
        own = entity.components
        inherited = self.inherited(entity.archetype).door
        if "door" not in own.model_fields_set:
            return inherited
        return inherited.overridden_by(own.door) if inherited and own.door else own.door

    def children(self, entity: Placement) -> tuple[Placement, ...]:
        """An entity's children, own or inherited. Faster than merging all of its components."""
        own = entity.components
        return (own if "children" in own.model_fields_set else self.inherited(entity.archetype)).children or ()
