"""The ways from everywhere to one goal, for a crowd of bodies of one size."""

import math
from collections import deque
from itertools import combinations

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.physics.collision_map import CollisionMap

Node = tuple[int, int]
MOST_NODES = 40_000
"""A field reaches no further than this many open tiles."""
_AT_THE_GOAL = 0.25
"""Within this many tiles it goes straight, since the goal may be on the line between two tiles."""
_SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


class TileLattice:
    """A node for each tile, at which a body covers as few tiles as it can. Ways are worked out on demand."""

    def __init__(self, level: CollisionMap, half_width: float, half_height: float) -> None:
        self._level = level
        self._body = Box(0, 0, half_width, half_height)
        across, down = math.ceil(2 * half_width), math.ceil(2 * half_height)
        self.offset = across % 2 / 2, down % 2 / 2
        """From a node's numbers to its point."""
        self.slack = across / 2 - half_width, down / 2 - half_height
        """How far from a node the body may be, and cover no other tiles."""
        self._free: dict[Node, bool] = {}
        self._ways_in: dict[Node, list[Node]] = {}

    def node_at(self, point: Point) -> Node:
        return math.floor(point[0] - self.offset[0] + 0.5), math.floor(point[1] - self.offset[1] + 0.5)

    def point_of(self, node: Node) -> Point:
        return node[0] + self.offset[0], node[1] + self.offset[1]

    def is_free(self, node: Node) -> bool:
        if node not in self._free:
            point = self.point_of(node)
            self._free[node] = self._level.fits(self._body.at(point)) and not self._level.is_pit(*point)
        return self._free[node]

    def ways_in(self, node: Node) -> list[Node]:
        """The free nodes beside a free one, from which the body can step to it."""
        if node not in self._ways_in:
            here = self._body.at(self.point_of(node))
            self._ways_in[node] = [
                other
                for x, y in _SIDES
                if self.is_free(other := (node[0] + x, node[1] + y)) and not self._level.meets_thin_wall(here, x, y)
            ]
        return self._ways_in[node]

    def free_near(self, node: Node) -> list[Node]:
        """The node, or if that is not free, the free ones round it that are in its sight."""
        if self.is_free(node):
            return [node]
        around = [(node[0] + x, node[1] + y) for x, y in (*_SIDES, (1, 1), (-1, 1), (-1, -1), (1, -1))]
        point = self.point_of(node)
        free = [each for each in around if self.is_free(each)]
        return [each for each in free if self._level.raycast(self.point_of(each), point) is None] or free


class DistanceField:
    """It spreads from the goal only as far as it is asked about. No answer depends on what was asked before."""

    def __init__(self, lattice: TileLattice, goal: Node) -> None:
        self.lattice = lattice
        self.goal = goal
        self._distances = dict.fromkeys(lattice.free_near(goal), 0)
        self._frontier = deque(self._distances)
        self._steps: dict[Node, tuple[int, int, bool]] = {}
        """From a node to the next, and whether it is free."""

    def aims(self, points: Floats, goal: Point) -> Floats:
        """Where a body at each point should head. With no step to take, that is the goal's exact point."""
        lattice = self.lattice
        nodes = np.floor(points - lattice.offset + 0.5)
        known = self._steps
        numbers = zip(*nodes.T.astype(int).tolist(), strict=True)
        table = np.array([known.get(node) or self._step(node) for node in numbers])
        steps, is_free = table[:, :2], table[:, 2]
        middles = nodes + lattice.offset
        # It gets into line first, or it would catch on the corner of a gap.
        is_off_line = ((steps == 0) & (np.abs(points - middles) - SKIN > lattice.slack)).any(axis=1) & (is_free > 0)
        is_far = steps.any(axis=1) & (np.abs(points - goal) > _AT_THE_GOAL).any(axis=1)
        return np.where(is_far.reshape(-1, 1), middles + steps * ~is_off_line[:, None], goal)

    def _step(self, node: Node) -> tuple[int, int, bool]:
        x, y = self._next_node(node) or node
        step = self._steps[node] = x - node[0], y - node[1], self.lattice.is_free(node)
        return step

    def _next_node(self, node: Node) -> Node | None:
        """One step nearer. None at the goal, and where there is no way."""
        lattice = self.lattice
        distances = self._distances
        if not lattice.is_free(node):  # as beside a crate
            ways = [(found, each) for each in lattice.free_near(node) if (found := self._distance(each)) is not None]
            return min(ways)[1] if ways and node != self.goal else None
        if not (distance := self._distance(node)):
            return None
        nearer = [each for each in lattice.ways_in(node) if distances.get(each) == distance - 1]
        for one, other in combinations(nearer, 2):
            corner = one[0] + other[0] - node[0], one[1] + other[1] - node[1]
            is_open = corner in lattice.ways_in(one) and corner in lattice.ways_in(other)
            if is_open and distances.get(corner) == distance - 2:
                return corner
        return nearer[0] if nearer else None

    def _distance(self, node: Node) -> int | None:
        distances = self._distances
        frontier = self._frontier
        ways_in = self.lattice.ways_in
        while node not in distances and frontier and len(distances) < MOST_NODES:
            further = distances[here := frontier.popleft()] + 1
            for other in ways_in(here):
                if other not in distances:
                    distances[other] = further
                    frontier.append(other)
        return distances.get(node)
