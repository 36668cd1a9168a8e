"""Where things may be strewn: off walls, places, bodies and the mouths of doors."""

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
"""How far, in cells, a body is taken to reach from its middle at most."""
_MOUTH_DEPTH = 2


def cell_random(seed: int, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> NDArray[np.float64]:
    """For each cell a number from 0 up to 1 that depends on nothing else. Games depend on these: never change one."""
    cells = (ys.astype(np.uint64) << np.uint64(32)) + xs.astype(np.uint64)
    bits = cells * np.uint64(0x9E3779B97F4A7C15) + np.uint64(seed % (1 << 64))
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    luck: NDArray[np.float64] = ((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) / float(1 << 53)
    return luck


def weighted_choice(mix: Sequence[tuple[str, int]], luck: float) -> str:
    """The name that a number from 0 up to 1 picks."""
    remaining = luck * sum(weight for _, weight in mix)
    for name, weight in mix:
        if (remaining := remaining - weight) < 0:
            return name
    return mix[-1][0]


class Clearance:
    """The free cells of one part of a scene."""

    def __init__(self, area: CellRect, blocked: Mask, archetypes: Mapping[str, Components]) -> None:
        """`blocked` covers just `area`."""
        self._area, self._archetypes = area, archetypes
        self._taken = blocked.copy()
        self._footprints: dict[str, list[CellRect]] = {}

    def avoid(self, entities: Iterable[Placement], places: Iterable[tuple[float, float]]) -> None:
        for point in places:
            self._take(BodyBox(*point, 0, 0).cells())
        for entity in entities:
            self._take(BodyBox(*entity.pos, 0, 0).cells())
            for member in resolve_hierarchy(entity, self._archetypes):
                body = member.components.body
                box = BodyBox(*member.pos, *(body.size if body else (0, 0)))
                if member.components.door:
                    dx, dy = DIRECTIONS[member.facing]
                    for step in range(_MOUTH_DEPTH):
                        self._take(box._replace(x=box.x + dx * step, y=box.y + dy * step).cells(1))
                elif body and not body.trigger:
                    self._take(box.cells())

    def free(self, xs: NDArray[np.intp], ys: NDArray[np.intp]) -> Mask:
        """For cells inside its area."""
        return ~self._taken[ys - self._area.top, xs - self._area.left]

    def claim(self, archetype: str, cell: Cell) -> bool:
        """Take the room for an instance in the middle of a cell, if it is there to take."""
        (x, y), whole = cell, self._area
        if archetype not in self._footprints:
            sample = plain_instance(archetype, archetype).model_copy(update={"pos": (0.5, 0.5)})
            self._footprints[archetype] = [
                CellRect(0, 0, 1, 1),
                *(b.cells() for b, _ in body_boxes(sample, self._archetypes)),
            ]
        parts = [part.moved(x, y) for part in self._footprints[archetype]]
        for part in parts:
            inside = whole.left <= part.left and whole.top <= part.top
            if not inside or part.right > whole.right or part.bottom > whole.bottom or self._window(part).any():
                return False
        for part in parts:
            self._take(part)
        return True

    def _take(self, part: CellRect) -> None:
        self._window(part)[:] = True

    def _window(self, part: CellRect) -> Mask:
        local = part.moved(-self._area.left, -self._area.top)
        return self._taken[local.within(*self._taken.shape[::-1]).slices]


def entities_in(entities: Iterable[Placement], area: CellRect) -> list[Placement]:
    return [each for each in entities if area.holds(*each.pos)]
