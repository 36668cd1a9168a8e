"""Turning a map's tile layers into a scene's."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import FLIPS, Cells, Tile, TileGrid, unique_codes
from doorsmith.model.scene.tilemap import CellRect
from doorsmith.model.schema.base import MAX_SIDE
from doorsmith_editor.exchange.importers.common.builder import ImportBuilder, display_name
from doorsmith_editor.exchange.importers.common.plain_values import plain_props
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.spawn_point import start_rank
from doorsmith_editor.exchange.importers.tiled.collision_layers import is_markers
from doorsmith_editor.exchange.importers.tiled.parse.custom_types import with_class
from doorsmith_editor.exchange.importers.tiled.parse.document import (
    GID_BITS,
    MAX_MAP_CELLS,
    MapLayer,
    TiledMap,
    TiledTileset,
    Vector,
)
from doorsmith_editor.exchange.importers.tiled.tilesets import TiledSheet
from doorsmith_editor.project.document.naming import slug, unique_name

_MAX_LAYERS = 256
_LARGEST_TABLE = 1 << 18
_CELLS_PER_STRIP = 1 << 15
_OVERHEAD = {"over", "overhead", "overplayer", "above", "aboveplayer", "foreground", "fg", "canopy"}


@dataclass(frozen=True)
class MapFrame:
    """The part of a map that becomes the scene, and the scale between the two."""

    area: CellRect
    """In the map's cells."""
    grid: tuple[int, int]

    @classmethod
    def of(cls, source: TiledMap) -> "MapFrame":
        """The frame of a map. Raises `InputError` if the scene would be too large."""
        area = CellRect(0, 0, *source.size)
        if source.infinite:
            chunks = [chunk for layer in source.layers for chunk in layer.chunks]
            corners = [(one.x, one.y) for one in chunks] + [
                (one.x + one.gids.shape[1], one.y + len(one.gids)) for one in chunks
            ]
            xs, ys = zip(*corners or _around_objects(source), strict=True)
            area = CellRect(min(xs), min(ys), max(xs), max(ys))
        frame = cls(area, source.tile_size)
        if max(frame.size) > MAX_SIDE:
            width, height = frame.size
            cause = f"it spans {width} × {height} tiles, but a scene can be at most {MAX_SIDE} a side"
            raise source.origin.error(cause, "import-limit")
        return frame

    @property
    def cells(self) -> tuple[int, int]:
        return self.area.right - self.area.left, self.area.bottom - self.area.top

    @cached_property
    def tile_size(self) -> int:
        """A scene's tiles are square. The shorter side keeps collision as fine as the map's."""
        return min(self.grid)

    @property
    def pixel_size(self) -> tuple[int, int]:
        return self.cells[0] * self.grid[0], self.cells[1] * self.grid[1]

    @property
    def size(self) -> tuple[int, int]:
        return math.ceil(self.pixel_size[0] / self.tile_size), math.ceil(self.pixel_size[1] / self.tile_size)

    def to_tiles(self, pixels: Vector) -> Vector:
        """A point of the map, as a point of the scene."""
        left, top = self.area.left * self.grid[0], self.area.top * self.grid[1]
        return (pixels[0] - left) / self.tile_size, (pixels[1] - top) / self.tile_size


