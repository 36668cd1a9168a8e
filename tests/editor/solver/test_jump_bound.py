"""The bound on jumps, against the platformer controller itself."""

import random

import pytest

from doorsmith.core.input import Input
from doorsmith.physics import platformer
from doorsmith.physics.collision_map import CollisionMap
from doorsmith_editor.solver.budget import Budget
from doorsmith_editor.solver.model.world import SolverWorld
from doorsmith_editor.solver.reachability.jumps import JumpGraph
from doorsmith_editor.solver.reachability.lattice import Reach
from support.games import thing
from support.side_view import hero, level
from support.solving import solved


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


@pytest.mark.parametrize("seed", range(6))
def test_no_flight_with_air_jumps_and_dashes_passes_the_bound(game, seed):
    dice = random.Random(seed)
    abilities = {"air_jump": {"count": dice.randint(1, 2), "height": dice.uniform(0.5, 3)}, "dash": {"rest": 0}}
    abilities.pop(["air_jump", "dash", None][seed % 3], None)
    hero(game, walker={"speed": dice.uniform(4, 9), "fall_speed": dice.uniform(5, 25)}, abilities=abilities)
    level(game, " ".join(["." * 45] * 10 + [".@" + "." * 43, "###" + "." * 42] + ["." * 45] * 8))
    world = SolverWorld(game.build(), budget := Budget(60))
    graph = JumpGraph(world, world.scenes["hall"], [], [], [], budget)
    ledge, walls = graph.region_at((1.5, 10.625)), CollisionMap(world.scenes["hall"].walls)
    for _ in range(25):
        keys = Input(["right", "jump", "dash"])
        keys.press("right")
        state = platformer.PlatformerState(world.body.at((3.3, 10.625)), coyote_ticks=6)
        presses = {dice.randint(0, 6): dice.choice(["jump", "jump", "dash"])}
        presses |= {dice.randint(12, 45) * turn: dice.choice(["jump", "dash"]) for turn in (1, 2, 2, 3)}
        for tick in range(300):
            if tick in presses:
                keys.release(presses[tick])
                keys.press(presses[tick])
            state = platformer.step(state, keys.take(), world.player.walker, walls, world.player.abilities)
            if state.box.y > 19:
                break
            assert tick % 8 or ledge in graph.near(state.box, Reach(0.01))
    assert ledge not in graph.near(world.body.at((44.5, 10)), Reach(0.01))


TOWER = "######### #.......# #......*# #.....### #.....### #.....### #.....### #@....### #########"


@pytest.mark.parametrize("ability", ["air_jump", "wall_jump"])
def test_a_ledge_is_ruled_out_until_the_ability_for_it_can_be_had(game, ability):
    game.set(goal="has('gem')", scenes=["scenes/hall.json"])
    hero(game, abilities={ability: {"when": "has('charm')"}})
    for spot, winnable in (((6.5, 2.5), False), ((3.5, 7.5), True)):
        level(game, TOWER, thing("charm", "moth", *spot, pickup={"item": "charm", "on": "touch"}))
        assert solved(game).winnable is winnable


def test_a_spring_leads_where_no_jump_does(game):
    game.set(goal="has('gem')", scenes=["scenes/hall.json"])
    level(game, TOWER, thing("pad", "moth", 4.5, 7.5, spring={}))
    assert solved(game).winnable is True
