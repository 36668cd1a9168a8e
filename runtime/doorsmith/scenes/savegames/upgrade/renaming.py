"""Giving everything in a saved state its new name."""

from collections.abc import Iterable, Iterator
from typing import Any

from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.identity.save_index import GameIndex
from doorsmith.model.logic.expressions import EVENT_FIELDS
from doorsmith.model.schema.base import PLAYER
from doorsmith.model.schema.references import reference_fields
from doorsmith.scenes.savegames.upgrade.names import NewNames, Spawned
from doorsmith.scenes.state import Data
from doorsmith.scenes.state_fields import STATE_FIELDS


def spawned_in(state: Data, index: GameIndex) -> Iterator[Spawned]:
    """The entities that no scene lists: the player, and all that were spawned."""
    yield state["scene"], PLAYER, index.player
    for scene, stash in [(state["scene"], state["player"]), *state["stashes"].items()]:
        yield from ((scene, each["id"], each.get("archetype")) for each in stash["spawned"])


def renamed(state: Data, names: NewNames) -> Data:
    """A new state. What belonged to a thing whose name another has taken is left out."""
    scene = state["scene"]
    here = _Renamer(names, scene)
    talk = state.get("talk")
    if talk and "entity" in talk:
        speaker = here.entity(talk["entity"])
        talk = speaker and talk | {"entity": speaker}
    if memory := state.get("script_memory"):
        # Those of an entity that is gone would otherwise be taken for a system's.
        scripts = [each for each in here.value(memory["scripts"]) if each.get("entity") != {"$entity": None}]
        state = state | {"script_memory": here.value(memory | {"scripts": []}) | {"scripts": scripts}}
    if equipped := state.get("equipped"):
        state = state | {"equipped": {slot: new for slot, item in equipped.items() if (new := names.of("item", item))}}
    if shop := state.get("shop"):
        state = state | {"shop": _location(shop, names)}
    return state | {
        "scene": names.scene(scene),
        "inventory": _keyed(state["inventory"], "item", names),
        "latches": sorted(filter(None, (names.of("latch", latch) for latch in state["latches"]))),
        "variables": _keyed(here.value(state["variables"]), "variable", names),
        "timers": here.value(state["timers"]),
        "systems": here.value(state["systems"]),
        "stashes": _stashes(state["stashes"], names),
        "player": here.entities(state["player"]),
        "touching": here.paths(state["touching"]),
        "overlaps": [pair for pair in map(here.paths, state["overlaps"]) if len(pair) == 2],
        "pending": state["pending"] and _scene_change(state["pending"], names),
        "timelines": list(filter(None, (_cursor(each, scene, names) for each in state.get("timelines", ())))),
        "talk": talk,
        "entrance": _location(state.get("entrance"), names),
        "checkpoint": _location(state.get("checkpoint"), names),
    }


class _Renamer:
    """Renames within one scene's data, in which an entity is known by its path."""

    def __init__(self, names: NewNames, scene: str) -> None:
        self._names = names
        self._scene = scene

    def entity(self, path: str | None) -> str | None:
        return path and self._names.entity_here(self._scene, path)

    def paths(self, paths: Iterable[str]) -> list[str]:
        return list(filter(None, map(self.entity, paths)))

    def value(self, value: Any) -> Any:
        """A script's value, which may hold handles."""
        match value:
            case {"$entity": str(path)}:
                return {"$entity": self.entity(path)}
            case dict():
                return {key: self.value(each) for key, each in value.items()}
            case list():
                return list(map(self.value, value))
        return value

    def entities(self, stash: Data) -> Data:
        rows = {new: self.row(row) for path, row in stash["rows"].items() if (new := self.entity(path))}
        spawned = [self._placement(each) for each in stash["spawned"]]
        return stash | {"rows": rows, "dead": self.paths(stash["dead"]), "spawned": spawned}

    def row(self, row: Data) -> Data:
        row = self._components(self.value(row))
        for key, value in row.get("notes", {}).items():
            if key in STATE_FIELDS and (kind := STATE_FIELDS[key].keyed_by):
                row["notes"][key] = _keyed(value, kind, self._names) | {name: value[name] for name in value if not name}
        return row | {"parent": self.entity(row["parent"])} if "parent" in row else row

    def _placement(self, stored: Data) -> Data:
        if archetype := stored.get("archetype"):
            # No archetype is named "?", so one that is gone takes its instances with it.
            stored = stored | {"archetype": self._names.of("archetype", archetype) or "?"}
        return stored | {"components": self._components(stored["components"])} if "components" in stored else stored

    def _components(self, parts: Data) -> Data:
        """Rename within the components that a script has changed, such as the scene that a door leads to."""
        parts = dict(parts)
        for key in parts.keys() & COMPONENTS.keys():
            for field, mark in reference_fields(COMPONENTS[key]).items():
                if mark and parts[key] and isinstance(name := parts[key].get(field), str):
                    parts[key] = parts[key] | {field: self._names.of(mark.kind, name) or name}
        return parts


