"""Making walls, shapes and tiles' marks out of what a map says is collision."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.polygons import Corner, Polygon
from doorsmith.model.map.shapes import SceneShape, Surface, TileShape
from doorsmith.model.map.tiles import Tile, TileGrid
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import rectangle
from doorsmith.model.scene.tilemap import MARKER_TILESET, CellRect, Mask
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder
from doorsmith_editor.exchange.importers.common.outlines import simple_shapes, upright_box
from doorsmith_editor.exchange.importers.common.source import Meaning
from doorsmith_editor.project.document.naming import slug

_MAX_SCENE_SHAPES = 10_000
_SURFACES: dict[Meaning, Surface] = {"hazard": Surface(damage=1), "water": Surface(water=True)}


def tile_fields(meaning: Meaning, shapes: Sequence[Polygon], size: tuple[int, int], on_grid: bool) -> dict[str, object]:
    """The fields of a `TileInfo`. With no shapes it is the whole tile, which `on_grid` says is just one cell."""
    width, height = size
    whole = rectangle(0, 0, width, height)
    if meaning in ("slope-up", "slope-down"):
        shapes = [((0, height), (width if meaning == "slope-up" else 0, 0), (width, height))]
    elif meaning == "block" or any(upright_box(each) == (0, 0, width, height) for each in shapes):
        shapes = []
    if meaning == "none":
        return {}
    if meaning == "ladder":
        return {"ladder": True}
    if meaning in _SURFACES:
        areas = [TileShape(points=each, kind="area") for each in shapes or ([] if on_grid else [whole])]
        return {"surface": _SURFACES[meaning]} | ({"shapes": areas} if areas else {})
    if not shapes and on_grid:
        return {"platform" if meaning == "one-way" else "solid": True}
    made = [TileShape(points=each) for each in shapes or [whole]]
    return {"shapes": [each.changed(kind="platform") for each in made] if meaning == "one-way" else made}


class SceneCollision:
    """Gathers a scene's collision outlines. A rectangle of whole cells becomes walls, and any other a shape."""

    def __init__(self, walls: Mask, builder: ImportBuilder) -> None:
        self._walls = walls
        self._builder = builder
        self._shapes: dict[str, SceneShape] = {}
        self._repeats = Counter[str]()
        self._ladders: TileGrid | None = None

    def add(self, name: str, points: Sequence[Corner], closed: bool, meaning: Meaning) -> None:
        """`points` are in tiles. The ids of its shapes are made from `name`."""
        if meaning == "ladder":
            self._add_ladder(points)
            return
        shapes = simple_shapes(points, closed)
        if closed and len(shapes) > 1 and all(len(each) == 2 for each in shapes):
            self._builder.note("Polygons that cross themselves, or are very long, block only along their edges", name)
        stem = slug(name, "shape")[:180]
        for outline in shapes:
            box = upright_box(outline)
            if meaning == "block" and box and all(edge % 1 == 0 for edge in box):
                self._walls[self._cells(*box).slices] = True
            elif len(self._shapes) < _MAX_SCENE_SHAPES:
                free = stem
                while free in self._shapes:
                    self._repeats[stem] += 1
                    free = f"{stem}_{self._repeats[stem] + 1}"
                self._shapes[free] = _scene_shape(free, outline, meaning)
            else:
                self._add_as_cells(outline, meaning)

    def add_to(self, scene: SceneSource) -> None:
        if self._shapes:
            scene.model = scene.model.changed(shapes=list(self._shapes.values()))
        if self._ladders:
            layer = Layer(id="@ladders", name="Ladders", visible=False, opacity=0)
            scene.model = scene.model.changed(layers=[*scene.model.layers, layer])
            scene.grids[layer.id] = self._ladders

    def _cells(self, left: float, top: float, right: float, bottom: float) -> CellRect:
        """The cells whose centres a box covers, or where it is thinner than a cell, those that its middle is in."""
        spans = [((low + high) / 2, max(high - low, 1) / 2) for low, high in ((left, right), (top, bottom))]
        edges = (int((middle + side * half + 0.5) // 1) for side in (-1, 1) for middle, half in spans)
        return CellRect(*edges).within(*self._walls.shape[::-1])

    def _add_ladder(self, points: Sequence[Corner]) -> None:
        self._ladders = grid = self._ladders or TileGrid.empty(*self._walls.shape[::-1])
        xs, ys = zip(*points, strict=True)
        grid.cells[self._cells(min(xs), min(ys), max(xs), max(ys)).slices] = grid.code(Tile(MARKER_TILESET.id, 2, 0))

    def _add_as_cells(self, outline: Polygon, meaning: Meaning) -> None:
        self._builder.note(f"Past a scene's {_MAX_SCENE_SHAPES:,} shapes, walls fill whole cells and others are lost")
        xs, ys = zip(*outline, strict=True)
        area = self._cells(min(xs), min(ys), max(xs), max(ys))
        if meaning == "block" and all(area.size):
            cells = Image.new("1", area.size)
            ImageDraw.Draw(cells).polygon([(x - area.left, y - area.top) for x, y in outline], 1, 1)
            self._walls[area.slices] |= np.asarray(cells)


def _scene_shape(name: str, outline: Polygon, meaning: Meaning) -> SceneShape:
    shape = SceneShape(id=name, points=outline)
    if meaning in _SURFACES:
        return shape.changed(kind="area", surface=_SURFACES[meaning])
    return shape.changed(kind="platform") if meaning == "one-way" else shape
