"""The index of the game that a save stores, so that the save can be migrated to a later version of that game."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import SerializerFunctionWrapHandler, model_serializer

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import plain_instance, resolve_hierarchy
from doorsmith.model.game.settings import GameModel
from doorsmith.model.identity.entity_uids import entity_uids
from doorsmith.model.identity.uids import identities, rule_identity
from doorsmith.model.logic.actions import key_of
from doorsmith.model.logic.rules import Rule
from doorsmith.model.scene.scene import Origin, SceneModel
from doorsmith.model.scene.tilemap import Mask
from doorsmith.model.schema.base import Boolean, Identified, Model

ROOT = "_"
"""Stands for an instance's id in the paths of an archetype's children."""


class ListMember(NamedTuple):
    """The index entry of a rule, a step or a page."""

    identity: str
    kind: str
    """Its event and action types, which stay the same when its text or numbers are edited."""
    has_uid: Boolean


Members = tuple[ListMember, ...]


class _Index(Model):
    """What the indexes of the game and of a scene have in common."""

    uids: dict[str, dict[str, str]] = {}
    timelines: dict[str, Members] = {}
    rules: dict[str, Members] = {}
    """The `once` rules, by the path of their entity or archetype. The scene's or the game's own are under ""."""
    scripts: int = 0
    """A checksum of the scripts' properties, and for the game of their text too."""

    @model_serializer(mode="wrap")
    def _without_empty_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return _without_empty(serialize(self))


class SceneIndex(_Index):
    """What a save records of one scene's design."""

    uid: str | None = None
    origin: Origin = (0, 0)
    walls: int | None = None
    """A checksum of the blocked cells."""
    ids: int = 0
    """A checksum of its entities' ids."""
    entities: dict[str, str] = {}
    """The identities that are not just a path. One that starts with a slash is within this scene."""
    latches: dict[str, str] = {}
    """By entity, the latch of each door with a named lock and each switch with a named latch."""


class GameIndex(_Index):
    """What a save records of the whole game's design."""

    player: str | None = None
    children: dict[str, dict[str, str]] = {}
    """By archetype, as a scene's `entities`."""
    declared: dict[str, tuple[str, ...]] | None = None
    """The names of the items and the latches. None if they are not known."""
    scenes: dict[str, SceneIndex] = {}


def index_members(members: Sequence[Identified]) -> Members:
    pairs = zip(members, identities(members), strict=True)
    return tuple(ListMember(identity, key_of(type(member)), bool(member.uid)) for member, identity in pairs)


def scene_index(scene: SceneModel, blocked: Mask, archetypes: Mapping[str, Components]) -> SceneIndex:
    """Build the index of a compiled scene."""
    fields = {
        "uid": scene.uid,
        "origin": scene.origin,
        "walls": zlib.crc32(np.packbits(blocked).tobytes(), blocked.shape[1]),
        "ids": zlib.crc32("".join(ascii(entity.id) for entity in scene.entities).encode()),
        "entities": entity_uids(scene.entities, archetypes, ""),
        "latches": _named_latches(scene.entities, archetypes),
    }
    owners = {each.id: each.components for each in scene.entities}
    return SceneIndex.model_validate(_common_fields(scene, owners) | fields)


def game_index(
    game: GameModel, archetypes: Mapping[str, Components], scenes: dict[str, SceneIndex], code: bytes
) -> GameIndex:
    """Build the index of a game. `code` is the text of its scripts."""
    children = {name: entity_uids([plain_instance(ROOT, name)], archetypes, "") for name in archetypes}
    fields = {
        "player": game.player,
        "children": _without_empty(children),
        "declared": game.declared(),
        "scenes": scenes,
    }
    return GameIndex.model_validate(_common_fields(game, archetypes, code) | fields)


def _common_fields(
    model: GameModel | SceneModel, owners: Mapping[str, Components], code: bytes = b""
) -> dict[str, Any]:
    properties = "".join(each.model_dump_json() for components in owners.values() for each in components.scripts or ())
    return {
        "scripts": zlib.crc32(code + properties.encode()),
        "uids": model.uids,
        "timelines": {name: index_members(timeline.steps) for name, timeline in model.timelines.items()},
        "rules": _without_empty({"": _once_rules(model.rules)} | _rules_by_owner(owners)),
    }


def _rules_by_owner(owners: Mapping[str, Components]) -> dict[str, Members]:
    found = {}
    for path, components in owners.items():
        if components.rules:
            found[path] = _once_rules(components.rules)
        if components.children:
            found |= _rules_by_owner({f"{path}/{child.id}": child.components for child in components.children})
    return found


def _once_rules(rules: Iterable[Rule]) -> Members:
    return tuple(
        ListMember(rule_identity(rule), " ".join([rule.on, *(key_of(type(each)) for each in rule.do)]), bool(rule.uid))
        for rule in rules
        if rule.once
    )


def _named_latches(entities: Iterable[Placement], archetypes: Mapping[str, Components]) -> dict[str, str]:
    kinds = {
        name for name, components in archetypes.items() if components.door or components.switch or components.children
    }
    found = {}
    for entity in entities:
        if entity.archetype in kinds or entity.components.model_fields_set:
            for member in resolve_hierarchy(entity, archetypes):
                door = member.components.door
                switch = member.components.switch
                if latch := (door and door.lock and f"lock:{door.lock}") or (switch and switch.latch):
                    found[member.id] = latch
    return found


def _without_empty(fields: Mapping[str, Any]) -> dict[str, Any]:
    """Empty values are left out, to keep saves and manifests small."""
    return {name: value for name, value in fields.items() if value}