def _stashes(stashes: dict[str, Data], names: NewNames) -> dict[str, Data]:
    renamers = {scene: _Renamer(names, scene) for scene in stashes}
    found = {new: renamers[scene].entities(stash) for scene, stash in stashes.items() if (new := names.scene(scene))}
    for scene, stash in stashes.items():  # for the entities that were moved to another scene
        for path in dict.fromkeys([*stash["rows"], *stash["dead"]]):
            if (moved := names.entity(scene, path)) is None or moved[0] == names.scene(scene):
                continue
            home = found.setdefault(moved[0], {"rows": {}, "dead": [], "spawned": []})
            if path in stash["rows"]:
                row = renamers[scene].row(stash["rows"][path])
                home["rows"][moved[1]] = without_position({key: row[key] for key in row if key != "parent"})
            else:
                home["dead"].append(moved[1])
    return found


def without_position(row: Data) -> Data:
    """A row that puts its entity where it was authored, with no memory of where it was going."""
    row = {key: value for key, value in row.items() if key not in ("pos", "velocity")}
    if "notes" in row:
        with_positions = {key for key, field in STATE_FIELDS.items() if field.shifted}
        row["notes"] = {key: value for key, value in row["notes"].items() if key not in with_positions}
    return row


def _keyed(values: Data, kind: str, names: NewNames) -> Data:
    return {new: value for name, value in values.items() if (new := names.of(kind, name))}


def _location(spot: list[Any] | None, names: NewNames) -> list[str | None] | None:
    if spot is None or (scene := names.scene(spot[0])) is None:
        return None
    moved = spot[1] and names.entity(*spot)
    return list(moved) if moved and moved[0] != scene else [scene, names.target(*spot)]


def _scene_change(move: Data, names: NewNames) -> Data | None:
    if (spot := _location([move["scene"], move.get("at")], names)) is None:
        return None
    return move | {
        "scene": spot[0],
        "at": spot[1],
        "takes": move.get("takes") and names.of("item", move["takes"]),
        "unlocks": move.get("unlocks") and names.of("latch", move["unlocks"]),
    }


def _cursor(cursor: Data, current: str, names: NewNames) -> Data | None:
    home = cursor["scene"]
    name = names.in_scene(home, "timeline", cursor["name"]) if home else names.of("timeline", cursor["name"])
    if name is None or (home and names.scene(home) is None):
        return None
    me = cursor["self"] and (names.entity_here(home or current, cursor["self"]) or cursor["self"])
    cursor = cursor | {"name": name, "scene": home and names.scene(home), "self": me}
    if pan := cursor.get("camera"):
        cursor["camera"] = pan | {"scene": names.scene(pan["scene"])}
    if source := cursor.get("source"):
        cursor["source"] = _source(source, names)
        cursor["event"] = {
            key: _event_value(key, value, home or current, names) for key, value in cursor.get("event", {}).items()
        }
    return cursor


def _source(source: Data, names: NewNames) -> Data:
    """Where a list of actions that is waiting is written. No owner is named "?", so one that is gone ends it."""
    (owner, path) = source["owner"], source["path"]
    match owner, path:
        case ["entity", scene, name], _:
            owner = ["entity", names.scene(scene) or "?", names.entity_here(scene, name) or "?"]
        case ["scene" | "archetype" as kind, name], _:
            owner = [kind, names.of(kind, name) or "?"]
        case _, ["items", str(name), *rest]:
            path = ["items", names.of("item", name) or "?", *rest]
    return {"owner": owner, "path": path}


def _event_value(field: str, value: Any, scene: str, names: NewNames) -> Any:
    if field not in EVENT_FIELDS or not isinstance(value, str):
        return value
    return (names.entity_here(scene, value) if field == "entity" else names.of(EVENT_FIELDS[field], value)) or value
