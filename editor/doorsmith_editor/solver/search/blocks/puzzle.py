"""Whether a scene's blocks can be followed exactly, and the search of their arrangements."""

import math
from collections import Counter
from collections.abc import Sequence

from doorsmith.core.loop import TICK
from doorsmith.mechanics.base.declarations import ToTheSolver
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.components.switches import Pushable
from doorsmith.model.components.tags import Tags
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith_editor.solver.actions.puzzles import may_lie_on
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.arrivals import Arrival, points_among
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.plate_latches import contested_latches
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.blocks.arrangements import Arrangement, Arrangements, Node, arranged
from doorsmith_editor.solver.reachability.blocks.floor import Floor
from doorsmith_editor.solver.reachability.blocks.spots import Spots
from doorsmith_editor.solver.reachability.side_view.spec import ComesAndGoes
from doorsmith_editor.solver.search.scene_regions import SceneRegions
from doorsmith_editor.solver.search.visits import Visits

MOST_CELLS = 64 * 64
_MOST_NODES = 100_000
_MOST_POINTS_HELD = 400_000_000
_MOST_ESTIMATED = 300_000
"""Of arrangements, if no block were ever in the way of a push."""


def blocks_of(scene: SolverScene) -> list[SolverEntity]:
    return [entity for entity in scene.entities.values() if entity.parts.pushable]


def weighed_plates(scene: SolverScene) -> list[SolverEntity]:
    return [entity for entity in scene.plates if entity.parts.plate and entity.parts.plate.by != "player"]


def can_follow(world: SolverWorld, scene: SolverScene, visits: Visits, comes_and_goes: ComesAndGoes) -> bool:
    """Whether only pushes move the blocks, each by a whole tile, and only they and the player weigh on the plates."""
    blocks = blocks_of(scene)
    if not blocks or scene.walls.size > MOST_CELLS or visits.is_walked:
        return False
    others = [each for each in scene.entities.values() if not each.parts.pushable]
    plates = weighed_plates(scene)
    mine = world.player.body
    on_grid = scene.model.movement == "grid"
    return (
        geometry_of(world.build, scene).is_plain
        and not contested_latches(world, scene)
        and all(arrival.points for arrival in visits.arrivals)
        and (mine is None or mine.mask is None)
        and not (world.player.abilities and world.player.abilities.dash and not on_grid)  # it outruns a block
        and all(_is_plain(world, each, on_grid) and each.has_home and not comes_and_goes(each) for each in blocks)
        and not any(one.box.overlaps(other.box) for at, one in enumerate(blocks) for other in blocks[:at])
        and not any(each.is_mobile and (world.can_block(each) or each.parts.door) for each in others)
        and not any(each.parts.body and each.parts.body.one_way for each in others)
        and all(each.active and not (each.is_mobile or each.spawned or comes_and_goes(each)) for each in plates)
        and not any(may_lie_on(each, plate) for plate in plates if _takes_anything(plate) for each in others)
        and (not on_grid or max(world.body[2:]) <= 0.5)
    )


def outlines_of(scene: SolverScene) -> list[Box]:
    """Boxes that have the edges of every spot at which a block could lie."""
    span = max(scene.walls.shape)
    return [block.box.shifted(by, by) for block in blocks_of(scene) for by in range(-span, span + 1)]


def _takes_anything(plate: SolverEntity) -> bool:
    return bool(plate.parts.plate and plate.parts.plate.by == "anything")


def _is_plain(world: SolverWorld, block: SolverEntity, on_grid: bool) -> bool:
    parts, box = block.parts, block.box
    kinds = {mechanic.component for mechanic, _ in block.mechanics if mechanic.solver is not ToTheSolver.NOTHING}
    return (
        kinds <= {Body, Pushable, Tags}
        and block.active
        and world.can_block(block)
        and (parts.body or Body()).mask is None
        and not (block.spawned or block.zone or block.parent or parts.children or block.displaceable)
        and all(rule.on == "pushed" for rule in parts.rules or ())
        and (not on_grid or (max(box[2:]) <= 0.5 and cell_centre(box[:2]) == box[:2]))
    )


class Puzzle:
    """`base` is the scene without its blocks."""

    def __init__(
        self, world: SolverWorld, scene: SolverScene, base: SceneRegions, visits: Visits, comes_and_goes: ComesAndGoes
    ) -> None:
        self.scene = scene
        self.base = base
        self.arrivals = visits.arrivals
        self.floor = Floor(base.regions)
        self.blocks = blocks_of(scene)
        doors = [each for each in scene.entities.values() if each.parts.door]
        passing = [area.entity for area in base.areas if area.kind == "solid"]
        passing += (each for each in doors if each.spawned or comes_and_goes(each))
        fixed = [*base.fixed, *(each.box for each in doors if each.active and each not in passing)]
        self.spots = Spots(scene, self.floor, world.body, fixed, list(dict.fromkeys(passing)), weighed_plates(scene))
        self.first = arranged(self.spots.of(block, block.box[:2]) for block in self.blocks)
        stride = TICK * (world.player.walker or Walker()).speed
        self.graph = Arrangements(base.regions, self.floor, scene.model.movement == "grid", stride)
        self.entries: dict[Arrangement, dict[Arrival, list[int | None]]] = {}
        """The nodes at which each arrival may set the player down. None for a spot that the search lacks."""
        self._world = world

    def search(self, budget: Budget) -> bool:
        """False if there are too many arrangements."""
        ranges = Counter(frozenset(self.spots.reachable_from(spot)) for spot in self.first)
        if math.prod(math.comb(len(spots), count) for spots, count in ranges.items()) > _MOST_ESTIMATED:
            return False

        def visit(blocks: Arrangement) -> None:
            budget.check()
            possible = (each for each, is_return in self.arrivals.items() if is_return or blocks == self.first)
            self.entries[blocks] = {each: self._enter(blocks, each) for each in possible}

        visit(self.first)
        return self.graph.explore(visit, min(_MOST_NODES, _MOST_POINTS_HELD // self.base.regions.lattice.size))

    def arrangement_of(self, points: Sequence[Point]) -> Arrangement:
        """With a point for each of `blocks`."""
        return arranged(map(self.spots.of, self.blocks, points))

    def node_at(self, blocks: Arrangement, point: Point) -> Node | None:
        region = self.base.region_at(point)
        parts = self.graph.parts_at(blocks, region, self.floor.around(point)) if region else []
        return Node(blocks, parts[0]) if parts else None

    def _enter(self, blocks: Arrangement, arrival: Arrival) -> list[int | None]:
        body = self._world.body
        points: Sequence[Point] = arrival.points
        boxes = [spot.box for spot in blocks]
        # At an edge, a block beside the player's spot may move it too.
        if any(box.overlaps(body.at(point).grown(0.5)) for box in boxes for point in points):
            points = points_among(self._world, self.scene, arrival, boxes)
        gates = [area.box for area in self.base.areas if area.kind == "solid"]
        nodes = (
            None
            if point not in arrival.points and any(gate.overlaps(body.at(point)) for gate in gates)
            else self.node_at(blocks, point)
            for point in points
        )
        return list(dict.fromkeys(node and self.graph.add(*node) for node in nodes))
