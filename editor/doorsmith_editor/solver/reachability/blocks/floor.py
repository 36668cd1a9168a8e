"""The floor of a scene as blocks divide it. Sets of the lattice's points are the bits of a number."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Box, Point
from doorsmith_editor.solver.reachability.lattice import Reach, Window
from doorsmith_editor.solver.reachability.regions import RegionGraph

Points = int


@dataclass(eq=False)
class Part:
    """The points of one region between which the player can walk with no push."""

    region: int
    points: Points
    with_neighbours: Points


class Floor:
    def __init__(self, regions: RegionGraph) -> None:
        self._lattice = regions.lattice
        self._stride = len(regions.lattice.xs) + 1  # a spare column, so that no shift wraps round
        self.regions = {region: self._points(regions.regions == region) for region in regions.areas}
        self._parts: dict[Points, list[Part]] = {}
        self._interned: dict[Points, Part] = {}

    def parts(self, region: int, covered: Points) -> list[Part]:
        rest = self.regions[region] & ~covered
        if rest not in self._parts:
            self._parts[rest] = [
                self._interned.setdefault(each, Part(region, each, self._grown(each))) for each in self._split(rest)
            ]
        return self._parts[rest]

    def region_of(self, point: Points) -> int | None:
        return next((region for region, points in self.regions.items() if points & point), None)

    def overlapping(self, box: Box) -> Points:
        """Where the player would overlap a box."""
        return self._in_window(self._lattice.overlapping(box), True)

    def within(self, box: Box, reach: Reach) -> Points:
        return self._in_window(*self._lattice.within(box, reach))

    def inside(self, box: Box) -> Points:
        """Those in a box or on its edge."""
        rows, columns = np.abs(self._lattice.ys - box.y), np.abs(self._lattice.xs - box.x)
        return self._points((rows <= box.half_height + 1e-6)[:, None] & (columns <= box.half_width + 1e-6))

    def around(self, point: Point) -> Points:
        return sum(1 << row * self._stride + column for row, column in self._lattice.around(point))

    def each(self, points: Points) -> Iterator[tuple[Points, Point]]:
        """Row by row."""
        while points:
            row, column = divmod((lowest := points & -points).bit_length() - 1, self._stride)
            yield lowest, (float(self._lattice.xs[column]), float(self._lattice.ys[row]))
            points ^= lowest

    def point_in(self, part: Part) -> Point:
        """Near its middle, and on the cells' centres or the half tiles that the bot walks on if there are any."""
        xs, ys = np.array([point for _, point in self.each(part.points)]).T
        is_off = (xs % 0.5 != 0) | (ys % 0.5 != 0)
        best = np.argmin(np.abs(xs - xs.mean()) + np.abs(ys - ys.mean()) + is_off * 1e6)
        return float(xs[best]), float(ys[best])

    def _split(self, points: Points) -> Iterator[Points]:
        stride = self._stride
        while points:
            part, before = points & -points, 0
            while part != before:
                before = part
                part |= (part + points ^ points) & points  # the carry fills each row to the right
                part |= (part >> 1 | part << stride | part >> stride) & points
            yield part
            points ^= part

    def _grown(self, points: Points) -> Points:
        return points | points << 1 | points >> 1 | points << self._stride | points >> self._stride

    def _in_window(self, window: Window, chosen: Mask | bool) -> Points:
        mask = np.zeros_like(self._lattice.free)
        mask[window] = chosen
        return self._points(mask)

    def _points(self, mask: Mask) -> Points:
        padded = np.zeros((len(mask), self._stride), np.bool_)
        padded[:, :-1] = mask
        return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")
