"""Every arrangement of a scene's blocks that play might reach, with each part of the floor that the player can be in.

Gates are taken to be open. Each link says what has to hold for it, and what it sets off.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from operator import attrgetter, itemgetter
from typing import NamedTuple

from doorsmith.model.schema.base import DIRECTIONS
from doorsmith.physics.box import SKIN, Box
from doorsmith_editor.solver.model.entities import SolverEntity
from doorsmith_editor.solver.reachability.blocks.floor import Floor, Part, Points
from doorsmith_editor.solver.reachability.blocks.spots import Slide, Spot, Weighing
from doorsmith_editor.solver.reachability.regions import RegionGraph

_INTO_A_GATE = 1e-5
"""The least by which the player must overlap one to get through it."""

Arrangement = tuple[Spot, ...]
Border = tuple[int, int]
"""The player goes from one region into another."""


class Node(NamedTuple):
    blocks: Arrangement
    part: Part


class Push(NamedTuple):
    """What the rest of the game can tell of a push."""

    obstacles: tuple[SolverEntity, ...] = ()
    block: SolverEntity | None = None
    """Set if rules hear of it."""
    events: tuple[Weighing | Border, ...] = ()
    is_sure: bool = True
    """If not, it takes a stance off the block's middle, or a run while the block slides."""


QUIET = Push()


class Link(NamedTuple):
    what: Border | Push
    target: int
    """The number of a node."""
    start: Spot | None = None
    slide: Slide | None = None


def arranged(spots: Iterable[Spot]) -> Arrangement:
    return tuple(sorted(spots, key=attrgetter("number")))


def loaded_plates(blocks: Iterable[Spot]) -> frozenset[SolverEntity]:
    return frozenset[SolverEntity]().union(*(spot.plates for spot in blocks))


