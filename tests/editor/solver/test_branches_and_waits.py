"""What the solver says of branches, routines, waits, chance and changed tiles."""

import os
import random

import pytest

from doorsmith.run import Run
from support.games import thing, walk
from support.solving import solved

WIN = {"win": True}
GAMES = int(os.environ.get("SOLVER_PROGRAMS", "12"))


def levers(game, *lists, **settings):
    rules = (each if isinstance(each, dict) else {"do": each} for each in lists)
    things = [
        thing(f"l{at}", "crate", 2.5 + at * 2, 2.5, rules=[{"on": "use"} | rule]) for at, rule in enumerate(rules)
    ]
    game.scene("hall", things)
    game.set(scenes=["scenes/hall.json"], **settings)
    return game


def answers(verdict):
    return verdict.winnable, verdict.can_get_stuck


def test_it_follows_if_call_and_wait(game):
    opens = [{"wait": 2}, {"if": "has('key')", "then": [{"wait": 1}, WIN]}]
    verdict = solved(levers(game, [{"call": "open"}], [{"give": "key"}], routines={"open": {"do": opens}}))
    assert verdict.winnable


def test_a_wait_alone_leaves_nothing_in_doubt(game):
    assert answers(solved(levers(game, [{"wait": 1}, {"give": "key"}], goal="has('key')"))) == (True, False)


def test_a_branch_that_is_never_taken_wins_nothing(game):
    verdict = solved(levers(game, [{"if": "has('key')", "then": [{"give": "gem"}]}], goal="has('gem')"))
    assert verdict.winnable is False


def test_it_finds_a_trap_in_a_branch(game):
    spend = {"if": "has('key')", "then": [{"take": "key"}]}
    levers(game, [spend], [{"if": "has('key')", "then": [WIN]}], items={"key": {"count": 1}})
    assert answers(solved(game)) == (True, True)


def test_a_win_that_is_only_open_during_a_wait_is_not_ruled_out(game):
    window = [{"latch": "open"}, {"wait": 5}, {"latch": "open", "to": "off"}]
    assert solved(levers(game, window, {"where": "latch('open')", "do": [WIN]})).winnable


@pytest.mark.parametrize("seed", range(4))
def test_chance_is_claimed_only_as_it_falls(game, seed):
    draw = {"random": [{"do": [{"give": "gem"}]}, {"do": [{"give": "dust"}]}]}
    levers(game, {"once": True, "do": [draw]}, goal="has('gem')", seed=seed)
    is_lucky = game.start("use l0").context.state.won
    verdict = solved(game)
    assert verdict.winnable is (True if is_lucky else None)
    assert verdict.can_get_stuck is not False


def test_chance_that_cannot_matter_leaves_nothing_in_doubt(game):
    draw = {"random": [{"do": [{"give": "gem"}, {"give": "dust"}]}, {"do": [{"give": "gem"}]}]}
    assert answers(solved(levers(game, [draw], goal="has('gem')"))) == (True, False)
    assert solved(levers(game, [draw], goal="has('ruby')")).winnable is False


def test_walls_that_an_action_changes_are_followed_and_art_is_passed_over(game):
    def walled(action):
        levers(game, [action], goal="has('gem')")
        game.add("hall", thing("gem", "moth", 8.5, 3.5, pickup={"item": "gem"}))
        game.set("hall", layers=[{"id": "ground"}], walls=["#" * 11, *["#.....#...#"] * 6, "#" * 11])
        return game

    opens = {"tiles": [6, 3, 1, 1], "walls": "remove"}
    assert solved(walled(opens)).winnable
    verdict = solved(walled(opens | {"at": "@player"}))
    assert (verdict.winnable, "'tiles'" in verdict.doubts[0].text) == (None, True)
    assert solved(walled({"tiles": [6, 3, 1, 1], "layer": "ground"})).winnable is False


def test_its_tour_counts_greyed_choices_and_picks_none(game):
    dear = {"text": "A", "when": "has('ruby')", "greyed": True}
    pages = [{"choices": [dear]}, {"choices": [dear, {"text": "A", "do": [WIN]}]}]
    game.scene("hall", [thing("ann", "crate", 4.5, 3.5, dialogue={"pages": pages})])
    game.set(scenes=["scenes/hall.json"], screens={"show_ending": True})
    verdict = solved(game)
    assert (answers(verdict), verdict.tour.count("choose 2")) == ((True, False), 2)


def random_actions(dice, depth, may_call=True):
    def one():
        latch = dice.choice("abc")
        inner = [random_actions(dice, depth - 1, may_call) for _ in range(2)] if depth else None
        kinds = [{"latch": latch, "to": dice.choice(["on", "on", "off", "opposite"])}] * 4 + [{"wait": 0.5}]
        kinds += [{"call": "shared"}] * may_call
        if inner:
            kinds += [{"if": f"latch('{latch}')", "then": inner[0], "else": inner[1]}] * 3
            kinds += [{"random": [{"do": each} for each in inner]}]
        return dice.choice(kinds)

    return [one() for _ in range(dice.randint(0 if depth < 2 else 1, 3))]


def wins_at_random(run, dice, steps):
    for _ in range(steps):
        if walk(run, dice.choice(["use l0", "use l1", "use l2", "wait 40"])).context.state.won:
            return True
    return False


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(GAMES))
def test_random_play_refutes_nothing_that_it_says_of_random_actions(game, seed):
    dice = random.Random(seed)
    rules = [{"once": dice.random() < 0.3, "do": random_actions(dice, 2)} for _ in range(3)]
    routines = {"shared": {"do": random_actions(dice, 1, may_call=False)}}
    levers(game, *rules, routines=routines, goal="latch('a') and latch('b') and not latch('c')")
    verdict = solved(game)
    if verdict.winnable is False:
        assert not wins_at_random(Run(game.build()), dice, 40)
    if verdict.can_get_stuck is False:
        assert wins_at_random(Run(game.build()), dice, 400)
    for trap in verdict.traps:
        assert not wins_at_random(walk(Run(game.build()), trap.tour), dice, 30)


@pytest.mark.parametrize(("way_back", "expected"), [(True, False), (False, None)])
def test_a_cutscene_that_may_walk_the_player_into_a_door_is_no_doubt_if_they_can_come_back(game, way_back, expected):
    walk = {"holds_player": True, "steps": [{"move": "@player", "to": "far"}, {"give": "gem"}]}
    stone = thing("stone", "crate", 2.5, 2.5, rules=[{"on": "use", "do": [{"latch": "open"}, {"timeline": "walk"}]}])
    door = thing("east", "moth", 9.5, 6.5, door={"to": "vault", "on": "touch", "when": "latch('open')"})
    game.scene("hall", [stone, door], places={"start": [3.5, 3.5], "far": [7.5, 3.5]}, timelines={"walk": walk})
    game.scene("vault", [thing("west", "door", 1.5, 3.5, door={"to": "hall"})] * way_back)
    game.set(goal="has('gem')")
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, expected), verdict.reason
