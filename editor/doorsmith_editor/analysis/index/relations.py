"""Which entities act on which, within a scene and across scenes."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice, product
from typing import NamedTuple
from weakref import WeakKeyDictionary

from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.analysis.index.mentions import Mention, mentions_by_entity
from doorsmith_editor.analysis.index.project_index import ProjectIndex

_MOST_PAIRS = 200
"""For one latch or item, which many entities may both set and read."""

Named = tuple[SceneSource, str]
"""An entity or a place."""


class Relation(NamedTuple):
    """From a switch to what follows it, from an item to what needs it, or from an entity to what it names."""

    start: Named
    end: Named
    mention: Mention

    @property
    def holder(self) -> Named:
        """The entity whose field `mention` is in."""
        return self.start if self.mention.kind == "target" else self.end


class RelationIndex:
    """Finds relations on demand, and reads a scene again only when its entities or its rules have changed."""

    def __init__(self, project_index: ProjectIndex) -> None:
        self._index = project_index
        self._cache: WeakKeyDictionary[SceneSource, tuple[list[object], dict[str, list[Mention]]]] = WeakKeyDictionary()

    def in_scene(self, scene: SceneSource) -> list[Relation]:
        """All by latch or by name that have an end in the scene."""
        mentions = self._mentions(scene)
        named = [
            Relation((scene, name), (scene, each.name), each)
            for name, found in mentions.items()
            for each in found
            if each.kind == "target" and each.name != name
        ]
        latches = {each.name for found in mentions.values() for each in found if each.kind == "latch"}
        return [*named, *self._through("latch", latches, scene)]

    def by_item(self, scene: SceneSource, name: str) -> list[Relation]:
        """Between an entity and what needs the item that it gives, or gives the item that it needs."""
        items = {each.name for each in self._mentions(scene).get(name, ()) if each.kind == "item"}
        return list(self._through("item", items, scene, name))

    def _through(
        self, kind: str, names: Collection[str], scene: SceneSource, only: str | None = None
    ) -> Iterator[Relation]:
        ends: dict[tuple[str, bool], list[tuple[Named, Mention]]] = defaultdict(list)
        for other in self._scenes_that_name(kind, names):
            for entity, found in self._mentions(other).items():
                for each in found:
                    if each.kind == kind and each.name in names:
                        ends[each.name, each.writes].append(((other, entity), each))

        def is_here(end: tuple[Named, Mention]) -> bool:
            return end[0][0] is scene and only in (None, end[0][1])

        for name in sorted(names):
            writers, readers = ends[name, True], ends[name, False]
            pairs = [
                *islice(product(filter(is_here, writers), readers), _MOST_PAIRS),
                *islice(
                    product((each for each in writers if not is_here(each)), filter(is_here, readers)), _MOST_PAIRS
                ),
            ]
            yield from (Relation(start, end, mention) for (start, _), (end, mention) in pairs if start != end)

    def _scenes_that_name(self, kind: str, names: Collection[str]) -> Iterator[SceneSource]:
        for scene, file_index in self._index.scenes.items() if names else ():
            is_read = any(use.kind == kind and use.name in names for use in file_index.references)
            if is_read or any(each == kind and name in names for each, name in file_index.provided):
                yield scene

    def _mentions(self, scene: SceneSource) -> dict[str, list[Mention]]:
        index = self._index
        model = scene.model
        places = all_places(index.project, scene).keys()
        inputs = [model.id, model.entities, places, model.rules, index.catalogue, index.scripts.revision]
        if scene not in self._cache or self._cache[scene][0] != inputs:
            self._cache[scene] = inputs, mentions_by_entity(model, places, index.catalogue, index.scripts)
        return self._cache[scene][1]
