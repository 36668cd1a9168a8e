"""What the player can reach in one scene, from its ways in, with every gate open."""

import math
from collections.abc import Collection

import numpy as np

from doorsmith.banks.build import Build
from doorsmith.model.scene.tilemap import Mask
from doorsmith.navigation.routes import Pause
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.arrivals import Arrival, arrival_at
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reach.ledges import LedgeReach
from doorsmith_editor.solver.reachability.regions import RegionGraph
from doorsmith_editor.solver.reachability.side_view.level import Kit
from doorsmith_editor.solver.reachability.side_view.spec import level_of

MOST_CELLS = 256 * 256


class SceneReach:
    """`work_out` fills it in, and it can be read whenever that pauses."""

    def __init__(self, build: Build, entrances: Collection[str | None], kit: Kit) -> None:
        """`build` has just the scene. An entrance is the name of a place or an entity, or None for the spawn."""
        self.floor: Mask | None = None
        """From above: the cells that can be walked to."""
        self.ledges: LedgeReach | None = None
        self._build = build
        self._entrances = entrances
        self._kit = kit

    @property
    def revision(self) -> int:
        """It grows whenever there is more to draw."""
        return self.ledges.revision if self.ledges else int(self.floor is not None)

    def work_out(self, pause: Pause) -> None:
        world = SolverWorld(self._build, Budget(math.inf, pause))
        (scene,) = world.scenes.values()
        if scene.walls.size > MOST_CELLS:
            return
        arrivals = [_arrival(world, scene, name) for name in self._entrances]
        if not scene.is_side_view:
            self.floor = _walkable(world, scene, arrivals)
        elif level := level_of(world, scene, (), lambda entity: not entity.constant):
            doors = [each for each in scene.entities.values() if each.parts.door and each.parts.door.to]
            self.ledges = LedgeReach(level, self._kit, arrivals, doors, pause)
            self.ledges.settle(pause)


def _arrival(world: SolverWorld, scene: SolverScene, name: str | None) -> Arrival:
    target = scene.model.places.get(name or "") or next(iter(scene.named(name or "")), scene.spawn_point)
    return arrival_at(world, scene, target, lambda _: False)


def _walkable(world: SolverWorld, scene: SolverScene, arrivals: Collection[Arrival]) -> Mask:
    solids = [each.box for each in scene.entities.values() if world.can_block(each) and each.constant and each.active]
    graph = RegionGraph(world, scene, solids, [])
    reached = list({graph.region_at(point) or 0 for each in arrivals for point in each.points} - {0})
    for region in reached:
        onward = (other for one, other in graph.borders if one == region and not graph.areas[other])
        reached += [each for each in onward if each not in reached]
    rows, columns = np.nonzero(np.isin(graph.regions, reached))
    height, width = scene.walls.shape
    cells = np.zeros_like(scene.walls)
    xs, ys = graph.lattice.xs[columns].astype(np.intp), graph.lattice.ys[rows].astype(np.intp)
    cells[ys.clip(0, height - 1), xs.clip(0, width - 1)] = True
    return cells
