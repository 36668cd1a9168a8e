"""The values that scripts keep in the state, as JSON data and back."""

from typing import Any

import numpy as np

from doorsmith.core.texts import Text
from doorsmith.ecs.entity import Entity, Handle
from doorsmith.ecs.vec import Vec
from doorsmith.ecs.world import World
from doorsmith.model.map.tiles import Tile
from doorsmith.scenes.faults import FaultCollector

_CONTAINERS = (list, tuple, set, dict)


class ValueCodec:
    """Encodes a type that JSON lacks as an object with one key, such as `$vec`. A handle becomes its entity's id."""

    def __init__(self, world: World, faults: FaultCollector) -> None:
        self._world = world
        self._faults = faults

    def encode(self, value: object, what: str, entity: str | None = None, file: str = "") -> Any:
        """A value that cannot be saved is a fault, and is kept as None."""
        try:
            return self._encode(value)
        except (TypeError, RecursionError) as error:
            cause = error if isinstance(error, TypeError) else "it contains itself"
            self._faults.note(TypeError(f"{what} cannot be saved: {cause}"), entity, file)
            return None

    def encode_or(self, value: object, default: object) -> Any:
        """As `encode`, but it gives `default` in place of a fault."""
        try:
            return self._encode(value)
        except (TypeError, RecursionError):
            return default

    def decode(self, data: Any) -> Any:
        match data:
            case list():
                return list(map(self.decode, data))
            case {"$vec": [x, y]}:
                return Vec(x, y)
            case {"$tile": parts}:
                return Tile(*parts)
            case {"$tuple": items}:
                return tuple(map(self.decode, items))
            case {"$set": items}:
                return set(map(self.decode, items))
            case {"$dict": pairs}:
                return {self.decode(key): self.decode(value) for key, value in pairs}
            case {"$entity": entity_id}:
                entity = self._world.find(entity_id)
                return entity.handle if entity else self._dead_handle()
            case dict():
                return {key: self.decode(value) for key, value in data.items()}
        return data

    def _encode(self, value: object) -> Any:
        if value is None or type(value) in (bool, int, float, str, Text):
            return value
        match value:
            case np.number() | np.bool_():
                return value.item()
            case Handle():
                return {"$entity": entity.id if (entity := self._world.get(value)) else None}
            case Vec():
                return {"$vec": list(map(self._encode, value))}
            case Tile():
                return {"$tile": list(map(self._encode, value))}
            case _ if type(value) not in _CONTAINERS:
                pass  # a subclass, such as Counter, would come back from a load as its plain base
            case list():
                return list(map(self._encode, value))
            case tuple():
                return {"$tuple": list(map(self._encode, value))}
            case set():
                return {"$set": sorted(map(self._encode, value), key=repr)}
            case dict() if all(type(key) is str and not key.startswith("$") for key in value):
                return {key: self._encode(item) for key, item in value.items()}
            case dict():
                return {"$dict": [[self._encode(key), self._encode(item)] for key, item in value.items()]}
        hint = "keep its handle" if isinstance(value, Entity) else "use numbers, text, lists, dicts, Vec and Handle"
        raise TypeError(f"it holds a {type(value).__name__}; {hint}")

    def _dead_handle(self) -> Handle:
        self._world.abandon(handle := self._world.reserve())
        return handle
