"""The scene in one frame: its tiles and entities together, each at its depth."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doorsmith.presentation.scene.chunks import LayerSet
from doorsmith.presentation.scene.lighting import LightMap
from doorsmith.presentation.scene.particles import NO_PARTICLES, ParticleSquares
from doorsmith.presentation.scene.sorted_tiles import SortedTiles, lay_out_sorted_tiles
from doorsmith.presentation.scene.sprites import SpriteBatch, SpriteLayout, SpriteList
from doorsmith.presentation.scene.tile_layout import ChunkList, TileLayout
from doorsmith.presentation.view import View

ChunkSource = Callable[[View, LayerSet, int | None], ChunkList]


class SceneFrame(NamedTuple):
    """A back end draws these in order, in device pixels, and mixes the sorted tiles in with the sprites."""

    view: View
    below: ChunkList
    sprites: SpriteList
    sorted_tiles: SortedTiles | None
    sprites_behind: NDArray[np.intp]
    """For each sorted tile, how many sprites are drawn before it."""
    above: ChunkList
    lights: LightMap | None = None
    particles: ParticleSquares = NO_PARTICLES
    """They come after the lights, so they glow in the dark."""


def lay_out_scene(
    view: View,
    tiles: TileLayout,
    sprites: SpriteLayout,
    batch: SpriteBatch,
    time_ms: int | None = None,
    markers: bool = False,
    chunks: ChunkSource | None = None,
) -> SceneFrame:
    """With no lights or particles. With no time, nothing is animated. `markers` adds what only the editor shows.

    `chunks` takes the place of `tiles.lay_out`, to move the parallax layers.
    """
    chunks = chunks or tiles.lay_out
    sorted_tiles = lay_out_sorted_tiles(tiles, view, time_ms)
    below = chunks(view, "below" if sorted_tiles is None else "ground", time_ms)
    sprite_list = sprites.lay_out(view, tiles.tilemap.dimensions.tile_size, batch, time_ms or 0, markers)
    if sorted_tiles is None:
        sprites_behind = np.zeros(0, np.intp)
    else:
        sprites_behind = np.searchsorted(sprites.depths(batch, sprite_list.batch_rows), sorted_tiles.depths)
    return SceneFrame(view, below, sprite_list, sorted_tiles, sprites_behind, chunks(view, "above", time_ms))
