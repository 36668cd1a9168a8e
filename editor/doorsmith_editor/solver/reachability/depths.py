"""The parts of hazards that lie further from safe ground than any player gets alive."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from doorsmith.core.loop import TICK
from doorsmith.mechanics.combat.contact_damage import CONTACT
from doorsmith.mechanics.combat.health import KNOCKBACK_TICKS, SAFE_AFTER_RESPAWN
from doorsmith.model.components.entity import Components
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Point
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.ground import Patch
from doorsmith_editor.solver.model.vitality import furthest_throw, most_hits_survived, safe_seconds, top_speed_on_foot
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.distances import FAR, at_least, starting_at, widened
from doorsmith_editor.solver.reachability.lattice import Lattice

_MOST_GROUPS = 8


@dataclass(eq=False)
class Depth(SolverEntity):
    """It cannot be entered while all of its `hazards` are dangerous. It is in no scene's list."""

    hazards: tuple[SolverEntity, ...] = ()


def depths_of(
    world: SolverWorld,
    scene: SolverScene,
    lattice: Lattice,
    hazards: Collection[SolverEntity],
    arrivals: Collection[Point],
    sensors: Collection[SolverEntity],
) -> Iterator[tuple[Depth, Mask]]:
    """`sensors` are the plates and areas that matter, which notice a dead player too."""
    speed = top_speed_on_foot(world, scene)
    has_rafts = any(each.parts.body and each.parts.body.one_way for each in scene.entities.values())
    sure = [
        each for each in hazards if (each.is_exact and not has_rafts if isinstance(each, Patch) else not each.is_mobile)
    ]
    if speed == math.inf or not sure:
        return
    throw = furthest_throw(world, scene)
    step = 2 * max(speed * TICK, throw / KNOCKBACK_TICKS)
    pits = [each for each in sure if isinstance(each, Patch) and each.surface.pit]
    for group in _groups(pits):
        yield from _depth(scene, lattice, group, [], step, 0)
    hurting = [each for each in sure if each not in pits]
    if hurting and (hits := most_hits_survived(world, scene)) < math.inf:
        alive = step + hits * (safe_seconds(world) * speed + throw)
        covered = points_in(lattice, hurting)
        if any(covered[lattice.overlapping(each.box.grown(throw))].any() for each in sensors):
            alive += throw
        head_start = max(SAFE_AFTER_RESPAWN * TICK, safe_seconds(world)) * speed
        for group in _groups(hurting):
            yield from _depth(scene, lattice, group, arrivals, alive, head_start)


def points_in(lattice: Lattice, things: Collection[SolverEntity]) -> Mask:
    """Those at which the player touches one of these hazards or patches."""
    points = np.zeros_like(lattice.free)
    for each in things:
        for box in each.boxes if isinstance(each, Patch) else [each.box.grown(CONTACT)]:
            points[lattice.overlapping(box)] = True
    return points


def _groups(hazards: Sequence[SolverEntity]) -> list[list[SolverEntity]]:
    """The lasting ones alone, with each set of those that come and go together, and with all."""
    by_condition: dict[object, list[SolverEntity]] = defaultdict(list)
    for each in hazards:
        lasts = each.constant and each.active and not each.parts.follow
        condition = each.surface.unless if isinstance(each, Patch) else None if lasts else each.parts.follow or each
        by_condition[condition].append(each)
    lasting = by_condition.pop(None, [])
    groups = [lasting, *([*lasting, *each] for each in list(by_condition.values())[:_MOST_GROUPS])]
    return list(filter(None, [*groups, list(hazards)] if len(by_condition) > 1 else groups))


def _depth(
    scene: SolverScene,
    lattice: Lattice,
    group: list[SolverEntity],
    arrivals: Collection[Point],
    alive: float,
    head_start: float,
) -> Iterator[tuple[Depth, Mask]]:
    """The player gets `alive` tiles into them, and `head_start` more from where they are set down."""
    covered = points_in(lattice, group)
    start = np.minimum(starting_at(lattice.free & ~covered) + head_start, FAR)
    for corner in (corner for point in arrivals for corner in lattice.around(point)):
        start[corner] = 0
    deep = lattice.free & ~widened(at_least(lattice, start, head_start + alive) < FAR) & covered
    if deep.any():
        yield Depth(scene.id, "", None, group[0].box, "south", True, Components(), hazards=tuple(group)), deep
