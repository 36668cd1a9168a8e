"""The components that make a thing a door or a pickup."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from unicodedata import normalize

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components
from doorsmith.model.components.items import Pickup
from doorsmith.model.components.movement import Body
from doorsmith.model.components.prompt import Prompt
from doorsmith.model.logic.actions import DestroyAction, SayAction
from doorsmith.model.logic.rules import Rule
from doorsmith_editor.exchange.importers.assembly.ids import IdTable
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import Reference, SourceLevel, SourceObject
from doorsmith_editor.project.document.naming import slug

_LOCK = {"lock", "locked", "key", "needs", "requires", "required"}
_ABOUT_A_LOCK = {"text", "message", "sound", "image", "sprite", "colour", "color"}
_ITEM = {"item", "type", "kind", "key", "gives"}
_COUNT = {"count", "amount", "quantity"}
_SCENE = {"map", "level", "scene", "room", "to", "goto", "target", "destination", "dest", "next"}
_SPOT = {"at", "spawn", "entry", "entrance", "point", "target", "destination", "dest", "to"}


def item_id(name: str) -> str:
    """Letters of other scripts are kept, or every key named in them would open every door."""
    if all(each.isascii() for each in normalize("NFKD", name) if each.isalnum()):
        return slug(name, "item")
    return re.sub(r"\W+", "_", normalize("NFC", name).lower())[:60].strip("_") or "item"


def pickup_components(thing: SourceObject) -> Components:
    """What a pickup has beyond its archetype, which gives one of the item that its type is named for."""
    pickup = Pickup()
    if item := next(_texts(thing, _ITEM), None):
        pickup = pickup.changed(item=item_id(item))
    for name, value in thing.values.items():
        if type(value) is int and 1 < value <= 1_000_000 and _COUNT.intersection(words_of(name)):
            pickup = pickup.changed(count=value)
    return Components(pickup=pickup) if pickup.model_fields_set else Components()


def door_components(
    thing: SourceObject, level: SourceLevel, is_drawn: bool, directory: IdTable, additions: ImportBuilder
) -> Components:
    key_name, entity_id = _key_name(thing, level, directory), directory.ids[thing]
    key = key_name and item_id(key_name)
    if found := _destination(thing, level, directory):
        door = Door(to=directory.scenes[found[0]][0], on="use" if is_drawn else "touch")
        door = door.changed(at=directory.ids[found[1]]) if found[1] else door
        return Components(door=door.changed(needs=key) if key else door)
    if not (key or is_drawn or {"door", "gate"}.intersection(words_of(thing.kind))):
        additions.note("These doors lead nowhere yet, and are plain entities", entity_id)
        return Components()
    additions.note("These doors name nowhere to lead, and so are barriers that open when used", entity_id)
    opening = Rule(on="use", do=(DestroyAction(destroy="@self"),))
    rules = [opening]
    if key_name:
        refusal = SayAction(say=f"It needs the {_spoken(key_name)}.")
        rules = [
            opening.changed(where=f"count('{key}') > 0"),
            Rule(on="use", where=f"count('{key}') == 0", do=(refusal,)),
        ]
    parts = Components(body=Body(solid=True), prompt=Prompt(text="Open"), rules=tuple(rules))
    return parts if is_drawn else parts.changed(sprite=None)  # a plain box, since a wall that cannot be seen is unfair


def _spoken(name: str) -> str:
    """Names such as "GoldKey" and "Gold_key" as words."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:200]))) or "key"


def _key_name(thing: SourceObject, level: SourceLevel, directory: IdTable) -> str | None:
    for name, value in thing.values.items():
        if value and _is_lock(name):
            if isinstance(value, str):
                return value
            if isinstance(value, Reference) and (found := directory.find(value, level)):
                return next(_texts(found[1], _ITEM), found[1].kind) or "item"
            if value is True:
                return "key"
    return None


def _is_lock(name: str) -> bool:
    return not _LOCK.isdisjoint(words := words_of(name)) and _ABOUT_A_LOCK.isdisjoint(words)


def _destination(
    thing: SourceObject, level: SourceLevel, directory: IdTable
) -> tuple[SourceLevel, SourceObject | None] | None:
    for name, value in thing.values.items():
        for member in value if isinstance(value, list) else [value]:
            if isinstance(member, Reference) and not _is_lock(name) and (found := directory.find(member, level)):
                return found
    for text in _texts(thing, _SCENE):
        wanted = text.casefold(), PurePosixPath(text).stem.casefold()
        if other := next((each for each in directory.scenes if each.name.casefold() in wanted), None):
            spots = {spot.casefold() for spot in _texts(thing, _SPOT)}
            return other, next((one for one in other.things if one.name.casefold() in spots), None)
    return None


def _texts(thing: SourceObject, words: set[str]) -> Iterator[str]:
    """Its texts whose names hold one of these words."""
    for name, value in thing.values.items():
        if isinstance(value, str) and value and words.intersection(words_of(name)):
            yield value
