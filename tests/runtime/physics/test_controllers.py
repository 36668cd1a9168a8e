"""The pure controllers against a real run, and the collision map's bulk paths against its plain ones."""

import random

import numpy as np
import pytest

from doorsmith.core.input import Input
from doorsmith.model.components.abilities import Abilities
from doorsmith.model.components.movement import Walker
from doorsmith.navigation.forecast import Forecast, Moment
from doorsmith.physics import grid, platformer, top_down
from doorsmith.physics.box import Box
from doorsmith.physics.collision_map import CollisionMap
from support.games import thing

CONTROLLERS = {
    "top-down": (top_down.step, top_down.TopDownState),
    "grid": (grid.step, grid.GridState),
    "platformer": (platformer.step, platformer.PlatformerState),
}


def random_walls(dice):
    walls = np.array([[dice.random() < 0.15 for _ in range(11)] for _ in range(8)])
    walls[2:5, 2:5] = False
    return walls


@pytest.mark.parametrize("movement", CONTROLLERS)
@pytest.mark.parametrize("seed", range(3))
def test_a_controller_alone_moves_the_player_as_a_run_does(game, movement, seed):
    dice, (step, first_state) = random.Random(seed), CONTROLLERS[movement]
    walls, crate = random_walls(dice), Box(6.3, 5.5, 0.5, 0.5)
    rows = ["".join(".#"[cell] for cell in row) for row in walls.tolist()]
    game.scene("hall", [thing("crate", "crate", crate.x, crate.y)], walls=rows, movement=movement)
    state, level, keys, spots = first_state(Box(3.5, 3.5, 0.375, 0.375)), CollisionMap(walls, [crate]), Input(), set()
    with game.start() as run:
        for _ in range(400):
            if dice.random() < 0.15:
                action, change = dice.choice(["left", "right", "up", "down", "jump"]), dice.choice(["press", "release"])
                getattr(keys, change)(action)
                getattr(run.input, change)(action)
            run.frame(1 / 60)
            state = step(state, keys.take(), Walker(), level)
            assert run.game.player.position == pytest.approx(state.box[:2], abs=1e-9)
            spots.add(state.box[:2])
    assert len(spots) > 30


@pytest.mark.parametrize("seed", range(4))
def test_a_forecast_steps_as_the_controller_does_wherever_it_has_met_the_same_input(seed):
    dice = random.Random(seed)
    level = CollisionMap(random_walls(dice), ladders=random_walls(dice))
    walker = Walker(**[{}, {"friction": 20}, {}, {}][seed])
    abilities = Abilities(**[{}, {}, {"dash": {}}, {"wall_jump": {}, "air_jump": {}}][seed])
    moment = Moment(platformer.PlatformerState(Box(3.5, 3.5, 0.375, 0.375)))
    forecast, keys = Forecast(moment, level, walker, abilities), Input(["left", "right", "up", "jump", "dash"])
    for _ in range(1500):
        if dice.random() < 0.2:
            dice.choice([keys.press, keys.release, keys.release])(dice.choice(keys.actions))
        controls = keys.take()
        expected = platformer.step(moment.player, controls, walker, level, abilities)
        moment = forecast.step(moment, controls, forecast.around(moment))
        assert moment.player == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_bulk_tests_agree_with_those_of_one_box(seed):
    dice = random.Random(seed)
    walls, body = random_walls(dice), Box(0, 0, dice.choice([0.2, 0.375, 0.5, 0.8]), dice.choice([0.375, 0.5, 0.9]))
    level = CollisionMap(walls, [Box(dice.uniform(0, 11), dice.uniform(0, 8), 0.4, 0.3) for _ in range(3)])
    xs, ys = np.arange(0, 11, 0.125), np.arange(0, 8, 0.125)
    assert level.fits_at(body, xs, ys).tolist() == [[level.fits(body.at((x, y))) for x in xs] for y in ys]
    level = CollisionMap(walls)
    boxes = [box for _ in range(400) if level.fits(box := body.at((dice.uniform(0, 11), dice.uniform(0, 8))))]
    rows, steps = np.array(boxes), np.array([dice.uniform(-4, 4) for _ in boxes])
    for axis in (0, 1):
        one_by_one = [level.sweep(box, step, axis) for box, step in zip(boxes, steps, strict=True)]
        assert level.sweep_many(rows[:, :2], rows[:, 2:], steps, axis) == pytest.approx(one_by_one)


def test_a_ray_stops_at_the_first_wall_and_a_floor_lies_under_walls_and_platforms():
    walls, platforms = np.zeros((2, 4, 6), np.bool_)
    walls[1, 3] = platforms[3, 1] = True
    level = CollisionMap(walls, platforms=platforms)
    assert (level.raycast((0.5, 1.5), (5.5, 1.5)), level.raycast((0.5, 0.5), (5.5, 0.5))) == ((3.0, 1.5), None)
    assert [level.floor_at(*feet) for feet in ((3.5, 1), (1.5, 3), (2.5, 3), (2.5, 4))] == [True, True, False, True]


@pytest.mark.parametrize(
    ("ease", "off", "passes"), [(0.3, 0.4, True), (0.3, -0.4, True), (0.3, 0.45, False), (0, 0.2, False)]
)
@pytest.mark.parametrize("way", ["right", "down"])
def test_a_walker_slips_into_a_doorway_that_it_nearly_meets(game, ease, off, passes, way):
    rows = ["....#....", "....#....", ".........", "....#....", "....#...."]
    start = [1.5, 2.5 + off]
    if way == "down":
        rows, start = ["".join(column) for column in zip(*rows, strict=True)], start[::-1]
    game.archetype("hero", body={"size": [0.75, 0.75]}, walker={"corner_ease": ease})
    game.scene("hall", size=[len(rows[0]), len(rows)], walls=rows, places={"start": start})
    assert (max(game.start(f"hold {way} 70").game.player.position) > 6) == passes
