"""One scene divided into regions, with what can be done from each and what lies between them."""

from collections.abc import Callable, Collection, Iterable, Sequence

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions import walking
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.jumps import JumpGraph
from doorsmith_editor.solver.reachability.regions import Area, RegionGraph


class SceneRegions:
    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        areas: Sequence[Area],
        actions: Sequence[PlayerAction],
        arrivals: Collection[Point],
        comes_and_goes: Callable[[SolverEntity], bool],
        budget: Budget,
    ) -> None:
        solids = (each for each in scene.entities.values() if world.can_block(each) and not each.roams)
        fixed = [each.box for each in solids if each.active and not (each.spawned or comes_and_goes(each))]
        self.areas = [area for area in areas if area.kind in ("solid", "hazard") or not area.entity.is_mobile]
        """Those whose place is known."""
        if scene.model.movement == "platformer":
            self.regions: RegionGraph = JumpGraph(world, scene, fixed, self.areas, arrivals, budget)
        else:
            self.regions = RegionGraph(world, scene, fixed, self.areas)
        regions = self.regions
        lasting = [area for area in areas if _is_lasting(scene, area, comes_and_goes(area.entity))]
        self.lasting = [area for area in lasting if regions.follows_areas and area in self.areas]
        """The areas for which it matters that the player is still in them, and the regions tell."""
        untold = (area for area in lasting if area not in self.lasting)
        actions = [*actions, *(each for area in untold for each in walking.stay_actions(scene, area))]
        regions.merge_idle_regions(
            [regions.near(a.entity.box, a.reach) for a in actions if a.entity and a.reach], self.lasting
        )
        self.sources = {action: _sources(regions, action) for action in actions}
        """The regions from which each action can be done."""
        for area in (area for area in self.lasting if comes_and_goes(area.entity)):
            inside = (region for region, covering in regions.areas.items() if area in covering)
            self.sources[walking.appear_action(scene, area)] = dict.fromkeys(inside)
        self.walks: dict[tuple[int, int], PlayerAction] = {}
        self.landings: dict[int, PlayerAction] = {}
        self._add_walks(scene)

    def actions(self) -> list[PlayerAction]:
        return list(dict.fromkeys([*self.sources, *self.walks.values(), *self.landings.values()]))

    def _add_walks(self, scene: SolverScene) -> None:
        covering = self.regions.areas
        places = {area: index for index, area in enumerate(self.areas)}

        def ordered(areas: Iterable[Area]) -> list[Area]:
            return sorted(areas, key=lambda area: places.get(area, -1))

        walks: dict[object, PlayerAction] = {}
        for one, other in self.regions.borders:
            entered = covering[other] - covering[one]
            left = covering[one] - covering[other]
            was_in_harm = any(area.kind == "hazard" for area in covering[one])
            conditions = self.regions.conditions.get((one, other), ())
            key = entered, left.intersection(self.lasting), was_in_harm, conditions
            if key not in walks:
                walks[key] = walking.walk(scene, ordered(entered), ordered(key[1]), was_in_harm, conditions)
            self.walks[one, other] = walks[key]
        landings: dict[frozenset[Area], PlayerAction] = {}
        for region, areas in covering.items():
            if (live := frozenset(area for area in areas if area.kind not in ("solid", "support"))) or self.lasting:
                if live not in landings:
                    landings[live] = walking.landing(scene, ordered(live), self.lasting)
                self.landings[region] = landings[live]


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
