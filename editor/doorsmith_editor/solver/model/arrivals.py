"""Where a door or an action sets the player down."""

import math
from collections.abc import Callable
from typing import NamedTuple, cast

from doorsmith.mechanics.doors import edges
from doorsmith.physics.box import Box, Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.world import SolverWorld

_MOST_SOLIDS_ASKED = 4
_MOST_DETOURS = 3
_POINT_SIZE = 0.01


class Arrival(NamedTuple):
    scene: str
    points: tuple[Point, ...]
    """Each point where it may be. With none, it may be anywhere."""
    detours: tuple[Point, ...] = ()
    """Where it is if a creature or a block happens to stand on those."""
    in_flight_at: SolverEntity | None = None
    """In a side view, the edge door or other thing at which the player is, if they may be in the air at any speed."""


class OpenPage(NamedTuple):
    """The player stays where they are, with this page of a dialogue before them, or with an entity's shop."""

    speaker: SolverEntity
    page: int
    then_shop: SolverEntity | None = None
    """The shop that opens as the dialogue ends."""


SHOP_PAGE = -1
GAME_OVER = Arrival("", ())


def arrival_at(
    world: SolverWorld, scene: SolverScene, target: SolverEntity | Point, blocks: Callable[[SolverEntity], bool]
) -> Arrival:
    """`blocks` is asked only about the solids that would be in the player's way there."""
    present: frozenset[SolverEntity] = frozenset()
    asked: set[SolverEntity] = set()
    while not (isinstance(target, SolverEntity) and target.roams):
        if (target, present) not in scene.arrivals:
            scene.arrivals[target, present] = _work_out(world, scene, target, present)
        arrival, in_the_way = scene.arrivals[target, present]
        fresh = [entity for entity in in_the_way if entity not in asked]
        asked.update(fresh)
        if len(asked) > _MOST_SOLIDS_ASKED:
            break
        if not (blocking := frozenset(filter(blocks, fresh))):
            return cast(Arrival, arrival)
        present |= blocking
    return Arrival(scene.id, ())


def points_among(world: SolverWorld, scene: SolverScene, arrival: Arrival, more: list[Box]) -> list[Point]:
    """Where it may be with some more solids in the scene."""
    constant = [each.box for each in scene.entities.values() if world.can_block(each) and each.constant and each.active]
    asked = (key for key, (each, _) in scene.arrivals.items() if each == arrival)
    return [
        point
        for target, present in asked
        for point in _points(world, scene, target, [*constant, *(each.box for each in present), *more])
    ]


def _work_out(
    world: SolverWorld, scene: SolverScene, target: SolverEntity | Point, present: frozenset[SolverEntity]
) -> tuple[Arrival, list[SolverEntity]]:
    """With the constant solids and those `present`. Also gives the other solids that stand where the player would."""
    solids = [each for each in scene.entities.values() if world.can_block(each)]
    boxes = [each.box for each in solids if (each.constant and each.active) or each in present]
    points = _points(world, scene, target, boxes)
    detours: list[Point] = []
    for _ in range(_MOST_DETOURS) if any(each.is_mobile for each in solids) else ():
        taken = [Box(x, y, _POINT_SIZE, _POINT_SIZE) for x, y in (*points, *detours)]
        detours += (each for each in _points(world, scene, target, boxes + taken) if each not in (*points, *detours))
    others = (each for each in solids if not (each.constant or each.roams or each in present))
    in_the_way = [each for each in others if any(each.box.overlaps(world.body.at(point)) for point in points)]
    is_edge = isinstance(target, SolverEntity) and target.edge and scene.is_side_view
    return Arrival(scene.id, points, tuple(detours), cast(SolverEntity, target) if is_edge else None), in_the_way


def _points(
    world: SolverWorld, scene: SolverScene, target: SolverEntity | Point, solids: list[Box]
) -> tuple[Point, ...]:
    body = world.body
    level = CollisionMap(scene.bank.blocked, solids, geometry=geometry_of(world.build, scene))
    on_grid = scene.model.movement == "grid"
    if not isinstance(target, SolverEntity):
        points = [level.nearest_free(body.at(target)) or target]
    elif (door := target.parts.door) and door.edge:
        half_tiles = math.ceil(target.box[2 + edges.along_axis(door.edge)] * 2) or 1
        shares = sorted((step / half_tiles for step in range(-half_tiles, half_tiles + 1)), key=abs)
        points = [edges.entry_point(level, body, target.box, door.edge, share, on_grid) for share in shares]
    else:
        points = [level.beside(body, target.box, target.facing)[0]]
    if on_grid:
        points = [level.nearest_free(body.at(cell_centre(point))) or point for point in points]
    return tuple(dict.fromkeys(point for point in points if level.fits(body.at(point)))) or (points[0],)
