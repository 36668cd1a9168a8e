from support.games import thing
from support.solving import solved


def test_a_win_rule_that_can_never_fire_is_a_goal_that_cannot_be_met(game):
    game.add("hall", thing("bell", "crate", 3.5, 1.5, rules=[{"on": "use", "where": "False", "do": [{"win": True}]}]))
    verdict = solved(game)
    assert (verdict.has_goal, verdict.winnable) == (True, False)


def test_a_win_rule_for_an_event_that_never_comes_is_a_goal_too(game):
    game.set(rules=[{"on": "death", "do": [{"win": True}]}])
    verdict = solved(game)
    assert (verdict.has_goal, verdict.winnable) == (True, False)
