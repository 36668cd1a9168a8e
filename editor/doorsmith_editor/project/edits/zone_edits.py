"""Edits of spawn zones."""

import math
from collections.abc import Hashable, Sequence

from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.spawn_zones import Zone, ZoneEntry
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.worlds.zone_areas import blocks_of, bounds, mask_of
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.document.naming import unique_name
from doorsmith_editor.project.document.uids import renamed
from doorsmith_editor.project.painting.cell_shapes import Cell, Shape, inside


def add_zone(document: Document, scene: SceneSource, weights: Sequence[tuple[str, int]] = ()) -> Zone:
    zone = Zone(id=unique_name("zone", (each.id for each in scene.model.zones), "_"))
    if weights:
        zone = zone.changed(archetypes=[ZoneEntry(archetype=name, weight=weight) for name, weight in weights])
    document.set_model(scene, scene.model.changed(zones=[*scene.model.zones, zone]), "Add spawn zone")
    return zone


def set_zone(document: Document, scene: SceneSource, old: str, zone: Zone, label: str, merge: Hashable = None) -> None:
    zones = scene.model.zones
    if zone.id != old and any(each.id == zone.id for each in zones):
        raise EditError(f"{scene.model.title} already has a zone named “{zone.id}”.")
    fills_once = any(each.id == old and each.visit == "first" for each in zones)
    if fills_once and zone.visit == "every" and "varies" not in zone.model_fields_set:
        zone = zone.changed(varies=True)
    if zone.id != old:
        zone = renamed(zone.changed(id=old), zone.id, zones)
    document.set_model(scene, _with_zones(scene, [zone if each.id == old else each for each in zones]), label, merge)


def delete_zone(document: Document, scene: SceneSource, zone_id: str) -> None:
    zones = [each for each in scene.model.zones if each.id != zone_id]
    document.set_model(scene, _with_zones(scene, zones), "Delete spawn zone")


def paint_zone(document: Document, scene: SceneSource, zone: Zone, shape: Shape, within: bool) -> None:
    """Add cells to a zone, or remove them if `within` is false."""
    ys, xs = inside(shape, scene.walls.shape)
    if not len(ys):
        return
    left, top = int(xs.min()), int(ys.min())
    area = bounds([*zone.area, (left, top, int(xs.max()) + 1 - left, int(ys.max()) + 1 - top)])
    mask = mask_of(zone.area, area)
    cells = (ys - area.top, xs - area.left)
    if (mask[cells] != within).any():
        mask[cells] = within
        set_zone(document, scene, zone.id, zone.changed(area=blocks_of(mask, area.left, area.top)), "Paint spawn zone")


def shifted_zone(zone: Zone, edges: CellRect) -> Zone:
    """The zone moved and clipped for a scene that is resized to `edges`."""
    parts = (bounds([block]).moved(-edges.left, -edges.top).within(*edges.size) for block in zone.area)
    return zone.changed(area=[(part.left, part.top, *part.size) for part in parts if all(part.size)])


def zones_in(scene: SceneSource, area: CellRect) -> list[Zone]:
    """The parts of the scene's zones that lie in an area, relative to its corner, each with its share of the count."""
    parts = ((zone, shifted_zone(zone, area)) for zone in scene.model.zones)
    return [
        part if _size(part) == _size(zone) else part.changed(count=math.ceil(zone.count * _size(part) / _size(zone)))
        for zone, part in parts
        if part.area
    ]


def clear_zones(document: Document, scene: SceneSource, area: CellRect) -> None:
    """Take an area out of every zone. A zone that lay wholly in it is deleted."""
    for part in zones_in(scene, area):
        zone = next(each for each in scene.model.zones if each.id == part.id)
        if _size(part) == _size(zone):
            delete_zone(document, scene, zone.id)
        else:
            paint_zone(document, scene, zone, _cells(part, area[:2]), within=False)


def put_zones(document: Document, scene: SceneSource, zones: Sequence[Zone], corner: Cell) -> None:
    """Put down zones from `zones_in`. One whose id the scene has joins that zone."""
    seen_from_corner = CellRect(0, 0, *scene.walls.shape[::-1]).moved(-corner[0], -corner[1])
    for zone in zones:
        if own := next((each for each in scene.model.zones if each.id == zone.id), None):
            paint_zone(document, scene, own, _cells(zone, corner), within=True)
        elif (moved := shifted_zone(zone, seen_from_corner)).area:
            set_zones(document, scene, [*scene.model.zones, moved], "Add spawn zone")


def as_new_zones(scene: SceneSource, zones: Sequence[Zone]) -> list[Zone]:
    """Copies with ids that are free in the scene."""
    copies: list[Zone] = []
    for zone in zones:
        name = unique_name(zone.id[:170], (each.id for each in (*scene.model.zones, *copies)), "_")
        copies.append(zone.without("uid").changed(id=name))
    return copies


def set_zones(document: Document, scene: SceneSource, zones: Sequence[Zone], label: str) -> None:
    if tuple(zones) != scene.model.zones:
        document.set_model(scene, _with_zones(scene, zones), label)


def _size(zone: Zone) -> int:
    return sum(width * height for _, _, width, height in zone.area)


def _cells(zone: Zone, corner: Cell) -> Shape:
    area = bounds(zone.area)
    ys, xs = mask_of(zone.area, area).nonzero()
    return ys + area.top + corner[1], xs + area.left + corner[0]


def _with_zones(scene: SceneSource, zones: Sequence[Zone]) -> SceneModel:
    return scene.model.changed(zones=zones) if zones else scene.model.without("zones")
