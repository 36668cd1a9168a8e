"""Pasting a fragment into a scene, completely or not at all."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from doorsmith.model.components.entity import Placement
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.shapes import SceneShape
from doorsmith.model.map.tiles import MAX_SLOT, SLOT_SHIFT, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.spawn_zones import Zone
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.clipboard.duplicate import paste_entities
from doorsmith_editor.project.clipboard.fragments import area_of, cells_under, hand_painted, moved_point
from doorsmith_editor.project.document.commands import PaintCells, PaintValues
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import entity_edits, shape_edits, zone_edits
from doorsmith_editor.project.edits.scene_edits import set_scene
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.painting.cell_shapes import Cell, Shape
from doorsmith_editor.project.terrain import terrain_painting


class PasteResult(NamedTuple):
    """What a paste added, and how to restore what it covered."""

    fragment: SceneSource
    names: list[str]
    """The names that its entities and places have in the scene."""
    covered: list[PaintCells | PaintValues]
    """Commands that put back the cells that were there before, in order."""
    scene: SceneSource
    shapes: tuple[SceneShape, ...]
    zones: tuple[Zone, ...]
    """Both are those that the scene had before."""


def paste_fragment(
    document: Document, scene: SceneSource, fragment: SceneSource, corner: Cell, label: str, clip: bool = False
) -> PasteResult:
    """Paste with the top left at `corner`. Raises `EditError` if part does not fit, unless `clip` drops that part."""
    if fragment.model.zones:
        copies = zone_edits.as_new_zones(scene, fragment.model.zones)
        fragment = replace(fragment, model=fragment.model.changed(zones=copies), derived={})
    model = fragment.model
    bounds = area_of(scene)
    entities = [each.changed(pos=moved_point(each.pos, *corner)) for each in model.entities]
    places = {name: moved_point(point, *corner) for name, point in model.places.items()}
    if clip:
        entities = [each for each in entities if bounds.contains(*each.pos)]
        places = {name: point for name, point in places.items() if bounds.contains(*point)}
    before = scene.model
    with document.history.step(label):
        covered = _paste_cells(document, scene, fragment, corner, clip)
        names = paste_entities(document, scene, entities, places, model.id, label) if entities or places else []
    return PasteResult(fragment, names, covered, scene, before.shapes, before.zones)


def move_fragment(document: Document, scene: SceneSource, fragment: SceneSource, corner: Cell) -> PasteResult:
    """Put down a fragment that was lifted from this scene. Its entities and places are moved, not copied.

    Raises `EditError` if any of it has no room.
    """
    targets = {name: moved_point(point, *corner) for name, point in entity_edits.positions(fragment).items()}
    lifted = {each.id: each for each in fragment.model.entities}
    before = scene.model
    with document.history.step("Move"):
        covered = _paste_cells(document, scene, fragment, corner, clip=False)
        entity_edits.move_in_scene(document, scene, targets, all_places(document.project, scene))
        turned = ((each, _turned_like(each, lifted[each.id])) for each in scene.model.entities if each.id in lifted)
        if changed := [new for old, new in turned if new is not old]:
            entity_edits.set_entities(document, scene, changed, "Turn")
    return PasteResult(fragment, list(targets), covered, scene, before.shapes, before.zones)


def _turned_like(entity: Placement, lifted: Placement) -> Placement:
    """With all that a flip or a turn changes, but for its position."""
    for name in ("path", "spring"):
        if (part := getattr(lifted.components, name)) != getattr(entity.components, name):
            entity = entity.changed(components=entity.components.changed(**{name: part}))
    return entity if entity.facing == lifted.facing else entity.changed(facing=lifted.facing)


def restore_covered(document: Document, pasted: PasteResult) -> None:
    """Remove a pasted fragment's cells and restore those it covered. The scene must not have been edited since."""
    with document.history.step("Move"):
        for command in pasted.covered:
            document.history.do(replace(command))
        shape_edits.set_shapes(document, pasted.scene, pasted.shapes, "Move")
        zone_edits.set_zones(document, pasted.scene, pasted.zones, "Move")


