"""Resizing a hand-built scene by moving its edges, keeping its contents in place relative to each other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import CellRect, SceneSize
from doorsmith_editor.project.clipboard.fragments import crop_padded
from doorsmith_editor.project.document.commands import Reshape
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.document.naming import counted
from doorsmith_editor.project.edits import shape_edits
from doorsmith_editor.project.edits.action_edits import with_areas_moved
from doorsmith_editor.project.edits.scene_edits import without_exact_sizes
from doorsmith_editor.project.edits.zone_edits import shifted_zone
from doorsmith_editor.project.terrain import terrain_painting


def resize(document: Document, scene: SceneSource, edges: CellRect) -> None:
    """Resize a scene to `edges`, which is relative to its current top left."""
    game = document.project.game.model
    dx, dy = (-edges.left, -edges.top)
    old = scene.dimensions(game)
    if edges == CellRect(0, 0, *old.size):
        return

    def moved(point: tuple[float, float]) -> tuple[float, float]:
        return round(point[0] + dx, 4), round(point[1] + dy, 4)

    model = without_exact_sizes(scene.model, old).changed(size=edges.size)
    dimensions = SceneSize.of(model, game)
    layers = list[Layer]()
    grids = {}

    def resized_layer(layer: Layer) -> tuple[Layer, CellRect]:
        """The layer as it will be, and the part of its present grid that it will hold."""
        if layer.size and any(layer.repeats):  # its size is that of its pattern, which stays whole
            offset = layer.offset[0] + dx * old.tile_size, layer.offset[1] + dy * old.tile_size
            return layer.changed(offset=offset) if dx or dy else layer, CellRect(0, 0, *layer.size)
        cell = old.grid(layer)
        # A layer with a grid of its own moves by whole cells, and its offset takes up the rest.
        left, spare_x = divmod(-dx * old.tile_size, cell[0])
        top, spare_y = divmod(-dy * old.tile_size, cell[1])
        if spare_x or spare_y:
            layer = layer.changed(offset=(layer.offset[0] - spare_x, layer.offset[1] - spare_y))
        if layer.size or spare_x or spare_y:
            reach = zip(dimensions.pixel_size, layer.offset, cell, strict=True)
            layer = layer.changed(size=[max(1, -((offset - pixels) // side)) for pixels, offset, side in reach])
        return layer, CellRect(0, 0, *dimensions.cells(layer)).moved(left, top)

    for layer, span in map(resized_layer, model.layers):
        layers.append(layer)
        grids[layer.id] = TileGrid(crop_padded(scene.grids[layer.id].cells, span), scene.grids[layer.id].tilesets)
    terrains = []
    values = {}
    strips = {}
    for painted in model.terrains:
        layout, span = resized_layer(painted.layout)
        grid = scene.values[painted.id]
        origin = painted.origin[0] - span.left, painted.origin[1] - span.top
        wanted = {"offset": layout.offset, "size": layout.size, "origin": origin}
        terrains.append(painted.changed(**{key: new for key, new in wanted.items() if new != getattr(painted, key)}))
        values[painted.id] = ValueGrid(crop_padded(grid.cells, span), grid.names)
        strips[painted.id] = _moved_sides(
            CellRect(0, 0, *grid.cells.shape[::-1]).moved(-span.left, -span.top), span.size
        )
    fields = {
        "origin": (model.origin[0] + dx, model.origin[1] + dy) if dx or dy else None,
        "parallax_origin": model.parallax_origin and moved(model.parallax_origin),
        "layers": layers,
        "terrains": terrains,
        "places": {name: moved(point) for name, point in model.places.items()},
        "entities": [each if each.anchor else each.changed(pos=moved(each.pos)) for each in model.entities],
        "shapes": shape_edits.shifted(model.shapes, dx, dy),
        "zones": [shifted_zone(zone, edges) for zone in model.zones],
    }
    model = model.changed(**{name: value for name, value in fields.items() if value})
    model = with_areas_moved(model, dx, dy)
    if model.editor and (world := model.editor.world):  # so that it stays put among its neighbours
        corner = world[0] - dx * old.tile_size, world[1] - dy * old.tile_size
        model = model.changed(editor=model.editor.changed(world=corner))
    with document.history.step("Resize the scene"):
        document.history.do(Reshape(scene, model, crop_padded(scene.walls, edges), grids, values))
        for name, terrain in document.project.terrains_by_id().items():
            for strip in strips.get(name, ()):
                terrain_painting.redraw(document, scene, terrain, strip)


@contextmanager
def reporting_losses(document: Document, scene: SceneSource, report: Callable[[str], object]) -> Iterator[None]:
    """Wrap a resize, and report how many cells it cut off and how many entities and places it left outside."""
    before = _painted_cells(scene)
    yield
    model = scene.model
    bounds = CellRect(0, 0, *scene.dimensions(document.project.game.model).size)
    points = [*model.places.values(), *(each.pos for each in model.entities if not each.anchor)]
    sentences = []
    if (lost := before - _painted_cells(scene)) > 0:
        sentences.append(f"That cuts off {counted(lost, 'painted cell')}, which Undo brings back.")
    if outside := sum(not bounds.contains(*point) for point in points):
        sentences.append(f"That leaves {counted(outside, 'thing')} outside the scene, to move in or delete.")
    if sentences:
        report(" ".join(sentences))


def _painted_cells(scene: SceneSource) -> int:
    """Count tiles, walls, terrain values and zone cells. Tiles that a terrain draws are not counted twice."""
    plain = [scene.grids[layer.id].cells for layer in scene.model.layers if not layer.drawn_by]
    values = [grid.cells for grid in scene.values.values()]
    zoned = sum(width * height for zone in scene.model.zones for _, _, width, height in zone.area)
    return zoned + sum(int(np.count_nonzero(cells)) for cells in (scene.walls, *plain, *values))


def _moved_sides(old: CellRect, size: tuple[int, int]) -> list[CellRect]:
    """The strips of a grid of this size that are new, or that lie along an edge that has moved."""
    width, height = size
    sides = (
        (old.left != 0, CellRect(0, 0, max(old.left, 1), height)),
        (old.top != 0, CellRect(0, 0, width, max(old.top, 1))),
        (old.right != width, CellRect(min(old.right, width - 1), 0, width, height)),
        (old.bottom != height, CellRect(0, min(old.bottom, height - 1), width, height)),
    )
    return [strip for has_moved, strip in sides if has_moved]
