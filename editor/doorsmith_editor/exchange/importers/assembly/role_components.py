"""The components that make an imported object a door or a pickup, guessed from its properties' names."""

import re
from collections.abc import Iterator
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
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.exchange.importers.links.vocabulary import CONTROLS, PRESSING
from doorsmith_editor.project.document.naming import slug

_LOCK_WORDS = {"lock", "locked", "key", "needs", "requires", "required"}
_LOCK_DETAIL_WORDS = {"text", "message", "sound", "image", "sprite", "colour", "color"}
_ITEM_WORDS = {"item", "type", "kind", "key", "gives"}
_COUNT_WORDS = {"count", "amount", "quantity"}


def item_id(name: str) -> str:
    """An item's id from its name. Non-Latin letters are kept, or all keys with such names would get the same id."""
    if all(each.isascii() for each in normalize("NFKD", name) if each.isalnum()):
        return slug(name, "item")
    return re.sub(r"\W+", "_", normalize("NFC", name).lower())[:60].strip("_") or "item"


def pickup_components(obj: SourceObject) -> Components:
    """A pickup's overrides of its archetype, which gives one of the item that its type is named for."""
    pickup = Pickup()
    if item := next(_texts(obj, _ITEM_WORDS), None):
        pickup = pickup.changed(item=item_id(item))
    for name, value in obj.values.items():
        if type(value) is int and 1 < value <= 1_000_000 and _COUNT_WORDS.intersection(words_of(name)):
            pickup = pickup.changed(count=value)
    return Components(pickup=pickup) if pickup.model_fields_set else Components()


def link_components(link: Link, id_table: IdTable) -> Components:
    """The components of a door that `wiring` has yet to point anywhere."""
    door = Door(on=link.on)
    key = key_name(link.obj, link.level, id_table)
    return Components(door=door.changed(needs=item_id(key)) if key else door)


def barrier_components(
    obj: SourceObject, level: SourceLevel, is_drawn: bool, id_table: IdTable, builder: ImportBuilder
) -> Components:
    """The components of a door that names no destination, and so is a barrier that opens when used."""
    needed = key_name(obj, level, id_table)
    entity_id = id_table.ids[obj]
    key = needed and item_id(needed)
    if not (key or is_drawn or {"door", "gate"}.intersection(words_of(obj.kind))):
        builder.note("These doors lead nowhere yet, and are plain entities", entity_id)
        return Components()
    builder.note("These doors name nowhere to lead, and so are barriers that open when used", entity_id)
    opening = Rule(on="use", do=(DestroyAction(destroy="@self"),))
    rules = [opening]
    if needed:
        say_locked = SayAction(say=f"It needs the {_split_words(needed)}.")
        rules = [
            opening.changed(where=f"count('{key}') > 0"),
            Rule(on="use", where=f"count('{key}') == 0", do=(say_locked,)),
        ]
    components = Components(body=Body(solid=True), prompt=Prompt(text="Open"), rules=tuple(rules))
    return components if is_drawn else components.changed(sprite=None)  # a placeholder, so that the barrier is visible


def _split_words(name: str) -> str:
    """Names such as "GoldKey" and "Gold_key" as words."""
    return " ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:200]))) or "key"


def key_name(obj: SourceObject, level: SourceLevel, id_table: IdTable) -> str | None:
    for name, value in obj.values.items():
        if value and _is_lock(name):
            if isinstance(value, str) and value.lower() in ("false", "no", "none", "0", *CONTROLS):
                continue
            if isinstance(value, str) and value.lower() not in ("true", "yes"):
                return value
            if isinstance(value, Reference) and (found := id_table.find(value, level)):
                return next(_texts(found[1], _ITEM_WORDS), found[1].kind) or "item"
            if value is True or isinstance(value, str):
                return "key"
    return None


def _is_lock(name: str) -> bool:
    """Not one such as "requiresInput", which is about the keyboard."""
    words = set(words_of(name))
    is_about_keys = words & (PRESSING | CONTROLS | {"activate"}) and words.isdisjoint({"item", "lock", "locked"})
    return bool(words & _LOCK_WORDS) and words.isdisjoint(_LOCK_DETAIL_WORDS) and not is_about_keys


def _texts(obj: SourceObject, words: set[str]) -> Iterator[str]:
    """An object's string properties whose names contain one of these words."""
    for name, value in obj.values.items():
        if isinstance(value, str) and value and words.intersection(words_of(name)):
            yield value
