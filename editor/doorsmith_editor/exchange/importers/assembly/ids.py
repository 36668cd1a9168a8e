"""Assigning ids to an import's scenes, places and entities, and resolving references between objects."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from pydantic import JsonValue

from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.source import Reference, SourceLevel, SourceObject, Value
from doorsmith_editor.project.document.naming import slug

_slug = lru_cache(slug)


def wanted_id(obj: SourceObject) -> str:
    """An object's preferred id, before any number is added to make it unique."""
    if obj.exported and obj.name:
        return display_name(obj.name, "object")
    return _slug(obj.name, "") or _slug(obj.kind, "object" if obj.size else "point")


class IdTable:
    """The ids of every level and object of an import."""

    def __init__(self, levels: Sequence[SourceLevel], builder: ImportBuilder) -> None:
        self._builder = builder
        self.scenes = {
            x: builder.scene_identity(x.name, x.source_id, x.exported.id if x.exported else "") for x in levels
        }
        """The id and the name of each level's scene."""
        self.ids: dict[SourceObject, str] = {}
        self._objects = {(level.source_id, one.source_id): (level, one) for level in levels for one in level.objects}
        for level in levels:
            self._assign_ids(level)

    def find(self, reference: Reference, level: SourceLevel) -> tuple[SourceLevel, SourceObject] | None:
        return self._objects.get((reference.level or level.source_id, reference.object_id))

    def props(self, values: Mapping[str, Value], level: SourceLevel) -> dict[str, JsonValue]:
        return {name: self._json(value, level) for name, value in values.items()}

    def _json(self, value: Value, level: SourceLevel) -> JsonValue:
        if isinstance(value, Reference):
            if found := self.find(value, level):
                return self.ids[found[1]]
            self._builder.note("Properties that refer to missing objects became null", f"object {value.object_id}")
            return None
        if isinstance(value, list):
            return [self._json(member, level) for member in value]
        return self.props(value, level) if isinstance(value, dict) else value

    def _assign_ids(self, level: SourceLevel) -> None:
        """Places and entities share a namespace.

        Ids from the last import are kept, and then named objects choose first.
        """
        prefix = f"thing:{level.source_id}/"
        earlier_ids = self._builder.earlier_ids
        earlier = {key: value for key, value in earlier_ids.items() if key.startswith(prefix)}
        taken = set(earlier.values())
        # A new object must not take the id of something that was added in the editor.
        if scene := self._builder.project.scenes_by_id().get(self.scenes[level][0]):
            taken.update(scene.model.places, (entity.id for entity in scene.model.entities))
        last_numbers: dict[str, int] = {}  # avoids counting up from 2 for each of thousands of unnamed objects
        for obj in sorted(level.objects, key=lambda obj: not obj.name):
            key = prefix + obj.source_id
            if (free := earlier.pop(key, None)) is None:
                free = stem = wanted_id(obj)
                while free in taken:
                    last_numbers[stem] = last_numbers.get(stem, 1) + 1
                    free = f"{stem}_{last_numbers[stem]}"
                taken.add(free)
            self.ids[obj] = self._builder.remember(key, free)
