"""The latches that a plate writes at every tick, and that a switch or an action sets too."""

from weakref import WeakKeyDictionary

from doorsmith.model.components.switches import own_latch
from doorsmith.model.logic.actions import LatchAction
from doorsmith.model.schema.references import find_references
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.model.world import SolverWorld

_written: WeakKeyDictionary[SolverWorld, set[str]] = WeakKeyDictionary()


def contested_latches(world: SolverWorld, scene: SolverScene) -> dict[str, list[SolverEntity]]:
    """Each with its plates in that scene."""
    found: dict[str, list[SolverEntity]] = {}
    for entity in scene.plates:
        if (plate := entity.parts.plate) and (latch := own_latch(scene.id, entity.id, plate)) in _set_elsewhere(world):
            found.setdefault(latch, []).append(entity)
    return found


def _set_elsewhere(world: SolverWorld) -> set[str]:
    if world not in _written:
        holders = (each.holder for model in world.models() for each in find_references(model))
        levers = (own_latch(each.scene, each.id, lever) for each in world.entities() if (lever := each.parts.switch))
        _written[world] = {*(holder.latch for holder in holders if isinstance(holder, LatchAction)), *levers}
    return _written[world]
