"""Moving platforms, one-way bodies, springs and crumbling platforms."""

import random

import pytest

from doorsmith.testing.bot import settle
from support.games import heard, thing, walk
from support.side_view import hall, hero, level, slab, trace

ON_A_SLAB = 0.25 + 0.375


def ride(game, points, *others, ends="reverse", one_way=False, **mover):
    """The player begins on a platform at (8, 8), in a hall of 20 by 16."""
    lift = slab("lift", 8, 8, one_way=one_way, path={"points": points, "ends": ends}, mover=mover)
    level(game, hall(20, 16), lift, *others, places={"start": [8, 8 - ON_A_SLAB]})
    return game.start()


def where(run, name):
    return run.game.scene.find(name).position


@pytest.mark.parametrize("one_way", [False, True])
def test_a_rider_keeps_their_place_in_every_direction(game, one_way):
    points = [[4, 0], [4, -4], [-3, 3], [0, 5]]
    with ride(game, points, ends="loop", one_way=one_way, speed=25, wait=0.1, smooth=True) as run:
        spots = []
        for _ in range(130):
            spots += trace(run, ("", 1))
            assert spots[-1] == pytest.approx(where(run, "lift") - (0, ON_A_SLAB))
        assert max(x for x, _ in spots) == pytest.approx(12) and max(y for _, y in spots) > 12


def test_it_waits_at_each_end_and_goes_at_its_speed(game):
    with ride(game, [[3, 0], [3, 3]], speed=6, wait=0.5) as run:
        spots = [walk(run, "wait 30") and where(run, "lift") for _ in range(6)]
        assert spots == [(8, 8), (11, 8), (11, 11), (11, 11), (11, 8), (8, 8)]


def test_a_stack_of_riders_is_carried(game):
    crate = thing("crate", "crate", 8, 7.25, body={"falls": True})
    lift = slab("lift", 8, 8, path={"points": [[3, -3]], "ends": "stop"}, mover={})
    level(game, hall(20, 16), lift, crate, places={"start": [8, 6.375]})
    with game.start("wait 150") as run:
        assert (*where(run, "crate"), *run.game.player.position) == pytest.approx((11, 4.25, 11, 3.375))


def test_it_hurts_one_that_it_pins_and_waits_for_them(game):
    hero(game, health={"most": 5, "safe_for": 10})
    with ride(game, [[0, -7.5]], ends="stop", speed=6, crush=2) as run:
        walk(run, "wait 200")
        assert [(each["amount"], each["by"]) for each in heard(run, "hurt")] == [(2, "lift")]
        assert 1.375 <= run.game.player.position.y < 1.5
        assert walk(run, "hold right 30; wait 30") and where(run, "lift") == pytest.approx((8, 0.5))


def test_a_one_way_platform_leaves_its_rider_under_a_ceiling_unhurt(game):
    hero(game, health={})
    with ride(game, [[0, -7.5]], ends="stop", speed=6, one_way=True) as run:
        walk(run, "wait 200")
        assert (heard(run, "hurt"), run.game.player.position.y) == ([], 14.625)


def test_a_lift_that_runs_while_ridden_returns_and_obeys_its_condition(game):
    with ride(game, [[0, -3]], ends="stop", runs="while ridden", returns=True, when="has('fuse')") as run:
        assert walk(run, "wait 100") and where(run, "lift") == (8, 8)
        run.game.give("fuse")
        assert walk(run, "wait 100") and where(run, "lift") == pytest.approx((8, 5))
        assert walk(run, "hold right 30; wait 100") and where(run, "lift") == pytest.approx((8, 8))


def test_from_above_a_one_way_body_carries_and_a_solid_one_pushes(game):
    path = {"points": [[5, 0]], "ends": "stop"}
    for platform, end in ((slab("raft", 3.5, 6.5, one_way=True), 8.5), (slab("ram", 2, 6.5), 8.375)):
        platform["components"] |= {"path": path, "mover": {}}
        level(game, hall(12, 8), platform, movement="top-down")
        with game.start("wait 140") as run:
            assert run.game.player.position == pytest.approx((end, 6.5))


