"""The regions of a scene that can be walked within, and how they border on each other."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Box, Point
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.ground import Patch, ground_of
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.depths import Depth, depths_of, points_in
from doorsmith_editor.solver.reachability.lattice import Labels, Lattice, Reach, regions_by_label

MOST_POINTS = 12_000_000
"""A top-down scene of 1024 × 1024 tiles has 9.4 million."""


class Area(NamedTuple):
    """Where an entity has an effect on a player who overlaps it."""

    kind: Literal["solid", "support", "touch", "plate", "hazard"]
    entity: SolverEntity
    box: Box

    def covers(self, body: Box) -> bool:
        boxes = self.entity.boxes if isinstance(self.entity, Patch) else [self.box]
        return not isinstance(self.entity, Depth) and any(each.overlaps(body) for each in boxes)


class RegionGraph:
    """A region ends where an area begins. Regions are numbered from 1."""

    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        solids: Sequence[Box],
        areas: Sequence[Area],
        outlines: Sequence[Box] = (),
    ) -> None:
        """`solids` always block. The lattice has lines for the `outlines` too."""
        self.areas: dict[int, frozenset[Area]] = {}
        """Those that cover each region."""
        self.borders: dict[tuple[int, int], Assumption | None] = {}
        """From one region into another."""
        ground = ground_of(world, scene)
        self._slanted = ground.slanted
        self._doubt_of_shapes = scene.assume("its shapes and surfaces may bar a way that looks open")
        self.unproven = self._doubt_of_shapes if ground.hinders else None
        """Set if no walk in the scene is proven."""
        self.follows_areas = True
        """If not, the areas other than solids are left out, and the player may enter them or not."""
        movement = scene.model.movement
        solids = [*solids, *ground.solids]
        outlines = [*outlines, *solids, *(area.box for area in areas)]
        outlines += (box for patch in (*ground.hazards, *ground.slanted) for box in patch.boxes)
        # A pit needs lines inside it, so that it has points that are not at its brink.
        outlines += (box.grown(-0.25) for patch in ground.hazards if patch.surface.pit for box in patch.boxes)
        self.listed = list(areas)
        """With those of the ground, and the depths of hazards."""
        self._arrivals = arrivals = [at for each, _ in scene.arrivals.values() for at in (*each.points, *each.detours)]
        if min(world.body[2:]) < 0.25:  # so small that a thing could lie between two lines
            outlines += [entity.box for entity in scene.entities.values()]
        self.lattice = Lattice(scene.walls, world.body, outlines)
        self.regions: Labels = np.zeros((0, 0), np.intp)
        self._merged: dict[int, int] = {}
        self._spawn_point = scene.spawn_point
        if self.lattice.size > MOST_POINTS or scene.is_side_view:  # a side view is here only if it is too large
            self.areas[1] = frozenset()
            self.follows_areas = False
            self.unproven = scene.assume("it is too large for the solver to map, so any part of it may be out of reach")
            return
        self.lattice.clear(solids, on_grid=movement == "grid")
        hazards = [*(area.entity for area in areas if area.kind == "hazard"), *ground.hazards]
        self.listed += (Area("hazard", each, each.box) for each in (*ground.hazards, *ground.slanted))
        masks = {area: points_in(self.lattice, [area.entity]) for area in self.listed if isinstance(area.entity, Patch)}
        sensors = [area.entity for area in areas if area.kind == "plate" or area.entity.is_trigger]
        for depth, mask in depths_of(world, scene, self.lattice, hazards, arrivals, sensors) if hazards else ():
            self.listed.append(Area("hazard", depth, depth.box))
            masks[self.listed[-1]] = mask
        self.labels, self.area_sets = self._label(masks)
        self._split()

    def near(self, box: Box, reach: Reach) -> set[int]:
        """The regions from which a box is within reach."""
        if not self.regions.size:
            return {1}
        window, close = self.lattice.within(box, reach)
        return {self._merged.get(each, each) for each in np.unique(self.regions[window][close]).tolist()} - {0}

    def region_at(self, point: Point) -> int | None:
        """None if the player does not fit there."""
        if not self.regions.size:
            return 1
        me = self.lattice.body.at(point)
        found = [int(self.regions[corner]) for corner in self.lattice.around(point)]
        found = [self._merged.get(each, each) for each in found]
        # Of the corners, the one whose areas are most nearly those that the player really overlaps.
        return max(found, key=lambda each: sum(1 if a.covers(me) else -2 for a in self.areas[each]), default=None)

    def points_of(self, region: int) -> Mask:
        """With those of the regions that have joined it."""
        return np.isin(self.regions, [region, *(each for each, joined in self._merged.items() if joined == region)])

    def point_in(self, region: int) -> Point:
        """Near its middle, and on the half tiles that the bot walks on if there are any."""
        if not self.regions.size:
            return self._spawn_point
        rows, columns = np.nonzero(self.regions == region)
        xs, ys = self.lattice.xs[columns], self.lattice.ys[rows]
        is_off = (xs % 0.5 != 0) | (ys % 0.5 != 0)
        middle = int(np.argmin(np.abs(xs - xs.mean()) + np.abs(ys - ys.mean()) + is_off * 1e6))
        return float(xs[middle]), float(ys[middle])

    def merge_idle_regions(self, wanted: Collection[set[int]], lasting: Collection[Area]) -> None:
        """What can be walked round, and hides nothing, joins the region around it.

        `wanted` are sets of `near`. The `lasting` areas have an effect for as long as the player is in them.
        """
        set_down = set(map(self.region_at, self._arrivals))
        risky = {each for each in set_down if each and any(isinstance(a.entity, Patch) for a in self.areas[each])}
        for cluster, around in self.clusters(lambda region: bool(self.areas[region])):
            is_idle = len(around) == 1 and all(self.areas[each].isdisjoint(lasting) for each in cluster)
            if is_idle and not cluster & risky and all(near & around for near in wanted if near & cluster):
                self._merged |= dict.fromkeys(cluster, around.pop())
        self.areas = {region: areas for region, areas in self.areas.items() if region not in self._merged}
        self.borders = {pair: why for pair, why in self.borders.items() if self._merged.keys().isdisjoint(pair)}
        if any(area.entity in self._slanted for areas in self.areas.values() for area in areas):
            self.unproven = self._doubt_of_shapes

    def clusters(self, is_member: Callable[[int], bool]) -> Iterator[tuple[set[int], set[int]]]:
        """Each set of members that adjoin, and the regions around it."""
        neighbours: dict[int, set[int]] = {region: set() for region in self.areas}
        for one, other in self.borders:
            neighbours[one].add(other)
        seen: set[int] = set()
        for start in (region for region in self.areas if region not in seen and is_member(region)):
            cluster = {start}
            waiting = [start]
            while waiting:
                waiting += (fresh := [each for each in neighbours[waiting.pop()] - cluster if is_member(each)])
                cluster.update(fresh)
            seen |= cluster
            yield cluster, set[int]().union(*(neighbours[each] for each in cluster)) - cluster

    def in_order(self, areas: Iterable[Area]) -> list[Area]:
        """As they are `listed`."""
        return sorted(areas, key=lambda area: self._places.get(area, -1))

    @cached_property
    def _places(self) -> dict[Area, int]:
        return {area: index for index, area in enumerate(self.listed)}

    def _label(self, masks: Mapping[Area, Mask]) -> tuple[Labels, list[frozenset[Area]]]:
        """A number at each point, for the set of areas that cover it."""
        labels = np.zeros(self.lattice.free.shape, np.intp)
        sets = [frozenset[Area]()]
        for area in self.listed:
            window = masks[area] if area in masks else self.lattice.overlapping(area.box)
            old, numbers = np.unique(labels[window], return_inverse=True)
            labels[window] = numbers.reshape(labels[window].shape) + len(sets)
            sets += [sets[label] | {area} for label in old.tolist()]
        return labels, sets

    def _split(self) -> None:
        self.regions = regions = regions_by_label(self.lattice.free, self.labels)
        label_of = np.full(int(regions.max(initial=0)) + 1, -1)
        label_of[regions] = self.labels
        self.areas = {
            region: self.area_sets[label] for region, label in enumerate(label_of.tolist()) if region and label >= 0
        }
        for one, other in ((regions[1:], regions[:-1]), (regions[:, 1:], regions[:, :-1])):
            differ = (one != other) & (one > 0) & (other > 0)
            for a, b in set(zip(one[differ].tolist(), other[differ].tolist(), strict=True)):
                self.borders[a, b] = self.borders[b, a] = None
