"""Fragments: rectangles of a scene that are copied, moved, rotated or saved as stamps. Each is a small scene."""

import math
from collections.abc import Collection, Sequence

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import Cells, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import CellRect, SceneSize
from doorsmith.worlds.generated_scene import all_places, resolve_anchor
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import shape_edits, zone_edits
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.project.terrain import terrain_painting


def copy_fragment(
    document: Document, scene: SceneSource, area: CellRect, names: Collection[str], layers: Sequence[Layer], walls: bool
) -> SceneSource:
    """Copy part of a scene. The fragment keeps the scene's id, and its positions are relative to the area's corner."""
    dimensions = scene.dimensions(document.project.game.model)
    places = all_places(document.project, scene)
    kept = []
    grids = {}
    wanted = set(names)
    terrains = []
    values = {}
    taken = _paintable_terrains(document, scene) if walls else {}
    for painted in taken.values():
        source = scene.values[painted.id]
        span = cells_under(dimensions, painted.layout, area)
        if (codes := crop_padded(source.cells, span)).any():
            terrains.append(painted.without("offset", "origin").changed(size=span.size))
            values[painted.id] = ValueGrid(codes, list(source.names))
    for layer in layers:
        terrain = layer.drawn_by[0] if layer.drawn_by and layer.drawn_by[0] in taken else None
        grid = scene.grids[layer.id]
        span = cells_under(dimensions, layer, area)
        cells = crop_padded(grid.cells, span)
        if terrain and terrain not in values:  # the rules drew the rest for values outside the area
            cells = hand_painted(document, layer, TileGrid(cells, grid.tilesets))
        if cells.any():
            copy = layer.without("shared", "offset", "size")
            copy = copy if terrain else copy.without("drawn_by")
            kept.append(copy.changed(size=span.size) if span.size != area.size else copy)
            grids[layer.id] = TileGrid(cells, grid.tilesets)
    entities = [resolve_anchor(each, places) for each in scene.model.entities if each.id in wanted]
    model = SceneModel(
        id=scene.model.id,
        size=area.size,
        tile_size=dimensions.tile_size,
        layers=tuple(kept),
        places={n: moved_point(point, -area.left, -area.top) for n, point in scene.model.places.items() if n in wanted},
        entities=tuple(each.changed(pos=moved_point(each.pos, -area.left, -area.top)) for each in entities),
    )
    if walls and (shapes := shape_edits.shapes_in(scene, area)):
        model = model.changed(shapes=shape_edits.shifted(shapes, -area.left, -area.top))
    if walls and (zones := zone_edits.zones_in(scene, area)):
        model = model.changed(zones=zones)
    mask = crop_padded(scene.walls, area) if walls else np.zeros(area.size[::-1], np.bool_)
    return SceneSource("", model.changed(terrains=terrains) if terrains else model, mask, grids, values=values)


def area_of(fragment: SceneSource, corner: Cell = (0, 0)) -> CellRect:
    """The rectangle that a fragment covers with its top left at `corner`."""
    return CellRect(0, 0, *fragment.walls.shape[::-1]).moved(*corner)


def is_empty(fragment: SceneSource) -> bool:
    return not (has_ground(fragment) or fragment.model.entities or fragment.model.places)


def has_ground(fragment: SceneSource) -> bool:
    """Whether it has more than entities and places."""
    model = fragment.model
    return bool(fragment.grids or fragment.values or model.shapes or model.zones or fragment.walls.any())


def clear_cells(document: Document, scene: SceneSource, area: CellRect, layers: Sequence[Layer], walls: bool) -> None:
    dimensions = scene.dimensions(document.project.game.model)
    terrains = document.project.terrains_by_id()
    erased = _paintable_terrains(document, scene) if walls else {}
    with document.history.step("Delete"):
        for name, painted in erased.items():
            shape = cell_shapes.cells_of(scene.values[name].cells, cells_under(dimensions, painted.layout, area))
            terrain_painting.paint_value(document, scene, terrains[name], shape, None)
        for layer in layers:
            grid = scene.grids[layer.id]
            span = cells_under(dimensions, layer, area)
            cells = crop_padded(grid.cells, span)
            if layer.drawn_by and layer.drawn_by[0] in erased:
                cells = hand_painted(document, layer, TileGrid(cells, grid.tilesets))
            ys, xs = np.nonzero(cells)
            tile_painting.paint_tiles(
                document, scene, layer.id, (ys + span.top, xs + span.left), tile_painting.ERASER, (0, 0)
            )
        if walls:
            tile_painting.paint_walls(document, scene, cell_shapes.cells_of(scene.walls, area), False)
            zone_edits.clear_zones(document, scene, area)
            gone = shape_edits.shapes_in(scene, area)
            shape_edits.set_shapes(document, scene, [each for each in scene.model.shapes if each not in gone], "Delete")


def hand_painted(document: Document, layer: Layer, grid: TileGrid) -> Cells:
    """For a layer that a terrain draws: only the tiles that none of the terrain's rules could have drawn."""
    terrain_id, art_id = layer.drawn_by or ("", "")
    terrain = document.project.terrains_by_id().get(terrain_id)
    art = next((each for each in terrain.art if each.id == art_id), None) if terrain else None
    if art is None:
        return np.zeros_like(grid.cells)
    own = {(art.tileset, *tile) for rule in art.rules for choice in rule.choices for tile in choice.tiles}
    foreign = [code for code in np.unique(grid.cells).tolist() if (tile := grid.tile(code)) and tile[:3] not in own]
    return np.where(np.isin(grid.cells, foreign), grid.cells, 0).astype(np.uint32)


def cells_under(dimensions: SceneSize, layer: Layer, area: CellRect) -> CellRect:
    """The layer's cells whose middles lie in an area of the scene's cells."""
    grid = dimensions.grid(layer)
    return CellRect(
        *(
            math.ceil((edge * dimensions.tile_size - layer.offset[index % 2]) / grid[index % 2] - 0.5)
            for index, edge in enumerate(area)
        )
    )


def crop_padded(cells: np.ndarray, area: CellRect) -> np.ndarray:
    """A copy of an area of an array, with zeros where it reaches outside."""
    result = np.zeros(area.size[::-1], cells.dtype)
    inside = area.within(*cells.shape[::-1])
    if all(inside.size):
        result[inside.moved(-area.left, -area.top).slices] = cells[inside.slices]
    return result


def _paintable_terrains(document: Document, scene: SceneSource) -> dict[str, PaintedTerrain]:
    """The scene's terrains that exist and are not locked, by id. Other terrains' layers count as plain tiles."""
    locked = {layer.drawn_by[0] for layer in scene.model.layers if layer.drawn_by and layer.locked}
    source = document.project.terrains_by_id()
    return {each.id: each for each in scene.model.terrains if each.id in source and each.id not in locked}


def moved_point(point: Point, x: float, y: float) -> Point:
    return round(point[0] + x, 4), round(point[1] + y, 4)
