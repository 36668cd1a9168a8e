"""What decides movement in one side-view scene. It names no entity, so that it can be kept between solves."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations, pairwise, product
from typing import Literal, NamedTuple

import numpy as np

from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.model.components.abilities import Abilities
from doorsmith.model.components.movement import Walker
from doorsmith.model.scene.geometry import Geometry
from doorsmith.model.scene.pieces import Piece
from doorsmith.model.scene.tilemap import Mask
from doorsmith.navigation.forecast import Platform
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.collision_map import CollisionMap
from doorsmith.physics.surfaces import is_pit, parts_touching
from doorsmith_editor.solver.reachability.lattice import Lattice, Window

Kit = frozenset[str]
"""The names of the gated abilities that the player has."""
Points = dict[int, int]
"""Lattice points: for each row that has any, a number with a bit for each column."""
NO_KIT = Kit()
_TALL = 2


class Mark(NamedTuple):
    """A place where an entity matters to a player who is there.

    A gate is a solid that comes and goes, and a support is its top. No proof enters what is `avoided`.
    """

    kind: Literal["gate", "support", "touch", "hazard", "avoided"]
    entity: str
    box: Box

    @property
    def is_tall_trigger(self) -> bool:
        return self.kind == "touch" and self.box.half_height >= _TALL / 2

    @property
    def is_barrier(self) -> bool:
        """Whether it is told apart which flights pass through it. Any flight may miss another mark."""
        return self.kind == "gate" or self.is_tall_trigger


class Knockback(NamedTuple):
    distance: float
    safe_for: float
    """Seconds from one hit to the next."""


class LevelSpec(NamedTuple):
    body: Box
    walker: Walker
    abilities: Abilities
    solids: tuple[Box, ...] = ()
    marks: tuple[Mark, ...] = ()
    platforms: tuple[Platform, ...] = ()
    """One whose `is_allowed` is false may be there, or run, or not: no proof uses it."""
    hazards: tuple[Box, ...] = ()
    """Those that always hurt."""
    can_be_hurt: bool = False
    knockback: Knockback | None = None
    creature_top: float | None = None
    """The highest that the top of a solid creature or block can be, if there is any."""


class Level:
    """Call `clear` before anything but `lattice.size`."""

    def __init__(self, spec: LevelSpec, blocked: Mask, platforms: Mask, ladders: Mask, geometry: Geometry) -> None:
        self.spec = spec
        self.body = spec.body
        self.walker = spec.walker
        self.geometry = geometry
        self.map = CollisionMap(blocked, spec.solids, platforms, ladders, None if geometry.is_plain else geometry)
        self.gates = [mark for mark in spec.marks if mark.kind == "gate"]
        self.barriers = [mark for mark in spec.marks if mark.is_barrier]
        self.pieces = geometry.pieces(0, 0, self.map.width, self.map.height)
        outlines = [*spec.solids, *spec.hazards, *(mark.box for mark in spec.marks), *map(box_around, self.pieces)]
        self.lattice = Lattice(blocked, spec.body, outlines, cell_edges=True)
        self._open_rows: dict[frozenset[Mark], list[int]] = {}
        self._touching: dict[tuple[Box, tuple[Box, ...]], tuple[Point, ...]] = {}

    def clear(self) -> None:
        self.lattice.clear(self.spec.solids, on_grid=False)

    @cached_property
    def ys(self) -> list[float]:
        return list(self.lattice.ys.tolist())

    @cached_property
    def has_water(self) -> bool:
        return any(each.surface and each.surface.water for each in self.geometry.kinds)

    @cached_property
    def kits(self) -> list[Kit]:
        """Every set of the gated abilities that can matter here, the smallest first."""
        names = [
            name for name, each in self.spec.abilities if each and each.when and (name != "swim" or self.has_water)
        ]
        return list(map(Kit, chain.from_iterable(combinations(names, size) for size in range(len(names) + 1))))

    def abilities(self, kit: Kit) -> Abilities:
        return self._abilities[kit]

    def open_rows(self, open_gates: frozenset[Mark]) -> list[int]:
        """For each row, the columns at which the player fits while all other barriers are shut.

        Of a shape, only the sides that are level or upright count.
        """
        if open_gates not in self._open_rows:
            self._open_rows[open_gates] = rows = list(self._free_rows)
            for gate in (each for each in self.barriers if each not in open_gates):
                for row, bits in self.gate_points[gate].items():
                    rows[row] &= ~bits
        return self._open_rows[open_gates]

    @cached_property
    def gate_points(self) -> dict[Mark, Points]:
        return {gate: self.points_in(self.lattice.overlapping(gate.box)) for gate in self.barriers}

    @cached_property
    def deflecting(self) -> Points:
        """Those at which a surface or a slanted ceiling may change a flight."""
        found = np.zeros_like(self.lattice.free)
        if self.geometry.kinds:
            found |= self.lattice.overlapping_cells(self.geometry.cells_of(lambda each: bool(each.surface)), 0.01)
        for piece in self.pieces:
            if piece.kind == "solid" and any(ny > 0 for _, ny, _ in piece.slants):
                found[self.lattice.overlapping(box_around(piece).grown(0.01))] = True
        return self.points_in((slice(0, None), slice(0, None)), found)

    def points_in(self, window: Window, mask: Mask | None = None) -> Points:
        """The free points of a window, or of those that a mask of its size has."""
        free = self.lattice.free[window]
        rows = _bit_rows(free if mask is None else free & mask)
        return {row: bits << int(window[1].start) for row, bits in enumerate(rows, int(window[0].start)) if bits}

    def points_touching(self, box: Box, shut: tuple[Box, ...]) -> tuple[Point, ...]:
        """Where the player fits, clear of those gates, no more than half a tile apart."""
        if (box, shut) not in self._touching:
            body = self.body
            spans = (box.x, box.half_width + body.half_width), (box.y, box.half_height + body.half_height)
            lines = (np.linspace(at - half, at + half, int(half * 4) + 2).tolist() for at, half in spans)
            fitting = ((x, y) for x, y in product(*lines) if self.lattice.around((x, y)))
            self._touching[box, shut] = tuple(each for each in fitting if not any(map(body.at(each).overlaps, shut)))
        return self._touching[box, shut]

    def harm_at(self, box: Box) -> Literal["pit", "always", "sometimes"] | None:
        """What the ground or a lasting hazard does to a player there."""
        if any(box.overlaps(each) for each in self.spec.hazards):
            return "always"
        if (math.floor(box.x), math.floor(box.y)) not in self._near_harm:
            return None
        surfaces = [
            each for part in parts_touching(self.geometry, box.grown(CONTACT)) if (each := part.feature.surface)
        ]
        pits = [each for each in surfaces if each.pit] if is_pit(self.geometry, box.x, box.y) else []
        harmful = [each for each in surfaces if each.damage and not each.pit and self.spec.can_be_hurt]
        if any(each.unless for each in (*pits, *harmful)):
            return "sometimes"
        return "pit" if pits else "always" if harmful else None

    @cached_property
    def _near_harm(self) -> set[tuple[int, int]]:
        """The cells in which the player's middle may be while they touch ground that hurts."""
        harmful = self.geometry.cells_of(lambda each: bool(each.surface and (each.surface.pit or each.surface.damage)))
        across, down = (range(-(reach := math.ceil(half + CONTACT)), reach + 1) for half in self.body[2:])
        return {(x + dx, y + dy) for y, x in np.argwhere(harmful).tolist() for dx in across for dy in down}

    @cached_property
    def _free_rows(self) -> list[int]:
        free = self.lattice.free.copy()
        for side in (side for piece in self.pieces if piece.kind == "solid" for side in _whole_sides(piece)):
            free[self.lattice.overlapping(side)] = False
        return _bit_rows(free)

    @cached_property
    def _abilities(self) -> dict[Kit, Abilities]:
        every = self.spec.abilities
        gated = {name for name, each in every if each and each.when}
        return {kit: every.model_copy(update=dict.fromkeys(gated - kit)) for kit in self.kits}


def box_around(piece: Piece) -> Box:
    left, top, right, bottom = piece[:4]
    return Box((left + right) / 2, (top + bottom) / 2, (right - left) / 2, (bottom - top) / 2)


def _whole_sides(piece: Piece) -> Iterator[Box]:
    """Those of its bounds that it fills from end to end."""
    left, top, right, bottom = piece[:4]
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    for (x, y), (other_x, other_y) in pairwise((*corners, corners[0])):
        if all(
            nx * a + ny * b <= limit + SKIN for a, b in ((x, y), (other_x, other_y)) for nx, ny, limit in piece.slants
        ):
            yield Box((x + other_x) / 2, (y + other_y) / 2, abs(x - other_x) / 2, abs(y - other_y) / 2)


def meet(one: Points, other: Points) -> bool:
    fewer, more = (one, other) if len(one) < len(other) else (other, one)
    return any(bits & more.get(row, 0) for row, bits in fewer.items())


def _bit_rows(mask: Mask) -> list[int]:
    return [int.from_bytes(row.tobytes(), "little") for row in np.packbits(mask, axis=1, bitorder="little")]
