"""A scene from above with solid creatures that cannot be killed: some bar a way for good, and some never can."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from doorsmith.mechanics.base.declarations import ToTheSolver
from doorsmith.model.components.brain import Brain
from doorsmith.model.components.combat import Health
from doorsmith.model.components.dialogue import Dialogue
from doorsmith.model.components.movement import Body, Walker
from doorsmith.model.components.shop import Shop
from doorsmith.model.components.tags import Tags
from doorsmith.model.logic.actions import FaceStep
from doorsmith.model.scene.tilemap import Mask
from doorsmith.physics.box import SKIN, Box, Point
from doorsmith.worlds.masks import label_regions
from doorsmith_editor.solver.actions import interactions
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Chance
from doorsmith_editor.solver.model.arrivals import Arrival
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.shapes import geometry_of
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.creature_range import CreatureRange, range_of
from doorsmith_editor.solver.reachability.lattice import Lattice
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.spec import ComesAndGoes
from doorsmith_editor.solver.search.division import Division
from doorsmith_editor.solver.search.scene_regions import SceneRegions, fixed_boxes
from doorsmith_editor.solver.search.visits import Visits

_MOST_CELLS = 128 * 128
_MOST_CREATURES = 40
_LONGEST_DETOUR = 6
"""How far from a creature a way round it is looked for, in tiles."""
_PLAIN = {Body, Brain, Dialogue, Health, Shop, Tags, Walker}


def divide_by_creatures(
    world: SolverWorld,
    facts: FactTable,
    scene: SolverScene,
    areas: Sequence[Area],
    actions: Sequence[PlayerAction],
    visits: Visits,
    comes_and_goes: ComesAndGoes,
) -> Division | None:
    """None if it has no such creature whose range is known."""
    creatures = [each for each in scene.entities.values() if _is_plain(world, each) and not comes_and_goes(each)]
    if not 0 < len(creatures) <= _MOST_CREATURES or scene.walls.size > _MOST_CELLS or visits.is_walked:
        return None
    player_body = world.player.body
    if not geometry_of(world.build, scene).is_plain or (player_body and player_body.mask is not None):
        return None
    fixed = fixed_boxes(world, scene, comes_and_goes)
    ranges = [found for each in creatures if (found := range_of(scene, each, fixed, FaceStep in facts.action_kinds))]
    return CreatureRegions(world, scene, areas, actions, comes_and_goes, ranges, visits) if ranges else None


def _is_plain(world: SolverWorld, entity: SolverEntity) -> bool:
    """Whether it only walks, and nothing else moves it."""
    kinds = {mechanic.component for mechanic, _ in entity.mechanics if mechanic.solver is not ToTheSolver.NOTHING}
    return (
        entity.walks
        and entity.active
        and kinds <= _PLAIN
        and world.can_block(entity)
        and (entity.parts.body or Body()).mask is None
        and not (entity.spawned or entity.zone or entity.parent or entity.parts.children or entity.displaceable)
    )


def _corners(box: Box) -> list[Point]:
    return [(box.x + sign * box.half_width, box.y + sign * box.half_height) for sign in (-1, 1)]


class CreatureRegions(SceneRegions):
    """One that fills a corridor is a wall where it was placed, which may give way as far as its range goes."""

    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        areas: Sequence[Area],
        actions: Sequence[PlayerAction],
        comes_and_goes: ComesAndGoes,
        ranges: Sequence[CreatureRange],
        visits: Visits,
    ) -> None:
        self._scene = scene
        self._body = world.body
        self._ranges = ranges
        self._arrivals = visits.arrivals
        solids = [each for each in scene.entities.values() if each.is_mobile and world.can_block(each)]
        self._knows_every_range = len(solids) == len(ranges)
        fixed = fixed_boxes(world, scene, comes_and_goes)
        outlines = [box for each in ranges for box in (each.swept, each.core, each.creature.box)]
        outlines += [box for each in ranges if each.habit for box in each.lasting_boxes()]
        outlines += [each.creature.box.at(corner) for each in ranges for corner in _corners(each.centres)]
        self._open = Lattice(scene.walls, world.body, [*fixed, *outlines, *(area.box for area in areas)])
        self._open.clear(fixed, on_grid=scene.model.movement == "grid")
        barring = {each: axis for each in ranges for axis in (1, 0) if self._bars(each, axis, areas, actions)}
        homes = [each.creature.box for each in barring]
        super().__init__(world, scene, areas, actions, comes_and_goes, solids=homes, outlines=outlines)
        for each, axis in barring.items():
            self._let_it_give_way(each, axis)
        for each in (each for each in ranges if each not in barring and self._is_harmless(each)):
            self.harmless.add(each.creature.id)
            self._let_the_player_meet(each.creature)

    def may_be_taken(self, arrival: Arrival) -> bool:
        return not self._knows_every_range or any(self._may_be_at(each, arrival) for each in self._ranges)

    def _may_be_at(self, each: CreatureRange, arrival: Arrival) -> bool:
        box = each.swept if self._arrivals.get(arrival, True) else each.creature.box
        return any(box.overlaps(self._body.at(point)) for point in arrival.points)

    def _bars(self, each: CreatureRange, axis: int, areas: Sequence[Area], actions: Sequence[PlayerAction]) -> bool:
        if any(action.point for action in actions) or not each.fills_a_corridor(self._open, axis):
            return False
        gained = self._gained(each, axis, 1) | self._gained(each, axis, -1)
        # The player might stay in such an area, which no region would then tell.
        lasting = (
            a for a in areas if a.kind in ("plate", "touch") and not (a.entity.parts.pickup or a.entity.parts.door)
        )
        return not (
            any(gained[self._open.overlapping(area.box)].any() for area in lasting if area.entity is not each.creature)
            or any(self._may_be_at(each, arrival) for arrival in self._arrivals)
        )

    def _gained(self, each: CreatureRange, axis: int, way: int) -> Mask:
        """The points that a player who goes one way along the axis can get to only if the creature gives way."""
        lattice, home, centres = self._open, each.creature.box, each.centres
        apart = home[2 + axis] + self._body[2 + axis]
        along = (lattice.ys[:, None] if axis else lattice.xs[None, :]) * way
        furthest = centres[axis] * way + centres[2 + axis] - apart
        in_range = np.zeros_like(lattice.free)
        in_range[lattice.overlapping(each.swept)] = True
        return np.asarray(
            lattice.free & in_range & (along > home[axis] * way - apart + SKIN) & (along <= furthest + SKIN)
        )

    def _let_it_give_way(self, each: CreatureRange, axis: int) -> None:
        creature = each.creature
        why = self._scene.assume(f"{creature.title} may walk far enough out of the way", creature, Chance.UNLIKELY)
        for way in (1, -1):
            gained = self._gained(each, axis, way)
            before = set(self._regions_before(creature.box, axis, way))
            for action, sources in self.sources.items():
                if action.entity and action.reach:
                    reach = action.far_reach[0] if action.far_reach else action.reach
                    window, close = self._open.within(action.entity.box, reach)
                    if (gained[window] & close).any():
                        sources |= dict.fromkeys(before - sources.keys(), why)

    def _regions_before(self, home: Box, axis: int, way: int) -> Iterator[int]:
        lattice = self.regions.lattice
        flush = home[axis] - way * (home[2 + axis] + self._body[2 + axis])
        for across in (lattice.xs if axis else lattice.ys)[lattice.overlapping(home)[axis]].tolist():
            point = (across, flush) if axis else (flush, across)
            if region := self.region_at(point):
                yield region

    def _is_harmless(self, each: CreatureRange) -> bool:
        """Whether the player can go everywhere and do everything, wherever it may stay."""
        creature = each.creature
        near = each.swept.grown(2 * max(self._body[2:]))
        others = [other for other in self._ranges if other is not each and other.swept.overlaps(near)]
        if each.habit is None or any({each.habit, other.habit} != {"comes home"} for other in others):
            return False
        if any(area.kind == "solid" and area.box.overlaps(each.swept.grown(0.01)) for area in self.areas):
            return False  # a gate may shut it in
        if any(action.automatic and action.entity is creature for action in self.sources):
            return False
        homes = [other.creature.box for other in others]
        return all(self._can_be_walked_round(creature, box, homes) for box in each.lasting_boxes())

    def _can_be_walked_round(self, creature: SolverEntity, box: Box, homes: Sequence[Box]) -> bool:
        lattice, regions = self.regions.lattice, self.regions.regions
        rows, columns = lattice.overlapping(box)
        beside = regions[max(rows.start - 1, 0) : rows.stop + 1, max(columns.start - 1, 0) : columns.stop + 1]
        if len(touched := set(np.unique(beside).tolist()) - {0}) != 1:
            return False
        floor = regions == touched.pop()
        rest = floor.copy()
        for each in (box, *homes):
            rest[lattice.overlapping(each)] = False
        window = lattice.overlapping(box.grown(_LONGEST_DETOUR))
        before, after = label_regions(floor[window]), label_regions(rest[window])
        if not before.max() == after.max() == len(np.unique(before[rest[window]])):
            return False
        wanted = (a for a in self.sources if a.entity and a.entity is not creature and not a.entity.is_mobile)
        reaches = (lattice.within(a.entity.box, a.reach) for a in wanted if a.entity and a.reach)
        return all((rest[at] & close).any() or not (floor[at] & close).any() for at, close in reaches)

    def _let_the_player_meet(self, creature: SolverEntity) -> None:
        """It comes by the spot where it was placed again and again."""
        for action in [each for each in self.sources if each.entity is creature and each.kind == "use" and each.reach]:
            self.sources[replace(action, run=partial(interactions.use, creature))] = self.sources[action]
