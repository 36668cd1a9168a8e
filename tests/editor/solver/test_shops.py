"""The solver follows money, stock and selling. `solved` plays each tour that it writes."""

import pytest

from support.games import thing
from support.shops import KEY, add_shop
from support.solving import solved

HAT = {"item": "hat", "price": 3}


@pytest.fixture
def locked(game):
    game.set(goal="has('gem')")
    game.door("hall", needs="key")
    return game


def verdict_of(game):
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck


@pytest.mark.parametrize(("coins", "expected"), [(4, False), (5, True), (300, True)])
def test_a_key_that_must_be_bought(locked, coins, expected):
    assert solved(add_shop(locked, KEY, coins=coins)).winnable is expected


def test_money_that_can_be_wasted_is_a_trap_with_a_tour(locked):
    verdict = solved(add_shop(locked, KEY, HAT, coins=7))
    (trap,) = verdict.traps
    assert verdict.winnable and "buy key" in verdict.tour
    assert trap.message == "Trading away the Coin at the shop of the keeper in Hall leaves no way to win."
    assert "buy hat" in trap.tour


@pytest.mark.parametrize(("stock", "stuck"), [(2, False), (3, True)])
def test_stock_limits_the_waste(locked, stock, stuck):
    assert verdict_of(add_shop(locked, KEY, HAT | {"stock": stock}, coins=11)) == (True, stuck)


@pytest.mark.parametrize(("stock", "expected"), [(1, False), (2, True)])
def test_stock_limits_what_can_be_had(game, stock, expected):
    game.set(goal="count('key') >= 2")
    assert solved(add_shop(game, KEY | {"stock": stock}, coins=20)).winnable is expected


def test_the_money_comes_from_selling_what_is_found(locked):
    add_shop(locked, KEY, buys=[{"item": "shell", "price": 3}])
    locked.add("hall", *(thing(f"shell{n}", "moth", 5.5 + n, 1.5, pickup={"item": "shell"}) for n in range(2)))
    verdict = solved(locked)
    assert (verdict.winnable, verdict.can_get_stuck, verdict.tour.count("sell shell")) == (True, False, 2)


def test_selling_the_key_is_a_trap(locked):
    add_shop(locked, items={"key": {"count": 1}}, buys=[{"item": "key", "price": 3}])
    assert verdict_of(locked) == (True, True)


@pytest.mark.parametrize("opens", ["on use", "by an action"])
def test_a_shop_behind_two_choices(locked, opens):
    asks = {"text": "Wares", "do": [{"screen": "shop"}] if opens == "by an action" else []}
    pages = [{"choices": [asks, {"text": "Bye", "end": True}]}, {"choices": [{"text": "Sure"}]}]
    assert verdict_of(add_shop(locked, KEY, coins=5, opens=opens, components={"dialogue": {"pages": pages}})) == (
        True,
        False,
    )


def test_a_shop_that_opens_once_can_be_left_too_soon(game):
    game.set(goal="count('key') >= 2")
    rules = [{"on": "use", "once": True, "do": [{"screen": "shop"}]}]
    add_shop(game, KEY | {"stock": 2}, coins=10, opens="by an action", components={"rules": rules})
    assert verdict_of(game) == (True, True)


def test_money_that_buys_only_comforts_does_not_slow_the_search(game):
    game.set(goal="has('gem')")
    game.door("hall")
    comforts = [{"item": f"hat{n}", "price": n + 1, "stock": 20} for n in range(12)]
    rest = {"title": "Rest", "price": 3, "do": [{"heal": "@player"}]}
    assert verdict_of(add_shop(game, *comforts, rest, coins=1000)) == (True, False)


def test_an_item_matters_when_it_pays_for_one_that_does(locked):
    verdict = solved(add_shop(locked, KEY | {"money": "hat", "price": 1}, HAT, coins=3))
    assert verdict.winnable and "buy hat" in verdict.tour


@pytest.mark.parametrize("by_a_rule", [False, True])
def test_a_purchase_matters_by_what_it_sets_off(game, by_a_rule):
    game.set(goal="latch('dressed')", latches={"dressed": {}})
    effect = [{"latch": "dressed"}]
    rules = [{"on": "bought", "do": effect}] if by_a_rule else []
    add_shop(game, HAT | {"do": [] if by_a_rule else effect}, coins=3, components={"rules": rules})
    assert solved(game).winnable
