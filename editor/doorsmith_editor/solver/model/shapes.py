"""What shapes and surfaces mean to the solver. A side view's map has them all but the tiles that break.

From above, the map is of whole cells, and shapes, ice, water and conveyors can only make a walk harder. So it errs
towards the player, and still rules things out, but proves no walk. All else can open a way that the map lacks.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from doorsmith.banks.build import Bank, Build
from doorsmith.model.scene.geometry import Geometry
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.world import SolverWorld

_geometries: WeakKeyDictionary[Bank, Geometry] = WeakKeyDictionary()


def geometry_of(build: Build, scene: SolverScene) -> Geometry:
    if scene.bank not in _geometries:
        _geometries[scene.bank] = Geometry(scene.bank.tilemap, build.tilesets, scene.model)
    return _geometries[scene.bank]


def doubt_of_walks(build: Build, scene: SolverScene) -> Assumption | None:
    is_plain = geometry_of(build, scene).is_plain
    return None if is_plain else scene.assume("its shapes and surfaces may bar a way that looks open")


def unmodelled_shapes(world: SolverWorld) -> Iterator[Assumption]:
    for scene in world.scenes.values():
        if what := _unmodelled(world, scene):
            yield scene.assume(f"the solver has no model of {what}", None, Chance.UNMODELLED)


def _hears_falls(world: SolverWorld, scene: SolverScene) -> bool:
    return any(scene.has_listener(each, "fell") for each in (world.player_entity, *scene.listeners))


def _unmodelled(world: SolverWorld, scene: SolverScene) -> str | None:
    geometry = geometry_of(world.build, scene)
    surfaces = [each.surface for each in geometry.kinds if each.surface]
    is_from_above = not scene.is_side_view
    unmodelled = {
        "tiles that break": any(each.breakable for each in geometry.kinds),
        "pits": is_from_above and geometry.has_pits,
        "surfaces that hurt": is_from_above and any(each.damage for each in surfaces),
        "rules that hear a fall": (geometry.has_pits or geometry.open_bottom) and _hears_falls(world, scene),
    }
    return next((name for name, is_here in unmodelled.items() if is_here), None)
