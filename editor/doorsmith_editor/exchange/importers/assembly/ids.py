"""The ids that an import's scenes, places and entities get, and values with their references resolved."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from pydantic import JsonValue

from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.source import Reference, SourceLevel, SourceObject, Value
from doorsmith_editor.project.document.naming import slug

_slug = lru_cache(slug)


def wanted_id(thing: SourceObject) -> str:
    """Before it is numbered."""
    return _slug(thing.name, "") or _slug(thing.kind, "object" if thing.size else "point")


class IdTable:
    """Every level and thing of an import."""

    def __init__(self, levels: Sequence[SourceLevel], additions: ImportBuilder) -> None:
        self._additions = additions
        self.scenes = {level: additions.scene_identity(level.name, level.source_id) for level in levels}
        """Id and name."""
        self.ids: dict[SourceObject, str] = {}
        self._things = {(level.source_id, one.source_id): (level, one) for level in levels for one in level.things}
        for level in levels:
            self._give_ids(level)

    def find(self, reference: Reference, level: SourceLevel) -> tuple[SourceLevel, SourceObject] | None:
        return self._things.get((reference.level or level.source_id, reference.thing))

    def props(self, values: Mapping[str, Value], level: SourceLevel) -> dict[str, JsonValue]:
        return {name: self._json(value, level) for name, value in values.items()}

    def _json(self, value: Value, level: SourceLevel) -> JsonValue:
        if isinstance(value, Reference):
            if found := self.find(value, level):
                return self.ids[found[1]]
            self._additions.note("Properties that refer to missing objects became null", f"object {value.thing}")
            return None
        if isinstance(value, list):
            return [self._json(member, level) for member in value]
        return self.props(value, level) if isinstance(value, dict) else value

    def _give_ids(self, level: SourceLevel) -> None:
        """One namespace for places and entities. Those of the last import choose first, then the named ones."""
        prefix, earlier_ids = f"thing:{level.source_id}/", self._additions.earlier_ids
        earlier = {key: value for key, value in earlier_ids.items() if key.startswith(prefix)}
        taken = set(earlier.values())
        # A new object must not take the id of something that was added in the editor.
        if scene := self._additions.project.scenes_by_id().get(self.scenes[level][0]):
            taken.update(scene.model.places, (entity.id for entity in scene.model.entities))
        last_numbers: dict[str, int] = {}  # spares counting up from 2 for each of thousands of unnamed objects
        for thing in sorted(level.things, key=lambda thing: not thing.name):
            key = prefix + thing.source_id
            if (free := earlier.pop(key, None)) is None:
                free = stem = wanted_id(thing)
                while free in taken:
                    last_numbers[stem] = last_numbers.get(stem, 1) + 1
                    free = f"{stem}_{last_numbers[stem]}"
                taken.add(free)
            self.ids[thing] = self._additions.remember(key, free)
