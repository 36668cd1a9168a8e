"""The identities of entities, which hold across the whole game."""

from collections.abc import Iterable, Mapping

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.identity.uids import UidNamespace
from doorsmith.model.scene.scene import SceneModel


def hierarchy_identities(root: Placement, archetypes: Mapping[str, Components], home: str) -> dict[str, str]:
    """By path. Each is its parent's identity, or `home`, then a slash and its own uid or id.

    A uid that starts with a slash is a whole identity: that entity has been moved to another parent or scene.
    """
    found = {root.id: _within(home, root)}
    for member in resolve_hierarchy(root, archetypes):
        for child in member.components.children or ():
            found.setdefault(f"{member.id}/{child.id}", _within(found[member.id], child))
    return found


def entity_uids(entities: Iterable[Placement], archetypes: Mapping[str, Components], home: str) -> dict[str, str]:
    """Only those that differ from `home/path`."""
    parents = {name for name, parts in archetypes.items() if parts.children}
    return {
        path: identity
        for entity in entities
        if entity.uid or entity.archetype in parents or entity.components.children
        for path, identity in hierarchy_identities(entity, archetypes, home).items()
        if identity != f"{home}/{path}"
    }


def entity_namespace(scenes: Iterable[SceneModel], archetypes: Mapping[str, Components]) -> UidNamespace:
    """Its names are a scene's identity, a slash and an entity's path."""
    return UidNamespace(
        {
            f"{scene.identity}/{path}": identity
            for scene in scenes
            for path, identity in entity_uids(scene.entities, archetypes, scene.identity).items()
        }
    )


def _within(parent: str, entity: Placement) -> str:
    own = entity.uid or entity.id
    return own[1:] if entity.uid and own.startswith("/") else f"{parent}/{own}"
