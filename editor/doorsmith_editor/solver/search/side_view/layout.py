"""A side-view scene's regions and entrances, and what listing the steps between them takes."""

from collections.abc import Mapping

from doorsmith.mechanics.doors.edges import LEAST_RISE
from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Point
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.level import Mark
from doorsmith_editor.solver.reachability.side_view.outlooks import Outlook
from doorsmith_editor.solver.reachability.side_view.scene_map import SceneMap
from doorsmith_editor.solver.reachability.side_view.spec import rise_on_arrival
from doorsmith_editor.solver.search.division import ArrivalPoints
from doorsmith_editor.solver.search.side_view.claims import Claims
from doorsmith_editor.solver.search.side_view.entrances import list_entrances
from doorsmith_editor.solver.search.side_view.guards import Guards


class Layout:
    def __init__(
        self,
        world: SolverWorld,
        scene: SolverScene,
        scene_map: SceneMap,
        areas: Mapping[Mark, Area],
        arrivals: ArrivalPoints,
        pause: Pause,
    ) -> None:
        self.scene = scene
        self.map = scene_map
        self.areas = areas
        self.pause = pause
        self.guards = Guards(scene_map.level, areas)
        self.claims = Claims(scene, scene_map.level.kits, pause)
        self.entrances = dict(enumerate(list_entrances(scene_map.level, arrivals), len(scene_map.regions) + 1))
        self.outlooks = {region: self._outlook_from(world, region) for region in (*scene_map.regions, *self.entrances)}
        """Of every region."""

    def point_in(self, region: int) -> Point:
        if region in self.entrances:
            return self.entrances[region].points[0]
        return max(self.map.regions[region], key=lambda each: len(each.spots)).middle

    def marks_on_arrival(self, region: int) -> list[Mark]:
        bodies = [self.map.level.body.at(point) for point in self.entrances[region].points]
        return [mark for mark in self.areas if all(map(mark.box.overlaps, bodies))]

    def _outlook_from(self, world: SolverWorld, region: int) -> Outlook:
        if region not in self.entrances:
            return self.map.outlook_from(region, self.pause)
        entrance = self.entrances[region]
        rise = max(self.map.level.walker.jump, LEAST_RISE) if entrance.edge == "south" else 0
        most = rise_on_arrival(world, self.scene) if entrance.in_flight_at else 0
        return self.map.outlook_on_arrival(entrance.points, rise, most, self.pause)