def test_a_one_way_body_is_jumped_through_and_dropped_through(game):
    level(game, hall(8, 8), slab("shelf", 3.5, 5, one_way=True))
    with game.start("wait 10; hold jump 60") as run:
        assert run.game.player.position.y == pytest.approx(5 - ON_A_SLAB)
        assert walk(run, "hold down 2; wait 40").game.player.position.y == pytest.approx(6.625)


def test_a_spring_throws_to_its_height_and_a_push_outlasts_the_stick(game):
    level(game, hall(20, 16), thing("pad", "moth", 3.5, 14.75, spring={"height": 8}))
    with game.start() as run:
        assert min(y for _, y in trace(run, ("", 45))) == pytest.approx(14.5 - 8, abs=0.05)
    level(game, hall(20, 16), thing("pad", "moth", 3.5, 14.75, spring={"height": 2, "push": 12}))
    with game.start() as run:
        assert trace(run, ("left", 25))[-1].x > 3.5 + 12 / 4


def test_a_crumbling_platform_gives_way_and_comes_back_once_there_is_room(game):
    shelf = slab("shelf", 3.5, 6.5, crumble={"after": 0.5, "back_after": 1})
    level(game, hall(8, 8), shelf, places={"start": [3.5, 6.5 - ON_A_SLAB]})
    with game.start("wait 30; expect active('shelf'); wait 2; expect not active('shelf')") as run:
        walk(run, "wait 120; expect not active('shelf'); hold right 25; expect active('shelf')")


def playground(game, dice):
    """Returns the walls, as boxes."""
    hero(
        game,
        health={"most": 1000},
        abilities={"air_jump": {}, "wall_jump": {}, "dash": {"speed": 60}},
        walker={"acceleration": 50},
    )
    things = [
        slab(
            f"m{x}",
            x,
            5,
            path={"points": [[dice.uniform(-4, 4), dice.uniform(-4, 4)] for _ in "ab"]},
            mover={"speed": 6},
        )
        for x in (3, 6, 9)
    ]
    things += [
        thing("pad", "moth", 8.5, 7.75, spring={"push": -6, "height": 3}),
        slab("shelf", 5, 3, one_way=True, crumble={"back_after": 0.3}),
    ]
    level(game, hall(12, 9), *things, thing("crate", "crate", 6, 7.5, body={"falls": True}))


def random_keys(dice, stretches):
    return [
        ("+".join(dice.sample(["left", "right", "jump", "dash", "down"], 2)), dice.randint(1, 12))
        for _ in range(stretches)
    ]


@pytest.mark.parametrize("seed", range(2))
def test_no_body_ends_a_tick_inside_a_wall_or_a_platform(game, seed):
    playground(game, dice := random.Random(seed))
    with game.start() as run:
        for keys, ticks in random_keys(dice, 45):
            for _ in range(ticks):
                trace(run, (keys, 1))
                for (x, y), half in ((run.game.player.position, 0.375), (where(run, "crate"), 0.5)):
                    assert max(abs(x - 6) - 5, abs(y - 4.5) - 3.5) + half < 1e-5
                    for a, b in (where(run, name) for name in ("m3", "m6", "m9")):
                        assert max(abs(x - a) - 1, abs(y - b) - 0.25) - half > -1e-5


def test_a_save_and_a_load_at_any_tick_change_nothing(game):
    playground(game, dice := random.Random(5))
    with game.start() as plain, game.start() as loaded:
        for keys, ticks in random_keys(dice, 16):
            for tick in range(ticks):
                for run in (plain, loaded):
                    if run is loaded:
                        walk(run, "save a; load a")
                    for action in keys.split("+"):
                        run.input.press(action)
                    if tick:
                        run.input.discard_presses()
                    run.frame(1 / 60)
                    settle(run)
                    run.input.release_all()
            assert loaded.state_hash() == plain.state_hash()


def test_platforms_that_can_do_nothing_are_warned_of(game):
    things = [slab("lift", 3, 3, mover={}), slab("pad", 6, 3, spring={}), slab("floor", 3, 5, crumble={})]
    level(game, hall(9, 8), *things, slab("fine", 6, 5, one_way=True, crumble={}), movement="top-down")
    assert [each.message for each in game.problems() if each.code == "idle-platform"] == [
        "its mover has no path to follow; draw one with the path tool",
        "a spring works only in a platformer scene",
        "it waits to be stood on, which needs a solid, one-way body",
    ]
