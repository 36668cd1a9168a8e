"""What shapes and surfaces mean to the solver. A side view's map has them all but the tiles that break.

From above, `ground` has them. What is named here can open a way that the map lacks.
"""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from doorsmith.banks.build import Bank, Build
from doorsmith.mechanics.surfaces.dangers import SAFE_MARGIN, is_unsafe
from doorsmith.model.scene.geometry import Geometry
from doorsmith.physics.surfaces import parts_touching
from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.world import SolverWorld

MOST_CELLS = 256 * 256
"""In a larger scene, the ground is not mapped from above."""
_geometries: WeakKeyDictionary[Bank, Geometry] = WeakKeyDictionary()


def geometry_of(build: Build, scene: SolverScene) -> Geometry:
    if scene.bank not in _geometries:
        _geometries[scene.bank] = Geometry(scene.bank.tilemap, build.tilesets, scene.model)
    return _geometries[scene.bank]


def unmodelled_shapes(world: SolverWorld) -> Iterator[Assumption]:
    for scene in world.scenes.values():
        if what := _unmodelled(world, scene):
            yield scene.assume(f"the solver has no model of {what}", None, Chance.UNMODELLED)


def _hears_falls(world: SolverWorld, scene: SolverScene) -> bool:
    return any(scene.has_listener(each, "fell") for each in (world.player_entity, *scene.listeners))


def _has_a_gate_on_unsafe_ground(world: SolverWorld, scene: SolverScene) -> bool:
    """A fall puts the player back where they last stood safely, which may then be beyond it."""
    geometry = geometry_of(world.build, scene)
    gates = (each for each in scene.entities.values() if each.parts.follow and world.can_block(each))
    near = (parts_touching(geometry, each.box.grown(2 * max(world.body[2:]) + SAFE_MARGIN)) for each in gates)
    return any(is_unsafe(part) for parts in near for part in parts)


def _unmodelled(world: SolverWorld, scene: SolverScene) -> str | None:
    geometry = geometry_of(world.build, scene)
    surfaces = [each.surface for each in geometry.kinds if each.surface]
    is_from_above = not scene.is_side_view
    is_too_large = is_from_above and scene.walls.size > MOST_CELLS
    unmodelled = {
        "tiles that break": any(each.breakable for each in geometry.kinds),
        "pits in a scene so large": is_too_large and geometry.has_pits,
        "surfaces that hurt in a scene so large": is_too_large and any(each.damage for each in surfaces),
        "a gate beside a pit": is_from_above and geometry.has_pits and _has_a_gate_on_unsafe_ground(world, scene),
        "rules that hear a fall": (geometry.has_pits or geometry.open_bottom) and _hears_falls(world, scene),
    }
    return next((name for name, is_here in unmodelled.items() if is_here), None)
