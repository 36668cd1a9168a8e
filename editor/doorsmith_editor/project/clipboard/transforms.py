"""Flipping and rotating fragments and stamps."""

from typing import Literal

import numpy as np

from doorsmith.model.components.entity import Placement
from doorsmith.model.map.terrain_values import ValueGrid
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, FLIPS, Cells, TileGrid
from doorsmith.model.project.project import ProjectSource
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.schema.base import DIRECTIONS, Facing
from doorsmith.worlds.zone_areas import blocks_of, mask_of
from doorsmith_editor.project.clipboard.fragments import area_of, moved_point
from doorsmith_editor.project.document.document import EditError
from doorsmith_editor.project.document.overrides import with_components, with_field
from doorsmith_editor.project.edits import shape_edits
from doorsmith_editor.project.edits.door_art import turned_with_facing
from doorsmith_editor.project.edits.entity_edits import Point
from doorsmith_editor.project.painting import tile_painting

Turn = Literal["across", "over", "right", "left"]
"""A horizontal flip ("across"), a vertical flip ("over"), or a quarter turn."""


def transform_fragment(
    fragment: SceneSource, turn: Turn, project: ProjectSource | None = None, from_the_side: bool = False
) -> SceneSource:
    """Flip or rotate a fragment's tiles, walls, positions, facings and paths. Raises `EditError`.

    With a `project`, the paths that entities inherit are turned too, and so are doors' pictures unless `from_the_side`.
    """
    catalogue = project.catalogue() if project else None
    model = fragment.model
    width, height = area_of(fragment).size
    for layer in (*model.layers, *(each.layout for each in model.terrains)) if turn in ("right", "left") else ():
        if layer.grid and layer.grid[0] != layer.grid[1]:
            raise EditError(f"The cells of {layer.title} are not square, so its tiles can be flipped but not turned.")
    size = (width, height) if turn in ("across", "over") else (height, width)

    def transform_vector(x: float, y: float) -> Point:
        return {"across": (-x, y), "over": (x, -y), "right": (-y, x), "left": (y, -x)}[turn]

    def transform_point(point: Point) -> Point:
        return moved_point(transform_vector(point[0] - width / 2, point[1] - height / 2), size[0] / 2, size[1] / 2)

    def facing(old: Facing) -> Facing:
        return next(name for name, step in DIRECTIONS.items() if step == transform_vector(*DIRECTIONS[old]))

    def with_turned_motion(entity: Placement) -> Placement:
        own = entity.components
        parts = catalogue.components(entity) if catalogue else own
        if parts.path and parts.path.points:
            own = with_field(own, "path", "points", [transform_vector(*point) for point in parts.path.points])
        if parts.spring and parts.spring.push and turn == "across":
            own = with_field(own, "spring", "push", -parts.spring.push)
        return entity if own is entity.components else with_components(entity, own)

    def transform_entity(entity: Placement) -> Placement:
        moved = entity.changed(pos=transform_point(entity.pos), facing=facing(entity.facing))
        return turned_with_facing(project, entity, moved, from_the_side) if project else moved

    grids = {name: TileGrid(transform_cells(grid.cells, turn), grid.tilesets) for name, grid in fragment.grids.items()}
    entities = [transform_entity(with_turned_motion(each)) for each in model.entities]
    model = model.changed(
        size=size,
        layers=[each.changed(size=grids[each.id].cells.shape[::-1]) if each.size else each for each in model.layers],
        places={name: transform_point(point) for name, point in model.places.items()},
        entities=entities,
    )
    if model.shapes:
        shapes = shape_edits.mapped(model.shapes, transform_point)
        model = model.changed(shapes=[shape_edits.with_flow_turned(each, transform_vector) for each in shapes])
    if model.zones:
        masks = (_transform_array(mask_of(zone.area, area_of(fragment)), turn) for zone in model.zones)
        zones = [zone.changed(area=blocks_of(mask, 0, 0)) for zone, mask in zip(model.zones, masks, strict=True)]
        model = model.changed(zones=zones)
    values = {name: ValueGrid(_transform_array(grid.cells, turn), grid.names) for name, grid in fragment.values.items()}
    if values:
        model = model.changed(terrains=[x.changed(size=values[x.id].cells.shape[::-1]) for x in model.terrains])
    return SceneSource(fragment.path, model, _transform_array(fragment.walls, turn), grids, values=values)


def transform_stamp(stamp: tile_painting.Stamp, turn: Turn) -> tile_painting.Stamp:
    grid = TileGrid.empty(1, 1)
    cells = transform_cells(np.array([[grid.code(tile) for tile in row] for row in stamp], np.uint32), turn)
    return [[grid.tile(code) for code in row] for row in cells.tolist()]


def transform_cells(cells: Cells, turn: Turn) -> Cells:
    cells = _transform_array(cells, turn)
    flips = cells & np.uint32(FLIPS)
    if turn in ("right", "left"):
        # A quarter turn is the diagonal flip, which swaps the other two, and then one of those.
        flips = (~flips & np.uint32(FLIP_D)) | (flips & np.uint32(FLIP_H)) >> 1 | (flips & np.uint32(FLIP_V)) << 1
    flips = flips ^ np.uint32(FLIP_H if turn in ("across", "right") else FLIP_V)
    return np.where(cells != 0, cells & ~np.uint32(FLIPS) | flips, cells).astype(np.uint32)


def _transform_array(cells: np.ndarray, turn: Turn) -> np.ndarray:
    return {"across": cells[:, ::-1], "over": cells[::-1], "right": cells.T[:, ::-1], "left": cells.T[::-1]}[
        turn
    ].copy()
