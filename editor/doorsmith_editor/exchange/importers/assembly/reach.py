"""Which scenes can be walked to from which, going by walls and doors. Locks, jumps and creatures are left aside."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Placement
from doorsmith.model.entities.archetypes import ArchetypeCatalogue
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith_editor.exchange.importers.common.source import Vector
from doorsmith_editor.exchange.importers.common.spawn_point import nearest_cell
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells

_Region = tuple[SceneSource, int]
_REACH = 0.3
"""How far outside a door the cells are from which it can be touched or used."""


class SceneReach:
    """A graph of the scenes' connected areas, joined by doors."""

    def __init__(
        self,
        scenes: Sequence[SceneSource],
        catalogue: ArchetypeCatalogue,
        cells: Callable[[SceneSource], WalkableCells],
    ) -> None:
        self._catalogue = catalogue
        self._cells = cells
        self._by_id = {scene.model.id: scene for scene in scenes}
        self._exits: dict[_Region, list[tuple[SceneSource, str | None]]] = defaultdict(list)
        self.arrivals: dict[SceneSource, list[Vector]] = defaultdict(list)
        """Where the player comes out, once for each door that says."""
        self._region_of = cache(self._arrival_region)
        for scene in scenes:
            for entity, door in self.doors(scene):
                if target := self._by_id.get(door.to or ""):
                    for region in self._regions_around(scene, entity):
                        self._exits[scene, region].append((target, door.at))
                    if point := self._point(target, door.at):
                        self.arrivals[target].append(point)

    def doors(self, scene: SceneSource) -> Iterator[tuple[Placement, Door]]:
        kinds = {name for name, components in self._catalogue.resolved.items() if components.door}
        for entity in scene.model.entities:
            if entity.archetype in kinds or entity.components.door:
                yield entity, self._catalogue.components(entity).door or Door()

    def area_of(self, scene: SceneSource, entity: Placement, margin: Vector = (0, 0)) -> CellRect:
        """The cells that an entity's body reaches into, when it is grown by a margin."""
        body = self._catalogue.components(entity).body
        halves = [side / 2 + extra for side, extra in zip(body.size if body else (1, 1), margin, strict=True)]
        first = (math.floor(at - half + 1e-6) for at, half in zip(entity.pos, halves, strict=True))
        last = (math.ceil(at + half - 1e-6) for at, half in zip(entity.pos, halves, strict=True))
        return CellRect(*first, *last).within(*scene.walls.shape[::-1])

    def main_region(self, scene: SceneSource) -> int | None:
        """The area of a scene that leads to the most scenes, and of those has the most ways in and out."""
        uses = Counter({region: len(exits) for (owner, region), exits in self._exits.items() if owner is scene})
        uses.update(self._region_at(scene, point) for point in self.arrivals[scene])
        if len(uses) < 2:
            return next(iter(uses), None)
        return max(uses, key=lambda region: (len(self._spread((scene, region))), uses[region]))

    def reached_from(self, scene: SceneSource) -> set[SceneSource]:
        """From its spawn."""
        return self._spread((scene, self._region_of(scene, None))) if self._exits else {scene}

    def forget_spawns(self) -> None:
        """Call it after giving scenes their spawns."""
        self._region_of.cache_clear()

    def _spread(self, start: _Region) -> set[SceneSource]:
        seen = {start}
        queue = [start]
        for region in queue:
            for scene, at in self._exits.get(region, ()):
                if (there := (scene, self._region_of(scene, at))) not in seen:
                    seen.add(there)
                    queue.append(there)
        return {scene for scene, _ in seen}

    def _regions_around(self, scene: SceneSource, entity: Placement) -> set[int]:
        regions = self._cells(scene).regions
        near = [regions[self.area_of(scene, entity, margin).slices].ravel() for margin in ((_REACH, 0), (0, _REACH))]
        return set(np.concatenate(near).tolist()) - {0}

    def _point(self, scene: SceneSource, name: str | None) -> Vector | None:
        if name is None or (entity := scene.entity(name)) is None:
            return scene.model.places.get(name or "")
        parts = self._catalogue.components(entity)
        if parts.door and parts.door.edge:
            return entity.pos
        (dx, dy), (width, height) = DIRECTIONS[entity.facing], parts.body.size if parts.body else (0, 0)
        return entity.pos[0] + dx * (width / 2 + 0.4), entity.pos[1] + dy * (height / 2 + 0.4)

    def _arrival_region(self, scene: SceneSource, name: str | None) -> int:
        height, width = scene.walls.shape
        point = self._point(scene, name) or self._point(scene, scene.model.spawn)
        return self._region_at(scene, point or (width / 2, height / 2))

    def _region_at(self, scene: SceneSource, point: Vector) -> int:
        cells = self._cells(scene)
        free = point if cells.is_open(*point) else nearest_cell(cells.open, point)
        return int(cells.regions[int(free[1]), int(free[0])]) if free else 0
