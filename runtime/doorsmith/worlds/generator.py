"""One world, from its settings, its seed and what the designer has put there."""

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
    """What a world must make way for."""

    spawn: Cell
    ends: tuple[Cell, ...]
    """Each gets a path from the spawn."""
    rooms: tuple[CellRect, ...]
    """These are cleared."""
    solids: tuple[CellRect, ...]
    """Paths go round these."""
    walker: float
    """The longer side of the player's body."""


@dataclass(frozen=True, eq=False)
class GeneratedMap:
    """The generated part of a scene. It is shared, so nothing may change it."""

    walls: Mask
    layers: Mapping[str, TileGrid]
    """Ground, walls and details, less any that is empty."""
    props: tuple[Placement, ...]


class WorldGenerator:
    """Grows one scene, and keeps each step until its inputs change.

    In each call `built` is what the designer's walls and solid tiles block.
    """

    def __init__(self) -> None:
        self._kept: dict[str, tuple[tuple[object, ...], Any]] = {}

    def places(
        self,
        settings: WorldSettings,
        seed: int,
        built: Mask,
        fixed: Mapping[str, Cell],
        spawn: str | None,
        walker: float,
    ) -> dict[str, Cell]:
        if not settings.places:
            return {}
        land = self._land(settings, seed)
        inputs = (_Same(land), settings.places, _packed(built), fixed, spawn, walker)
        return self._step(
            "places", inputs, lambda: find_places(settings.places, seed, land, _no_room(built, walker), fixed, spawn)
        )

    def grow(
        self,
        settings: WorldSettings,
        seed: int,
        claims: ReservedCells,
        bulks: Sequence[Footprint | None],
        built: Mask,
        painted: Mask,
    ) -> GeneratedMap:
        """`painted` is where the designer has laid ground, and `bulks` has one for each scatter."""
        land = self._land(settings, seed)
        cleared = self._step(
            "paths", (_Same(land), claims, _packed(built)), lambda: _clear(settings, seed, land, claims, built)
        )
        inputs = (_Same(cleared), settings.scatters, bulks, _packed(painted))
        site = ScatterArea(*cleared, painted=painted | built)
        return self._step("tiles", inputs, lambda: _furnish(settings, seed, site, bulks, painted))

    def _land(self, settings: WorldSettings, seed: int) -> Landscape:
        inputs = (seed, settings.without("scatters", "places"))
        return self._step("land", inputs, lambda: generate_landscape(settings, seed))

    def _step(self, name: str, inputs: tuple[object, ...], work: Callable[[], T]) -> T:
        if name not in self._kept or self._kept[name][0] != inputs:
            self._kept[name] = inputs, work()
        result: T = self._kept[name][1]
        return result


@dataclass(frozen=True)
class _Same:
    """Compares what holds arrays by identity."""

    value: object

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.value is self.value


def _packed(mask: Mask) -> bytes:
    return np.packbits(mask).tobytes()


def _filled(areas: Sequence[CellRect], size: tuple[int, int]) -> Mask:
    mask = np.zeros(size[::-1], np.bool_)
    for area in areas:
        mask[area.within(*size).slices] = True
    return mask


def _overhang(walker: float) -> int:
    """How many cells a body in the middle of one reaches into on each side."""
    return math.ceil((max(walker, 1) - 1) / 2)


def _no_room(obstacles: Mask, walker: float) -> Mask:
    """The cells where a body would meet an obstacle, or the map's edge."""
    (height, width), cells = obstacles.shape, _overhang(walker)
    return dilate(obstacles, cells) | ~_filled([CellRect(cells, cells, width - cells, height - cells)], (width, height))


def _clear(
    settings: WorldSettings, seed: int, land: Landscape, claims: ReservedCells, built: Mask
) -> tuple[Landscape, Mask, Mask, Mask]:
    rooms, overhang = _filled(claims.rooms, settings.size), _overhang(claims.walker)
    if not (settings.bands or settings.caves or settings.clearing or settings.scatters):
        return land, rooms, rooms, rooms  # open ground, with nothing to keep off a path
    reach, in_the_way = max(overhang, 1), _no_room(built | _filled(claims.solids, settings.size), claims.walker)
    ends = [*claims.ends, *(cave_cells(land, claims.spawn) if settings.caves else ())]
    trails = find_paths(land, seed, in_the_way, claims.spawn, ends, reach)
    ways = dilate(trails, reach) | rooms
    return land.opened(ways), trails, ways, rooms


def _furnish(
    settings: WorldSettings, seed: int, site: ScatterArea, bulks: Sequence[Footprint | None], painted: Mask
) -> GeneratedMap:
    luck = random_grid(seed, "tiles", settings.size)
    ground, walls, details = draw_landscape(site.land, luck, painted)
    props: list[Placement] = []
    for scatter, cells in scatter_all(settings.scatters, bulks, seed, site):
        if name := scatter.archetype:
            plain, (ys, xs) = Placement(id="prop", archetype=name, pos=(0, 0)), np.nonzero(cells)
            props += [
                plain.model_copy(update={"id": prop_id(name, x, y), "pos": (x + 0.5, y + 0.5)})
                for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
            ]
        else:
            draw_decoration(details, scatter.look, cells, luck >> np.uint32(8))
    layers = {"ground": ground, "walls": walls, "details": details}
    used = {name: grid.snapshot() for name, grid in layers.items() if grid.cells.any()}
    return GeneratedMap(site.land.blocked() & ~painted, used, tuple(props))


def prop_id(archetype: str, x: int, y: int) -> str:
    return f"{archetype[:180]}_{x}_{y}"
