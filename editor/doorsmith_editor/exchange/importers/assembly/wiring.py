"""Pointing imported doors at their scenes, and making the places at which they come out."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from doorsmith.model.components.door import Door
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.movement import Body
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith_editor.exchange.importers.assembly.entities import rounded
from doorsmith_editor.exchange.importers.common.source import SourceLevel, SourceObject, Vector
from doorsmith_editor.exchange.importers.common.walkable import WalkableCells
from doorsmith_editor.exchange.importers.links.finder import Link
from doorsmith_editor.project.document.naming import unique_name

_RIM = 0.1
"""How far a door along a scene's edge reaches in, once it is narrowed. A player in the middle of the cell is clear."""


@dataclass
class _Changes:
    places: dict[str, Vector] = field(default_factory=dict)
    doors: dict[str, Door] = field(default_factory=dict)


class DoorWiring:
    """Collects what links change in their scenes. It is the same for this import's scenes and for earlier ones."""

    def __init__(self, models: Mapping[SourceLevel, SceneModel], id_of: Callable[[SourceObject], str]) -> None:
        self._models = models
        self._id_of = id_of
        self._entities = {level: {each.id: each for each in model.entities} for level, model in models.items()}
        self._changes: dict[SourceLevel, _Changes] = defaultdict(_Changes)

    def door_of(self, link: Link) -> Door | None:
        entity = self._entities[link.level].get(self._id_of(link.obj))
        return entity.components.door if entity else None

    def connect(self, link: Link) -> None:
        if link.target:
            door = Door(to=self._models[link.target].id)
            at = self.add_arrival(link.target, link.arrival)
            self._changes[link.level].doors[self._id_of(link.obj)] = door.changed(at=at) if at else door

    def add_arrival(self, level: SourceLevel, arrival: SourceObject | Vector | None) -> str | None:
        """What a door names to come out there. The player comes out beside a door or a barrier, and on all else."""
        if not isinstance(arrival, SourceObject):
            return arrival and self._place(level, f"at_{math.floor(arrival[0])}_{math.floor(arrival[1])}", arrival)
        name = self._id_of(arrival)
        entity = self._entities[level].get(name)
        body = entity.components.body if entity else None
        if entity is None or arrival.exported or entity.components.door or (body and body.stored().get("solid")):
            return name
        return self._place(level, f"at_{name}", arrival.pos)

    def changed_models(self) -> dict[SourceLevel, SceneModel]:
        wired = {level: self._applied(level, changes) for level, changes in self._changes.items()}
        return {level: model for level, model in wired.items() if model != self._models[level]}

    def _place(self, level: SourceLevel, wanted: str, point: Vector) -> str:
        added = self._changes[level].places
        places = self._models[level].places | added
        point = rounded(point)
        same = (name for name, pos in places.items() if name.startswith(wanted) and pos == point)
        name = next(same, None) or unique_name(wanted, [*places, *self._entities[level]], "_")
        added[name] = point
        return name

    def _applied(self, level: SourceLevel, changes: _Changes) -> SceneModel:
        model = self._models[level]
        entities = dict(self._entities[level])
        for name, door in changes.doors.items():
            entities[name] = entities[name].changed(components=Components(door=door).over(entities[name].components))
        sizes = {self._id_of(obj): obj.size or (1.0, 1.0) for obj in level.objects}
        entities |= _narrowed(entities, sizes, level.scene.walls.shape[::-1], changes.places.values())
        if changes.places:
            model = model.changed(places=model.places | changes.places)
        return model.changed(entities=list(entities.values())) if entities else model


def _narrowed(
    entities: Mapping[str, Placement], sizes: Mapping[str, Vector], scene: tuple[int, ...], arrivals: Collection[Vector]
) -> dict[str, Placement]:
    """The touch doors along each edge where the player arrives on one, cut down to a rim.

    Otherwise a step along that edge would enter the next door, and a step back out would enter none.
    """
    narrowed: dict[str, Placement] = {}
    doors = [x for x in entities.values() if x.id in sizes and x.components.door and x.components.door.on == "touch"]
    for axis, far in ((0, False), (0, True), (1, False), (1, True)):
        middle = scene[axis] - 0.5 if far else 0.5
        along = [x for x in doors if x.pos[axis] == middle and sizes[x.id][axis] == 1 and x.id not in narrowed]
        on_the_rim = [at[1 - axis] for at in arrivals if abs(at[axis] - middle) < 0.5]
        if any(abs(at - x.pos[1 - axis]) < sizes[x.id][1 - axis] / 2 for x in along for at in on_the_rim):
            for each in along:
                pos, size = list(each.pos), list(sizes[each.id])
                pos[axis], size[axis] = round(scene[axis] - _RIM / 2 if far else _RIM / 2, 5), _RIM
                parts = Components(body=Body(size=(size[0], size[1]))).over(each.components)
                narrowed[each.id] = each.changed(pos=pos, components=parts)
    return narrowed


def facing_free_ground(door: Placement, size: Vector, cells: WalkableCells, from_the_side: bool) -> Placement:
    """Turn a door towards free ground, since an arriving player comes out on the side that it faces."""
    sides: list[Facing] = ["south", "east", "west", "north"]
    beside = {
        side: [
            at + step * (length / 2 + 0.5) for at, step, length in zip(door.pos, DIRECTIONS[side], size, strict=True)
        ]
        for side in sides
    }
    free = [side for side in sides if cells.is_open(*beside[side])]
    if from_the_side and size[1] >= size[0]:
        # Under an upright door there is a platform to fall through, and beside it there may be a drop.
        below = math.floor(door.pos[1] + size[1] / 2 + 0.1)
        footing = cells.footing[max(below, 0) : max(below + 1, 0)]
        free.sort(key=lambda side: (side in ("south", "north"), not footing[:, int(beside[side][0])].any()))
    return door.changed(facing=free[0]) if free and free[0] != door.facing else door
