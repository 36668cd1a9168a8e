"""Entities' identities, which are unique across the whole game."""

from collections.abc import Iterable, Mapping

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.identity.uids import UidNamespace
from doorsmith.model.scene.scene import SceneModel


def hierarchy_identities(root: Placement, archetypes: Mapping[str, Components], scene_identity: str) -> dict[str, str]:
    """The identities of `root` and its descendants, by path.

    Each is its parent's identity (or the scene's), a slash, and its own uid or id.

    A uid that starts with a slash is a whole identity: that entity has been moved to another parent or scene.
    """
    found = {root.id: _identity_under(scene_identity, root)}
    for member in resolve_hierarchy(root, archetypes):
        for child in member.components.children or ():
            found.setdefault(f"{member.id}/{child.id}", _identity_under(found[member.id], child))
    return found


def entity_uids(
    entities: Iterable[Placement], archetypes: Mapping[str, Components], scene_identity: str
) -> dict[str, str]:
    """The identities, by path, of the entities whose identity is not just their scene's and their path."""
    parents = {name for name, components in archetypes.items() if components.children}
    return {
        path: identity
        for entity in entities
        if entity.uid or entity.archetype in parents or entity.components.children
        for path, identity in hierarchy_identities(entity, archetypes, scene_identity).items()
        if identity != f"{scene_identity}/{path}"
    }


def entity_namespace(scenes: Iterable[SceneModel], archetypes: Mapping[str, Components]) -> UidNamespace:
    """The identities of all entities. A name here is a scene's identity, a slash and an entity's path."""
    return UidNamespace(
        {
            f"{scene.identity}/{path}": identity
            for scene in scenes
            for path, identity in entity_uids(scene.entities, archetypes, scene.identity).items()
        }
    )


def _identity_under(parent: str, entity: Placement) -> str:
    own = entity.uid or entity.id
    return own[1:] if entity.uid and own.startswith("/") else f"{parent}/{own}"
