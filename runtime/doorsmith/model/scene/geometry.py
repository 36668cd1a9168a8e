"""Where a scene's shapes and surfaces are: those of its tiles, of its terrain values, and its own."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.polygons import Corner, Polygon, convex_parts
from doorsmith.model.map.shapes import Breakable, SceneShape, ShapeKind, Surface
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, FLIPS, Tile, TileGrid
from doorsmith.model.map.tileset import TileInfo, Tileset
from doorsmith.model.scene.pieces import Piece, convex_piece
from doorsmith.model.scene.scene import SceneModel
from doorsmith.model.scene.tilemap import (
    EXACT_PLATFORM,
    EXACT_SOLID,
    MARKER_TILESET,
    CellRect,
    Mask,
    PaintedSurfaces,
    Tilemap,
)

_BLOCK = 4
"""Parts are worked out on demand, for squares of this many cells a side."""
_MOST_LOOKUPS = 50_000
_MOST_BLOCKS = 20_000

Bounds = tuple[float, float, float, float]
"""Left, top, right and bottom, in tiles."""


class Feature(NamedTuple):
    """A shape, or a whole cell that has a surface or can be broken."""

    points: Polygon
    kind: ShapeKind
    is_cell: bool = False
    """If so the tilemap's masks do its blocking, and `kind` only tells of that."""
    surface: Surface | None = None
    flow: Corner = (0.0, 0.0)
    """The surface's, after the tile's flips."""
    breakable: Breakable | None = None


class Part(NamedTuple):
    """A convex piece of a feature, in its place."""

    piece: Piece
    feature: Feature
    rank: int
    """Which grid it is from: the terrains count first, then the layers, and the scene's own shapes are last."""
    cell: tuple[int, int] = (0, 0)


class _Grid:
    """A layer or a terrain, with the features of each of its codes, in pixels from a cell's top left."""

    def __init__(self, layout: Layer, cells: NDArray[np.unsignedinteger], size: tuple[int, int]) -> None:
        self.layout = layout
        self.cells = cells
        self.size = size
        self.features: dict[int, list[Feature]] = {}

    @cached_property
    def reach(self) -> Bounds:
        return bounds_of([point for each in self.features.values() for feature in each for point in feature.points])


class _Block(NamedTuple):
    pieces: list[Piece]
    """Those that block."""
    parts: list[Part]


