"""New places for the things of a spawn zone that varies."""

from collections.abc import Mapping

from doorsmith.core.random_source import RandomSource
from doorsmith.model.components.entity import Components
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.scene.geometry import obstructed
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.model.scene.tilemap import Tilemap
from doorsmith.model.schema.base import DIRECTIONS, Point
from doorsmith.worlds.clearance import MARGIN, Cell, Clearance, entities_in
from doorsmith.worlds.zone_areas import bounds, mask_of

_LEGS = 8
_TRIES = 3
_STEPS = tuple(DIRECTIONS.values())


def varied_positions(
    zone: Zone,
    scene: SceneModel,
    tilemap: Tilemap,
    seed: int,
    archetypes: Mapping[str, Components],
    tilesets: Mapping[str, Tileset],
) -> dict[str, Point]:
    """Where a zone's things stand on one visit, by their ids, in a compiled scene. One left out stays as compiled.

    Each takes a random walk over the zone's free cells, so it never ends on the other side of a wall or a gate.
    """
    area = bounds(zone.area).expanded(MARGIN).within(*tilemap.dimensions.size)
    members = [each for each in scene.entities if zone.owns(each.id)]
    clearance = Clearance(area, obstructed(tilemap, tilesets, scene, area), archetypes)
    clearance.avoid(
        (each for each in entities_in(scene.entities, area) if not zone.owns(each.id)), scene.places.values()
    )
    ys, xs = mask_of(zone.area, area).nonzero()
    free = clearance.free(xs := xs + area.left, ys := ys + area.top)
    open_cells = set(zip(xs[free].tolist(), ys[free].tolist(), strict=True))
    clearance.avoid(members, ())  # so that one which finds no new place can keep its own
    random = RandomSource(seed)
    positions = {}
    for member in members:
        cell = int(member.pos[0]), int(member.pos[1])
        for _ in range(_TRIES):
            cell = _walk(cell, open_cells, random)
            if member.archetype and clearance.claim(member.archetype, cell):
                positions[member.id] = (cell[0] + 0.5, cell[1] + 0.5)
                break
    return positions


def _walk(start: Cell, open_cells: set[Cell], random: RandomSource) -> Cell:
    x, y = start
    for _ in range(_LEGS):
        dx, dy = random.choice(_STEPS)
        for _ in range(random.randint(1, _LEGS)):
            if (x + dx, y + dy) not in open_cells:
                break
            x, y = x + dx, y + dy
    return x, y
