"""The first step of generation: height bands, caves and the border, before any place, path or prop."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.map.generator_settings import Band, Caves, Clearing, WallLook, WorldSettings
from doorsmith.model.scene.tilemap import Mask
from doorsmith.worlds.masks import (
    CellRadius,
    dilate,
    label_regions,
    maximum_filter,
    neighbour_count,
    without_thin_parts,
)
from doorsmith.worlds.noise import NOISE_SPAN, Size, below_chance, random_grid, value_noise

FACE_HEIGHT = 2
"""The height of a wall's south face, in tiles."""
_MIN_CAVE_CELLS = 30


@dataclass(frozen=True)
class Landscape:
    """The shapes of a generated map's ground and rock."""

    floor: Band
    """The open ground that the other bands lie on."""
    patches: Sequence[tuple[Band, Mask]]
    """The other bands with their cells. Each is drawn over those before it."""
    wall_look: WallLook
    rock: Mask
    """The caves' rock and the border."""
    rock_top: Mask
    """The rock without its south faces."""
    border: Mask

    def bands(self) -> tuple[list[Band], NDArray[np.uint8]]:
        """The bands, and for each cell the index of the one that shows there."""
        shown = np.zeros(self.rock.shape, np.uint8)
        for index, (_, shape) in enumerate(self.patches, 1):
            shown[shape] = index
        return [self.floor, *(band for band, _ in self.patches)], shown

    def blocked(self) -> Mask:
        bands, shown = self.bands()
        blocked: Mask = np.array([band.blocks for band in bands])[shown] | self.rock
        return blocked

    def cleared(self, cells: Mask) -> "Landscape":
        """A copy in which nothing blocks these cells. No other cell becomes blocked."""
        patches = [(band, _drawable(band, shape & ~cells) if band.blocks else shape) for band, shape in self.patches]
        rock, top = _drawable_rock(self.rock & ~cells, self.wall_look)
        return replace(self, patches=patches, rock=rock, rock_top=top)


def generate_landscape(settings: WorldSettings, seed: int) -> Landscape:
    size = settings.size
    look = settings.walls
    border = np.zeros(size[::-1], np.bool_)
    if settings.clearing:
        border = _border(settings.clearing, seed, size, FACE_HEIGHT if look.face else 0)
    rock = _fill_small_caves(border | _cave_rock(settings.caves, seed, size)) if settings.caves else border
    rock, top = _drawable_rock(rock, look)
    # Rock that is drawn needs dry ground at its foot. A border of trees may let a lake run out of the map.
    floor, patches = _bands(settings, seed, dilate(rock) if look.tileset else np.zeros_like(rock))
    return Landscape(floor, patches, look, rock, top, border & rock)


def _bands(settings: WorldSettings, seed: int, dry: Mask) -> tuple[Band, list[tuple[Band, Mask]]]:
    bands = list(settings.bands)
    tops = list(accumulate(band.share for band in bands))
    if all(band.blocks for band in bands):
        bands.append(Band())  # it has no share, and shows only where a way is opened
    floor = max(range(len(bands)), key=lambda index: (not bands[index].blocks, not bands[index].look.edges, index))
    if len(bands) == 1:
        return bands[0], []
    heights = value_noise(seed, "bands", settings.size, settings.scale, settings.octaves)
    cells_up_to = np.cumsum(np.bincount(heights.ravel(), minlength=NOISE_SPAN))
    limits = [int(np.searchsorted(cells_up_to, heights.size * top // tops[-1])) for top in tops]
    hollows = [(bands[index], heights <= limits[index]) for index in range(floor)]
    hills = [(bands[index], heights > limits[index - 1]) for index in range(len(bands) - 1, floor, -1)]
    return bands[floor], [*_nested(hills, dry), *_nested(hollows, dry)]


def _nested(innermost_first: list[tuple[Band, Mask]], dry: Mask) -> list[tuple[Band, Mask]]:
    patches: list[tuple[Band, Mask]] = []
    for band, shape in innermost_first:
        if patches and band.look.edges:  # its own edge needs a cell to itself
            shape = shape | dilate(patches[0][1])
        patches.insert(0, (band, _drawable(band, shape & ~dry if band.blocks else shape)))
    return patches


def _drawable(band: Band, shape: Mask) -> Mask:
    return without_thin_parts(shape) if band.look.edges else shape


def _drawable_rock(rock: Mask, look: WallLook) -> tuple[Mask, Mask]:
    """The part of the rock that the wall tiles can draw, and the top surface of that part."""
    height = FACE_HEIGHT if look.face else 0
    top = ~maximum_filter(~rock, CellRadius(down=height))
    top = without_thin_parts(top) if look.edges else top
    return maximum_filter(top, CellRadius(up=height)), top


def _border(clearing: Clearing, seed: int, size: Size, face: int) -> Mask:
    xs, ys = np.arange(size[0])[None, :], np.arange(size[1])[:, None]
    across, down = np.minimum(xs, size[0] - 1 - xs), np.minimum(ys - face, size[1] - 1 - ys)
    thickness = clearing.border + value_noise(seed, "border", size, 7, 1) * (clearing.roughness + 1) // NOISE_SPAN
    radius = int(clearing.roundness * min(size) / 2)
    off_centre = np.maximum(radius - across, 0) ** 2 + np.maximum(radius - down, 0) ** 2
    in_corner = (across < radius) & (down < radius) & (off_centre > np.maximum(radius - thickness, 0) ** 2)
    border: Mask = (np.minimum(across, down) < thickness) | in_corner
    return border


def _cave_rock(caves: Caves, seed: int, size: Size) -> Mask:
    grain = caves.scale
    rock = below_chance(random_grid(seed, "caves", (-(-size[0] // grain), -(-size[1] // grain))), caves.rock)
    for _ in range(caves.smoothing):
        rock = neighbour_count(rock) >= 5
    rock = rock.repeat(grain, 0).repeat(grain, 1)[: size[1], : size[0]]
    for _ in range(grain - 1):  # rounds the corners that scaling up made
        rock = neighbour_count(rock) >= 5
    return rock


def _fill_small_caves(rock: Mask) -> Mask:
    caves = label_regions(~rock)
    filled: Mask = rock | (np.bincount(caves.ravel()) < _MIN_CAVE_CELLS)[caves]
    return filled
