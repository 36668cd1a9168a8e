"""Layers that scroll at their own rate, drift or repeat."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, product

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import SceneSize, Tilemap
from doorsmith.presentation.geometry import PixelRect, Point
from doorsmith.presentation.scene.chunks import CHUNK_SIZE, LayerSet, holds_layer
from doorsmith.presentation.scene.tile_layout import ChunkList, PlacedChunk, TileLayout
from doorsmith.presentation.view import View

_MAX_COPIES = 64
"""Along each axis. Farther out than that, a repeating layer is left out."""
_Layers = Sequence[tuple[Layer, TileGrid]]


def from_parallax_origin(point: Point, scene: SceneModel, dimensions: SceneSize) -> Point:
    """How far the middle of a view is from where parallax shifts nothing. Both are in scene pixels."""
    if scene.parallax_origin is None:
        return point[0] - dimensions.pixel_size[0] / 2, point[1] - dimensions.pixel_size[1] / 2
    x, y = scene.parallax_origin
    return point[0] - x * dimensions.tile_size, point[1] - y * dimensions.tile_size


class ParallaxLayout:
    """Lays a scene's layers out in bands: each moving layer alone, and the still ones between them together."""

    def __init__(self, tiles: TileLayout) -> None:
        self.tiles = tiles
        self._made_from: tuple[Tilemap, int] | None = None
        self._bands: dict[LayerSet, list[TileLayout | _MovingLayer]] = {}

    @property
    def has_moving_layers(self) -> bool:
        return any(layer.moves and layer.visible for layer, _ in self.tiles.tilemap.layers)

    def lay_out(
        self, view: View, layers: LayerSet, time_ms: int | None, camera: Point, in_place: str | None = None
    ) -> ChunkList:
        """`camera` is from `from_parallax_origin`. The layer `in_place` repeats, but is not moved."""
        tiles = self.tiles
        if not self.has_moving_layers:
            return tiles.lay_out(view, layers, time_ms)
        made_from = self._made_from
        if not (made_from and made_from[0] is tiles.tilemap and made_from[1] == tiles.revision):
            self._made_from = (tiles.tilemap, tiles.revision)
            self._bands = {}
        if layers not in self._bands:
            self._bands[layers] = list(self._make_bands(layers))
        placed: list[PlacedChunk] = []
        for index, band in enumerate(self._bands[layers]):
            if isinstance(band, _MovingLayer):
                placed += band.lay_out(view, time_ms, None if band.layer.id == in_place else camera)
            else:
                placed += band.lay_out(view, "above" if index else layers, time_ms).placed
        return ChunkList(placed, view.smooth)

    def _make_bands(self, layers: LayerSet) -> Iterator["TileLayout | _MovingLayer"]:
        tilemap, catalogue = self.tiles.tilemap, self.tiles.catalogue
        shown = [(layer, grid) for layer, grid in tilemap.layers if holds_layer(layers, layer)]
        first = next((index for index, (layer, _) in enumerate(shown) if layer.moves), len(shown))
        yield TileLayout(replace(tilemap, layers=shown[:first]), catalogue)  # with the background, if it has one
        for moves, band in groupby(shown[first:], lambda each: each[0].moves):
            if moves:
                yield from (_MovingLayer(self.tiles, layer, grid) for layer, grid in band if grid.cells.any())
            else:
                yield TileLayout(replace(tilemap, layers=_with_no_background(list(band))), catalogue)


class _MovingLayer:
    """One layer as a little scene of its own, which is drawn once for each repeat."""

    def __init__(self, tiles: TileLayout, layer: Layer, grid: TileGrid) -> None:
        self.layer = layer
        self._scene_size = tiles.tilemap.dimensions.pixel_size
        cell = tiles.tilemap.dimensions.grid(layer)
        margin = tiles.catalogue.overhang(grid.tilesets, cell)
        cells = grid.cells.T  # so that its axes are x and then y
        corner, size, inset = [], [], []
        for axis in (0, 1):
            painted = np.flatnonzero(cells.any(axis=1 - axis))
            first, end = (0, cells.shape[axis]) if layer.size else (int(painted[0]), int(painted[-1]) + 1)
            count = end - first
            if layer.repeats[axis]:
                # A small pattern is repeated up to a chunk's size, and tiles that overhang its edge wrap round.
                count *= math.ceil(CHUNK_SIZE / (count * cell[axis]))
                cells = cells.take(first + np.arange(-margin, count + margin) % (end - first), axis)
            else:
                cells = cells.take(np.arange(first, end), axis)
                first, count = first - margin, count + 2 * margin
            corner.append(layer.offset[axis] + first * cell[axis])
            size.append(count * cell[axis])
            inset.append((-margin if layer.repeats[axis] else margin) * cell[axis])
        self._corner = corner
        self._size = size
        alone = layer.model_copy(update={"offset": tuple(inset), "grid": cell})
        dimensions = replace(tiles.tilemap.dimensions, pixel_size=(size[0], size[1]))
        layers = _with_no_background([(alone, TileGrid(np.ascontiguousarray(cells.T), grid.tilesets))])
        self._tiles = TileLayout(replace(tiles.tilemap, dimensions=dimensions, layers=layers), tiles.catalogue)

    def lay_out(self, view: View, time_ms: int | None, camera: Point | None) -> Iterator[PlacedChunk]:
        scene = view.device_rect(0, 0, *self._scene_size)
        if (area := view.area.intersection(scene)).is_empty:
            return
        for x, y in product(*(self._copies(view, area, axis, time_ms, camera) for axis in (0, 1))):
            for placed in self._tiles.lay_out(replace(view, x=x, y=y, area=area), "above", time_ms).placed:
                if clipped := _clipped(placed, scene):
                    yield clipped

    def _copies(self, view: View, area: PixelRect, axis: int, time_ms: int | None, camera: Point | None) -> list[int]:
        """Where each copy starts along one axis, in device pixels."""
        layer = self.layer
        start: float = self._corner[axis]
        if camera:
            start += camera[axis] * (1 - layer.parallax[axis])
            start += layer.drift[axis] * (time_ms or 0) / 1000 * layer.repeats[axis]
        first = (view.x, view.y)[axis] + view.pixels(start)
        if not layer.repeats[axis]:
            return [first]
        period = max(1, view.pixels(self._size[axis]))
        copies = range(area[axis] - (area[axis] - first) % period, area[axis] + area[2 + axis], period)
        return list(copies) if len(copies) <= _MAX_COPIES else []


def _with_no_background(layers: _Layers) -> _Layers:
    """Chunks of the layers above the entities are the ones that have none."""
    return [(layer.model_copy(update={"depth": "above"}), grid) for layer, grid in layers]


def _clipped(placed: PlacedChunk, bounds: PixelRect) -> PlacedChunk | None:
    chunk, target, source = placed
    if (part := target.intersection(bounds)).is_empty:
        return None
    across, down = source.width / target.width, source.height / target.height
    x, y = (part.x - target.x) * across, (part.y - target.y) * down
    return PlacedChunk(chunk, part, source._replace(x=x, y=y, width=part.width * across, height=part.height * down))
