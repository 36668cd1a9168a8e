"""Keeping things' identities through edits, and giving new things their own."""

import hashlib
import secrets
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from doorsmith.model.components.entity import Placement
from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.entity_uids import entity_namespace, hierarchy_identities
from doorsmith.model.identity.uids import UID_LISTS, UidNamespace, identities, unclaimed_uid
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.spawn_zones import Zone

Named = TypeVar("Named", Placement, SceneModel, Zone)
Owner = TypeVar("Owner", GameModel, SceneModel)


def new_uid() -> str:
    """A random uid, so that two git branches will not pick the same one."""
    return secrets.token_hex(4)


def new_game_id() -> str:
    return secrets.token_hex(10)


def game_identity(project: ProjectSource) -> dict[str, Any]:
    """The fields of game.json by which saves are found and read. A project with no id gets one from its files.

    So clones of one commit get the same id, and merge cleanly.
    """
    game = project.game.model
    if game.id:
        return game.model_dump(include={"id", "saved_as", "saved_with"}, exclude_none=True)
    digest = hashlib.sha256()
    for source in sorted(project.sources(), key=lambda source: source.path):
        digest.update((source.original or b"").replace(b"\r\n", b"\n"))
    return {"id": digest.hexdigest()[:20], "saved_as": game.name, "saved_with": game.declared()}


def renamed(thing: Named, name: str, siblings: Iterable[Named]) -> Named:
    """An entity, scene or zone with a new id, and its old identity kept in `uid`."""
    uid = thing.uid or unclaimed_uid(thing.id, {each.uid for each in siblings})
    return thing.changed(id=name).without("uid") if uid == name else thing.changed(id=name, uid=uid)


def with_renaming(owner: Owner, kind: str, old: str, new: str) -> Owner:
    """Record a rename in the `uids` table of a game or scene, for things that have no `uid` field."""
    tables: dict[str, dict[str, str]] = {str(each): table for each, table in owner.uids.items()}
    tables[kind] = UidNamespace(tables.get(kind, {})).renamed(old, new)
    kept = {each: table for each, table in tables.items() if table}
    return owner.changed(uids=kept) if kept else owner.without("uids")


def edited(field: str, before: tuple[Any, ...], after: Sequence[Any]) -> tuple[Any, ...]:
    """An edited list with its members' identities kept. No member may have been added, removed or reordered."""
    if field not in UID_LISTS or tuple(after) == before:
        return tuple(after)
    return tuple(member.changed(uid=uid) for member, uid in zip(after, identities(before), strict=True))


def moved(project: ProjectSource, origin: SceneModel, entities: Sequence[Placement]) -> list[Placement]:
    """Give entities that were cut from a scene absolute uids, so they keep their identities anywhere.

    An entity whose identity is in use, as on a second paste, becomes a copy.
    """
    archetypes = project.catalogue().resolved
    namespace = entity_namespace((each.model for each in project.scenes.values()), archetypes)
    wanted = (hierarchy_identities(entity, archetypes, origin.identity)[entity.id] for entity in entities)
    return [
        copied(entity) if namespace.is_claimed(identity) else entity.changed(uid=f"/{identity}")
        for entity, identity in zip(entities, wanted, strict=True)
    ]


def copied(entity: Placement) -> Placement:
    """A copy without the original's identity, so that a saved game does not confuse the two."""
    return with_local_uids([entity.without("uid")])[0]


def with_local_uids(entities: Sequence[Placement]) -> list[Placement]:
    """The entities without absolute uids, which record a move. Other uids are local to their scene or parent."""
    found = []
    for entity in entities:
        if children := entity.components.children:
            entity = entity.changed(components=entity.components.changed(children=with_local_uids(children)))
        found.append(entity.without("uid") if entity.uid and entity.uid.startswith("/") else entity)
    return found
