"""Air jumps, wall jumps, dashes, and the tuning of the walker."""

import pytest

from doorsmith import Abilities, AirJump, Walker
from doorsmith.mechanics.movement.falling import motion_clips
from doorsmith.testing import HeadlessRun, TourError
from support.games import walk
from support.side_view import hall, hero, level, trace

FLOOR = 18.625
"""The player's y when they stand in a hall that is 20 high."""


def rise(positions):
    return FLOOR - min(y for _, y in positions)


def start(game, x=3, movement="platformer", **components):
    hero(game, **components)
    level(game, hall(30, 20, x), movement=movement)
    return game.start("wait 10")


def test_an_air_jump_works_once_it_is_granted_and_as_often_as_it_says(game):
    three_jumps = [("jump", 23), ("", 1), ("jump", 21), ("", 1), ("jump", 21), ("", 90)]
    with start(game, abilities={"air_jump": {"when": "has('wings')"}}) as run:
        assert rise(trace(run, *three_jumps)) == pytest.approx(3.25, abs=0.02)
        run.game.give("wings")
        for _ in range(2):  # landing gives it back
            assert rise(trace(run, *three_jumps)) == pytest.approx(3.25 + 2.5, abs=0.05)


def test_a_press_just_before_landing_is_a_jump_from_the_ground(game):
    with start(game, abilities={"air_jump": {"height": 1}}) as run:
        in_the_air = next(tick for tick, (_, y) in enumerate(trace(run, ("jump", 60))) if y == FLOOR)
        assert rise(trace(run, ("", 1), ("jump", in_the_air - 2), ("", 1), ("jump", 40))[-40:]) > 3.2


def test_leaning_on_a_wall_slows_the_fall_and_a_jump_leaves_it(game):
    with start(game, x=1, abilities={"wall_jump": {}}) as run:
        *_, before, after = trace(run, ("left+jump", 45))
        assert (after.y - before.y) * 60 == pytest.approx(3)
        assert motion_clips(run.game.player)[0] == "wall_slide"
        flight = trace(run, ("left", 1), ("left+jump", 25))
        assert max(x for x, _ in flight) > after.x + 0.6  # its push, for a tenth of a second
        assert min(y for _, y in flight) == pytest.approx(flight[0].y - 2.5, abs=0.02)


def test_the_edge_of_a_scene_is_no_wall_to_jump_off(game):
    hero(game, abilities={"wall_jump": {}})
    level(game, "... " * 18 + "@.. ###")
    with game.start("wait 10") as run:
        assert rise(trace(run, ("left+jump", 25), ("left", 1), ("left+jump", 25))) < 3.3


def test_a_dash_goes_its_distance_level_and_only_once_in_the_air(game):
    with start(game, abilities={"dash": {"rest": 0}}) as run:
        top = trace(run, ("jump", 22))[-1]
        assert trace(run, ("dash", 10))[-1] == pytest.approx((top.x + 3, top.y))
        assert trace(run, ("", 2), ("dash", 40))[-1] == pytest.approx((top.x + 3, FLOOR))


def test_a_dash_crosses_a_gap_and_rests_before_the_next(game):
    hero(game, abilities={"dash": {}})
    level(game, "............ .@.......... ##..######## ##..########")
    with game.start("wait 10; hold dash 8; wait 5") as run:
        assert run.game.player.position == pytest.approx((4.5, 1.625))
        assert walk(run, "hold dash 8; wait 20").game.player.position.x == pytest.approx(4.5)
        assert walk(run, "hold right+dash 8; wait 5").game.player.position.x == pytest.approx(7.5)


def test_from_above_a_dash_follows_the_stick_and_stops_at_a_wall(game):
    with start(game, movement="top-down", abilities={"dash": {}}) as run:
        side = 3 / 2**0.5
        assert trace(run, ("up+right+dash", 1), ("", 40))[-1] == pytest.approx((3.5 + side, 18.5 - side))
        assert trace(run, ("down+dash", 1), ("", 40))[-1].y == pytest.approx(FLOOR)


