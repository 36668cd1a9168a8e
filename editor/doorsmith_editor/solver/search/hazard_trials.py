"""Proving the crossing of a hazard from above or on a grid, by playing it in a scene that has nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, permutations

import numpy as np

from doorsmith.ecs.columns import Floats
from doorsmith.mechanics.combat.checkpoint import CHECKPOINT_REACH
from doorsmith.mechanics.combat.health import health_of, most_health_of
from doorsmith.model.components.entity import Components, Placement
from doorsmith.model.components.movement import Body
from doorsmith.model.project.tour import TourStep
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import Box, Point
from doorsmith.run import Run
from doorsmith.scenes.start_options import StartOptions
from doorsmith.testing.bot import TourError, iterate_tour
from doorsmith_editor.solver.actions import hazards
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.ground import Patch
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.depths import Depth
from doorsmith_editor.solver.reachability.distances import FAR, along_the_axes, starting_at
from doorsmith_editor.solver.reachability.regions import RegionGraph
from doorsmith_editor.solver.search.division import Division, Walk

_MOST_TRIALS = 12
"""In one scene."""
_LONGEST = 1200
"""In ticks."""


def add_crossings(
    world: SolverWorld, scene: SolverScene, divided: Division, regions: RegionGraph, budget: Budget
) -> None:
    """Those that are proven, each with the death that refills the player's health for it."""
    if scene.has_listener(world.player_entity, "hurt") or not regions.follows_areas:
        return
    for cluster, source, target in islice(_candidates(regions), _MOST_TRIALS):
        passed = [each.entity for each in regions.in_order({a for r in cluster for a in regions.areas[r]})]
        ends = _nearest_points(regions, scene, np.isin(regions.regions, [*cluster, source, target]), source, target)
        if ends and (damage := _damage_of_crossing(world, scene, regions, passed, *ends, budget)):
            divided.walks.append(Walk(source, target, hazards.crossing(scene, passed, *ends, damage), None))
            divided.sources[hazards.perishing(scene, passed, ends[0])] = {source: None}


def _candidates(regions: RegionGraph) -> Iterator[tuple[set[int], int, int]]:
    """Adjoining regions that only hurt, and two plain ones beside them."""

    def only_hurts(region: int) -> bool:
        areas = regions.areas[region]
        is_impassable = any(isinstance(each.entity, Patch) and each.entity.surface.pit for each in areas)
        is_impassable |= any(isinstance(each.entity, Depth) for each in areas)
        return (
            bool(areas)
            and not is_impassable
            and all(each.kind == "hazard" and not each.entity.is_mobile for each in areas)
        )

    for cluster, around in regions.clusters(only_hurts):
        for source, target in permutations(sorted(each for each in around if not regions.areas[each]), 2):
            yield cluster, source, target


def _nearest_points(
    regions: RegionGraph, scene: SolverScene, free: Mask, source: int, target: int
) -> tuple[Point, Point] | None:
    """Of those that the bot walks on."""
    lattice = regions.lattice
    spacing = 1 if scene.model.movement == "grid" else 0.5
    is_a_stop = ((lattice.ys - 0.5) % spacing == 0)[:, None] & ((lattice.xs - 0.5) % spacing == 0)

    def nearest(region: int, start: Floats) -> tuple[Point, Floats] | None:
        distances = np.where(is_a_stop & (regions.regions == region), along_the_axes(lattice, start, free), FAR)
        row, column = np.unravel_index(np.argmin(distances), distances.shape)
        there = np.full_like(start, FAR)
        there[row, column] = 0
        return ((float(lattice.xs[column]), float(lattice.ys[row])), there) if distances[row, column] < FAR else None

    end = nearest(target, starting_at(is_a_stop & (regions.regions == source)))
    start = end and nearest(source, end[1])
    return (start[0], end[0]) if start and end else None


def _damage_of_crossing(
    world: SolverWorld,
    scene: SolverScene,
    regions: RegionGraph,
    passed: Sequence[SolverEntity],
    start: Point,
    end: Point,
    budget: Budget,
) -> int | None:
    """None if the bot does not get there, or touches something that has an effect of its own."""
    others = [each for each in regions.listed if each.entity not in passed]
    rests = [each.box.grown(CHECKPOINT_REACH) for each in scene.entities.values() if each.parts.checkpoint]
    with _bare_run(world, scene, passed, start) as run:
        context = run.context
        try:
            steps = iterate_tour(run, [TourStep(1, "goto", "{:g},{:g}".format(*end))], "trial", budget.check)
            for _ in steps:
                if run.holding:
                    continue
                me = Box.of(context.player).grown(0.01)
                is_spared = any(
                    isinstance(each, Patch) and each.surface.unless and context.holds(each.surface.unless)
                    for each in passed
                )
                is_disturbed = any(each.covers(me) for each in others) or any(map(me.overlaps, rests))
                if is_spared or is_disturbed or context.state.tick > _LONGEST or not health_of(context.player):
                    return None
        except TourError:
            return None
        return most_health_of(context.player) - health_of(context.player)


def _bare_run(world: SolverWorld, scene: SolverScene, passed: Sequence[SolverEntity], start: Point) -> Run:
    """With the ground, the hazards that are passed, and every gate shut."""
    things = [(each, each.parts.body, each.parts.harm) for each in passed if not isinstance(each, Patch)]
    solids = (each for each in scene.entities.values() if world.can_block(each) and not each.roams)
    things += [
        (each, Body(size=each.parts.body.size), None) for each in solids if each.parts.body and each not in passed
    ]
    entities = tuple(
        Placement(id=f"e{number}", pos=entity.box[:2], components=Components(body=body, harm=harm))
        for number, (entity, body, harm) in enumerate(things)
    )
    nothing = {"rules": (), "systems": ()}
    model = scene.model.model_copy(update={"entities": entities, "zones": (), **nothing})
    bank = replace(scene.bank, scene=model, textures=(), sounds=())
    build, player = world.build, world.player
    entry = next(each for each in build.banks if each.id == scene.id)
    bare = replace(
        build,
        game=build.game.model_copy(update={"goal": None, **nothing}),
        archetypes={world.game.player or "": Components(body=player.body, walker=player.walker, health=player.health)},
        banks=[replace(entry, index=0, load=lambda: bank, resident=True)],
        assets=(),
    )
    return Run(bare, start_options=StartOptions(point=start))