class Geometry:
    """Looks up shapes and surfaces by place. It reads the tilemap's arrays as it goes."""

    def __init__(self, tilemap: Tilemap, tilesets: Mapping[str, Tileset], scene: SceneModel) -> None:
        self._size = tilemap.dimensions.size
        self._side = tilemap.dimensions.tile_size
        self.open_bottom = scene.open_bottom if scene.movement == "platformer" else None
        self._grids = [_terrain_grid(each, tilemap.dimensions.grid(each.layout)) for each in tilemap.painted]
        self._grids += [
            _layer_grid(x, grid, tilemap.dimensions.grid(x), tilesets) for x, grid in tilemap.layers if not x.moves
        ]
        self._free = list(map(scene_feature, scene.shapes))
        self._blocks: dict[tuple[int, int], _Block] = {}
        self._by_cells: dict[tuple[float, ...], _Block] = {}
        features = [*self._free, *(x for grid in self._grids for each in grid.features.values() for x in each)]
        self.kinds = features
        """Each feature that occurs here, once."""
        self.is_plain = not (features or self.open_bottom)
        self.has_shapes = any(map(_is_shape, features))
        self.has_surfaces = any(each.surface for each in features)
        self.changes_movement = any(
            x.surface and (x.surface.water or x.surface.grip != 1 or any(x.flow)) for x in features
        )
        self.has_pits = any(map(_is_pit, features))

    def forget(self) -> None:
        """Call it after cells have been emptied. Any other change needs a new `Geometry`."""
        self._blocks.clear()
        self._by_cells.clear()

    def pieces(self, left: float, top: float, right: float, bottom: float) -> list[Piece]:
        """The solid and platform pieces whose bounds touch these."""
        near = self._near(left, top, right, bottom).pieces if self.has_shapes else None
        return _touching(near, left, top, right, bottom) if near else []

    def is_solid_at(self, x: float, y: float) -> bool:
        return any(piece.kind == "solid" and piece.covers(x, y) for piece in self.pieces(x, y, x, y))

    def parts(self, left: float, top: float, right: float, bottom: float) -> list[Part]:
        """Those with a surface, or that can be broken, whose bounds touch these. The topmost are last."""
        near = self._near(left, top, right, bottom).parts
        return [x for x in near if (p := x.piece)[0] <= right and p[2] >= left and p[1] <= bottom and p[3] >= top]

    def features(self, bounds: Bounds) -> Iterator[Feature]:
        """Those that may reach into some bounds, whole and in tiles, for drawing."""
        for _, _, feature, points in self._placed(bounds, whole=True):
            yield feature._replace(points=points)

    def layout_of(self, part: Part) -> Layer:
        """The layer that a breakable part is from. A terrain's has the id that `PaintedSurfaces` gives it."""
        return self._grids[part.rank].layout

    @cached_property
    def near_shapes(self) -> Mask:
        """The cells that a solid or platform shape may reach into, and those around them."""
        near = self.cells_of(_is_shape)
        for view in (near, near.T):
            before = view.copy()
            view[1:] |= before[:-1]
            view[:-1] |= before[1:]
        return near

    @cached_property
    def surfaced(self) -> Mask:
        """The cells that a surface may reach into."""
        return self.cells_of(lambda feature: feature.surface is not None)

    def cells_of(self, wanted: Callable[[Feature], bool]) -> Mask:
        """The cells that some of the features may reach into."""
        marked = np.zeros(self._size[::-1], np.bool_)
        for feature in filter(wanted, self._free):
            for part in convex_parts(feature.points):
                _mark_piece(marked, convex_piece(part, feature.kind))
        for grid in self._grids:
            for code, features in grid.features.items():
                if points := [point for feature in filter(wanted, features) for point in feature.points]:
                    self._mark_cells(marked, grid, code, bounds_of(points))
        return marked

    def _mark_cells(self, marked: Mask, grid: _Grid, code: int, reach: Bounds) -> None:
        spans = []
        for axis, cells in enumerate(np.nonzero(grid.cells == code)[::-1]):
            corners = cells * grid.size[axis] + grid.layout.offset[axis]
            first = np.floor((corners + reach[axis]) / self._side)
            last = np.maximum(np.ceil((corners + reach[axis + 2]) / self._side) - 1, first)
            first, last = (each.clip(0, self._size[axis] - 1).astype(np.intp) for each in (first, last))
            spans.append([np.minimum(first + by, last) for by in range(int((last - first).max(initial=0)) + 1)])
        for xs in spans[0]:
            for ys in spans[1]:
                marked[ys, xs] = True

    def _near(self, left: float, top: float, right: float, bottom: float) -> _Block:
        """All that touches the cells which some bounds lie in. A body asks for the same ones tick after tick."""
        cells = left // 1, top // 1, right // 1, bottom // 1
        if (found := self._by_cells.get(cells)) is None:
            blocks = self._blocks_in(left, top, right, bottom)
            around = cells[0], cells[1], cells[2] + 1, cells[3] + 1
            pieces = _touching(dict.fromkeys(piece for block in blocks for piece in block.pieces), *around)
            near = (part for block in blocks for part in block.parts if _touching([part.piece], *around))
            parts = {(part.rank, part.cell, part.piece): part for part in near}
            if len(self._by_cells) > _MOST_LOOKUPS:
                self._by_cells.clear()
            found = self._by_cells[cells] = _Block(pieces, [parts[key] for key in sorted(parts)])
        return found

    def _blocks_in(self, left: float, top: float, right: float, bottom: float) -> list[_Block]:
        width, height = self._size
        columns = range(int(max(left, -1) // _BLOCK), int(min(right, width) // _BLOCK) + 1)
        rows = range(int(max(top, -1) // _BLOCK), int(min(bottom, height) // _BLOCK) + 1)
        return [self._blocks.get((x, y)) or self._make_block(x, y) for y in rows for x in columns]

    def _make_block(self, x: int, y: int) -> _Block:
        if len(self._blocks) > _MOST_BLOCKS:
            self._blocks.clear()
        block = self._blocks[x, y] = _Block([], [])
        bounds = left, top, right, bottom = x * _BLOCK, y * _BLOCK, (x + 1) * _BLOCK, (y + 1) * _BLOCK
        for rank, cell, feature, points in self._placed(bounds, whole=False):
            piece = convex_piece(points, feature.kind)
            if piece.left <= right and piece.right >= left and piece.top <= bottom and piece.bottom >= top:
                if _is_shape(feature):
                    block.pieces.append(piece)
                if feature.surface or feature.breakable:
                    block.parts.append(Part(piece, feature, rank, cell))
        return block

    @cached_property
    def _free_bounds(self) -> NDArray[np.float64]:
        return np.array([bounds_of(each.points) for each in self._free], np.float64).reshape(-1, 4)

    def _placed(self, bounds: Bounds, whole: bool) -> Iterator[tuple[int, tuple[int, int], Feature, Polygon]]:
        """Each feature's rank, cell, self and corners in tiles. Unless `whole`, it comes once for each convex part."""
        side = self._side
        for rank, grid in enumerate(self._grids):
            if not grid.features:
                continue
            offset, size, reach = grid.layout.offset, grid.size, grid.reach
            first = (math.ceil((bounds[i] * side - offset[i] - reach[i + 2]) / size[i]) for i in (0, 1))
            last = (math.floor((bounds[i + 2] * side - offset[i] - reach[i]) / size[i]) + 1 for i in (0, 1))
            area = CellRect(*first, *last).within(*grid.cells.shape[::-1])
            for row, codes in enumerate(grid.cells[area.slices].tolist(), area.top):
                for column, code in enumerate(codes, area.left):
                    for feature in grid.features.get(code, ()):
                        left, top = offset[0] + column * size[0], offset[1] + row * size[1]
                        for part in (feature.points,) if whole else convex_parts(feature.points):
                            points = tuple(((left + x) / side, (top + y) / side) for x, y in part)
                            yield rank, (column, row), feature, points
        near = (self._free_bounds[:, :2] <= bounds[2:]) & (self._free_bounds[:, 2:] >= bounds[:2])
        for index in np.flatnonzero(near.all(axis=1)).tolist():
            feature = self._free[index]
            for part in (feature.points,) if whole else convex_parts(feature.points):
                yield len(self._grids) + index, (0, 0), feature, part


_PLAIN = Surface.model_construct()


def _touching(pieces: Iterable[Piece], left: float, top: float, right: float, bottom: float) -> list[Piece]:
    return [each for each in pieces if each[0] <= right and each[2] >= left and each[1] <= bottom and each[3] >= top]


def bounds_of(points: Polygon | list[Corner]) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def rectangle(left: float, top: float, right: float, bottom: float) -> Polygon:
    return (left, top), (right, top), (right, bottom), (left, bottom)


def obstructed(tilemap: Tilemap, tilesets: Mapping[str, Tileset], scene: SceneModel, area: CellRect) -> Mask:
    """The cells that are blocked, or that a shape or a pit reaches into: no place to put a thing."""
    blocked = tilemap.blocked(tilesets, area)
    geometry = Geometry(tilemap, tilesets, scene)
    if geometry.has_shapes or geometry.has_pits:
        return blocked | geometry.cells_of(lambda each: _is_shape(each) or _is_pit(each))[area.slices]
    return blocked


def _mark_piece(marked: Mask, piece: Piece) -> None:
    left, top = math.floor(piece.left), math.floor(piece.top)
    area = CellRect(left, top, max(math.ceil(piece.right), left + 1), max(math.ceil(piece.bottom), top + 1))
    area = area.within(*marked.shape[::-1])
    ys, xs = np.ogrid[area.slices]
    reached = np.ones(area.size[::-1], np.bool_)
    for nx, ny, far in piece.slants:
        reached &= nx * (xs + (nx < 0)) + ny * (ys + (ny < 0)) < far + 1e-9
    marked[area.slices] |= reached


def scene_feature(shape: SceneShape) -> Feature:
    return Feature(shape.points, shape.kind, False, shape.surface, (shape.surface or _PLAIN).flow)


def _is_pit(feature: Feature) -> bool:
    return feature.surface is not None and feature.surface.pit


def _is_shape(feature: Feature) -> bool:
    return not feature.is_cell and feature.kind != "area"


def _terrain_grid(painted: PaintedSurfaces, size: tuple[int, int]) -> _Grid:
    grid = _Grid(painted.layout, painted.cells, size)
    for code, value in enumerate(painted.values, 1):
        kind: ShapeKind = "solid" if value.solid else "platform" if value.platform else "area"
        flow = (value.surface or _PLAIN).flow
        grid.features[code] = [Feature(rectangle(0, 0, *size), kind, True, value.surface, flow, value.breakable)]
    return grid


def _layer_grid(layer: Layer, tiles: TileGrid, size: tuple[int, int], tilesets: Mapping[str, Tileset]) -> _Grid:
    grid = _Grid(layer, tiles.cells, size)
    if MARKER_TILESET.id in tiles.tilesets:
        for code in np.unique(tiles.cells[(tiles.cells & (EXACT_PLATFORM | EXACT_SOLID)) != 0]).tolist():
            if (tile := tiles.tile(code)) and tile.tileset == MARKER_TILESET.id:
                kind: ShapeKind = "solid" if tile.column & EXACT_SOLID else "platform"
                grid.features[code] = [Feature(rectangle(0, 0, *size), kind)]
    special = [
        tiles.code(Tile(name, *position))
        for name in tiles.tilesets
        if name in tilesets and any(info.has_features for info in tilesets[name].tiles.values())
        for position, info in tilesets[name].special_tiles().items()
        if info.has_features
    ]
    if special:
        for code in np.unique(tiles.cells[np.isin(tiles.cells & ~np.uint32(FLIPS), special)]).tolist():
            if (tile := tiles.tile(code)) and (info := tilesets[tile.tileset].info(tile.column, tile.row)):
                grid.features[code] = tile_features(tile, tilesets[tile.tileset], info, size)
    return grid


def tile_features(tile: Tile, tileset: Tileset, info: TileInfo, cell: tuple[int, int]) -> list[Feature]:
    """They lie as the picture does: flipped, standing on the cell's bottom left corner, and shifted."""
    size = tileset.rect(tile.column, tile.row)[2:]
    left = tileset.offset[0]
    top = tileset.offset[1] + cell[1] - size[0 if tile.flips & FLIP_D else 1]
    flow = _flipped((info.surface or _PLAIN).flow, tile.flips, (0, 0))
    has_areas = any(shape.kind == "area" for shape in info.shapes)
    features = []
    for shape in info.shapes:
        points = tuple((left + x, top + y) for x, y in (_flipped(each, tile.flips, size) for each in shape.points))
        surface = info.surface if shape.kind == "area" or not has_areas else None
        features.append(Feature(points, shape.kind, False, surface, flow, info.breakable))
    kind: ShapeKind = "solid" if info.marks_cell("solid") else "platform" if info.marks_cell("platform") else "area"
    if not features or (info.breakable and kind != "area"):
        surface = None if features else info.surface
        features.append(Feature(rectangle(0, 0, *cell), kind, True, surface, flow, info.breakable))
    return features


def _flipped(point: Corner, flips: int, size: tuple[int, int]) -> Corner:
    (x, y), (width, height) = (point[::-1], size[::-1]) if flips & FLIP_D else (point, size)
    return width - x if flips & FLIP_H else x, height - y if flips & FLIP_V else y
