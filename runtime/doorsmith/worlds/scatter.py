"""Strewing props and decoration where they are in nobody's way."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from doorsmith.model.map.generator_settings import PATHS, WALLS, Scatter
from doorsmith.model.scene.tilemap import Mask
from doorsmith.worlds.landscape import Landscape
from doorsmith.worlds.masks import CellRadius, dilate, maximum_filter
from doorsmith.worlds.noise import RandomGrid, below_chance, random_grid, stable_names

_ROUNDS = 3


@dataclass(frozen=True)
class Footprint:
    """The room that one of a scatter's things takes."""

    solid: CellRadius | None = None
    """The cells that it blocks, if it does."""
    seen: CellRadius | None = None
    """The cells that it hides. None for a tile that can be walked over."""


@dataclass(frozen=True)
class ScatterArea:
    """The land, and the parts of it that are spoken for."""

    land: Landscape
    trails: Mask
    """The middle of each path."""
    ways: Mask
    """Nothing solid may reach into these."""
    rooms: Mask
    """Nothing but flat decoration may stand in these, or hide them."""
    painted: Mask
    """Nothing at all is strewn on these."""


def scatter_all(
    scatters: Sequence[Scatter], bulks: Sequence[Footprint | None], seed: int, site: ScatterArea
) -> Iterator[tuple[Scatter, Mask]]:
    """The cells of each scatter. One with no bulk has nothing to strew."""
    grounds, taken = _Grounds(site), site.painted.copy()
    keys = stable_names(each.archetype or f"{each.look.tileset}:{each.look.tiles[:1]}" for each in scatters)
    for scatter, bulk, key in zip(scatters, bulks, keys, strict=True):
        if bulk is None:
            continue
        luck = random_grid(seed, f"scatter/{key}", taken.shape[::-1])
        suits = below_chance(luck, scatter.density) & grounds.suiting(scatter) & ~taken
        if bulk.solid:
            suits &= ~maximum_filter(site.ways, bulk.solid)
            suits &= grounds.wet | ~maximum_filter(grounds.wet, bulk.solid)  # never half in the water
        if bulk.seen:
            suits &= ~maximum_filter(site.rooms, bulk.seen)
        cells = _spaced(suits, luck, scatter.spacing)
        taken |= cells
        if bulk.seen and bulk.solid:  # what comes later is not lost behind it
            taken |= maximum_filter(cells, bulk.seen.reversed()) & grounds.open
        yield scatter, cells


class _Grounds:
    def __init__(self, site: ScatterArea) -> None:
        land = site.land
        bands, shown = land.bands()
        wet = np.array([band.blocks for band in bands])[shown]
        self.wet: Mask = wet
        self.open: Mask = ~(wet | land.rock)
        self._shore: Mask = wet & dilate(~wet)
        self._named: dict[str, Mask] = {WALLS: land.rock & ~wet, PATHS: site.trails & self.open}
        for index, band in enumerate(bands):
            cells = (shown == index) & ~(land.rock & ~wet)
            self._named[band.name] = self._named.get(band.name, cells) | cells

    def suiting(self, scatter: Scatter) -> Mask:
        cells = self._any(scatter.on) if scatter.on else self.open
        return cells & (dilate(self._any(scatter.beside)) if scatter.beside else ~self._shore)

    def _any(self, names: Iterable[str]) -> Mask:
        cells = np.zeros_like(self.open)
        for name in self._named.keys() & names:
            cells |= self._named[name]
        return cells


def _spaced(wanted: Mask, luck: RandomGrid, spacing: int) -> Mask:
    """Of cells that are too close, the luckiest stays. A few rounds fill most of the gaps that this leaves."""
    if not spacing:
        return wanted
    kept, rank = np.zeros_like(wanted), luck | np.uint32(1)
    for _ in range(_ROUNDS):
        if not wanted.any():
            break
        kept |= wanted & (maximum_filter(rank * wanted, CellRadius.all_round(spacing)) == rank)
        wanted = wanted & ~dilate(kept, spacing)
    return kept