def test_only_a_game_with_a_dash_has_the_action_and_it_takes_no_key_in_use(game):
    assert "dash" not in game.build().game.input_actions()
    hero(game, abilities={"dash": {}})
    game.set(actions={"shield": {"keys": ["C"], "buttons": ["RT"]}}, goal="held('dash')")
    assert game.build().game.input_actions()["dash"][1:] == ("Dash", ("Shift", "L"), ("RB",), True)
    assert "unknown-action" not in [problem.code for problem in game.problems()]
    game.set(actions={"dash": {"keys": ["V"]}})
    assert game.build().game.input_actions()["dash"].keys == ("V",)


def test_acceleration_friction_air_control_and_fall_speed_are_as_set(game):
    with start(game, walker={"acceleration": 10, "friction": 25, "air_control": 0, "fall_speed": 4}) as run:
        player = run.game.player
        trace(run, ("right", 15))
        assert player.velocity.x == pytest.approx(2.5)
        trace(run, ("right", 30), ("", 6))
        assert player.velocity.x == pytest.approx(2.5)
        trace(run, ("jump", 1))
        speed = player.velocity.x
        trace(run, ("left+jump", 45))
        assert player.velocity == (speed, 4)


def test_speed_is_not_stored_up_against_a_wall(game):
    with start(game, x=1, walker={"acceleration": 10}) as run:
        at_the_wall, leaving = trace(run, ("left", 60), ("right", 1))[-2:]
        assert leaving.x > at_the_wall.x


def area(kind, left, top, right, bottom, **surface):
    points = [[left, top], [right, top], [right, bottom], [left, bottom]]
    return {"id": "area", "kind": kind, "points": points, "surface": surface}


def test_a_swimmer_rises_to_the_surface_and_jumps_out_but_any_other_wades(game):
    hero(game, abilities={"swim": {"when": "has('fins')"}})
    level(game, hall(30, 20), shapes=[area("area", 1, 12, 29, 19, water=True)])
    with game.start("wait 10") as run:
        assert trace(run, ("right+up", 60))[-1] == pytest.approx((6.5, FLOOR))
        run.game.give("fins")
        assert trace(run, ("up", 150))[-1].y == pytest.approx(12, abs=0.1)
        assert motion_clips(run.game.player)[0] == "swim"
        assert min(y for _, y in trace(run, ("jump", 30))) == pytest.approx(12 - 3.25, abs=0.1)
        walk(run, "goto 20,15")
        assert run.game.player.position == pytest.approx((20, 15), abs=0.4)


def test_ice_keeps_the_player_sliding_and_a_conveyor_carries_them(game):
    level(game, hall(30, 20), shapes=[area("solid", 1, 19, 29, 20, grip=0.15)])
    with game.start("wait 10; hold right 90") as run:
        slide = trace(run, ("", 90))
        assert slide[-1].x - slide[0].x == pytest.approx(2, abs=0.1) and slide[-1] == slide[-2]
    level(game, hall(30, 20), shapes=[area("solid", 1, 19, 29, 20, flow=[2, 0])])
    with game.start("wait 10") as run:
        carried = trace(run, ("", 61))
        assert carried[-1].x - carried[0].x == pytest.approx(2)


def test_a_script_asks_what_the_player_touches_and_throws_them(game):
    hero(game, walker={})
    level(game, hall(30, 20, x=1))
    with HeadlessRun(game.path) as play:
        script, player = play.game, play.game.player
        play.hold("left", ticks=10)
        assert (script.on_ground(player), script.on_wall(player)) == (True, -1)
        play.hold("right+jump", ticks=10)
        assert (script.on_ground(player), script.on_wall(player)) == (False, 0)
        x = player.position.x
        script.launch(player, (12, -10), seconds=0.5)
        play.hold("left", ticks=25)
        assert player.position.x == pytest.approx(x + 5)
        with pytest.raises(TourError, match=r"but count\('gem'\) is 0, scene\(\) is 'hall'$"):
            play.expect("count('gem') > 2 and scene() == 'hall'")


def test_settings_that_a_script_changes_take_effect_and_are_saved(game):
    with start(game, walker={}, abilities={"dash": {}}) as run:
        player = run.game.player
        player.set(player[Walker].changed(jump=1))
        player.set(player[Abilities].changed(air_jump=AirJump(height=4)))
        walk(run, "save a; load a")
        assert rise(trace(run, ("jump", 13), ("", 1), ("jump", 40))) == pytest.approx(5, abs=0.05)
