"""Hazards, pits, shapes and surfaces, from above and on a grid."""

import random

import pytest

from doorsmith.run import Run
from doorsmith.testing import TourError
from support.games import walk
from support.pictured_levels import FLAT, corridor, level, on_use
from support.solving import answers, solved

TOUGH = {"health": {"most": 3, "safe_for": 1}}
SPIKES = FLAT | {"harm": {}}
KEY = FLAT | {"pickup": {"item": "boots"}}


def box(left, top, right, bottom, **fields):
    return {"id": f"s{left}{top}", "points": [[left, top], [right, top], [right, bottom], [left, bottom]], **fields}


def paved(game, row, left, right, surface, **settings):
    return corridor(game, row, scene={"shapes": [box(left, 0, right, 3, kind="area", surface=surface)]}, **settings)


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_what_kills_at_a_touch_is_not_crossed(game, movement):
    assert answers(corridor(game, "@..........^..g", movement=movement)) == (False, None)


def test_it_is_not_ruled_out_within_a_run_from_where_the_player_comes_back(game):
    build = corridor(game, "@..^..g").build()
    with walk(Run(build), "hold right 170; use g") as run:
        assert run.context.state.won
    assert solved(game).winnable is not False


@pytest.mark.parametrize("movement", ["top-down", "grid"])
def test_spikes_that_are_survived_are_crossed(game, movement):
    assert answers(corridor(game, "@..s..g", s=SPIKES, hero=TOUGH, movement=movement)) == (True, False)


def test_a_player_who_cannot_come_back_may_be_too_hurt_to_cross(game):
    corridor(game, "@..s..g", s=SPIKES, hero=TOUGH).set(respawn={"at": "never"})
    assert answers(game) == (True, None)


@pytest.mark.slow
def test_the_damage_of_several_crossings_adds_up(game):
    row = "@..s....s....s..g"
    assert solved(corridor(game, row, s=SPIKES, hero={"health": {"most": 4, "safe_for": 1}})).can_get_stuck is False
    assert solved(corridor(game, row, s=SPIKES, hero=TOUGH)).can_get_stuck is None


@pytest.mark.slow
def test_a_checkpoint_heals_for_a_crossing(game):
    row, fire = "@..s....s....c....s..g", FLAT | {"checkpoint": {"saves": False}}
    assert answers(corridor(game, "@c....s..g", s=SPIKES, c=fire, hero=TOUGH)) == (True, False)
    assert solved(corridor(game, row, s=SPIKES, c=fire, hero=TOUGH)).winnable


def test_the_bot_goes_round_if_it_can_and_stops_before_a_hit_that_would_kill(game):
    level(game, ["#######", "#.....#", "#@.s.g#", "#######"], s=SPIKES, hero=TOUGH)
    with walk(Run(game.build()), "use g; expect health(player) == 3"):
        pass
    with Run(corridor(game, "@.^.g").build()) as run, pytest.raises(TourError, match="no way"):
        walk(run, "use g")


@pytest.mark.parametrize("surface", [{"pit": True}, {"damage": 9}])
def test_ground_that_cannot_be_crossed_needs_what_spares_the_player(game, surface):
    spared = surface | {"unless": "has('boots')"}
    assert answers(paved(game, "@k.............g", 12, 14, spared, k=KEY)) == (True, False)
    assert answers(paved(game, "@.............kg", 12, 14, spared, k=KEY)) == (False, None)


def test_losing_what_spares_the_player_on_an_island_is_a_trap(game):
    pit = {"pit": True, "unless": "has('boots')"}
    assert answers(paved(game, "g@k......x", 5, 7, pit, k=KEY, x=on_use({"take": "boots"}))) == (True, True)


def test_a_hazard_that_a_lever_switches_off(game):
    fire = FLAT | {"harm": {"damage": 9}, "follow": {"latch": "off", "present": "while off", "solid": "as its body"}}
    kinds = {"f": fire, "l": on_use({"latch": "off"})}
    assert answers(corridor(game, "l@..........f..g", **kinds)) == (True, False)
    assert answers(corridor(game, "@...........f..gl", **kinds)) == (False, None)


@pytest.mark.parametrize("surface", [{"water": True}, {"grip": 0.15}, {"flow": [-2, 0]}])
def test_water_ice_and_a_slow_conveyor_bar_no_way(game, surface):
    assert answers(paved(game, "@......g", 3, 6, surface)) == (True, False)


def test_a_fast_conveyor_is_not_called_safe(game):
    assert answers(paved(game, "g@.......", 4, 7, {"flow": [9, 0]})) == (True, None)


def test_shapes_are_walked_round_or_bar_the_way(game):
    rows = ["#########", *["#.......#"] * 2, "#@.....g#", *["#.......#"] * 2, "#########"]
    rock = {"id": "rock", "points": [[4, 3], [5, 3.5], [4, 4]]}
    assert answers(level(game, rows, scene={"shapes": [rock]})) == (True, False)
    assert answers(level(game, rows, scene={"shapes": [box(4, 1, 4.2, 4.5)]})) == (True, False)
    assert answers(level(game, rows, scene={"shapes": [box(4, 1.5, 4.2, 5.5)]})) == (False, None)


@pytest.mark.slow
def test_running_and_dashing_refutes_no_crossing_that_is_ruled_out(game):
    ruled_out = 0
    for seed in range(30):
        dice = random.Random(seed)
        health = {"most": dice.randint(1, 3), "safe_for": dice.choice([0, 0.4, 1]), "recoil": dice.choice([0, 1])}
        hero = {"health": health, "abilities": dice.choice([None, None, {"dash": {"speed": 8, "rest": 0}}])}
        start, width = dice.randint(5, 14), dice.randint(1, 16)
        paved(game, f"@{'.' * (start + width)}g", start, start + width, {"damage": dice.randint(1, 3)}, hero=hero)
        if solved(game).winnable is False:
            ruled_out += 1
            with walk(Run(game.build()), "") as run:
                run.input.press("right")
                for _ in range(200):
                    walk(run, "hold dash 1; wait 1" if hero["abilities"] else "wait 2")
                    assert run.context.player.position.x < start + width + 0.4, seed
    assert ruled_out >= 8
