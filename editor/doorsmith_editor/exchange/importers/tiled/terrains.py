"""Converting Tiled's Wang sets to terrains, and recovering the painted values from a layer's tiles."""

import math
from dataclasses import dataclass, field

import numpy as np

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.terrain_set import RuleTiles, TerrainSet, TerrainValue
from doorsmith.model.map.terrain_values import PaintedTerrain, ValueGrid
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, Cells, TileGrid, unique_codes
from doorsmith.model.scene.tilemap import Mask, SceneSize
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.tiled.parse.document import GID_BITS, MapLayer, TiledMap, TiledTileset, WangSet
from doorsmith_editor.exchange.importers.tiled.tilesets import TiledSheet, TiledTilesetConverter
from doorsmith_editor.project.document.naming import slug, unique_name
from doorsmith_editor.project.terrain.terrain_layers import ArtPlane, art_layout, plane_layer
from doorsmith_editor.project.terrain.terrain_presets import NEIGHBOUR_OFFSETS, wang_terrain

_MIRRORS = ((FLIP_D, 6), (FLIP_H, 0), (FLIP_V, 4))
"""In the order that Tiled applies them. Each maps index i of `NEIGHBOUR_OFFSETS` to this number minus i."""
_MIN_WEIGHT = 1e-6
_MAX_TERRAINS = 64


@dataclass
class SceneLayers:
    """A scene's layers and terrains, as they are gathered."""

    dimensions: SceneSize
    walls: Mask
    layers: list[tuple[Layer, TileGrid]] = field(default_factory=list)
    painted: list[tuple[PaintedTerrain, ValueGrid]] = field(default_factory=list)


class WangTerrainConverter:
    """Converts each terrain set once, and once more for each further layer of a map that uses it."""

    def __init__(self, sheets: TiledTilesetConverter, builder: ImportBuilder) -> None:
        self._sheets = sheets
        self._builder = builder
        self._converted: dict[tuple[WangSet, str, str], TerrainSet] = {}

    def add_all(self, tileset: TiledTileset) -> None:
        if sheet := self._sheets.of(tileset):
            for wang_set in tileset.wang_sets:
                self._terrain(tileset, wang_set, sheet, "")

    def add_layer(
        self, scene_layers: SceneLayers, source: TiledMap, layer: MapLayer, model: Layer, gids: Cells, grid: TileGrid
    ) -> None:
        """Add a tile layer.

        Its terrain tiles move to layers just above, so that redrawing leaves its other tiles alone.
        """
        tilesets = source.gid_table.tilesets
        terrain_layers: list[tuple[Layer, TileGrid]] = []
        if any(tileset.wang_sets for tileset in tilesets.values()):
            used, inverse = unique_codes(gids)
            found = [source.gid_table.find(gid & GID_BITS) for gid in used.tolist()]
            in_use = dict.fromkeys(each[0] for each in found if each)
            fits = all(_fits(self._sheets.of(each, layer.tint), source.tile_size) for each in in_use)
            for tileset, wang_set in ((one, each) for one in in_use for each in one.wang_sets):
                ids = (each[1] if each and each[0] is tileset else -1 for each in found)
                table = np.array(
                    [_flipped_colours(wang_set.tiles.get(i), gid) for i, gid in zip(ids, used.tolist(), strict=True)]
                )
                in_terrain = (table.max(axis=1) > 0)[inverse] & (grid.cells != 0)
                if not in_terrain.any() or not (sheet := self._sheets.of(tileset, layer.tint)):
                    continue
                if (
                    not fits
                    or model.moves
                    or 2 * max(in_terrain.shape) >= MAX_SIDE
                    or len(scene_layers.painted) >= _MAX_TERRAINS
                ):
                    text = "Terrain tiles are kept as plain tiles, for their size, their parallax or the map's size, in"
                    self._builder.note(text, repr(layer.name))
                    continue
                terrain = self._terrain(tileset, wang_set, sheet, "")
                if any(painted.id == terrain.id for painted, _ in scene_layers.painted):
                    terrain = self._terrain(tileset, wang_set, sheet, model.id)
                colours = table.astype(np.uint16)[inverse] * in_terrain[:, :, None]
                terrain_layers.append(_extract_terrain_tiles(scene_layers, terrain, model, grid, colours, sheet))
        if grid.cells.any() or not terrain_layers:
            scene_layers.layers.append((model, grid))
            if terrain_layers:
                self._builder.note("Terrain tiles have a layer of their own, just above", repr(layer.name))
        elif len(terrain_layers) == 1:
            terrain_layers = [(terrain_layers[0][0].changed(name=model.title), terrain_layers[0][1])]
        scene_layers.layers += terrain_layers

    def _terrain(self, tileset: TiledTileset, wang_set: WangSet, sheet: TiledSheet, layer: str) -> TerrainSet:
        if (key := (wang_set, sheet.tileset.id, layer)) not in self._converted:
            name = display_name(f"{wang_set.name or tileset.name} {f'({layer})' if layer else ''}", "Terrain")
            if wang_set.has_properties:
                self._builder.note("Properties of terrain sets and their terrains were left out of", repr(name))
            values = _values(wang_set, sheet)
            names = [None, *(value.id for value in values)]
            tiles = [
                ([names[each] for each in colours], _choice(tileset, wang_set, sheet, tile_id))
                for tile_id, colours in wang_set.tiles.items()
                if tile_id in sheet.positions
            ]
            terrain = wang_terrain(slug(name, "terrain"), sheet.tileset.id, sheet.tileset.tile_size, values, tiles)
            terrain = terrain.changed(name=name, art=[art.changed(name=name) for art in terrain.art])
            self._converted[key] = self._builder.add_terrain(terrain, f"{sheet.tileset.id}/{terrain.id}")
        return self._converted[key]


