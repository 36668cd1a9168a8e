"""Setting a piece down in a scene, whole or not at all."""

from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import MAX_SLOT, SLOT_SHIFT, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.clipboard.duplicate import paste_entities
from doorsmith_editor.project.clipboard.fragments import area_of, cells_under, hand_painted, moved_point
from doorsmith_editor.project.document.commands import PaintCells, PaintValues
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.edits.scene_edits import set_scene
from doorsmith_editor.project.painting import tile_painting
from doorsmith_editor.project.painting.tile_painting import Cell, Shape
from doorsmith_editor.project.terrain import terrain_painting


class PasteResult(NamedTuple):
    piece: SceneSource
    names: list[str]
    """Of its entities and places in the scene."""
    covered: list[PaintCells | PaintValues]
    """Commands that put back the cells that were there before, in order."""


def paste_fragment(
    document: Document, scene: SceneSource, piece: SceneSource, corner: Cell, label: str, clip: bool = False
) -> PasteResult:
    """Raises `EditError` if any of it has no room, unless `clip` says to leave that part out."""
    model, whole = piece.model, area_of(scene)
    entities = [each.changed(pos=moved_point(each.pos, *corner)) for each in model.entities]
    places = {name: moved_point(point, *corner) for name, point in model.places.items()}
    if clip:
        entities = [each for each in entities if whole.holds(*each.pos)]
        places = {name: point for name, point in places.items() if whole.holds(*point)}
    with document.history.step(label):
        covered = _paste_cells(document, scene, piece, corner, clip)
        names = paste_entities(document, scene, entities, places, model.id, label) if entities or places else []
    return PasteResult(piece, names, covered)


def move_fragment(document: Document, scene: SceneSource, piece: SceneSource, corner: Cell) -> PasteResult:
    """Set down a piece of this scene whose cells were cleared. Its entities and places are moved, not made anew.

    Raises `EditError` if any of it has no room.
    """
    targets = {name: moved_point(point, *corner) for name, point in entity_edits.positions(piece).items()}
    facings = {each.id: each.facing for each in piece.model.entities}
    with document.history.step("Move"):
        covered = _paste_cells(document, scene, piece, corner, clip=False)
        entity_edits.move_in_scene(document, scene, targets, all_places(document.project, scene))
        wrong = [each for each in scene.model.entities if facings.get(each.id, each.facing) != each.facing]
        if wrong:
            entity_edits.set_entities(
                document, scene, [each.changed(facing=facings[each.id]) for each in wrong], "Turn"
            )
    return PasteResult(piece, list(targets), covered)


def restore_covered(document: Document, pasted: PasteResult) -> None:
    """Take a piece's cells away again, and show what they covered. The scene must not have been edited since."""
    with document.history.step("Move"):
        for command in pasted.covered:
            document.history.do(replace(command))


def _paste_cells(
    document: Document, scene: SceneSource, piece: SceneSource, corner: Cell, clip: bool
) -> list[PaintCells | PaintValues]:
    """Empty cells paint nothing. Each layer goes to the scene's of its id, or else its name, or else to a new one."""
    terrains, dimensions = document.project.terrains_by_id(), scene.dimensions(document.project.game.model)
    area = area_of(piece, corner)
    if not clip and area.within(*dimensions.size) != area:
        sizes = (*area.size, *dimensions.size)
        raise EditError("There is no room for {} × {} cells here. The scene is {} × {}.".format(*sizes))

    def placed(shape: Shape, layer: Layer) -> Shape:
        span = cells_under(dimensions, layer, area)
        ys, xs = shape[0] + span.top, shape[1] + span.left
        if not clip and len(tile_painting.inside((ys, xs), dimensions.cells(layer)[::-1])[0]) < len(ys):
            raise EditError(f"The layer {layer.title} does not reach there, so some of its tiles would be lost.")
        return ys, xs

    with document.history.recording() as commands:
        for name in (name for name in piece.values if name in terrains):
            layout, values = terrain_painting.painted_in(scene, terrains[name], dimensions).layout, piece.values[name]
            for code, value in enumerate(values.names, 1):
                ys, xs = np.nonzero(values.cells == code)
                terrain_painting.paint_value(document, scene, terrains[name], placed((ys, xs), layout), value)
        used = {layer.id for layer in piece.model.layers}
        for layer in piece.model.layers:
            source = piece.grids[layer.id]
            if layer.drawn_by and layer.drawn_by[0] in terrains:
                # The rules have drawn the rest anew, to suit its new neighbours.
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
        ys, xs = np.nonzero(piece.walls)
        tile_painting.paint_walls(document, scene, (ys + corner[1], xs + corner[0]), True)
    # A command that has been done holds the cells that it replaced.
    return [replace(each) for each in reversed(commands) if isinstance(each, PaintCells | PaintValues)]


def _layer_for(document: Document, scene: SceneSource, wanted: Layer, used: Collection[str]) -> Layer:
    """`used` are the layers that the piece's other layers go to. Sharing one would overwrite their tiles."""
    layers = scene.model.layers
    found = [each for each in layers if each.id == wanted.id]
    found = found or [each for each in layers if each.title == wanted.title and each.id not in used]
    if found and found[0].locked:
        raise EditError(f"The layer {found[0].title} is locked. Unlock it to put tiles on it.")
    if not found:
        found = [wanted.without("size")]
        set_scene(document, scene, scene.model.changed(layers=[*layers, *found]), "Add layer")
    return found[0]
