"""Far more coins than the game asks for."""

import pytest

from support.games import thing
from support.solving import solved

CROWN = {"item": "crown", "price": 6}


def coins(count):
    spots = ((2.5 + at % 14, 4.5 + at // 14) for at in range(count))
    return [thing(f"c{at}", "moth", *spot, pickup={"item": "coin"}) for at, spot in enumerate(spots)]


def treasury(game, goal, near, far, goods=(), back=None, locked=None):
    """Some coins lie in the hall, and the rest in the vault, where the shop is."""
    size = {"size": [18, 11], "walls": [], "places": {"start": [1.5, 2.5]}}
    east = thing("east", "door", 4.5, 0.5, door={"to": "vault", "at": "west", "when": locked})
    west = thing("west", "door", 4.5, 0.5, door={"to": "hall", "at": "east", "when": back})
    keeper = thing("keeper", "crate", 7.5, 0.5, shop={"money": "coin", "goods": list(goods)})
    game.scene("hall", [east, *coins(near)], **size)
    game.scene("vault", [west, *coins(far), *[keeper] * bool(goods)], **size)
    game.set(goal=goal)
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck


def test_a_goal_of_a_few_of_many_coins(game):
    assert treasury(game, "count('coin') >= 6", 4, 50) == (True, False)


def test_coins_that_are_out_of_reach_do_not_count(game):
    assert treasury(game, "count('coin') >= 6", 5, 50, locked="False") == (False, None)


@pytest.mark.parametrize(("far", "stuck"), [(5, True), (6, False)])
def test_leaving_the_coins_behind_is_a_trap_only_if_too_few_lie_ahead(game, far, stuck):
    assert treasury(game, "count('coin') >= 6", 46, far, back="False") == (True, stuck)


@pytest.mark.parametrize("goal", ["has('crown')", "count('coin') >= 6"])
def test_coins_that_are_spent_in_a_shop(game, goal):
    goods = [CROWN | {"stock": 1}, {"item": "hat", "price": 2, "stock": 2}]
    assert treasury(game, goal, 10, 40, goods) == (True, False)


@pytest.mark.parametrize(("far", "stuck"), [(7, True), (8, False)])
def test_a_waste_is_a_trap_only_if_too_few_coins_are_left(game, far, stuck):
    goods = [CROWN, {"item": "hat", "price": 2, "stock": 1}]
    assert treasury(game, "has('crown')", 44, far, goods, back="False") == (True, stuck)
