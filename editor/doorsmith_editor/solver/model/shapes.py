"""What shapes and surfaces mean to the solver, whose map is of whole cells.

From above, shapes, ice, water and conveyors can only make a walk harder. A map without them errs towards the player, so
it still rules things out, but proves no walk. All else can open a way that the map lacks.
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
        if what := _unmodelled(geometry_of(world.build, scene), scene):
            yield scene.assume(f"the solver has no model of {what}", None, Chance.UNMODELLED)


def _unmodelled(geometry: Geometry, scene: SolverScene) -> str | None:
    surfaces = [each.surface for each in geometry.kinds if each.surface]
    unmodelled = {
        "an open bottom": geometry.open_bottom,
        "tiles that break": any(each.breakable for each in geometry.kinds),
        "pits": geometry.has_pits,
        "surfaces that hurt": any(each.damage for each in surfaces),
        "shapes or surfaces in a platformer scene": geometry.kinds and scene.model.movement == "platformer",
    }
    return next((name for name, is_here in unmodelled.items() if is_here), None)
