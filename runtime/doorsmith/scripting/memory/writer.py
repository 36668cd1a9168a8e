"""Scripts' values as JSON data. An object that can change goes in a table, so that it is still shared after a load."""

import math
from collections import defaultdict, deque
from collections.abc import Mapping
from enum import Enum
from functools import partial
from types import MethodType
from typing import Any

import numpy as np

from doorsmith.core.events import Subscription
from doorsmith.core.scheduler import ScheduledCall
from doorsmith.core.texts import Text
from doorsmith.ecs.entity import Entity, Handle
from doorsmith.ecs.query import Query
from doorsmith.ecs.vec import Vec
from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.map.tiles import Tile
from doorsmith.model.schema.base import Model
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.stack import Screen, is_stacked
from doorsmith.scenes.state import Data
from doorsmith.scripting.loader import ScriptLoader
from doorsmith.scripting.memory.objects import DICTS, HELPERS, LISTS, KnownObjects, is_plain_class, may_call, type_name

_COMPONENT_NAMES = {kind: name for name, kind in COMPONENTS.items()}


class ValueWriter:
    """Encodes any value. One that cannot be saved is listed by its type alone, for the load to find again if it can."""

    def __init__(
        self, context: RunContext, loader: ScriptLoader, known: KnownObjects, registrations: Mapping[int, int]
    ) -> None:
        """`registrations` has the number of each saved timer and subscription, by its `id`."""
        self._context = context
        self._loader = loader
        self._known = known
        self._registrations = registrations
        self._objects: list[object] = []
        self._indices: dict[int, int] = {}

    def write(self, value: object) -> Any:
        if value is None or type(value) in (bool, int, str, Text):
            return value
        if type(value) is float:
            return value if math.isfinite(value) else {"$float": str(value)}
        if isinstance(value, np.number | np.bool_):
            return self.write(value.item())
        if (data := self._immutable(value)) is not None:
            return data
        if (name := self._known.name(value)) is not None:
            return {"$known": name}
        if id(value) not in self._indices:
            self._indices[id(value)] = len(self._objects)
            self._objects.append(value)
        return {"$object": self._indices[id(value)]}

    def table(self) -> list[Data]:
        """Call last."""
        return [self._entry(value) for value in self._objects]  # the list grows meanwhile

    def _immutable(self, value: object) -> Data | None:
        match value:
            case Handle() | Tile() | Vec():
                return {"$value": self._context.codec.encode(value, "a member")}
            case Entity() if value.alive:
                return {"$live": {"$entity": value.id}}
            case Enum() if self._loader.reference_to(type(value)) and value.name in type(value).__members__:
                return {"$enum": [self.write(type(value)), value.name]}
            case tuple() | frozenset() if type(value) in (tuple, frozenset):
                return {f"${type(value).__name__}": list(map(self.write, value))}
            case tuple() if hasattr(value, "_fields") and self._loader.reference_to(type(value)):
                return {"$named": [self.write(type(value)), list(map(self.write, value))]}
            case Model() if type(value) in _COMPONENT_NAMES:
                return {"$component": [_COMPONENT_NAMES[type(value)], value.stored()]}
            case MethodType() if may_call(value.__self__, value.__name__):
                if getattr(value.__self__, value.__name__) == value:
                    return {"$method": [self.write(value.__self__), value.__name__]}
            case partial():
                keywords = {name: self.write(each) for name, each in value.keywords.items()}
                return {"$partial": [self.write(value.func), list(map(self.write, value.args)), keywords]}
            case ScheduledCall() | Subscription() if id(value) in self._registrations or not value.active:
                return {"$registration": self._registrations.get(id(value))}
            case Query() if not value.destroyed:
                kinds = list(map(self.write, value.kinds))
                return {"$query": [kinds, value.archetype, value in self._context.scene.queries]}
        return None

    def _entry(self, value: Any) -> Data:
        entry: Data = {"type": (name := type_name(value, self._loader))}
        kind: type = type(value)
        if LISTS.get(name) is kind:
            entry["items"] = list(map(self.write, value))
            return entry | {"argument": value.maxlen} if isinstance(value, deque) else entry
        if DICTS.get(name) is kind:
            entry["pairs"] = [[self.write(key), self.write(item)] for key, item in value.items()]
            return entry | {"argument": self.write(value.default_factory)} if isinstance(value, defaultdict) else entry
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            return entry | {
                "argument": [value.dtype.str, list(value.shape)],
                "items": list(map(self.write, value.ravel().tolist())),
            }
        if (helper := HELPERS.get(name)) and helper.kind is type(value):
            names = f"{helper.progress} {helper.settings}".split()
        elif is_plain_class(type(value), self._loader) and not (isinstance(value, Screen) and is_stacked(value)):
            names = list(vars(value))
        else:
            return entry
        return entry | {"attributes": {each: self.write(getattr(value, each)) for each in names}}