def drawn_layers(
    source: TiledMap, frame: MapFrame, choices: Mapping[str, bool], builder: ImportBuilder
) -> list[tuple[MapLayer, Layer]]:
    """The tile and image layers, each with its settings in the scene. Raises `InputError`."""
    drawn = [layer for layer in source.layers if layer.kind == "tiles" or layer.image]
    if len(drawn) > _MAX_LAYERS or sum(x.kind == "tiles" for x in drawn) * math.prod(frame.cells) > MAX_MAP_CELLS:
        cause = f"a map can have at most {_MAX_LAYERS} tile layers, with {MAX_MAP_CELLS:,} cells in all"
        raise source.origin.error(cause, "import-limit")
    for layer in source.layers:
        _note_losses(layer, builder)
    art = [layer for layer in source.layers if not is_markers(layer, choices)]
    overhead = _overhead_layers(art)
    _note_draw_order(source, art, overhead, builder)
    models: list[Layer] = []
    for layer in drawn:
        key = f"layer:{source.name}/{layer.id}"
        reserved = [value for x in drawn if (value := builder.earlier_ids.get(f"layer:{source.name}/{x.id}"))]
        free = unique_name(slug(layer.name, "layer"), [*reserved, *(other.id for other in models)], "_")
        # Only an id that is Tiled's own, and not repeated, tells a renamed layer from a new one.
        if layer.id and sum(other.id == layer.id for other in drawn) == 1:
            free = builder.remember(key, builder.earlier_ids.get(key, free))
        model = _layer_model(layer, free, frame, layer in overhead)
        if layer not in art:
            builder.note("Marker layers are drawn only in the editor", repr(layer.name))
        models.append(model if layer in art else model.changed(markers=True))
    return list(zip(drawn, models, strict=True))


