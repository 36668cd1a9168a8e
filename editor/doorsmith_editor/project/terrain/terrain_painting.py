"""Painting a terrain's values, and redrawing the tiles and walls that follow from them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import TerrainArt, TerrainSet, TerrainValue
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import SLOT_SHIFT, Tile, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.tilemap import EXACT_PLATFORM, EXACT_SOLID, MARKER_TILESET, CellRect, Mask, SceneSize
from doorsmith_editor.project.document.commands import PaintValues
from doorsmith_editor.project.document.document import Document, EditError
from doorsmith_editor.project.edits.scene_edits import set_scene
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.painting.cell_shapes import Shape
from doorsmith_editor.project.terrain import autotile, terrain_layers

_BLOCK = 256
"""Redrawing works in squares of this side, which bounds the work for a long, thin stroke."""
_MAX_LAYERS = 256


def painted_in(scene: SceneSource, terrain: TerrainSet, dimensions: SceneSize) -> PaintedTerrain:
    """The scene's grid for a terrain, or the one that painting it would add."""
    if found := next((each for each in scene.model.terrains if each.id == terrain.id), None):
        return found
    new = PaintedTerrain(id=terrain.id, **terrain.model_dump(include={"grid", "offset"}, exclude_defaults=True))
    spans = zip(dimensions.pixel_size, new.offset, dimensions.grid(new.layout), strict=True)
    size = [max(1, -((offset - pixels) // side)) for pixels, offset, side in spans]
    return new.changed(size=size) if any(new.offset) else new


def layers_of(scene: SceneSource, terrain_id: str) -> list[Layer]:
    return [layer for layer in scene.model.layers if layer.drawn_by and layer.drawn_by[0] == terrain_id]


def refuse_if_locked(scene: SceneSource, terrain: TerrainSet) -> None:
    if locked := next((layer for layer in layers_of(scene, terrain.id) if layer.locked), None):
        raise EditError(f"The layer {locked.title} is locked. Unlock it to paint its terrain.")


def paint_value(document: Document, scene: SceneSource, terrain: TerrainSet, shape: Shape, value: str | None) -> None:
    """Paint a value, or erase with None. Only the tiles near changed cells are redrawn."""
    refuse_if_locked(scene, terrain)
    dimensions = scene.dimensions(document.project.game.model)
    painted = painted_in(scene, terrain, dimensions)
    ys, xs = cell_shapes.inside(shape, dimensions.cells(painted.layout)[::-1])
    if not len(ys) or (value is None and terrain.id not in scene.values):
        return
    with document.history.step("Paint terrain"):
        if is_new := terrain.id not in scene.values:
            set_scene(document, scene, scene.model.changed(terrains=[*scene.model.terrains, painted]), "")
        grid = scene.values[terrain.id]
        differ = grid.cells[ys, xs] != (code := grid.code(value))
        if differ.any():
            ys, xs = ys[differ], xs[differ]
            document.history.do(PaintValues(scene, terrain.id, ys, xs, np.full(len(ys), code, np.uint16)))
            for area, changed in _blocks((ys, xs)):
                _redraw(document, scene, terrain, area, changed, changed)
        if is_new and _draws_on_empty_cells(terrain):
            redraw(document, scene, terrain)


def clear_solid_values(document: Document, scene: SceneSource, shape: Shape) -> None:
    """Replace solid values in these cells with the scene's commonest open value, so that an opening has a floor."""
    terrains = document.project.terrains_by_id()
    dimensions = scene.dimensions(document.project.game.model)
    for painted in scene.model.terrains:
        if (terrain := terrains.get(painted.id)) is None or dimensions.cells(painted.layout) != dimensions.size:
            continue
        grid = scene.values[painted.id]
        solid = grid.table([value.id for value in terrain.values if value.solid])
        ground = grid.cells[~solid[grid.cells]]
        floor = grid.name(int(np.bincount(ground).argmax())) if len(ground) else None
        blocked = solid[grid.cells[shape]]
        if blocked.any():
            paint_value(document, scene, terrain, (shape[0][blocked], shape[1][blocked]), floor)


def redraw(document: Document, scene: SceneSource, terrain: TerrainSet, area: CellRect | None = None) -> None:
    """Redraw an area of the terrain's cells. With no area, redraw the whole scene and drop unused layers."""
    cells = scene.values[terrain.id].cells
    bounds = (area or CellRect(0, 0, *cells.shape[::-1])).within(*cells.shape[::-1])
    arts = {terrain_layers.MARKS_ART, *(art.id for art in terrain.art)}
    with document.history.step("Redraw terrain"):
        for top in range(bounds.top, bounds.bottom, _BLOCK):
            for left in range(bounds.left, bounds.right, _BLOCK):
                block = CellRect(left, top, min(left + _BLOCK, bounds.right), min(top + _BLOCK, bounds.bottom))
                _redraw(document, scene, terrain, block, np.ones(block.size[::-1], np.bool_), cells[block.slices] != 0)
        own = [] if area else layers_of(scene, terrain.id)
        if unused := [
            x for x in own if (x.drawn_by and x.drawn_by[1] not in arts) or not scene.grids[x.id].cells.any()
        ]:
            set_scene(
                document, scene, scene.model.changed(layers=[x for x in scene.model.layers if x not in unused]), ""
            )


def redraw_radius(scene: SceneSource, terrain: TerrainSet, game: GameModel) -> int:
    """How many cells away a painted value can change a tile."""
    dimensions = scene.dimensions(game)
    painted = painted_in(scene, terrain, dimensions)
    cells = ((art, dimensions.grid(terrain_layers.art_layout(painted, art, dimensions))) for art in terrain.art)
    return max((_margin(art, cell) for art, cell in cells), default=0)


def _margin(art: TerrainArt, cell: tuple[int, int]) -> int:
    test_radius, draw_radius = autotile.rule_reach(art, cell)
    return max(test_radius, art.corners) + draw_radius


def marks_layer(terrain: TerrainSet, painted: PaintedTerrain, values: ValueGrid) -> tuple[Layer, TileGrid]:
    """The hidden layer of marker tiles for a terrain's platform and ladder values, and an exact one's solids."""
    grid = TileGrid.empty(*values.cells.shape[::-1])
    grid.cells[:] = _mark_codes(terrain, painted, values, grid)[values.cells]
    return _marks_layout(terrain, painted), grid


def solid_cells(
    terrain: TerrainSet, painted: PaintedTerrain, values: ValueGrid, dimensions: SceneSize, area: CellRect
) -> Mask:
    """Which of an area of the scene's cells have a solid value under their centres."""
    solid = values.table([each.id for each in terrain.values if each.solid and not painted.exact])
    return solid.take(_sample_grid(values.cells, (0, 0), painted, dimensions, area))


def _redraw(
    document: Document, scene: SceneSource, terrain: TerrainSet, area: CellRect, changed: Mask, collides: Mask
) -> None:
    dimensions = scene.dimensions(document.project.game.model)
    painted = painted_in(scene, terrain, dimensions)
    values = scene.values[terrain.id]
    for art in terrain.art:
        _redraw_art(document, scene, terrain, art, area, changed)
    if any(each.solid for each in terrain.values):
        rebuild_walls(document, scene, painted, area, collides)
    layer = _marks_layout(terrain, painted)
    marks = _mark_codes(terrain, painted, values, TileGrid.empty(1, 1))
    if layer.id in scene.grids or marks[values.cells[area.slices]].any():
        _ensure_layer(document, scene, terrain, layer)
        codes = _mark_codes(terrain, painted, values, scene.grids[layer.id])[values.cells[area.slices]]
        tile_painting.paint_codes(document, scene, layer.id, cell_shapes.rectangle(area), codes.ravel())


def rebuild_walls(document: Document, scene: SceneSource, painted: PaintedTerrain, area: CellRect, cells: Mask) -> None:
    """Recompute the walls under some cells of a terrain's grid: a wall is where any terrain has a solid value."""
    dimensions = scene.dimensions(document.project.game.model)
    terrains = document.project.terrains_by_id()
    cell = dimensions.grid(painted.layout)
    edges = ((edge * cell[i % 2] + painted.offset[i % 2]) // dimensions.tile_size for i, edge in enumerate(area))
    span = CellRect(*edges).expanded(1).within(*dimensions.size)
    touched = _sample_grid(cells, area[:2], painted, dimensions, span)
    solid = np.zeros(span.size[::-1], np.bool_)
    for each in scene.model.terrains:
        if each.id in terrains:
            solid |= solid_cells(terrains[each.id], each, scene.values[each.id], dimensions, span)
    for wall in (True, False):
        ys, xs = np.nonzero(touched & (solid == wall))
        tile_painting.paint_walls(document, scene, (ys + span.top, xs + span.left), wall)


def _redraw_art(
    document: Document, scene: SceneSource, terrain: TerrainSet, art: TerrainArt, area: CellRect, changed: Mask
) -> None:
    dimensions = scene.dimensions(document.project.game.model)
    painted = painted_in(scene, terrain, dimensions)
    layout = terrain_layers.art_layout(painted, art, dimensions)
    cell = dimensions.grid(layout)
    size = dimensions.cells(layout)
    draw_radius = autotile.rule_reach(art, cell)[1]
    margin = _margin(art, cell)
    stale = dilate_padded(changed, margin)
    near = area.expanded(margin)
    drawn = autotile.apply_rules(
        terrain, art, painted, scene.values[terrain.id], near.expanded(draw_radius).within(*size), cell
    )
    wanted: dict[str, NDArray[np.intp]] = {}
    for plane, (ys, xs, codes) in terrain_layers.planes(art, drawn, cell).items():
        kept = (xs >= max(near.left, 0)) & (xs < min(near.right, size[0]))
        kept &= (ys >= max(near.top, 0)) & (ys < min(near.bottom, size[1]))
        picture = np.zeros(stale.shape, np.intp)
        picture[ys[kept] - near.top, xs[kept] - near.left] = codes[kept] | 1 << SLOT_SHIFT
        if picture[stale].any():
            layer = terrain_layers.plane_layer(terrain, art, layout, plane)
            _ensure_layer(document, scene, terrain, layer)
            slot = scene.grids[layer.id].slot(art.tileset)
            wanted[layer.id] = np.where(picture, picture + (slot - 1 << SLOT_SHIFT), 0)[stale]
    ys, xs = np.nonzero(stale)
    for layer in scene.model.layers:
        if layer.drawn_by == layout.drawn_by:
            left, top = terrain_layers.first_cell(layer, layout, cell)
            tiles = wanted.get(layer.id, np.zeros_like(ys)).astype(np.uint32)
            tile_painting.paint_codes(document, scene, layer.id, (ys + near.top - top, xs + near.left - left), tiles)


def _ensure_layer(document: Document, scene: SceneSource, terrain: TerrainSet, layer: Layer) -> None:
    if layer.id not in scene.grids:
        if len(scene.grids) >= _MAX_LAYERS:
            raise EditError(f"The rules of {terrain.title} need over {_MAX_LAYERS} layers. Give them less jitter.")
        layers = terrain_layers.with_layer(scene.model.layers, terrain, layer)
        set_scene(document, scene, scene.model.changed(layers=layers), "")


def _marks_layout(terrain: TerrainSet, painted: PaintedTerrain) -> Layer:
    return Layer(
        id=f"{terrain.id}:{terrain_layers.MARKS_ART}",
        name="Platforms and ladders",
        visible=False,
        opacity=0,
        drawn_by=(terrain.id, terrain_layers.MARKS_ART),
        **painted.model_dump(include={"grid", "offset", "size"}, exclude_defaults=True),
    )


def _mark_column(value: TerrainValue, exact: bool) -> int:
    blocking = EXACT_SOLID * value.solid + EXACT_PLATFORM * value.platform if exact else value.platform
    return blocking + 2 * value.ladder


def _mark_codes(terrain: TerrainSet, painted: PaintedTerrain, values: ValueGrid, grid: TileGrid) -> NDArray[np.uint32]:
    columns = (_mark_column(each, painted.exact) if each else 0 for each in map(terrain.value, values.names))
    return np.array(
        [0, *(grid.code(Tile(MARKER_TILESET.id, column, 0)) if column else 0 for column in columns)], np.uint32
    )


def _sample_grid(
    cells: np.ndarray, corner: tuple[int, ...], painted: PaintedTerrain, dimensions: SceneSize, area: CellRect
) -> np.ndarray:
    """For each of an area of the scene's cells, what lies under its centre in part of a terrain's grid."""
    indices = []
    inside = []
    for axis, side in enumerate(dimensions.grid(painted.layout)):
        centres = (np.arange(area[axis], area[axis + 2]) + 0.5) * dimensions.tile_size - painted.offset[axis]
        index = np.floor(centres / side).astype(np.intp) - corner[axis]
        indices.append(index.clip(0, cells.shape[1 - axis] - 1))
        inside.append(index == indices[-1])
    found: np.ndarray = cells[np.ix_(indices[1], indices[0])] * (inside[1][:, None] & inside[0])
    return found


def _blocks(shape: Shape) -> Iterator[tuple[CellRect, Mask]]:
    keys = shape[0] // _BLOCK * _BLOCK + shape[1] // _BLOCK
    order = np.argsort(keys, kind="stable")
    for part in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        ys, xs = shape[0][part], shape[1][part]
        area = CellRect(int(xs.min()), int(ys.min()), int(xs.max()) + 1, int(ys.max()) + 1)
        mask = np.zeros(area.size[::-1], np.bool_)
        mask[ys - area.top, xs - area.left] = True
        yield area, mask


def dilate_padded(mask: Mask, by: int) -> Mask:
    """Dilate a mask by `by` cells. The result is that much larger on each side."""
    for _ in range(2):
        wider = np.zeros((len(mask) + 2 * by, mask.shape[1]), np.bool_)
        for step in range(2 * by + 1):
            wider[step : step + len(mask)] |= mask
        mask = wider.T
    return mask


def _draws_on_empty_cells(terrain: TerrainSet) -> bool:
    rules = (rule for art in terrain.art for rule in art.rules if rule.choices)
    return any(all(test.startswith("!") for _, _, test in rule.tests()) for rule in rules)
