"""An entity and its children, each with its components resolved."""

from collections.abc import Mapping
from typing import NamedTuple

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.schema.base import Facing

MAX_HIERARCHY_SIZE = 1000
"""Children past this many in one family are left out, as is a child whose archetype is among its ancestors'."""

_NOTHING = Components.model_construct()
_AT_THE_ORIGIN = Placement.model_construct(id="", pos=(0.0, 0.0))


class ResolvedEntity(NamedTuple):
    id: str
    """A child's is its parent's, a slash, and its own."""
    archetype: str | None
    parent: str | None
    pos: tuple[float, float]
    """In the scene, not from its parent."""
    facing: Facing
    active: bool
    components: Components


def plain_instance(entity_id: str, archetype: str | None) -> Placement:
    """A plain instance of an archetype, at the origin."""
    return _AT_THE_ORIGIN.model_copy(update={"id": entity_id, "archetype": archetype})


def resolve_hierarchy(
    root: Placement, archetypes: Mapping[str, Components], most: int = MAX_HIERARCHY_SIZE
) -> list[ResolvedEntity]:
    """Each parent comes before its children."""
    parts = root.components.over(archetypes.get(root.archetype or "", _NOTHING))
    if not parts.children:
        return [ResolvedEntity(root.id, root.archetype, None, root.pos, root.facing, root.active, parts)]
    members: dict[str, ResolvedEntity] = {}
    waiting: list[tuple[Placement, ResolvedEntity | None, frozenset[str]]] = [(root, None, frozenset())]
    while waiting and len(members) < most:
        entity, parent, ancestry = waiting.pop()
        name = f"{parent.id}/{entity.id}" if parent else entity.id
        if name in members or entity.archetype in ancestry:
            continue
        parts = entity.components.over(archetypes.get(entity.archetype or "", _NOTHING))
        pos = (parent.pos[0] + entity.pos[0], parent.pos[1] + entity.pos[1]) if parent else entity.pos
        member = ResolvedEntity(
            name, entity.archetype, parent.id if parent else None, pos, entity.facing, entity.active, parts
        )
        members[name] = member
        if parts.children:
            # Only children that the archetype itself brings can go on for ever.
            if entity.archetype and entity.components.children is None:
                ancestry |= {entity.archetype}
            waiting += [(child, member, ancestry) for child in reversed(parts.children)]
    return list(members.values())
