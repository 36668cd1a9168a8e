"""Filling spawn zones with entities. The compiler and the canvas share this, so the preview matches play."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from doorsmith.core.random_source import stable_hash
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import obstructed
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.model.scene.tilemap import Tilemap
from doorsmith.worlds.clearance import MARGIN, Clearance, cell_random, entities_in, weighted_choice
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith.worlds.seeds import seed_in
from doorsmith.worlds.zone_areas import bounds, mask_of


def zone_spawns(
    scene: SceneModel,
    tilemap: Tilemap,
    seed: int,
    archetypes: Mapping[str, Components],
    tilesets: Mapping[str, Tileset],
) -> dict[str, list[Placement]]:
    """The entities that each zone spawns, by zone id, for a scene from `generate_scene`.

    Each cell has its own random number, so editing one part of a zone leaves the rest unchanged.
    """
    spawns: dict[str, list[Placement]] = {}
    occupants = list(scene.entities)
    for zone in scene.zones:
        if zone.id in spawns:
            continue
        spawns[zone.id] = found = list[Placement]()
        weights = [(entry.archetype, entry.weight) for entry in zone.archetypes if entry.archetype in archetypes]
        if not (weights and zone.area):
            continue
        area = bounds(zone.area).expanded(MARGIN).within(*tilemap.dimensions.size)
        clearance = Clearance(area, obstructed(tilemap, tilesets, scene, area), archetypes)
        clearance.avoid(entities_in(occupants, area), scene.places.values())
        ys, xs = np.nonzero(mask_of(zone.area, area))
        free = clearance.free(xs := xs + area.left, ys := ys + area.top)
        xs = xs[free]
        ys = ys[free]
        name = f"zone/{zone.id}/{zone.seed}"
        order = _lowest_indices(cell_random(stable_hash(seed, name), xs, ys), zone.count * 64)
        kinds = cell_random(stable_hash(seed, f"{name}/kind"), xs[order], ys[order])
        for x, y, roll in zip(xs[order].tolist(), ys[order].tolist(), kinds.tolist(), strict=True):
            if clearance.claim(archetype := weighted_choice(weights, roll), (x, y)):
                member = Placement(
                    id=zone.member_id(number := len(found) + 1), archetype=archetype, pos=(x + 0.5, y + 0.5)
                )
                found.append(member.changed(uid=f"{zone.uid}:{number}") if zone.uid else member)
                if len(found) == zone.count:
                    break
        occupants += found
    return spawns


@dataclass
class _SpawnCache:
    inputs: tuple[object, ...] = ()
    spawns: dict[str, list[Placement]] = field(default_factory=dict)


def spawns_in(project: ProjectSource, scene: SceneSource) -> dict[str, list[Placement]]:
    """`zone_spawns` for a scene that is being edited, cached on its source."""
    if not scene.model.zones:
        return {}
    cache: _SpawnCache = scene.derived.setdefault(_SpawnCache, _SpawnCache())
    generated = generate_scene(project, scene)
    seed = seed_in(project, scene)
    tilesets = project.tilesets_by_id()
    inputs = (scene.revision, generated.model, seed, tilesets, [each.model for each in project.archetypes.values()])
    if cache.inputs != inputs:
        cache.inputs = inputs
        cache.spawns = zone_spawns(generated.model, generated.tilemap, seed, project.catalogue().resolved, tilesets)
    return cache.spawns


def is_gated(zone: Zone, scene: SceneModel) -> bool:
    """Whether the zone may stay empty on a visit. If so, its entities are compiled as inactive."""
    return zone.when is not None or (zone.visit == "first" and scene.revisit == "reset")


def with_zones_filled(scene: SceneModel, spawns: Mapping[str, Sequence[Placement]]) -> SceneModel:
    """The scene with its zones' spawns appended as ordinary entities."""
    gated = {zone.id for zone in scene.zones if is_gated(zone, scene)}
    added = [each.changed(active=False) if name in gated else each for name, found in spawns.items() for each in found]
    return scene.changed(entities=[*scene.entities, *added]) if added else scene


def _lowest_indices(roll: np.ndarray, count: int) -> np.ndarray:
    """The indices of about the `count` lowest rolls, lowest first."""
    chosen = np.flatnonzero(roll <= np.partition(roll, count)[count]) if len(roll) > count else np.arange(len(roll))
    return chosen[np.argsort(roll[chosen], kind="stable")]
