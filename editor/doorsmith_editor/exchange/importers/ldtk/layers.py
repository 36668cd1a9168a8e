"""Converting a level's stored tiles to layers. Stacked, off-grid and translucent tiles each need another layer."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import TerrainArt, TerrainSet
from doorsmith.model.map.terrain_values import PaintedTerrain
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.scene.tilemap import SceneSize
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.ldtk.document import LayerInstance
from doorsmith_editor.exchange.importers.ldtk.tilesets import LdtkSheet
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.project.terrain import terrain_layers

Layers = list[tuple[Layer, TileGrid]]
AllocationCheck = Callable[[int], None]
"""Called with a layer's number of cells before it is allocated. It raises to refuse."""
MAX_LAYERS = 240
"""Of a scene's 256, this leaves some for painting."""
MAX_CELLS = 1 << 28
"""The limit for all layers of all levels together, which is a gigabyte."""


class TooManyLayersError(Exception):
    """A level needs more layers than a scene can have."""


class StoredTile(NamedTuple):
    """A tile as an LDtk level stores it."""

    x: int
    y: int
    """In pixels, from the layer's top left."""
    tile: Tile
    alpha: float
    rule_uid: int | None


def stored_tiles(
    instance: LayerInstance, sheet: LdtkSheet, pivot: tuple[float, float], dimensions: SceneSize, builder: ImportBuilder
) -> Iterator[StoredTile]:
    """A layer's tiles that are inside the level, the lowest first. `pivot` is the layer's."""
    width, height = dimensions.pixel_size
    reach = max(sheet.side, instance.grid_size)
    # LDtk mirrors a tile about its cell's middle, which moves one that is not as large as the cell.
    flip_x, flip_y = (round((1 - 2 * share) * (instance.grid_size - sheet.side)) for share in pivot)
    for each in (*instance.auto_layer_tiles, *instance.grid_tiles):
        x, y = each.px[0] + instance.offset_x, each.px[1] + instance.offset_y
        if not (-reach < x < width + reach and -reach < y < height + reach):
            continue
        if (tile := sheet.tile(each)) is None:
            builder.note("Tiles from beyond the edge of their image were left out", instance.identifier)
        else:
            yield StoredTile(
                each.px[0] + flip_x * (each.f & 1),
                each.px[1] + flip_y * (each.f >> 1 & 1),
                tile,
                each.a,
                each.d[0] if each.d else None,
            )


def plain_layers(
    base: Layer, tiles: list[StoredTile], reach: int, dimensions: SceneSize, on_allocate: AllocationCheck
) -> Layers:
    """Layers like `base`, in which each tile lies above the earlier ones that it overlaps. `reach` is a tile's side."""
    side = dimensions.grid(base)[0]
    tops = dict[Cell, tuple[int, Cell]]()
    planes: list[tuple[tuple[int, int, float], list[StoredTile]]] = []
    numbers: dict[tuple[int, int, float], list[int]] = {}
    for each in tiles:
        column, x = divmod(each.x, side)
        row, y = divmod(each.y, side)
        top = each.y + side - reach
        columns, rows = (range(at // side, (at + reach - 1) // side + 1) for at in (each.x, top))
        covered = list(product(columns, rows))
        # A layer draws row by row, so it can also hold an earlier tile from a cell before this one.
        beneath = (tops[cell] for cell in covered if cell in tops)
        floor = max((number - (at < (row, column)) for number, at in beneath), default=-1)
        alike = numbers.setdefault((x, y, each.alpha), [])
        if not alike or alike[-1] <= floor:
            if len(planes) == MAX_LAYERS:
                raise TooManyLayersError
            alike.append(len(planes))
            planes.append(((x, y, each.alpha), []))
        number = next(number for number in alike if number > floor)
        planes[number][1].append(each)
        tops.update(dict.fromkeys(covered, (number, (row, column))))
    layers = Layers()
    usual = dimensions.cells(base)
    for number, ((x, y, alpha), members) in enumerate(planes or [((0, 0, 1), [])]):
        xs, ys = np.array([(each.x // side, each.y // side) for each in members], np.intp).reshape(-1, 2).T
        left, top = int(xs.min(initial=0)), int(ys.min(initial=0))
        size = int(xs.max(initial=usual[0] - 1)) + 1 - left, int(ys.max(initial=usual[1] - 1)) + 1 - top
        name = f"{base.title[:180]} (extra {number})"
        layer = base.changed(id=f"{base.id}:{number + 1}", name=name) if number else base
        layer = moved(layer, (x + left * side, y + top * side))
        layer = layer.changed(size=size) if size != usual else layer
        layer = layer.changed(opacity=round(base.opacity * alpha, 4)) if alpha < 1 else layer
        on_allocate(size[0] * size[1])
        grid = TileGrid.empty(*size)
        grid.put(ys - top, xs - left, np.array([grid.code(each.tile) for each in members], np.uint32))
        layers.append((layer, grid))
    return layers


def art_layers(
    terrain: TerrainSet,
    art: TerrainArt,
    painted: PaintedTerrain,
    tiles: list[tuple[int, StoredTile]],
    dimensions: SceneSize,
    on_allocate: AllocationCheck,
) -> Layers:
    """The layers of a terrain's art, for tiles that are paired with the indices of the rules that drew them."""
    layout = terrain_layers.art_layout(painted, art, dimensions)
    if not tiles:  # an empty layer keeps the art's place among the others
        width, height = dimensions.cells(layout)
        on_allocate(width * height)
        return [
            (terrain_layers.plane_layer(terrain, art, layout, terrain_layers.ArtPlane()), TileGrid.empty(width, height))
        ]
    rows = [(rule, each.x, each.y, each.tile) for rule, each in tiles]
    return terrain_layers.stored_layers(terrain, art, painted, dimensions, rows, on_allocate)


def moved(layer: Layer, by: Cell) -> Layer:
    return layer.changed(offset=(layer.offset[0] + by[0], layer.offset[1] + by[1])) if any(by) else layer
