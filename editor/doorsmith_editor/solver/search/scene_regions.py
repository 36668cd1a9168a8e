"""Dividing a scene into regions. One that is seen from above is divided here."""

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from doorsmith.physics.box import Box, Point
from doorsmith_editor.solver.actions import walking
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.interpreter.interpreter import RuleInterpreter
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.memory import require
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.regions import Area, RegionGraph
from doorsmith_editor.solver.reachability.side_view.spec import ComesAndGoes, always_hurts, scene_map
from doorsmith_editor.solver.search.division import ArrivalPoints, Division, Walk
from doorsmith_editor.solver.search.hazard_trials import add_crossings
from doorsmith_editor.solver.search.side_view.regions import SideViewRegions, marks_of


def divide(
    world: SolverWorld,
    scene: SolverScene,
    areas: Sequence[Area],
    actions: Sequence[PlayerAction],
    idle: Collection[PlayerAction],
    arrivals: ArrivalPoints,
    comes_and_goes: ComesAndGoes,
    budget: Budget,
) -> Division:
    if scene.is_side_view:
        lasting = [area for area in areas if _is_lasting(scene, area, comes_and_goes(area.entity))]
        placed = [a for a in _placed(areas) if a.kind != "hazard" or not always_hurts(world, a.entity, comes_and_goes)]
        marks = marks_of(placed, lasting)
        if found := scene_map(world, scene, list(marks), comes_and_goes, budget.check):
            actions = [*actions, *(each for area in lasting for each in walking.stay_actions(scene, area))]
            return SideViewRegions(world, scene, found, marks, actions, idle, arrivals, budget)
    divided = SceneRegions(world, scene, areas, actions, comes_and_goes)
    add_crossings(world, scene, divided, divided.regions, budget)
    return divided


def draft_actions(world: SolverWorld, scene: SolverScene, areas: Sequence[Area]) -> list[PlayerAction]:
    """Enough to tell which facts a side-view scene reads, so that it is mapped once, when its areas are known."""
    abilities = (each.when for _, each in world.player.abilities or () if each)
    return [
        *(walking.walk(scene, [area], (), False) for area in areas),
        *(PlayerAction("walk", scene.id, partial(_has_ability, each), ()) for each in abilities if each),
    ]


def fixed_boxes(world: SolverWorld, scene: SolverScene, comes_and_goes: ComesAndGoes) -> list[Box]:
    """Those that always block."""
    solids = (each for each in scene.entities.values() if world.can_block(each) and not each.roams)
    return [each.box for each in solids if each.active and not (each.spawned or comes_and_goes(each))]


class SceneRegions(Division):
    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        areas: Sequence[Area],
        actions: Sequence[PlayerAction],
        comes_and_goes: ComesAndGoes,
        *,
        solids: Sequence[Box] = (),
        outlines: Sequence[Box] = (),
        merges: bool = True,
    ) -> None:
        """`solids` block too, and `outlines` get lines of the lattice. It `merges` what can be walked round."""
        super().__init__(_placed(areas))
        self.fixed = [*fixed_boxes(world, scene, comes_and_goes), *solids]
        self.regions = regions = RegionGraph(world, scene, self.fixed, self.areas, outlines)
        self.unproven = regions.unproven
        lasting = [area for area in areas if _is_lasting(scene, area, comes_and_goes(area.entity))]
        self._lasting = [area for area in lasting if regions.follows_areas and area in self.areas]
        """The areas for which it matters that the player is still in them, and the regions tell."""
        untold = (area for area in lasting if area not in self._lasting)
        actions = [*actions, *(each for area in untold for each in walking.stay_actions(scene, area))]
        if merges:
            regions.merge_idle_regions(
                [regions.near(a.entity.box, a.reach) for a in actions if a.entity and a.reach], self._lasting
            )
        self.all_regions = list(regions.areas)
        self.sources = {action: _sources(regions, action) for action in actions}
        for area in (area for area in self._lasting if comes_and_goes(area.entity)):
            inside = (region for region, covering in regions.areas.items() if area in covering)
            self.sources[walking.appear_action(scene, area)] = dict.fromkeys(inside)
        self._add_walks(scene)

    def region_at(self, point: Point) -> int | None:
        return self.regions.region_at(point)

    def point_in(self, region: int) -> Point:
        return self.regions.point_in(region)

    def has_two_sides(self, action: PlayerAction) -> bool:
        sure = (region for region, why in self.sources[action].items() if why is None)
        return self.regions.follows_areas and sum(not self.regions.areas[region] for region in sure) > 1

    def _add_walks(self, scene: SolverScene) -> None:
        covering = self.regions.areas
        ordered = self.regions.in_order
        walks: dict[object, PlayerAction] = {}
        for one, other in sorted(self.regions.borders):
            entered = covering[other] - covering[one]
            left = covering[one] - covering[other]
            was_in_harm = tuple(area for area in ordered(covering[one]) if area.kind == "hazard")
            key = entered, left.intersection(self._lasting), was_in_harm
            if key not in walks:
                walks[key] = walking.walk(scene, ordered(entered), ordered(key[1]), was_in_harm)
            self.walks.append(Walk(one, other, walks[key], None))
        landings: dict[frozenset[Area], PlayerAction] = {}
        for region, areas in covering.items():
            if (live := frozenset(area for area in areas if area.kind != "solid")) or self._lasting:
                if live not in landings:
                    landings[live] = walking.landing(scene, ordered(live), self._lasting)
                self.landings[region] = landings[live]


def _placed(areas: Iterable[Area]) -> list[Area]:
    return [area for area in areas if area.kind in ("solid", "hazard") or not area.entity.is_mobile]


def _has_ability(condition: str, game: RuleInterpreter) -> None:
    require(game.holds(condition, game.world.player_entity))


def _is_lasting(scene: SolverScene, area: Area, comes_and_goes: bool) -> bool:
    entity = area.entity
    if area.kind != "touch":
        return area.kind == "plate"
    reappears = entity in scene.sensors and not entity.parts.pickup and comes_and_goes
    return reappears or (entity.is_trigger and scene.has_listener(entity, "area.left"))


def _sources(regions: RegionGraph, action: PlayerAction) -> dict[int, Assumption | None]:
    entity = action.entity
    if action.point:
        return dict.fromkeys(filter(None, [regions.region_at(action.point)]))
    if entity is None or action.reach is None:
        return dict.fromkeys(regions.areas)
    found: dict[int, Assumption | None] = {}
    if action.far_reach:
        found |= dict.fromkeys(regions.near(entity.box, action.far_reach[0]), action.far_reach[1])
    found |= dict.fromkeys(regions.near(entity.box, action.reach))
    if action.kind == "touch" and not (entity.parts.pickup or (entity.parts.door and entity.parts.door.edge)):
        own = Area("touch", entity, entity.box)  # it responds only to a new touch
        return {region: why for region, why in found.items() if own not in regions.areas[region]}
    return found
