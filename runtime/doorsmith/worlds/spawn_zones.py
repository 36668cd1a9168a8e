"""What a scene's spawn zones hold. The compiler and the canvas both ask here, so the preview is what is played."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from doorsmith.core.random_source import stable_hash
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.spawn_zones import Block, Zone
from doorsmith.model.scene.tilemap import CellRect, Mask, Tilemap
from doorsmith.worlds.clearance import MARGIN, Clearance, cell_random, entities_in, weighted_choice
from doorsmith.worlds.generated_scene import generate_scene
from doorsmith.worlds.seeds import seed_in


def zone_spawns(
    scene: SceneModel,
    terrain: Tilemap,
    seed: int,
    archetypes: Mapping[str, Components],
    tilesets: Mapping[str, Tileset],
) -> dict[str, list[Placement]]:
    """By zone, for a grown scene. Each cell has its own luck, so a change in one part of a zone spares the rest."""
    spawns: dict[str, list[Placement]] = {}
    standing = list(scene.entities)
    for zone in scene.zones:
        if zone.id in spawns:
            continue
        spawns[zone.id] = found = list[Placement]()
        mix = [(entry.archetype, entry.weight) for entry in zone.archetypes if entry.archetype in archetypes]
        if not (mix and zone.area):
            continue
        area = bounds(zone.area).grown(MARGIN).within(*terrain.dimensions.size)
        room = Clearance(area, terrain.blocked(tilesets, area), archetypes)
        room.avoid(entities_in(standing, area), scene.places.values())
        ys, xs = np.nonzero(mask_of(zone.area, area))
        free = room.free(xs := xs + area.left, ys := ys + area.top)
        xs, ys, name = xs[free], ys[free], f"zone/{zone.id}/{zone.seed}"
        order = _luckiest(cell_random(stable_hash(seed, name), xs, ys), zone.count * 64)
        kinds = cell_random(stable_hash(seed, f"{name}/kind"), xs[order], ys[order])
        for x, y, luck in zip(xs[order].tolist(), ys[order].tolist(), kinds.tolist(), strict=True):
            if room.claim(archetype := weighted_choice(mix, luck), (x, y)):
                member = Placement(
                    id=zone.member_id(number := len(found) + 1), archetype=archetype, pos=(x + 0.5, y + 0.5)
                )
                found.append(member.changed(uid=f"{zone.uid}:{number}") if zone.uid else member)
                if len(found) == zone.count:
                    break
        standing += found
    return spawns


@dataclass
class _Memory:
    inputs: tuple[object, ...] = ()
    spawns: dict[str, list[Placement]] = field(default_factory=dict)


def spawns_in(project: ProjectSource, scene: SceneSource) -> dict[str, list[Placement]]:
    """`zone_spawns` for a scene that is being edited. Quick to call again."""
    if not scene.model.zones:
        return {}
    memory: _Memory = scene.derived.setdefault(_Memory, _Memory())
    whole, seed, tilesets = generate_scene(project, scene), seed_in(project, scene), project.tilesets_by_id()
    inputs = (scene.revision, whole.model, seed, tilesets, [each.model for each in project.archetypes.values()])
    if memory.inputs != inputs:
        memory.inputs = inputs
        memory.spawns = zone_spawns(whole.model, whole.terrain, seed, project.catalogue().resolved, tilesets)
    return memory.spawns


def is_gated(zone: Zone, scene: SceneModel) -> bool:
    """Whether it may stay empty on a visit for which its things are built. They are then built switched off."""
    return zone.when is not None or (zone.visit == "first" and scene.revisit == "reset")


def with_zones_filled(scene: SceneModel, spawns: Mapping[str, Sequence[Placement]]) -> SceneModel:
    """With what the zones spawn as ordinary entities, after the others."""
    gated = {zone.id for zone in scene.zones if is_gated(zone, scene)}
    added = [each.changed(active=False) if name in gated else each for name, found in spawns.items() for each in found]
    return scene.changed(entities=[*scene.entities, *added]) if added else scene


def bounds(blocks: Sequence[Block]) -> CellRect:
    """Of one block or more."""
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in blocks), strict=True)
    return CellRect(min(lefts), min(tops), max(rights), max(bottoms))


def mask_of(blocks: Sequence[Block], area: CellRect) -> Mask:
    """Which of an area's cells the blocks cover."""
    mask = np.zeros(area.size[::-1], np.bool_)
    for x, y, width, height in blocks:
        mask[CellRect(x, y, x + width, y + height).moved(-area.left, -area.top).within(*area.size).slices] = True
    return mask


def blocks_of(mask: Mask, left: int, top: int) -> list[Block]:
    """The reverse of `mask_of`: each row's runs, joined to equal runs in the rows below."""
    blocks: list[list[int]] = []
    growing: dict[tuple[int, int], list[int]] = {}
    for y, row in enumerate(mask):
        edges = np.flatnonzero(np.diff(row, prepend=False, append=False)).tolist()
        above, growing = growing, {}
        for run in zip(edges[::2], edges[1::2], strict=True):
            if run not in above:
                blocks.append([left + run[0], top + y, run[1] - run[0], 0])
            growing[run] = above.get(run) or blocks[-1]
            growing[run][3] += 1
    return [(x, y, width, height) for x, y, width, height in blocks]


def _luckiest(luck: np.ndarray, most: int) -> np.ndarray:
    chosen = np.flatnonzero(luck <= np.partition(luck, most)[most]) if len(luck) > most else np.arange(len(luck))
    return chosen[np.argsort(luck[chosen], kind="stable")]
