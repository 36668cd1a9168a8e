"""Finding free cells for scattered entities: clear of walls, places, bodies and doorways."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.entities.hierarchy import plain_instance, resolve_hierarchy
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.worlds.footprints import BodyBox, body_boxes

Cell = tuple[int, int]
MARGIN = 12
"""The furthest that a body is assumed to reach from its centre, in cells."""
_DOORWAY_DEPTH = 2


def cell_random(seed: int, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> NDArray[np.float64]:
    """A number in [0, 1) for each cell, from the seed and the cell alone. Games depend on the exact values."""
    cells = (ys.astype(np.uint64) << np.uint64(32)) + xs.astype(np.uint64)
    bits = cells * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed % (1 << 64))
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    roll: NDArray[np.float64] = ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / float(1 << 53)
    return roll


def weighted_choice(weights: Sequence[tuple[str, int]], roll: float) -> str:
    """Pick a name by weight, given a random number in [0, 1)."""
    remaining = roll * sum(weight for _, weight in weights)
    for name, weight in weights:
        if (remaining := remaining - weight) < 0:
            return name
    return weights[-1][0]


class Clearance:
    """Tracks which cells are free in one rectangle of a scene."""

    def __init__(self, area: CellRect, blocked: Mask, archetypes: Mapping[str, Components]) -> None:
        """`blocked` covers just `area`."""
        self._area = area
        self._archetypes = archetypes
        self._occupied = blocked.copy()
        self._footprints: dict[str, list[CellRect]] = {}

    def avoid(self, entities: Iterable[Placement], places: Iterable[tuple[float, float]]) -> None:
        """Mark the cells of these entities and places, and those in front of doors, as occupied."""
        for point in places:
            self._occupy(BodyBox(*point, 0, 0).cells())
        for entity in entities:
            self._occupy(BodyBox(*entity.pos, 0, 0).cells())
            for member in resolve_hierarchy(entity, self._archetypes):
                body = member.components.body
                box = BodyBox(*member.pos, *(body.size if body else (0, 0)))
                if member.components.door:
                    dx, dy = DIRECTIONS[member.facing]
                    for step in range(_DOORWAY_DEPTH):
                        self._occupy(box._replace(x=box.x + dx * step, y=box.y + dy * step).cells(1))
                elif body and not body.trigger:
                    self._occupy(box.cells())

    def free(self, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> Mask:
        """Whether each of these cells is free. They must be inside the rectangle."""
        return ~self._occupied[ys - self._area.top, xs - self._area.left]

    def claim(self, archetype: str, cell: Cell) -> bool:
        """Occupy the cells that an instance centred on `cell` needs. False if any of them is not free."""
        x, y = cell
        bounds = self._area
        if archetype not in self._footprints:
            sample = plain_instance(archetype, archetype).model_copy(update={"pos": (0.5, 0.5)})
            self._footprints[archetype] = [
                CellRect(0, 0, 1, 1),
                *(b.cells() for b, _ in body_boxes(sample, self._archetypes)),
            ]
        parts = [part.moved(x, y) for part in self._footprints[archetype]]
        for part in parts:
            inside = bounds.left <= part.left and bounds.top <= part.top
            if not inside or part.right > bounds.right or part.bottom > bounds.bottom or self._view(part).any():
                return False
        for part in parts:
            self._occupy(part)
        return True

    def _occupy(self, part: CellRect) -> None:
        self._view(part)[:] = True

    def _view(self, part: CellRect) -> Mask:
        local = part.moved(-self._area.left, -self._area.top)
        return self._occupied[local.within(*self._occupied.shape[::-1]).slices]


def entities_in(entities: Iterable[Placement], area: CellRect) -> list[Placement]:
    return [each for each in entities if area.contains(*each.pos)]
