"""Edits of the tree of entities. A child is known by its path: its parent's, a slash, and its own id."""

from collections.abc import Callable, Collection, Sequence

from doorsmith.model.components.entity import Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.identity.entity_uids import entity_namespace
from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.generated_scene import all_places, resolve_anchor
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.edits.entity_edits import names_taken
from doorsmith_editor.project.refactor.rename import update_references
from doorsmith_editor.project.refactor.rewriter import Symbol

Entities = Sequence[Placement]


def set_active(document: Document, scene: SceneSource, paths: Collection[str], active: bool) -> None:
    def switched(entity: Placement, _: str) -> Placement:
        return entity.without("active") if active else entity.changed(active=False)

    entities = _edited(document.project.catalogue(), scene.model.entities, set(paths), switched)
    document.set_model(scene, scene.model.changed(entities=entities), "Switch on" if active else "Switch off")


def set_parent(document: Document, scene: SceneSource, paths: Sequence[str], parent: str | None) -> list[str]:
    """Reparent entities, keeping their positions and updating references.

    Returns their new paths. Raises `EditError`.
    """
    project = document.project
    catalogue = document.project.catalogue()
    chosen = set(paths)
    if parent and chosen & {parent, *_ancestors(parent)}:
        raise EditError("An entity cannot be its own child.")
    roots = {path.partition("/")[0] for path in (*paths, parent or "")}
    places = all_places(project, scene)
    members = {
        member.id: member
        for entity in scene.model.entities
        if entity.id in roots
        for member in resolve_hierarchy(resolve_anchor(entity, places), catalogue.resolved)
    }
    if unknown := next((path for path in (*paths, parent) if path and path not in members), None):
        raise EditError(f"“{unknown}” is not an entity, and only entities have parents and children.")
    taken = {each.id for each in members[parent].components.children or ()} if parent else names_taken(project, scene)
    moves: dict[str, str] = {}
    for path in paths:
        if members[path].parent != parent and chosen.isdisjoint(_ancestors(path)):
            name = path.rpartition("/")[2]
            taken.add(name := unique_name(name, taken, "_") if name in taken else name)
            moves[path] = f"{parent}/{name}" if parent else name
    if not moves:
        return []
    x, y = members[parent].pos if parent else (0, 0)
    moved = list[Placement]()
    scene_id = scene.model.id
    namespace = entity_namespace((each.model for each in project.scenes.values()), catalogue.resolved)
    parent_identity = namespace.identity(f"{scene.model.identity}/{parent}") if parent else scene.model.identity

    def detach(entity: Placement, path: str) -> None:
        pos = round(members[path].pos[0] - x, 4), round(members[path].pos[1] - y, 4)
        identity = namespace.identity(f"{scene.model.identity}/{path}")
        entity = entity.without("anchor").changed(id=moves[path].rpartition("/")[2], pos=pos)
        moved.append(
            entity.without("uid")
            if identity == f"{parent_identity}/{entity.id}"
            else entity.changed(uid=f"/{identity}")
        )

    def attach(entity: Placement, _: str) -> Placement:
        return _with_children(catalogue, entity, [*catalogue.children(entity), *moved])

    renames = {
        Symbol("target", path, scene_id): Symbol("target", moves[top] + path.removeprefix(top), scene_id)
        for path in members
        for top in (path, *_ancestors(path))
        if top in moves
    }
    with document.history.step("Set parent" if parent else "Take from parent"):
        update_references(document, renames)
        rest = _edited(catalogue, scene.model.entities, set(moves), detach)
        entities = _edited(catalogue, rest, {parent}, attach) if parent else [*rest, *moved]
        document.set_model(scene, scene.model.changed(entities=entities), "Set parent")
    return list(moves.values())


def _ancestors(path: str) -> list[str]:
    return [path[:index] for index, letter in enumerate(path) if letter == "/"]


def _with_children(catalogue: ArchetypeCatalogue, entity: Placement, children: Entities) -> Placement:
    if tuple(children) != (catalogue.inherited(entity.archetype).children or ()):
        return entity.changed(components=entity.components.changed(children=children))
    own = entity.components.without("children")
    return entity.changed(components=own) if own.model_fields_set else entity.without("components")


def _edited(
    catalogue: ArchetypeCatalogue,
    entities: Entities,
    paths: set[str],
    edit: Callable[[Placement, str], Placement | None],
) -> list[Placement]:
    """The entities with each one at `paths` replaced by the result of `edit`, or removed if that is None."""
    above = {ancestor for path in paths for ancestor in _ancestors(path)}

    def visit(entity: Placement, path: str) -> Placement | None:
        if path in above:
            children = (visit(child, f"{path}/{child.id}") for child in catalogue.children(entity))
            entity = _with_children(catalogue, entity, list(filter(None, children)))
        return edit(entity, path) if path in paths else entity

    return list(filter(None, (visit(entity, entity.id) for entity in entities)))
