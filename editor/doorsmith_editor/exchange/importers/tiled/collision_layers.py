"""Which of a map's layers are collision, which of those are only markers, and the tiles that they use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce

import numpy as np
from PIL import Image

from doorsmith.core.problems import InputError
from doorsmith_editor.exchange.importers.common.collision_names import (
    meaning_of_name,
    meaning_of_properties,
    meaning_of_tile,
    names_markers,
)
from doorsmith_editor.exchange.importers.common.roles import words_of
from doorsmith_editor.exchange.importers.common.source import ImportQuestion, MarkerTile, Meaning
from doorsmith_editor.exchange.importers.common.tile_sides import stated_sides
from doorsmith_editor.exchange.importers.tiled.geometry import is_plain_shape
from doorsmith_editor.exchange.importers.tiled.parse.document import GID_BITS, MapLayer, TiledMap, TiledTileset
from doorsmith_editor.exchange.importers.tiled.parse.pictures import TilePictures
from doorsmith_editor.exchange.importers.tiled.tile_collision import guess_meaning, looks_like_marker, marker_key

TileId = tuple[TiledTileset, int]
_MOST_MARKERS = 256
_MOST_DETAILED_MARKERS = 4
_GROUND_NAMES = ({"ground"}, {"terrain"}, {"floor"}, {"blocks"})


def is_collision(layer: MapLayer, choices: Mapping[str, bool]) -> bool:
    return choices.get(f"walls/{layer.name}", False)


def is_markers(layer: MapLayer, choices: Mapping[str, bool]) -> bool:
    return layer.kind == "tiles" and is_collision(layer, choices) and choices.get(f"markers/{layer.name}", False)


def layer_meaning(layer: MapLayer) -> Meaning:
    """What the tiles and shapes of a collision layer do, unless they say otherwise."""
    if stated := _stated_meaning(layer):
        return stated
    # People call a layer "Platforms" that holds all of a level's ground.
    return (not _is_thick(layer) and meaning_of_name(layer.name, of_shapes=True)) or "block"


def _is_thick(layer: MapLayer) -> bool:
    """Whether many of its tiles stand on another."""
    filled = [chunk.gids != 0 for chunk in layer.chunks]
    return 5 * sum(int((each[1:] & each[:-1]).sum()) for each in filled) > sum(map(np.count_nonzero, filled))


def _is_likely_ground(layer: MapLayer) -> bool:
    """Whether it is named as walls are and leaves room to walk, or is named as ground is and lies under a sky."""
    filled = [chunk.gids != 0 for chunk in layer.chunks]
    if not 0 < 3 * sum(map(np.count_nonzero, filled)) < 2 * sum(each.size for each in filled):
        return False
    if meaning_of_name(layer.name, of_shapes=True):
        return True
    is_under_sky = len(filled) == 1 and filled[0][0].mean() < 0.3 and filled[0][-2:].any(axis=0).mean() > 0.6
    return bool(is_under_sky) and set(words_of(layer.name)) - {"layer", "tiles"} in _GROUND_NAMES


def _stated_meaning(layer: MapLayer) -> Meaning | None:
    named = (meaning_of_name(name, layer.kind == "objects") for name in (layer.name, *reversed(layer.groups)))
    return meaning_of_properties(layer.type, layer.properties) or next(filter(None, named), None)


def _is_named_collision(source: TiledMap, layer: MapLayer) -> bool:
    if not _stated_meaning(layer):
        return False
    if layer.kind != "tiles" or names_markers(layer.name) or layer.properties or layer_meaning(layer) != "block":
        return True
    # Beside a layer named "Collision", one named "Obstacles" is their art.
    return not any(names_markers(other.name) and _stated_meaning(other) for other in source.layers)


def _lies_over_art(source: TiledMap, layer: MapLayer) -> bool:
    """Whether other layers have a tile in most of its cells. If not, it is all that there is to see there."""
    others = [chunk for other in source.layers if other is not layer for chunk in other.chunks]
    covered = 0
    for own in layer.chunks:
        alike = (x.gids != 0 for x in others if (x.x, x.y, x.gids.shape) == (own.x, own.y, own.gids.shape))
        covered += int(np.count_nonzero(own.gids * reduce(np.logical_or, alike, np.False_)))
    return 2 * covered >= sum(int(np.count_nonzero(own.gids)) for own in layer.chunks)


def is_off_grid(source: TiledMap, layer: MapLayer) -> bool:
    """Whether its cells do not lie on the scene's, whose side is the shorter of the map's."""
    side = min(source.tile_size)
    return any(round(length) % side for length in (*layer.offset, *source.tile_size))


class CollisionLayers:
    """Looks at the layers of all an import's maps, since a question is asked once for all layers of one name."""

    def __init__(self, maps: Sequence[TiledMap], pictures: TilePictures) -> None:
        self.pictures = pictures
        self._layers = [(source, layer) for source in maps for layer in source.layers]
        self._used: dict[MapLayer, list[TileId]] = {}

    def questions(self, has_other_walls: bool) -> list[ImportQuestion]:
        """Where nothing at all is marked as collision, layers such as "Walls" are taken for it."""
        by_name: dict[str, list[tuple[TiledMap, MapLayer]]] = defaultdict(list)
        for source, layer in self._layers:
            if layer.name and (layer.kind == "tiles" or any(map(is_plain_shape, layer.objects))):
                by_name[layer.name].append((source, layer))
        walls, markers = [], []
        for name, layers in by_name.items():
            tile_layers = [each for each in layers if each[1].kind == "tiles"]
            by_tileset = bool(tile_layers) and self._has_only_marker_tilesets(tile_layers)
            blocks = by_tileset or any(_is_named_collision(*each) for each in layers)
            walls.append(ImportQuestion(f"walls/{name}", "Layers that are collision", name, blocks))
            if tile_layers and (blocks or names_markers(name) or meaning_of_name(name, of_shapes=True)):
                heading = "Collision layers that the game does not draw"
                guess = by_tileset or (blocks and self._look_like_markers(name, tile_layers))
                markers.append(ImportQuestion(f"markers/{name}", heading, name, guess))
        if not (has_other_walls or any(each.default for each in walls) or self._has_solid_tiles()):
            likely = {name for name, layers in by_name.items() if all(_is_likely_ground(x) for _, x in layers)}
            walls = [replace(each, default=each.label in likely) for each in walls]
        return walls + markers

    def marker_tiles(self, choices: Mapping[str, bool]) -> list[MarkerTile]:
        found: dict[TileId, MarkerTile] = {}
        for source, layer in self._layers:
            if not is_collision(layer, choices):
                continue
            meaning = layer_meaning(layer)
            for tileset, tile_id in self.tiles_of(source, layer):
                if (tileset, tile_id) not in found and (picture := self._picture((tileset, tile_id))):
                    guess = guess_meaning(tileset, tile_id, picture, meaning)
                    found[tileset, tile_id] = MarkerTile(marker_key(tileset, tile_id), picture, guess)
        ordered = sorted(found, key=lambda tile: (tile[0].name, tile[1]))
        return list({found[tile].key: found[tile] for tile in ordered}.values())

    def collision_tiles(self, choices: Mapping[str, bool]) -> set[TileId]:
        return {tile for each in self._layers if is_collision(each[1], choices) for tile in self.tiles_of(*each)}

    def off_grid_tiles(self) -> set[TileId]:
        return {tile for each in self._layers if is_off_grid(*each) for tile in self.tiles_of(*each)}

    def tiles_of(self, source: TiledMap, layer: MapLayer) -> list[TileId]:
        if layer not in self._used:
            gids = {gid & GID_BITS for chunk in layer.chunks for gid in np.unique(chunk.gids).tolist()}
            self._used[layer] = [found for gid in sorted(gids) if (found := source.gid_table.find(gid))]
        return self._used[layer]

    def _has_solid_tiles(self) -> bool:
        tilesets = {each for source, _ in self._layers for each in source.gid_table.tilesets.values()}
        tiles = (tile for each in tilesets for tile in each.tiles.values())
        return any(
            x.shapes or meaning_of_tile(x.kind, x.properties) == "block" or stated_sides(x.properties) for x in tiles
        )

    def _picture(self, tile: TileId) -> Image.Image | None:
        with suppress(InputError):  # it is reported when its map is converted, and the other maps still come in
            return self.pictures.tile(*tile)
        return None

    def _tiles_in(self, layers: list[tuple[TiledMap, MapLayer]]) -> Iterator[TileId]:
        return (tile for each in layers for tile in self.tiles_of(*each))

    def _has_only_marker_tilesets(self, layers: list[tuple[TiledMap, MapLayer]]) -> bool:
        def says_collision(tileset: TiledTileset) -> bool:
            return meaning_of_name(tileset.name) == "block" and names_markers(tileset.name)

        if not any(says_collision(each) for source, _ in layers for each in source.gid_table.tilesets.values()):
            return False  # without looking at their cells
        return {says_collision(tileset) for tileset, _ in self._tiles_in(layers)} == {True}

    def _look_like_markers(self, name: str, layers: list[tuple[TiledMap, MapLayer]]) -> bool:
        """People also name a layer "Collision" for the trees and rocks on it, which must not vanish."""
        if any(not layer.visible or layer.opacity < 1 for _, layer in layers):
            return True
        tiles = set(self._tiles_in(layers))
        if tiles and all(names_markers(tileset.name) for tileset, _ in tiles):
            return True
        if not names_markers(name) or len(tiles) > _MOST_MARKERS:
            return False
        pictures = (self._picture(tile) for tile in tiles)
        detailed = sum(not looks_like_marker(picture) for picture in pictures if picture)
        return detailed <= _MOST_DETAILED_MARKERS and all(_lies_over_art(*each) for each in layers)