class Arrangements:
    def __init__(self, regions: RegionGraph, floor: Floor, on_grid: bool, stride: float) -> None:
        """`stride` is how far the player walks in a tick."""
        self.nodes: list[Node] = []
        self.numbers: dict[Node, int] = {}
        self.links: list[list[Link]] = []
        self._regions = regions
        self._floor = floor
        self._on_grid = on_grid
        self._stride = stride
        self._covered: dict[Arrangement, Points] = {}
        self._parts: dict[Arrangement, dict[int, list[Part]]] = defaultdict(dict)
        self._steps: dict[Slide, tuple[Points, list[tuple[float, Border]]]] = {}
        self._borders: dict[int, list[Border]] = defaultdict(list)
        for border in sorted(regions.borders):
            self._borders[border[0]].append(border)

    def explore(self, visit: Callable[[Arrangement], None], most: int) -> bool:
        """From the nodes that have been added. `visit` gets each arrangement once. False if there are too many."""
        seen: set[Arrangement] = set()
        for node in self.nodes:  # it grows
            if len(self.nodes) > most:
                return False
            if node.blocks not in seen:
                seen.add(node.blocks)
                visit(node.blocks)
            walks = [Link(border, self.add(node.blocks, part)) for border, part in self._beside(*node)]
            self.links.append([*walks, *self._pushes(*node)])
        return True

    def add(self, blocks: Arrangement, part: Part) -> int:
        number = self.numbers.setdefault(node := Node(blocks, part), len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number

    def parts_at(self, blocks: Arrangement, region: int, points: Points) -> list[Part]:
        known = self._parts[blocks]
        if region not in known:
            known[region] = self._floor.parts(region, self.covered(blocks))
        return [part for part in known[region] if part.points & points]

    def covered(self, blocks: Arrangement) -> Points:
        if blocks not in self._covered:
            self._covered[blocks] = 0
            for spot in blocks:
                self._covered[blocks] |= spot.covered
        return self._covered[blocks]

    def _beside(self, blocks: Arrangement, part: Part) -> Iterator[tuple[Border, Part]]:
        for border in self._borders[part.region]:
            for other in self.parts_at(blocks, border[1], part.with_neighbours):
                yield border, other

    def _pushes(self, blocks: Arrangement, part: Part) -> Iterator[Link]:
        for index, spot in enumerate(blocks):
            others = blocks[:index] + blocks[index + 1 :]
            for slide in spot.slides:
                if slide.sources & part.points and not any(_collide(slide.end, each) for each in others):
                    held = loaded_plates(others) if slide.weighings else ()
                    weighings = [each for each in slide.weighings if each[1].plate not in held]
                    after = arranged((*others, slide.end))
                    ends = self._ends_on_grid if self._on_grid else self._ends_off_grid
                    for end, events, is_sure in ends(spot, slide, after, part, weighings):
                        push = Push(slide.obstacles, spot.block, events, is_sure)
                        yield Link(QUIET if push == QUIET else push, self.add(after, end), spot, slide)

    def _ends_on_grid(
        self, spot: Spot, slide: Slide, after: Arrangement, part: Part, weighings: list[tuple[float, Weighing]]
    ) -> Iterator[tuple[Part, tuple[Weighing | Border, ...], bool]]:
        """The player steps after the block."""
        if slide not in self._steps:
            self._steps[slide] = self._step_after(spot, slide)
        end, borders = self._steps[slide]
        timed: list[tuple[float, Weighing | Border]] = [*borders, *weighings]
        events = tuple(event for _, event in sorted(timed, key=itemgetter(0))) if timed else ()
        for there in self.parts_at(after, borders[-1][1][1] if borders else part.region, end):
            yield there, events, True

    def _step_after(self, spot: Spot, slide: Slide) -> tuple[Points, list[tuple[float, Border]]]:
        """The point at which the step ends, or none if it is barred, and the borders on the way."""
        dx, dy = DIRECTIONS[slide.direction]
        line = self._floor.inside(Box(spot.box.x - dx / 2, spot.box.y - dy / 2, abs(dx) / 2, abs(dy) / 2))
        shares = sorted(
            (abs(x - slide.stance.x) + abs(y - slide.stance.y), point) for point, (x, y) in self._floor.each(line)
        )
        borders = []
        for (share, here), (_, there) in pairwise(shares):
            one, other = self._floor.region_of(here), self._floor.region_of(there)
            if one is None or other is None:
                return 0, []
            if one != other:
                borders.append((share, (one, other)))
        return shares[-1][1], borders

    def _ends_off_grid(
        self, spot: Spot, slide: Slide, after: Arrangement, part: Part, weighings: list[tuple[float, Weighing]]
    ) -> Iterator[tuple[Part, tuple[Weighing | Border, ...], bool]]:
        """The player stays behind, or runs into a gate before the block's weight shuts it."""
        events = tuple(event for _, event in sorted(weighings, key=itemgetter(0)))
        is_lined_up = bool(slide.bot_points) and slide.bot_points & part.points == slide.bot_points
        for there in self.parts_at(after, part.region, slide.sources & part.points):
            yield there, events, is_lined_up and bool(there.points & slide.bot_points)
            if weighings:
                # A gate shuts at the end of the tick in which the block's weight comes or goes.
                ticks = math.floor(max(share for share, _ in weighings) * math.ceil(1 / self._stride - SKIN)) + 1
                run = ticks * self._stride - _INTO_A_GATE
                for end, borders in self._into_gates(after, there, self._floor.inside(slide.stance.grown(run))):
                    yield end, (*borders, *events), False

    def _into_gates(
        self, blocks: Arrangement, start: Part, window: Points
    ) -> Iterator[tuple[Part, tuple[Border, ...]]]:
        areas = self._regions.areas
        ways: dict[Part, tuple[Border, ...]] = {start: ()}
        waiting = [start]
        for part in waiting:
            for border, other in self._beside(blocks, part):
                # A region begins just beyond the last point of the one before it.
                if other not in ways and other.with_neighbours & part.points & window:
                    ways[other] = (*ways[part], border)
                    waiting.append(other)
                    if any(each.kind == "solid" for each in areas[other.region] - areas[start.region]):
                        yield other, ways[other]


def _collide(one: Spot, other: Spot) -> bool:
    a, b = one.box, other.box
    return abs(a.x - b.x) < a.half_width + b.half_width and a.overlaps(b)
