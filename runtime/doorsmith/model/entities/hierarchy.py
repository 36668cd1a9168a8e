"""Flattening an entity and its descendants into a list, with their components resolved."""

from collections.abc import Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.schema.base import Facing

MAX_HIERARCHY_SIZE = 1000
"""Descendants past this many are left out, as is a child that has the archetype of one of its ancestors."""

_NO_COMPONENTS = Components.model_construct()
_AT_THE_ORIGIN = Placement.model_construct(id="", pos=(0.0, 0.0))


class ResolvedEntity(NamedTuple):
    """An entity or one of its descendants, with inherited components and an absolute position."""

    id: str
    """For a child: its parent's id, a slash, and its own id."""
    archetype: str | None
    parent: str | None
    pos: tuple[float, float]
    """Relative to the scene, not to its parent."""
    facing: Facing
    active: bool
    components: Components


def plain_instance(entity_id: str, archetype: str | None) -> Placement:
    """A plain instance of an archetype, at the origin."""
    return _AT_THE_ORIGIN.model_copy(update={"id": entity_id, "archetype": archetype})


def resolve_hierarchy(
    root: Placement, archetypes: Mapping[str, Components], limit: int = MAX_HIERARCHY_SIZE
) -> list[ResolvedEntity]:
    """`root` and its descendants, each parent before its children."""
    components = root.components.over(archetypes.get(root.archetype or "", _NO_COMPONENTS))
    if not components.children:
        return [ResolvedEntity(root.id, root.archetype, None, root.pos, root.facing, root.active, components)]
    members: dict[str, ResolvedEntity] = {}
    stack: list[tuple[Placement, ResolvedEntity | None, frozenset[str]]] = [(root, None, frozenset())]
    while stack and len(members) < limit:
        entity, parent, ancestry = stack.pop()
        name = f"{parent.id}/{entity.id}" if parent else entity.id
        if name in members or entity.archetype in ancestry:
            continue
        components = entity.components.over(archetypes.get(entity.archetype or "", _NO_COMPONENTS))
        pos = (parent.pos[0] + entity.pos[0], parent.pos[1] + entity.pos[1]) if parent else entity.pos
        member = ResolvedEntity(
            name, entity.archetype, parent.id if parent else None, pos, entity.facing, entity.active, components
        )
        members[name] = member
        if components.children:
            # Only children inherited from the archetype can recurse without end.
            if entity.archetype and entity.components.children is None:
                ancestry |= {entity.archetype}
            stack += [(child, member, ancestry) for child in reversed(components.children)]
    return list(members.values())
