"""Solid creatures that cannot be killed."""

import pytest

from doorsmith.run import Run
from support.games import thing, walk
from support.pictured_levels import corridor, level
from support.solving import solved

SQUARE = ["#########", "#@......#", "#.......#", "#...v...#", "#.......#", "#......g#", "#########"]


def creature(acts, parts=None, **state):
    return {"body": {"size": [0.75, 0.75]}, "brain": {"states": [{"name": "a", "acts": acts, **state}]}} | (parts or {})


def answers(game):
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck


@pytest.mark.parametrize("movement", ["top-down", "grid"])
@pytest.mark.parametrize("guard", [creature("patrol"), creature("wander", radius=1.5)], ids=["paces", "wanders"])
def test_one_that_fills_a_corridor_is_never_passed(game, guard, movement):
    assert solved(corridor(game, "@...v....g", v=guard, movement=movement)).winnable is False
    with walk(Run(game.build()), "hold right 600") as run:
        assert run.context.player.position.x < run.context.world.find("v").position.x


def test_what_it_may_walk_past_is_not_ruled_out(game):
    assert solved(corridor(game, "@..v.g....", v=creature("flee"))).winnable is not False


def test_a_niche_or_a_wider_corridor_may_let_the_player_by(game):
    niche = ["##########", "#@..v...g#", "#####.####", "##########"]
    assert solved(level(game, niche, v=creature("wander", radius=2))).winnable is not False
    wide = ["##########", "#@..v...g#", "#........#", "##########"]
    assert solved(level(game, wide, v=creature("patrol"))).winnable is not False


def test_one_that_can_be_killed_or_sent_away_is_no_wall(game):
    assert solved(corridor(game, "@..v..g", v=creature("patrol", {"health": {"most": 1}}))).winnable is not False
    leaves = {"rules": [{"on": "use", "do": [{"destroy": "@self"}]}]}
    assert solved(corridor(game, "@..v..g", v=creature("patrol", leaves))).winnable is not False


def test_a_door_beyond_it_leads_back_only_to_that_side(game):
    corridor(game, "@..v...D", v=creature("patrol"), D={"body": {}, "door": {"to": "vault", "at": "back"}})
    back = thing("back", "door", 5.5, 3.5, door={"to": "hall", "at": "D"})
    game.scene("vault", [back, thing("gem", "gem", 2.5, 2.5)])
    game.set(scenes=["scenes/hall.json", "scenes/vault.json"])
    assert solved(game).winnable is False


@pytest.mark.parametrize("movement", ["top-down", "grid"])
@pytest.mark.parametrize("villager", [creature("wander"), creature("patrol")], ids=["wanders", "paces"])
def test_one_in_an_open_square_shuts_no_way(game, villager, movement):
    assert answers(level(game, SQUARE, v=villager, movement=movement)) == (True, False)


def test_a_wanderer_can_be_met(game):
    gift = {"dialogue": {"pages": [{"text": "Here.", "do": [{"give": "gem"}]}]}}
    rows = [row.replace("g", ".") for row in SQUARE]
    assert answers(level(game, rows, v=creature("wander", gift, radius=2))) == (True, False)


def test_one_that_may_corner_the_player_stays_in_doubt(game):
    assert answers(level(game, SQUARE, v=creature("chase", speed=0.5))) == (True, None)


def test_one_that_paces_into_a_doorway_stays_in_doubt(game):
    rows = ["#######", "#..v..#", "#.....#", "#@....#", "###.###", "###g###", "#######"]
    assert solved(level(game, rows, v=creature("patrol", speed=0.2))).can_get_stuck is not False


@pytest.mark.parametrize(("damage", "safe_for", "expected"), [(1, 1, False), (5, 1, None), (1, 0.1, None)])
def test_one_that_only_hurts_is_trusted_to_be_dodged_if_a_hit_leaves_time_to_pass(game, damage, safe_for, expected):
    bat = {"body": {"solid": False}, "brain": {"states": [{"name": "a", "acts": "wander"}]}, "harm": {"damage": damage}}
    hero = {"attack": None, "health": {"most": 5, "safe_for": safe_for}}
    verdict = solved(corridor(game, "@g.......b", b=bat, hero=hero))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, expected)
    assert any("trusted to get past" in each for each in verdict.trusted) == (expected is False)


def test_a_pickup_round_a_corner_in_a_nook_is_taken(game):
    rows = ["#####", "#@.##", "##.##", "##.g#", "#####"]
    gem = {"body": {"size": [0.5, 0.5], "solid": False}, "pickup": {"item": "gem", "on": "touch"}}
    assert solved(level(game, rows, g=gem, hero={"body": {"size": [1, 1]}})).is_fine
