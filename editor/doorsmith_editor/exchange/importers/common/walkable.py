"""Which cells of an imported scene the player can be in."""

import math
from collections.abc import Mapping
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.polygons import Corner
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.geometry import Feature, Geometry
from doorsmith.model.scene.tilemap import CellRect, Mask
from doorsmith.worlds.masks import label_regions

_MOST_SHAPED_CELLS = 20_000
"""With more cells than this under shapes, all of them count as blocked, since each is tested by itself."""


class WalkableCells:
    """A scene's walls and shapes as masks, each worked out when it is first needed."""

    def __init__(self, scene: SceneSource, game: GameModel, tilesets: Mapping[str, Tileset]) -> None:
        self.tilemap = scene.tilemap(game)
        self._model = scene.model
        self._tilesets = tilesets

    @cached_property
    def open(self) -> Mask:
        """The cells whose centres no wall or solid shape covers."""
        free = ~self._blocked
        if self._geometry.has_shapes:
            shaped = free & self._geometry.cells_of(lambda each: each.kind == "solid" and not each.is_cell)
            if np.count_nonzero(shaped) > _MOST_SHAPED_CELLS:
                return free & ~shaped
            for y, x in np.argwhere(shaped).tolist():
                free[y, x] = not self._geometry.is_solid_at(x + 0.5, y + 0.5)
        return free

    @cached_property
    def clear(self) -> Mask:
        """The cells that nothing solid, and nothing harmful, reaches into."""
        if self._geometry.is_plain:
            return ~self._blocked
        unsafe = self._geometry.cells_of(
            lambda x: x.kind == "solid" or bool(x.surface and (x.surface.pit or x.surface.damage))
        )
        return ~(self._blocked | unsafe)

    @cached_property
    def footing(self) -> Mask:
        """The cells that have something to stand on in them, seen from the side."""
        footing = self._blocked | self.tilemap.marked(self._tilesets, "platform")
        if self._geometry.has_shapes:
            footing |= self._geometry.cells_of(lambda each: each.kind != "area")
        return footing

    @cached_property
    def has_platforms(self) -> bool:
        """Whether anything can be jumped through from below."""
        is_shaped = any(each.kind == "platform" for each in self._geometry.kinds)
        return is_shaped or bool(self.tilemap.marked(self._tilesets, "platform").any())

    @cached_property
    def regions(self) -> NDArray[np.intp]:
        """A number for each connected area of `open` cells, and 0 for the rest. Upright thin walls divide them."""
        if not (walls := self._thin_walls()):
            return label_regions(self.open)
        # The cells are at even places, and the ways between them at odd ones.
        height, width = self.open.shape
        ways = np.ones((2 * height - 1, 2 * width - 1), np.bool_)
        ways[::2, ::2], ways[1::2, 1::2] = self.open, False
        for (left, top), (right, bottom) in walls:
            if left == right:
                _close_ways(ways, left, top, bottom)
            elif top == bottom:
                _close_ways(ways.T, top, left, right)
        return label_regions(ways)[::2, ::2] * self.open

    def contains(self, x: float, y: float) -> bool:
        return CellRect(0, 0, *self.tilemap.dimensions.size).contains(x, y)

    def is_open(self, x: float, y: float) -> bool:
        return self.contains(x, y) and bool(self.open[int(y), int(x)])

    def _thin_walls(self) -> list[list[Corner]]:
        def is_thin(feature: Feature) -> bool:
            return feature.kind == "solid" and len(feature.points) == 2

        if not any(map(is_thin, self._geometry.kinds)):
            return []
        features = islice(self._geometry.features((0, 0, *self.tilemap.dimensions.size)), 4 * _MOST_SHAPED_CELLS)
        return [sorted(each.points) for each in features if is_thin(each)]

    @cached_property
    def _blocked(self) -> Mask:
        return self.tilemap.blocked(self._tilesets)

    @cached_property
    def _geometry(self) -> Geometry:
        return Geometry(self.tilemap, self._tilesets, self._model)


def _close_ways(ways: Mask, x: float, top: float, bottom: float) -> None:
    """Close the ways across a vertical line, in the rows whose centres it passes."""
    column = 2 * math.floor(x - 0.5) + 1
    if 0 < column < ways.shape[1]:
        ways[2 * max(math.ceil(top - 0.5), 0) : max(2 * math.floor(bottom - 0.5) + 1, 0) : 2, column] = False
