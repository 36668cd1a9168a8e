"""The generator's pipeline: landscape, then places, then paths, then tiles and props."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from doorsmith.model.components.entity import Placement
from doorsmith.model.map.generator_settings import WorldSettings
from doorsmith.model.map.tiles import TileGrid
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith.worlds.landscape import Landscape, generate_landscape
from doorsmith.worlds.masks import dilate
from doorsmith.worlds.noise import random_grid
from doorsmith.worlds.paths import cave_cells, find_paths
from doorsmith.worlds.places import Cell, find_places
from doorsmith.worlds.scatter import Footprint, ScatterArea, scatter_all
from doorsmith.worlds.tiling import draw_decoration, draw_landscape

T = TypeVar("T")


@dataclass(frozen=True)
class ReservedCells:
    """The cells that the generator must keep clear, connect or avoid."""

    spawn: Cell
    ends: tuple[Cell, ...]
    """Cells that each get a path from the spawn."""
    rooms: tuple[CellRect, ...]
    """Rectangles that are cleared of obstacles."""
    solids: tuple[CellRect, ...]
    """Solid bodies, which paths go round."""
    player_size: float
    """The longer side of the player's body."""


@dataclass(frozen=True, eq=False)
class GeneratedMap:
    """The generated part of a scene. It is shared, so nothing may change it."""

    walls: Mask
    layers: Mapping[str, TileGrid]
    """The ground, walls and details layers, without any that is empty."""
    props: tuple[Placement, ...]


class WorldGenerator:
    """Generates one scene, and caches each step until its inputs change.

    In each method, `hand_blocked` is the cells that the designer's walls and solid tiles block.
    """

    def __init__(self) -> None:
        self._cache: dict[str, tuple[tuple[object, ...], Any]] = {}

    def places(
        self,
        settings: WorldSettings,
        seed: int,
        hand_blocked: Mask,
        fixed: Mapping[str, Cell],
        spawn: str | None,
        player_size: float,
    ) -> dict[str, Cell]:
        """Choose cells for the generated places that are not `fixed` by hand."""
        if not settings.places:
            return {}
        land = self._land(settings, seed)
        inputs = (_ByIdentity(land), settings.places, _packed(hand_blocked), fixed, spawn, player_size)
        return self._cached(
            "places",
            inputs,
            lambda: find_places(settings.places, seed, land, _impassable(hand_blocked, player_size), fixed, spawn),
        )

    def generate(
        self,
        settings: WorldSettings,
        seed: int,
        reserved: ReservedCells,
        footprints: Sequence[Footprint | None],
        hand_blocked: Mask,
        painted: Mask,
    ) -> GeneratedMap:
        """Generate the map.

        `painted` is where the designer has laid ground. There is one footprint for each scatter.
        """
        land = self._land(settings, seed)
        cleared = self._cached(
            "paths",
            (_ByIdentity(land), reserved, _packed(hand_blocked)),
            lambda: _carve_paths(settings, seed, land, reserved, hand_blocked),
        )
        inputs = (_ByIdentity(cleared), settings.scatters, footprints, _packed(painted))
        area = ScatterArea(*cleared, painted=painted | hand_blocked)
        return self._cached("tiles", inputs, lambda: _decorate(settings, seed, area, footprints, painted))

    def _land(self, settings: WorldSettings, seed: int) -> Landscape:
        inputs = (seed, settings.without("scatters", "places"))
        return self._cached("land", inputs, lambda: generate_landscape(settings, seed))

    def _cached(self, name: str, inputs: tuple[object, ...], work: Callable[[], T]) -> T:
        if name not in self._cache or self._cache[name][0] != inputs:
            self._cache[name] = inputs, work()
        result: T = self._cache[name][1]
        return result


@dataclass(frozen=True)
class _ByIdentity:
    """A cache key that compares by identity, for objects that hold arrays."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _ByIdentity) and other.value is self.value


def _packed(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes()


def _mask_of(areas: Sequence[CellRect], size: tuple[int, int]) -> Mask:
    mask = np.zeros(size[::-1], np.bool_)
    for area in areas:
        mask[area.within(*size).slices] = True
    return mask


def _overhang(player_size: float) -> int:
    """How many cells a body that is centred on a cell overlaps on each side."""
    return math.ceil((max(player_size, 1) - 1) / 2)


def _impassable(obstacles: Mask, player_size: float) -> Mask:
    """The cells where a body would meet an obstacle, or the map's edge."""
    height, width = obstacles.shape
    cells = _overhang(player_size)
    return dilate(obstacles, cells) | ~_mask_of(
        [CellRect(cells, cells, width - cells, height - cells)], (width, height)
    )


def _carve_paths(
    settings: WorldSettings, seed: int, land: Landscape, reserved: ReservedCells, hand_blocked: Mask
) -> tuple[Landscape, Mask, Mask, Mask]:
    rooms = _mask_of(reserved.rooms, settings.size)
    overhang = _overhang(reserved.player_size)
    if not (settings.bands or settings.caves or settings.clearing or settings.scatters):
        return land, rooms, rooms, rooms  # open ground, with nothing to keep off a path
    reach = max(overhang, 1)
    obstacles = _impassable(hand_blocked | _mask_of(reserved.solids, settings.size), reserved.player_size)
    ends = [*reserved.ends, *(cave_cells(land, reserved.spawn) if settings.caves else ())]
    paths = find_paths(land, seed, obstacles, reserved.spawn, ends, reach)
    corridors = dilate(paths, reach) | rooms
    return land.cleared(corridors), paths, corridors, rooms


def _decorate(
    settings: WorldSettings, seed: int, area: ScatterArea, footprints: Sequence[Footprint | None], painted: Mask
) -> GeneratedMap:
    rolls = random_grid(seed, "tiles", settings.size)
    ground, walls, details = draw_landscape(area.land, rolls, painted)
    props: list[Placement] = []
    for scatter, cells in scatter_all(settings.scatters, footprints, seed, area):
        if name := scatter.archetype:
            plain = Placement(id="prop", archetype=name, pos=(0, 0))
            ys, xs = np.nonzero(cells)
            props += [
                plain.model_copy(update={"id": prop_id(name, x, y), "pos": (x + 0.5, y + 0.5)})
                for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
            ]
        else:
            draw_decoration(details, scatter.look, cells, rolls >> np.uint32(8))
    layers = {"ground": ground, "walls": walls, "details": details}
    used = {name: grid.snapshot() for name, grid in layers.items() if grid.cells.any()}
    return GeneratedMap(area.land.blocked() & ~painted, used, tuple(props))


def prop_id(archetype: str, x: int, y: int) -> str:
    return f"{archetype[:180]}_{x}_{y}"