def _paste_cells(
    document: Document, scene: SceneSource, fragment: SceneSource, corner: Cell, clip: bool
) -> list[PaintCells | PaintValues]:
    """Paste the non-empty cells. Each layer goes to the scene's layer of the same id, or name, or to a new one."""
    terrains = document.project.terrains_by_id()
    dimensions = scene.dimensions(document.project.game.model)
    area = area_of(fragment, corner)
    if not clip and area.within(*dimensions.size) != area:
        sizes = (*area.size, *dimensions.size)
        raise EditError("There is no room for {} × {} cells here. The scene is {} × {}.".format(*sizes))

    def placed(shape: Shape, layer: Layer) -> Shape:
        span = cells_under(dimensions, layer, area)
        ys, xs = shape[0] + span.top, shape[1] + span.left
        if not clip and len(cell_shapes.inside((ys, xs), dimensions.cells(layer)[::-1])[0]) < len(ys):
            raise EditError(f"The layer {layer.title} does not reach there, so some of its tiles would be lost.")
        return ys, xs

    with document.history.recording() as commands:
        for name in (name for name in fragment.values if name in terrains):
            layout = terrain_painting.painted_in(scene, terrains[name], dimensions).layout
            values = fragment.values[name]
            for code, value in enumerate(values.names, 1):
                ys, xs = np.nonzero(values.cells == code)
                terrain_painting.paint_value(document, scene, terrains[name], placed((ys, xs), layout), value)
        used = {layer.id for layer in fragment.model.layers}
        for layer in fragment.model.layers:
            source = fragment.grids[layer.id]
            if layer.drawn_by and layer.drawn_by[0] in terrains:
                # The rules have already redrawn the other tiles to match their new neighbours.
                source = TileGrid(hand_painted(document, layer, source), source.tilesets)
                if not source.cells.any():
                    continue
                if layer.id not in scene.grids:
                    layer = layer.without("drawn_by").changed(id=f"{layer.id[:190]}:by_hand")
            target = _layer_for(document, scene, layer, used)
            used.add(target.id)
            ys, xs = np.nonzero(source.cells)
            slots = np.array([0, *map(scene.grids[target.id].slot, source.tilesets)], np.uint32)
            codes = source.cells[ys, xs]
            codes = codes & ~np.uint32(MAX_SLOT << SLOT_SHIFT) | slots[codes >> SLOT_SHIFT & MAX_SLOT] << SLOT_SHIFT
            tile_painting.paint_codes(document, scene, target.id, placed((ys, xs), target), codes)
        ys, xs = np.nonzero(fragment.walls)
        tile_painting.paint_walls(document, scene, (ys + corner[1], xs + corner[0]), True)
    shape_edits.add_shapes(document, scene, shape_edits.shifted(fragment.model.shapes, *corner))
    zone_edits.put_zones(document, scene, fragment.model.zones, corner)
    # A command that has been done holds the cells that it replaced.
    return [replace(each) for each in reversed(commands) if isinstance(each, PaintCells | PaintValues)]


def _layer_for(document: Document, scene: SceneSource, wanted: Layer, used: Collection[str]) -> Layer:
    """The scene's layer to paste `wanted` into.

    Those in `used` receive other layers, and so are not matched by name.
    """
    layers = scene.model.layers
    found = [each for each in layers if each.id == wanted.id]
    found = found or [each for each in layers if each.title == wanted.title and each.id not in used]
    if found and found[0].locked:
        raise EditError(f"The layer {found[0].title} is locked. Unlock it to put tiles on it.")
    if not found:
        found = [wanted.without("size")]
        set_scene(document, scene, scene.model.changed(layers=[*layers, *found]), "Add layer")
    return found[0]
