"""Scripts' values, from what `ValueWriter` made of them.

The scripts' hooks have run by then, and made their objects anew. Those are filled in place, so that whatever refers to
them, such as a lambda, sees the saved values. They also stand in for what could not be saved.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from doorsmith.core.events import EventScope
from doorsmith.helpers import StateMachine
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.scenes.codec import ValueCodec
from doorsmith.scenes.state import Data
from doorsmith.scripting.game import Game
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory.objects import (
    DICTS,
    HELPERS,
    LISTS,
    STAND_INS,
    KnownObjects,
    is_plain_class,
    may_call,
    type_name,
)

UNREADABLE = (LookupError, TypeError, ValueError, AttributeError, RecursionError)
"""What reading raises for a value that is lost, or that the scripts as they are now have no place for."""


class ValueReader:
    """Rebuilds saved values. `pair` all that the hooks made, `check` what is wanted, `read` it, and then `fill`."""

    def __init__(
        self, game: Game, codec: ValueCodec, loader: ScriptLoader, known: KnownObjects, table: list[Data]
    ) -> None:
        self.registrations: dict[int, object] = {}
        """The timers and subscriptions that have been restored, by number."""
        self._game = game
        self._codec = codec
        self._loader = loader
        self._known = known
        self._table = table
        self._objects: dict[int, Any] = {}
        self._paired: set[int] = set()
        self._kept_as_they_are: set[int] = set()
        self._keeping_settings: set[int] = set()
        self._reached: list[int] = []
        self._checked: set[int] = set()

    def pair(self, data: Any, fresh: Any, keep: bool = False, keep_settings: bool = False) -> None:
        """Let the objects in `fresh` stand for those at the same places in `data`. With `keep`, they stay unchanged."""
        waiting = [(data, fresh)]
        while waiting:
            match waiting.pop():
                case {"$tuple": list(items)}, tuple(value):
                    waiting += zip(items, value, strict=False)
                case {"$object": int(index)}, value if self._can_pair(index, value):
                    self._objects[index] = value
                    self._paired.add(id(value))
                    if keep:
                        self._kept_as_they_are.add(index)
                    if keep_settings and value is fresh:
                        self._keeping_settings.add(index)
                    waiting += self._parts(self._table[index], value)

    def check(self, values: Iterable[Any]) -> None:
        """Raises one of `UNREADABLE` unless all can be read. It changes none of the scripts' objects."""
        self._reached = []
        seen = set[int]()
        for data in values:
            self.read(data)
        while self._reached:
            if (index := self._reached.pop()) not in seen and index not in self._checked:
                seen.add(index)
                self._contents(index)
        self._checked |= seen

    def fill(self) -> None:
        """Give the objects that were checked their saved contents."""
        # Sets and dicts come last, since the hash of an object in one may depend on its attributes.
        for index in sorted(self._checked, key=lambda index: ("attributes" not in self._table[index], -index)):
            value = self._objects[index]
            contents = self._contents(index)
            if contents is None:
                continue
            if "attributes" in self._table[index]:
                vars(value).update(contents)
            elif isinstance(value, np.ndarray):
                if not np.array_equal(value.ravel(), contents):  # or a read-only one would raise
                    value[...] = np.reshape(contents, value.shape)
            else:
                value.clear()
                if isinstance(value, list | deque):
                    value.extend(contents)
                else:
                    value.update(dict(contents) if isinstance(value, dict) else contents)

    def read(self, data: Any) -> Any:
        """Its objects are empty, or as the hooks left them, until `fill`."""
        match data:
            case None | bool() | int() | float() | str():
                return data
            case {"$float": str(text)}:
                return float(text)
            case {"$value": value}:
                return self._codec.decode(value)
            case {"$live": {"$entity": str(name)}} if entity := self._game.world.find(name):
                return entity
            case {"$enum": [kind, str(name)]} if issubclass(found := self.read(kind), Enum):
                return found[name]
            case {"$tuple": list(items)}:
                return tuple(map(self.read, items))
            case {"$frozenset": list(items)}:
                return frozenset(map(self.read, items))
            case {"$named": [kind, list(items)]}:
                return self.read(kind)._make(map(self.read, items))
            case {"$component": [str(name), fields]}:
                return COMPONENTS[name].model_validate(fields)
            case {"$method": [owner, str(name)]} if may_call(found := self.read(owner), name):
                return getattr(found, name)
            case {"$partial": [function, list(arguments), dict(keywords)]}:
                named = {name: self.read(each) for name, each in keywords.items()}
                return partial(self.read(function), *map(self.read, arguments), **named)
            case {"$registration": number}:
                return self.registrations.get(number) or _cancelled()
            case {"$query": [list(kinds), archetype, in_scene]}:
                home = self._game.scene if in_scene else self._game.world
                return home.query(*map(self.read, kinds), archetype=archetype)
            case {"$known": list(name)}:
                return self._known.find(name)
            case {"$object": int(index)}:
                self._reached.append(index)
                if index not in self._objects:
                    self._objects[index] = self._empty(self._table[index])
                return self._objects[index]
        raise LookupError("it refers to something that is gone")

    def _can_pair(self, index: int, value: object) -> bool:
        if index in self._objects or id(value) in self._paired or self._known.name(value) is not None:
            return False
        if not 0 <= index < len(self._table) or type_name(value, self._loader) != (entry := self._table[index])["type"]:
            return False
        if isinstance(value, np.ndarray) and "argument" in entry:
            return bool(entry["argument"] == [value.dtype.str, list(value.shape)])
        return not isinstance(value, deque) or entry.get("argument") == value.maxlen

    def _parts(self, entry: Data, value: Any) -> list[tuple[Any, Any]]:
        if "attributes" in entry:
            return [(data, getattr(value, name, None)) for name, data in entry["attributes"].items()]
        if isinstance(value, Mapping):
            return [(data, value.get(key)) for key, data in entry.get("pairs", ()) if isinstance(key, str | int)]
        return list(zip(entry.get("items", ()), value, strict=False)) if isinstance(value, list | deque) else []

    def _empty(self, entry: Data) -> object:
        name = entry["type"]
        if "attributes" in entry:
            kind = HELPERS[name].kind if name in HELPERS else self._loader.find_class(name)
            if name in HELPERS or is_plain_class(kind, self._loader):
                return object.__new__(kind)
        elif "pairs" in entry:
            return defaultdict(self.read(entry["argument"])) if DICTS[name] is defaultdict else DICTS[name]()
        elif name == "ndarray" and "items" in entry:
            return np.zeros(len(entry["items"]), entry["argument"][0]).reshape(entry["argument"][1])
        elif "items" in entry:
            return deque(maxlen=entry["argument"]) if LISTS[name] is deque else LISTS[name]()
        elif name in STAND_INS:
            return STAND_INS[name].make()
        raise LookupError(f"it holds a {name}, which cannot be saved")

    def _contents(self, index: int) -> Any:
        entry = self._table[index]
        value = self._objects[index]
        if index in self._kept_as_they_are:
            return None
        if "pairs" in entry:
            return [(self.read(key), self.read(item)) for key, item in entry["pairs"]]
        if "items" in entry:
            return list(map(self.read, entry["items"]))
        if "attributes" not in entry:
            return None
        names = list(entry["attributes"])
        if helper := HELPERS.get(entry["type"]):
            names = helper.progress.split() + ([] if index in self._keeping_settings else helper.settings.split())
        contents = {name: self.read(entry["attributes"][name]) for name in names}
        if isinstance(value, StateMachine) and "_states" not in contents and contents["_state"] is not None:
            value.check_defined(contents["_state"])
        return contents


def _cancelled() -> object:
    """For a timer or a subscription that is over."""
    subscription = EventScope().on("", lambda _: None)
    subscription.cancel()
    return subscription