def _around_objects(source: TiledMap) -> list[tuple[int, int]]:
    """Corner cells for an infinite map that has no tiles."""
    width, height = source.tile_size
    corners = [(0, 0), (16, 16)]
    for layer in source.layers:
        for one in layer.objects:
            x, y = one.position[0] + layer.offset[0], one.position[1] + layer.offset[1]
            corners.append((int((x - one.size[0]) // width), int((y - one.size[1]) // height)))
            corners.append((int((x + one.size[0]) // width) + 1, int((y + one.size[1]) // height) + 1))
    return corners


def parallax_of(layer: MapLayer) -> Vector:
    across, down = (min(max(rate, -8), 8) for rate in layer.parallax)
    return across, down


def _layer_model(layer: MapLayer, layer_id: str, frame: MapFrame, overhead: bool) -> Layer:
    plain = Layer(id=layer_id, name=display_name(layer.name, layer_id))
    fields = {
        "visible": layer.visible,
        "opacity": round(layer.opacity, 4),
        "depth": "above" if overhead else "below",
        "grid": frame.grid if frame.grid[0] != frame.grid[1] else None,
        "offset": (math.floor(layer.offset[0] + 0.5), math.floor(layer.offset[1] + 0.5)),
        "parallax": parallax_of(layer),
        "backdrop": layer.is_backdrop,
        "props": plain_props(with_class(layer.type, layer.properties)),
    }
    return plain.changed(**{name: value for name, value in fields.items() if value != getattr(plain, name)})


def _overhead_layers(layers: list[MapLayer]) -> list[MapLayer]:
    """The tile layers above every sprite and start, and those from the first whose name says that it is overhead."""
    actors = [
        index
        for index, layer in enumerate(layers)
        if (layer.visible and any(one.gid for one in layer.objects))
        or any(start_rank(*marks) for marks in {(one.name, one.kind) for one in layer.objects})
    ]
    tile_layers = [index for index, layer in enumerate(layers) if layer.kind == "tiles" or layer.image]
    # Actors under even the lowest layer say nothing of depth; following them would hide the player under the ground.
    ground = next((index for index in tile_layers if not layers[index].image), len(layers))
    top_actors = actors[-1] if actors and actors[-1] > ground else len(layers)
    named = (index for index in tile_layers[1:] if _is_named_overhead(layers[index]))
    first = min(top_actors, next(named, len(layers)))
    return [layers[index] for index in tile_layers[1:] if index >= first]


def _is_named_overhead(layer: MapLayer) -> bool:
    names = [words_of(name) for name in (layer.name, *layer.groups)]
    if any(words and words[0] in _OVERHEAD and words[1:2] not in (["ground"], ["floor"]) for words in names):
        return True
    return any(value is True and "".join(words_of(name)) in _OVERHEAD for name, value in layer.properties.items())


def layer_gids(layer: MapLayer, area: CellRect, builder: ImportBuilder) -> Cells:
    width, height = area.right - area.left, area.bottom - area.top
    gids = np.zeros((height, width), np.uint32)
    for chunk in layer.chunks:
        x, y = chunk.x - area.left, chunk.y - area.top
        target = CellRect(x, y, x + chunk.gids.shape[1], y + len(chunk.gids)).within(width, height)
        if gids[target.slices].size:
            gids[target.slices] = chunk.gids[target.top - y : target.bottom - y, target.left - x : target.right - x]
        kept = gids[target.slices]
        if kept.size < chunk.gids.size and np.count_nonzero(kept) < np.count_nonzero(chunk.gids):
            builder.note("Tiles beyond the map's edge were left out of", repr(layer.name))
    return gids


def tile_grid(
    gids: Cells,
    layer: MapLayer,
    source: TiledMap,
    sheet_of: Callable[[TiledTileset], TiledSheet | None],
    builder: ImportBuilder,
) -> TileGrid:
    grid = TileGrid(gids)
    has_flips = (highest := int(gids.max(initial=0))) > GID_BITS
    plain = gids & np.uint32(GID_BITS) if has_flips else gids
    used, places, indices = _gids_in_use(plain, int(plain.max()) if has_flips else highest)
    codes = np.zeros(places[-1] + 1, np.uint32)
    for index, gid in zip(places, used, strict=True):
        found = source.gid_table.find(gid)
        if found and (sheet := sheet_of(found[0])) and found[1] in sheet.positions:
            try:
                codes[index] = grid.code(Tile(sheet.tileset.id, *sheet.positions[found[1]]))
            except ValueError as error:
                raise layer.origin.error(str(error), "import-limit") from None
        elif gid:
            builder.note(f"Cells of the layer {layer.name!r} were left empty, as no tileset has their tile", str(gid))
    cells = np.empty_like(gids)
    for rows in _strips(gids):
        codes.take(indices[rows], out=cells[rows], mode="clip")
    grid.cells = np.where(cells, cells | gids & np.uint32(FLIPS), cells) if has_flips else cells
    return grid


def _gids_in_use(gids: Cells, highest: int) -> tuple[list[int], list[int], NDArray[np.integer]]:
    """The distinct ids, the place of each in a table, and each cell's place."""
    if highest > _LARGEST_TABLE:
        distinct, indices = unique_codes(gids)
        return distinct.tolist(), list(range(len(distinct))), indices
    is_used = np.zeros(highest + 1, np.bool_)
    for rows in _strips(gids):
        is_used[gids[rows].astype(np.intp)] = True
    used = np.flatnonzero(is_used).tolist()
    return used, used, gids


def _strips(cells: Cells) -> list[slice]:
    """A few rows at a time, so that the copies which NumPy makes stay in the processor's cache."""
    step = max(1, _CELLS_PER_STRIP // cells.shape[1])
    return [slice(top, top + step) for top in range(0, len(cells), step)]


def _note_losses(layer: MapLayer, builder: ImportBuilder) -> None:
    losses = {
        "Image layers with no image were left out": layer.kind == "image" and not layer.image,
        "Parallax factors were kept within -8 and 8 in": layer.parallax != parallax_of(layer),
        "Blend modes were left out of": layer.blended,
        "Groups were flattened into their layers": layer.kind == "group",
        "Offsets were rounded to whole pixels in": layer.kind == "tiles" and any(part % 1 for part in layer.offset),
    }
    for text, applies in losses.items():
        if applies:
            builder.note(text, repr(layer.name))


def _note_draw_order(source: TiledMap, art: list[MapLayer], overhead: list[MapLayer], builder: ImportBuilder) -> None:
    sprites_below = covered = False
    for layer in art:
        has_sprites = layer.visible and any(one.gid for one in layer.objects)
        sprites_below |= has_sprites
        covered |= layer in overhead
        if has_sprites and covered:
            builder.note(
                "Tile objects are drawn under the overhead layers, which they cover in Tiled", repr(layer.name)
            )
        if layer in overhead:
            builder.note("These layers are drawn above the player and all other entities", repr(layer.name))
        elif sprites_below and layer.kind == "tiles":
            builder.note("Tile objects are drawn over layers that cover them in Tiled", repr(layer.name))
    if source.render_order != "right-down":
        builder.note(f"Tiles that overlap are drawn right-down, not {source.render_order[:40]}")
