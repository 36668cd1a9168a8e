"""Buying and selling, as the bot does them."""

import pytest

from doorsmith.run import Run
from doorsmith.testing import TourError
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.rewriter import Symbol
from support.games import heard, thing, walk
from support.shops import KEY, add_shop

APPLE = {"item": "apple", "price": 2, "count": 3}


def held(run):
    return dict(+run.context.state.inventory)


def test_a_trade_moves_money_and_goods_and_sends_an_event(game):
    add_shop(game, KEY, APPLE, coins=9, buys=[{"item": "apple", "count": 2, "price": 7}])
    with game.start("use keeper; buy apple; buy key; sell apple") as run:
        assert held(run) == {"coin": 9, "key": 1, "apple": 1}
        trades = [(e["name"], e["item"], e["count"], e["price"]) for e in heard(run, "bought") + heard(run, "sold")]
        assert trades == [("bought", "apple", 3, 2), ("bought", "key", 1, 5), ("sold", "apple", 2, 7)]
        assert walk(run, "use east").context.scene_id == "vault", "a step that walks closes the shop"


def test_an_article_can_have_its_own_money_a_condition_and_actions(game):
    rest = {"title": "A rest", "price": 1, "money": "gem", "when": "visited('vault')", "do": [{"latch": "rested"}]}
    with add_shop(game, rest, coins=9).start("use keeper") as run:
        assert run.context.stack.top.entries == []
        walk(run, "use east; use gem; use west; use keeper; buy rest; expect latch('rested')")
        assert held(run) == {"coin": 9}


@pytest.mark.parametrize(
    ("tour", "message"),
    [
        ("buy key", "no shop is open"),
        ("use keeper; buy key; buy key", "cannot buy 'key': sold out"),
        ("use keeper; buy apple; buy apple", "cannot buy 'apple': you cannot carry more"),
        ("use keeper; buy apple; buy key", "cannot buy 'key': you cannot afford this"),
        ("use keeper; buy kye", "did you mean 'key'"),
        ("use keeper; sell key", "this shop buys nothing"),
        ("close map", "the map is not open"),
    ],
)
def test_a_step_that_cannot_be_done_says_why(game, tour, message):
    add_shop(game, KEY, APPLE, coins=6, items={"apple": {"most": 3}})
    with game.start() as run, pytest.raises(TourError, match=message):
        walk(run, tour)


def test_the_checks_warn_of_no_money_and_of_an_empty_article(game):
    messages = [each.message for each in add_shop(game, KEY, {}, money=None).problems() if each.code == "shop-unwired"]
    assert ["has no money" in messages[0], "article 2" in messages[1]] == [True, True]


def test_the_shop_opens_as_the_dialogue_ends(game):
    pages = [{"text": "Hello"}, {"text": "Well?", "choices": [{"text": "Yes"}]}]
    with add_shop(game, KEY, coins=5, components={"dialogue": {"pages": pages}}).start("use keeper") as run:
        assert run.context.stack.top.text == "Well?"
        assert held(walk(run, "choose Yes; buy key; close shop")) == {"key": 1}
        assert not run.context.covered


def test_a_shop_that_opens_by_an_action_opens_only_so(game):
    choices = [{"text": "Wares", "do": [{"screen": "shop"}]}, {"text": "Bye"}]
    add_shop(game, KEY, coins=5, opens="by an action", components={"dialogue": {"pages": [{"choices": choices}]}})
    bell = [{"on": "use", "do": [{"screen": "shop", "of": "keeper"}]}]
    game.add("hall", thing("bell", "crate", 6.5, 1.5, rules=bell))
    with game.start("use keeper; choose Bye") as run:
        assert not run.context.covered
        assert walk(run, "use keeper; choose Wares").context.stack.top.kind == "shop"
        assert held(walk(run, "use bell; buy key")) == {"key": 1}


def test_a_purchase_that_travels_closes_the_shop(game):
    add_shop(game, {"title": "Ferry", "price": 0, "do": [{"travel": "vault"}]})
    game.add("vault", thing("keeper", "crate", 8.5, 1.5, shop={}))
    with game.start("use keeper; buy 1; wait 2") as run:
        assert (run.context.scene_id, run.context.covered, run.context.state.shop) == ("vault", False, None)


def test_a_save_keeps_the_open_shop_and_its_stock_through_renaming_and_reordering(game):
    add_shop(game, KEY, APPLE | {"stock": 5}, coins=20)
    with game.start("use keeper; buy key; buy apple; buy apple; save a") as run:
        host = run.context.host
    document = Document.open(game.path)
    rename(document, Symbol("item", "key"), "pass")
    rename(document, Symbol("target", "keeper", "hall"), "marta")
    document.save()
    entities = game.read("scenes/hall.json")["entities"]
    entities[-1]["components"]["shop"]["goods"].reverse()
    game.set("hall", entities=entities)
    with walk(Run(game.build(), host=host), "load a") as run:
        assert [(row.item.name, row.stock) for row in run.context.stack.top.rows] == [("apple", 3), ("pass", 0)]


@pytest.mark.parametrize(("revisit", "left"), [("keep", 0), ("reset", 1)])
def test_stock_is_renewed_with_its_scene(game, revisit, left):
    add_shop(game, KEY, coins=5).set("hall", revisit=revisit)
    with game.start("use keeper; buy key; use east; use west; use keeper") as run:
        assert run.context.stack.top.rows[0].stock == left
