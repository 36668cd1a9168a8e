"""The tile layers that hold a terrain's art. Stacked, off-grid and translucent tiles each need another layer."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import TerrainArt, TerrainSet
from doorsmith.model.map.terrain_values import PaintedTerrain
from doorsmith.model.map.tiles import ROW_SHIFT, SLOT_SHIFT, Tile, TileGrid
from doorsmith.model.scene.tilemap import SceneSize
from doorsmith_editor.project.painting.cell_shapes import Cell
from doorsmith_editor.project.terrain.autotile import DrawnTiles, Numbers

MARKS_ART = "@marks"
"""The art id of the hidden layer that holds a terrain's platforms and ladders."""
_PLANE = re.compile(r":(\d{1,9}),(-?\d{1,9}),(-?\d{1,9}),(\d{1,9})$")


class ArtPlane(NamedTuple):
    """Identifies one layer of an art. Planes sort from the lowest up."""

    band: int = 0
    """The index of a run of consecutive rules that have the same offsets and opacity."""
    y: int = 0
    x: int = 0
    """Pixels off the grid."""
    height: int = 0
    """How many of the band's tiles lie beneath in the same cell."""


def art_layout(painted: PaintedTerrain, art: TerrainArt, dimensions: SceneSize) -> Layer:
    """An empty layer with the grid, offset and size of an art."""
    layer = Layer(id=art.id, drawn_by=(painted.id, art.id))
    if grid := art.grid or painted.grid:
        layer = layer.changed(grid=grid)
    shifts = zip(painted.offset, art.offset, dimensions.grid(layer), strict=True)
    if any(offset := [first + second - art.corners * (side // 2) for first, second, side in shifts]):
        layer = layer.changed(offset=offset)
    size = tuple(side + art.corners for side in dimensions.cells(painted.layout))
    return layer if size == dimensions.cells(layer) else layer.changed(size=size)


def plane_layer(terrain: TerrainSet, art: TerrainArt, layout: Layer, plane: ArtPlane) -> Layer:
    name = art.name or terrain.title
    layer = layout.changed(
        id=f"{terrain.id}:{art.id}:{','.join(map(str, plane))}",
        name=f"{name[:180]} (extra)" if any(plane) else name,
    )
    if plane.x or plane.y:
        layer = layer.changed(offset=(layout.offset[0] + plane.x, layout.offset[1] + plane.y))
    opacity = art.opacity * art.rules[rule_bands(art).index(plane.band)].opacity
    layer = layer.changed(opacity=round(opacity, 4)) if opacity < 1 else layer
    return layer.changed(depth=art.depth) if art.depth != "below" else layer


def planes(
    art: TerrainArt, drawn: Sequence[DrawnTiles], cell: Cell
) -> dict[ArtPlane, tuple[Numbers, Numbers, Numbers]]:
    """The rows, columns and codes of each layer's tiles, from tiles that are given the topmost first."""
    bands = rule_bands(art)
    found = {}
    for band, group in groupby(reversed(drawn), lambda each: bands[each.rule]):
        lefts, tops, codes = (np.concatenate(parts) for parts in zip(*(each[1:] for each in group), strict=True))
        xs, spare_x = np.divmod(lefts + cell[0] // 2, cell[0])
        ys, spare_y = np.divmod(tops + cell[1] // 2, cell[1])
        spare = spare_y * cell[0] + spare_x
        spots = (spare << 40) + (ys << 20) + xs
        order = np.argsort(spots, kind="stable")
        count = np.arange(len(spots))
        firsts = np.diff(spots[order], prepend=spots[order[0]] - 1) != 0
        heights = np.empty_like(count)
        heights[order] = count - np.maximum.accumulate(count * firsts)
        keys = spare << 20 | heights
        for key in np.unique(keys).tolist():
            here = keys == key
            y, x = divmod(key >> 20, cell[0])
            found[ArtPlane(band, y - cell[1] // 2, x - cell[0] // 2, key & 0xFFFFF)] = ys[here], xs[here], codes[here]
    return found


def with_layer(layers: Sequence[Layer], terrain: TerrainSet, new: Layer) -> list[Layer]:
    """Insert a terrain's layer in order among its others. Its first goes just above the ground, or on top, by depth."""
    arts = [MARKS_ART, *(art.id for art in terrain.art)]

    def rank(layer: Layer) -> tuple[int, ...]:
        art = layer.drawn_by[1] if layer.drawn_by else ""
        match = _PLANE.search(layer.id)
        return arts.index(art) if art in arts else 0, *map(int, match.groups() if match else ())

    own = [i for i, x in enumerate(layers) if x.drawn_by and x.drawn_by[0] == terrain.id and x.depth == new.depth]
    if own:
        index = max((i + 1 for i in own if rank(layers[i]) <= rank(new)), default=own[0])
    elif new.depth == "below":
        drawn = [i + 1 for i, each in enumerate(layers) if each.drawn_by and each.depth == "below"]
        index = max(drawn, default=sum(each.depth == "below" for each in layers[:1]))
    else:
        index = len(layers)
    return [*layers[:index], new, *layers[index:]]


def stored_layers(
    terrain: TerrainSet,
    art: TerrainArt,
    painted: PaintedTerrain,
    dimensions: SceneSize,
    tiles: Iterable[tuple[int, int, int, Tile]],
    on_allocate: Callable[[int], None] | None = None,
) -> list[tuple[Layer, TileGrid]]:
    """Layers, lowest first, for tiles that another editor's rules drew, arranged so that painting can continue in them.

    The tiles come the lowest first, each as its rule's index in `art.rules`, its cell's x and y in pixels, and itself.
    `on_allocate` is told each layer's number of cells before it is made, and may raise.
    """
    layout = art_layout(painted, art, dimensions)
    layers = []
    rows = [(rule, x, y, tile.flips | tile.row << ROW_SHIFT | tile.column) for rule, x, y, tile in tiles]
    rows.reverse()  # the sort keeps this order among one rule's tiles
    drawn = [DrawnTiles(row[0], *np.array(row[1:])[:, None]) for row in sorted(rows, key=lambda row: row[0])]
    for plane, (ys, xs, codes) in sorted(planes(art, drawn, dimensions.grid(layout)).items()):
        # A tile whose middle is off the grid can still show, so the layer grows to hold it.
        layer = plane_layer(terrain, art, layout, plane)
        width, height = dimensions.cells(layout)
        left = min(0, int(xs.min()))
        top = min(0, int(ys.min()))
        cell = dimensions.grid(layout)
        size = max(width, int(xs.max()) + 1) - left, max(height, int(ys.max()) + 1) - top
        if size != (width, height):
            layer = layer.changed(size=size, offset=(layer.offset[0] + left * cell[0], layer.offset[1] + top * cell[1]))
        if on_allocate:
            on_allocate(size[0] * size[1])
        grid = TileGrid.empty(*size)
        grid.put(ys - top, xs - left, codes | grid.slot(art.tileset) << SLOT_SHIFT)
        layers.append((layer, grid))
    return layers


def first_cell(layer: Layer, layout: Layer, cell: Cell) -> Cell:
    """The art's cell that is a layer's top left one."""
    x, y = ((own - base + side // 2) // side for own, base, side in zip(layer.offset, layout.offset, cell, strict=True))
    return x, y


def rule_bands(art: TerrainArt) -> list[int]:
    """Each rule's `ArtPlane.band`."""
    runs = groupby(
        reversed(art.rules), lambda rule: (rule.shift, rule.jitter_x, rule.jitter_y, rule.opacity, rule.pivot)
    )
    return [band for band, (_, rules) in enumerate(runs) for _ in rules][::-1]
