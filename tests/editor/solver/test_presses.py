"""Rules that fire when an input action is pressed or released."""

import pytest

from support.games import thing
from support.solving import solved

OPEN = {"latch": "open"}
SHUT = {"latch": "open", "to": "off"}


def on(event, action, *do, also="True"):
    return {"on": f"action.{event}", "where": f"event.action == '{action}' and {also}", "do": list(do)}


def with_rules(game, *rules, when="latch('open')"):
    game.door("hall", when=when)
    game.set(actions={"song": {"keys": ["C"]}}, goal="has('gem')", rules=list(rules))
    return game


@pytest.mark.parametrize("event", ["pressed", "released"])
def test_a_declared_action_opens_the_way_for_certain(game, event):
    verdict = solved(with_rules(game, on(event, "song", OPEN)))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)
    assert "hold song 1" in verdict.tour


def test_a_rule_that_needs_what_cannot_be_had_opens_nothing(game):
    assert solved(with_rules(game, on("pressed", "song", OPEN, also="has('flute')"))).winnable is False


def test_a_press_that_wastes_the_key_is_a_trap(game):
    game.set(items={"key": {"count": 1}})
    verdict = solved(with_rules(game, on("pressed", "song", {"take": "key"}), when="has('key')"))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, True)
    assert verdict.traps[0].message.startswith("Pressing Song in")


def test_an_entitys_rule_hears_a_press_only_in_its_scene(game):
    game.add("vault", thing("harp", "crate", 8.5, 1.5, rules=[on("pressed", "song", OPEN)]))
    assert solved(with_rules(game)).winnable is False


def test_a_way_that_is_open_only_while_an_action_is_held_is_not_ruled_out(game):
    by_rules = with_rules(game, on("pressed", "song", OPEN), on("released", "song", SHUT))
    assert solved(by_rules).winnable is not False
    assert solved(with_rules(game, when="held('song')")).winnable is not False


def test_a_built_in_action_that_ordinary_play_presses_leaves_nothing_certain(game):
    game.set(latches={"open": {"on": True}})
    verdict = solved(with_rules(game, on("pressed", "left", SHUT)))
    assert verdict.winnable is True
    assert verdict.can_get_stuck is not False