def _fits(sheet: TiledSheet | None, cell: tuple[int, int]) -> bool:
    """Whether tiles exactly fill even-sized cells. Overlapping tiles would change order if split into layers."""
    return not sheet or (
        sheet.tileset.tile_size == cell and not any(sheet.tileset.offset) and not (cell[0] | cell[1]) % 2
    )


def _flipped_colours(colours: list[int] | None, gid: int) -> list[int]:
    colours = colours or [0] * 8
    for flip, axis in _MIRRORS:
        if gid & flip:
            colours = [colours[(axis - index) % 8] for index in range(8)]
    return colours


def _is_solid(sheet: TiledSheet, tile_id: int) -> bool:
    return bool(tile_id in sheet.positions and (info := sheet.tileset.info(*sheet.positions[tile_id])) and info.solid)


def _values(wang_set: WangSet, sheet: TiledSheet) -> list[TerrainValue]:
    has_sides = any(any(colours[::2]) for colours in wang_set.tiles.values())
    values: list[TerrainValue] = []
    for number, colour in enumerate(wang_set.colours, 1):
        free = unique_name(slug(colour.name, f"terrain_{number}"), (value.id for value in values), "_")
        value = TerrainValue(id=free, name=display_name(colour.name, free))
        if colour.colour:
            value = value.changed(colour=f"#{bytes(colour.colour).hex()}")
        if has_sides:
            # On a grid twice as fine a tile's own cell is too small to block, so the value does.
            fullest = max(wang_set.tiles, key=lambda tile_id: wang_set.tiles[tile_id].count(number))
            value = value.changed(brush=3, solid=number in wang_set.tiles[fullest] and _is_solid(sheet, fullest))
        values.append(value)
    return values


def _choice(tileset: TiledTileset, wang_set: WangSet, sheet: TiledSheet, tile_id: int) -> RuleTiles:
    weight = tileset.tiles[tile_id].probability if tile_id in tileset.tiles else 1
    weight *= math.prod(wang_set.colours[each - 1].probability for each in wang_set.tiles[tile_id] if each)
    choice = RuleTiles(tiles=(sheet.positions[tile_id],))
    return choice if weight == 1 else choice.changed(weight=max(weight, _MIN_WEIGHT))


def _extract_terrain_tiles(
    scene_layers: SceneLayers, terrain: TerrainSet, model: Layer, grid: TileGrid, colours: np.ndarray, sheet: TiledSheet
) -> tuple[Layer, TileGrid]:
    """Move the tiles that have colours out of `grid`, into the layer that the terrain draws in."""
    in_terrain = colours.any(axis=2)
    step = 1 if terrain.grid == sheet.tileset.tile_size else 2
    height, width = in_terrain.shape
    values = ValueGrid.empty(step * width + 1, step * height + 1)
    values.names = [value.id for value in terrain.values]
    for index, (x, y) in enumerate(NEIGHBOUR_OFFSETS):
        if step == 2 or index % 2:
            target = values.cells[(y + 1) * step // 2 :: step, (x + 1) * step // 2 :: step][:height, :width]
            np.copyto(target, colours[:, :, index], where=colours[:, :, index] != 0)
    offset = terrain.offset[0] + model.offset[0], terrain.offset[1] + model.offset[1]
    painted = PaintedTerrain(id=terrain.id, grid=terrain.grid, offset=offset, size=values.cells.shape[::-1])
    scene_layers.painted.append((painted, values))
    taken = TileGrid(np.zeros(values.cells.shape, np.uint32), list(grid.tilesets))
    taken.cells[step - 1 :: step, step - 1 :: step][:height, :width] = grid.cells * in_terrain
    if step == 2:
        values.cells[1::2, 1::2] = colours.max(axis=2)
        if in_terrain.shape == scene_layers.walls.shape:
            used, inverse = unique_codes(grid.cells * in_terrain)
            tiles = (grid.tile(code) for code in used.tolist())
            infos = (tile and sheet.tileset.info(tile.column, tile.row) for tile in tiles)
            scene_layers.walls |= np.array([bool(info and info.solid) for info in infos])[inverse]
    grid.cells[in_terrain] = 0
    art = terrain.art[0]
    layer = plane_layer(terrain, art, art_layout(painted, art, scene_layers.dimensions), ArtPlane())
    return layer.changed(
        **(model.settings() | {"name": layer.title} | ({"props": model.props} if model.props else {}))
    ), taken
