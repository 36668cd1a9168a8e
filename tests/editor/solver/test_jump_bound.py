"""The bound on jumps, against the platformer controller itself."""

import random

import pytest

from doorsmith.core.input import Input
from doorsmith.physics import platformer
from doorsmith.physics.collision_map import CollisionMap
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.jumps import JumpGraph


@pytest.mark.parametrize("seed", range(8))
def test_every_ledge_that_a_jump_lands_on_is_within_the_bound(game, seed):
    dice = random.Random(seed)
    rows = ["".join("#" if dice.random() < 0.13 and (x, y) != (3, 3) else "." for x in range(30)) for y in range(14)]
    game.scene("hall", size=[30, 14], walls=rows, movement="platformer")
    abilities = {"speed": dice.uniform(3, 12), "jump": dice.uniform(1.2, 4.5), "gravity": dice.uniform(20, 90)}
    game.archetype("hero", body={"size": [0.75, dice.choice([0.75, 1])]}, walker=abilities)
    world = SolverWorld(game.build(), budget := Budget(60))
    scene, keys = world.scenes["hall"], Input()
    graph = JumpGraph(world, scene, [], [], [(3.5, 3.5)], budget)
    state, ledge, jumps = platformer.PlatformerState(world.body.at((3.5, 3.5))), graph.region_at((3.5, 3.5)), set()
    for _ in range(6000):
        if dice.random() < 0.1:
            dice.choice([keys.press, keys.release])(dice.choice(["left", "right", "jump", "jump"]))
        state = platformer.step(state, keys.take(), world.player.walker, CollisionMap(scene.walls))
        if state.on_ground and (landed := graph.region_at(state.box[:2])) != ledge:
            jumps.add((ledge, landed))
            ledge = landed
    assert jumps
    assert jumps <= graph.borders.keys()
