"""Choosing how to divide a scene from above that has solids which move."""

from collections.abc import Collection, Sequence

from doorsmith_editor.solver.actions.player_actions import PlayerAction
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.entities import SolverScene
from doorsmith_editor.solver.model.facts import FactTable
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.regions import Area
from doorsmith_editor.solver.reachability.side_view.spec import ComesAndGoes
from doorsmith_editor.solver.search.blocks.regions import divide_by_blocks
from doorsmith_editor.solver.search.creature_regions import divide_by_creatures
from doorsmith_editor.solver.search.division import Division
from doorsmith_editor.solver.search.visits import Visits


def has_loose_solids(world: SolverWorld, scene: SolverScene) -> bool:
    return not scene.is_side_view and any(each.roams and world.can_block(each) for each in scene.entities.values())


def divide_by_loose_solids(
    world: SolverWorld,
    facts: FactTable,
    scene: SolverScene,
    areas: Sequence[Area],
    actions: Sequence[PlayerAction],
    idle: Collection[PlayerAction],
    visits: Visits,
    comes_and_goes: ComesAndGoes,
    budget: Budget,
) -> Division | None:
    """None where they stay in doubt."""
    by_blocks = divide_by_blocks(world, scene, areas, actions, idle, visits, comes_and_goes, budget)
    return by_blocks or divide_by_creatures(world, facts, scene, areas, actions, visits, comes_and_goes)
