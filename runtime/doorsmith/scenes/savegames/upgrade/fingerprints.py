"""Recognising by its contents a scene or an entity that was renamed outside the editor, and so has no uid."""

import zlib
from collections.abc import Collection, Mapping

from doorsmith.banks.build import Bank, Build
from doorsmith.model.components.entity import Placement
from doorsmith.model.identity.entity_uids import hierarchy_identities
from doorsmith.model.identity.save_index import GameIndex
from doorsmith.scenes.savegames.upgrade.names import NewNames, split_path
from doorsmith.scenes.state import Data

Fingerprints = dict[str, dict[str, int]]
"""By scene and entity. It is 0 for an entity that has an exact duplicate, or that the scene does not list."""


def used_up(state: Data) -> dict[str, set[str]]:
    """By scene, the entities that would give their reward again if a save forgot them."""
    paths = {
        scene: {*stash["dead"], *(path for path, row in stash["rows"].items() if "done" in row.get("notes", ()))}
        for scene, stash in state["stashes"].items()
    }
    for kind, _, owner in (latch.partition(":") for latch in state["latches"]):
        if kind in ("door", "switch", "once"):
            scene, path = split_path(owner.rpartition(":")[0] if kind == "once" else owner, paths)
            paths.setdefault(scene, set()).update(filter(None, [path]))
    return {scene: {path.partition("/")[0] for path in each} for scene, each in paths.items() if each}


def fingerprints_in(bank: Bank, ids: Collection[str]) -> dict[str, int]:
    places = {entity.pos for entity in bank.scene.entities if entity.id in ids}
    unique = _unique([entity for entity in bank.scene.entities if entity.pos in places])
    return dict.fromkeys(ids, 0) | {entity.id: number for number, entity in unique.items() if entity.id in ids}


def with_scenes_recognised(old: GameIndex, new: GameIndex) -> GameIndex:
    """`new`, with a uid for each new scene that has the walls and the entities' ids of just one that is gone."""
    names = NewNames(old, new, ())
    scenes = dict(new.scenes)
    kept = {names.scene(scene) for scene in old.scenes}
    gone = {scene: index for scene, index in old.scenes.items() if names.scene(scene) not in new.scenes}
    added = {scene: index for scene, index in new.scenes.items() if scene not in kept and index.uid is None}
    for scene, index in gone.items():
        before, after = (
            [name for name, other in each.items() if (other.walls, other.ids) == (index.walls, index.ids)]
            for each in (gone, added)
        )
        if index.ids and len(before) == len(after) == 1:
            scenes[after[0]] = added[after[0]].model_copy(update={"uid": index.uid or scene})
    return new.model_copy(update={"scenes": scenes})


def with_entities_recognised(old: GameIndex, new: GameIndex, saved: Fingerprints, build: Build) -> GameIndex:
    """`new`, with a uid for each entity that differs only in its id from one that is gone."""
    names = NewNames(old, new, ())
    scenes = dict(new.scenes)
    for scene, fingerprints in saved.items():
        pair = names.indexes(scene)
        entry = build.entry(names.scene(scene) or "")
        if pair is None or entry is None or pair[0].ids == pair[1].ids:
            continue
        entities = entry.load().scene.entities
        present = {entity.id for entity in entities}
        gone = {
            name: number for name, number in fingerprints.items() if number and _is_gone(names, scene, name, present)
        }
        unique = _unique([each for each in entities if each.uid is None]) if gone else {}
        uids = dict(pair[1].entities)
        for name, number in gone.items():
            if entity := unique.get(number):
                identity = pair[0].entities.get(name, f"/{name}")
                for path, own in hierarchy_identities(entity, build.archetypes, "").items():
                    uids[path] = identity + own.removeprefix(f"/{entity.id}") if own.startswith("/") else own
        scenes[entry.id] = pair[1].model_copy(update={"entities": uids})
    return new.model_copy(update={"scenes": scenes})


def _is_gone(names: NewNames, scene: str, name: str, present: Collection[str]) -> bool:
    found = names.entity(scene, name)
    return found is not None and found == (names.scene(scene), name) and name not in present


def _unique(entities: Collection[Placement]) -> Mapping[int, Placement]:
    by_number: dict[int, list[Placement]] = {}
    for entity in entities:
        text = entity.model_dump_json(exclude={"id", "uid"}, exclude_defaults=True)
        by_number.setdefault(zlib.crc32(text.encode()), []).append(entity)
    return {number: alike[0] for number, alike in by_number.items() if len(alike) == 1}
