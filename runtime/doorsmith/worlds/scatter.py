"""Scattering props and decoration so that they block no path and hide no place."""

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
    """The cells that one scattered object takes, around its own cell."""

    solid: CellRadius | None = None
    """The cells that it blocks, if it does."""
    hidden: CellRadius | None = None
    """The cells that it hides. None for a tile that can be walked over."""


@dataclass(frozen=True)
class ScatterArea:
    """The landscape, and the parts of it where scattering is restricted."""

    land: Landscape
    paths: Mask
    """The centre line of each path."""
    corridors: Mask
    """The paths at full width, and the rooms. Nothing solid may overlap these."""
    rooms: Mask
    """Nothing but flat decoration may stand in these, or hide them."""
    painted: Mask
    """The cells that the designer painted or blocked. Nothing is scattered on these."""


def scatter_all(
    scatters: Sequence[Scatter], footprints: Sequence[Footprint | None], seed: int, area: ScatterArea
) -> Iterator[tuple[Scatter, Mask]]:
    """The cells that each scatter fills. A scatter with no footprint is skipped."""
    grounds = _GroundMasks(area)
    taken = area.painted.copy()
    keys = stable_names(each.archetype or f"{each.look.tileset}:{each.look.tiles[:1]}" for each in scatters)
    for scatter, footprint, key in zip(scatters, footprints, keys, strict=True):
        if footprint is None:
            continue
        rolls = random_grid(seed, f"scatter/{key}", taken.shape[::-1])
        allowed = below_chance(rolls, scatter.density) & grounds.allowed_for(scatter) & ~taken
        if footprint.solid:
            allowed &= ~maximum_filter(area.corridors, footprint.solid)
            allowed &= grounds.wet | ~maximum_filter(grounds.wet, footprint.solid)  # never half in the water
        if footprint.hidden:
            allowed &= ~maximum_filter(area.rooms, footprint.hidden)
        cells = _enforce_spacing(allowed, rolls, scatter.spacing)
        taken |= cells
        if footprint.hidden and footprint.solid:  # keep later scatters from being hidden behind it
            taken |= maximum_filter(cells, footprint.hidden.reversed()) & grounds.open
        yield scatter, cells


class _GroundMasks:
    """The cells of each kind of ground that a scatter can name."""

    def __init__(self, area: ScatterArea) -> None:
        land = area.land
        bands, shown = land.bands()
        wet = np.array([band.blocks for band in bands])[shown]
        self.wet: Mask = wet
        self.open: Mask = ~(wet | land.rock)
        self._shore: Mask = wet & dilate(~wet)
        self._named: dict[str, Mask] = {WALLS: land.rock & ~wet, PATHS: area.paths & self.open}
        for index, band in enumerate(bands):
            cells = (shown == index) & ~(land.rock & ~wet)
            self._named[band.name] = self._named.get(band.name, cells) | cells

    def allowed_for(self, scatter: Scatter) -> Mask:
        cells = self._any(scatter.on) if scatter.on else self.open
        return cells & (dilate(self._any(scatter.beside)) if scatter.beside else ~self._shore)

    def _any(self, names: Iterable[str]) -> Mask:
        cells = np.zeros_like(self.open)
        for name in self._named.keys() & names:
            cells |= self._named[name]
        return cells


def _enforce_spacing(wanted: Mask, rolls: RandomGrid, spacing: int) -> Mask:
    """Of cells that are too close, keep the one with the highest roll. Later rounds fill most of the gaps."""
    if not spacing:
        return wanted
    kept = np.zeros_like(wanted)
    rank = rolls | np.uint32(1)
    for _ in range(_ROUNDS):
        if not wanted.any():
            break
        kept |= wanted & (maximum_filter(rank * wanted, CellRadius.all_round(spacing)) == rank)
        wanted = wanted & ~dilate(kept, spacing)
    return kept
