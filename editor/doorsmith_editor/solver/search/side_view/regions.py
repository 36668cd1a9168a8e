"""A side-view scene divided into regions."""

from collections.abc import Collection, Mapping, Sequence

from doorsmith.physics.box import Point
from doorsmith_editor.solver.actions import walking
from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.assumptions import Assumption
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.level import Mark
from doorsmith_editor.solver.reachability.side_view.scene_map import SceneMap
from doorsmith_editor.solver.search.division import ArrivalPoints, Crossing, Division, Route
from doorsmith_editor.solver.search.side_view.claims import Standing, named
from doorsmith_editor.solver.search.side_view.crossings import list_crossings
from doorsmith_editor.solver.search.side_view.layout import Layout
from doorsmith_editor.solver.search.side_view.sources import Sources
from doorsmith_editor.solver.search.side_view.walks import Walks


class SideViewRegions(Division):
    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        scene_map: SceneMap,
        areas: Mapping[Mark, Area],
        actions: Sequence[PlayerAction],
        idle: Collection[PlayerAction],
        arrivals: ArrivalPoints,
        budget: Budget,
    ) -> None:
        """The `idle` actions change nothing that matters, so it only notes from where they might be done."""
        super().__init__(list(areas.values()))
        self.map = scene_map
        self.layout = layout = Layout(world, scene, scene_map, areas, arrivals, budget.check)
        self.steps = Walks(layout)
        self.all_regions = list(layout.outlooks)
        self._actions = actions
        self._idle = idle
        self._crossings: dict[object, list[Crossing]] = {}
        if spot := scene_map.dead_end(budget.check):
            self.unproven = scene.assume(f"the player may be unable to get away from {named(spot)}")
        for region, entrance in layout.entrances.items():
            covering = [areas[mark] for mark in layout.marks_on_arrival(region) if mark.kind == "touch"]
            if covering and (entrance.edge or not entrance.in_flight_at):
                self.landings[region] = walking.landing(scene, covering, ())
        self._list_steps()

    def renew(self) -> bool:
        if has_changed := self.layout.claims.number_failed != self._number_failed:
            self._list_steps()
        return has_changed

    def region_at(self, point: Point) -> int | None:
        return self.map.region_at(point)

    def point_in(self, region: int) -> Point:
        return self.layout.point_in(region)

    def region_on_arrival(self, point: Point, in_flight_at: SolverEntity | None) -> int | None:
        alike = (pair for pair in self.layout.entrances.items() if pair[1].in_flight_at is in_flight_at)
        return next((region for region, entrance in alike if point in entrance.points), None)

    def stops_between(self, here: Point, source: int, there: Point, jumps_off: bool) -> list[Point]:
        return self.map.stops_between(here, source, there, jumps_off) if source in self.map.regions else []

    def proven_route(self, source: int, target: int, abilities: frozenset[str]) -> Route | None:
        return Route(*ends, True) if (ends := self.map.ends_of_proof(source, target, abilities)) else None

    def doubt_on_arrival(self, region: int) -> Assumption | None:
        if (entrance := self.layout.entrances.get(region)) is None or (thing := entrance.in_flight_at) is None:
            return None
        return self.layout.scene.assume(f"the player may be in the air at {thing.title}, and has to land", thing)

    def crossings(self, action: PlayerAction, source: int, there: Division, entrance: int) -> list[Crossing]:
        if not isinstance(there, SideViewRegions) or entrance not in there.layout.entrances:
            return []
        if source not in self.sources[action]:  # as in dying
            return []
        if (key := (action, source, there, entrance)) not in self._crossings:
            why = self.sources[action][source]
            proven = there.steps.links[Standing.PROVEN]
            found = list_crossings(self.layout, action, source, why, there.layout, entrance, proven)
            self._crossings[key] = list(found)
        return self._crossings[key]

    def _list_steps(self) -> None:
        self._number_failed = self.layout.claims.number_failed
        self.steps.list_again()
        self.walks = self.steps.walks
        self.sources = Sources(self.layout, self.steps.links, self._actions, self._idle).sources


def marks_of(areas: Sequence[Area], lasting: Sequence[Area]) -> dict[Mark, Area]:
    """Doors, and areas that matter for as long as the player is in them, are left to their own actions."""
    marks = {}
    for area in areas:
        is_avoided = area in lasting or (area.kind == "touch" and area.entity.parts.door)
        kind = "gate" if area.kind == "solid" else "avoided" if is_avoided or area.kind == "plate" else area.kind
        marks[Mark(kind, area.entity.id, area.box)] = area
    return marks
