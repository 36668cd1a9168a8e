"""Where a door or an action sets the player down."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from doorsmith.mechanics.doors import edges
from doorsmith.physics.box import Point, cell_centre
from doorsmith.physics.collision_map import CollisionMap
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld

_MOST_SOLIDS_ASKED = 4


class Arrival(NamedTuple):
    scene: str
    points: tuple[Point, ...]
    """Each point where it may be. With none, it may be anywhere."""


class OpenPage(NamedTuple):
    """The player stays where they are, with this page of a dialogue before them."""

    speaker: SolverEntity
    page: int


GAME_OVER = Arrival("", ())


def arrival_at(
    world: SolverWorld, scene: SolverScene, target: SolverEntity | Point, blocks: Callable[[SolverEntity], bool]
) -> Arrival:
    """`blocks` is asked only about the solids that would be in the player's way there."""
    present: frozenset[SolverEntity] = frozenset()
    asked: set[SolverEntity] = set()
    while not (isinstance(target, SolverEntity) and target.roams):
        if (target, present) not in scene.arrivals:
            scene.arrivals[target, present] = _points(world, scene, target, present)
        points, in_the_way = scene.arrivals[target, present]
        fresh = [entity for entity in in_the_way if entity not in asked]
        asked.update(fresh)
        if len(asked) > _MOST_SOLIDS_ASKED:
            break
        if not (blocking := frozenset(filter(blocks, fresh))):
            return Arrival(scene.id, points)
        present |= blocking
    return Arrival(scene.id, ())


def _points(
    world: SolverWorld, scene: SolverScene, target: SolverEntity | Point, present: frozenset[SolverEntity]
) -> tuple[tuple[Point, ...], list[SolverEntity]]:
    """With the constant solids and those `present`. Also gives the other solids that stand at those points."""
    solids = [each for each in scene.entities.values() if world.can_block(each) and not each.roams]
    boxes = [each.box for each in solids if (each.constant and each.active) or each in present]
    ground, body, on_grid = (
        CollisionMap(scene.bank.blocked, np.array(boxes, float)),
        world.body,
        scene.model.movement == "grid",
    )
    if not isinstance(target, SolverEntity):
        points = [ground.nearest_free(body.at(target)) or target]
    elif (door := target.parts.door) and door.edge:
        half_tiles = math.ceil(target.box[2 + edges.along_axis(door.edge)] * 2) or 1
        shares = sorted((step / half_tiles for step in range(-half_tiles, half_tiles + 1)), key=abs)
        points = [edges.entry_point(ground, body, target.box, door.edge, share, on_grid) for share in shares]
    else:
        points = [ground.beside(body, target.box, target.facing)[0]]
    if on_grid:
        points = [ground.nearest_free(body.at(cell_centre(point))) or point for point in points]
    others = (each for each in solids if not each.constant and each not in present)
    in_the_way = [each for each in others if any(each.box.overlaps(body.at(point)) for point in points)]
    return tuple(dict.fromkeys(points)), in_the_way
