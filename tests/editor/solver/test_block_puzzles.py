"""The solver searches the arrangements of blocks. `solved` plays each tour that it writes."""

import pytest

from doorsmith.run import Run
from support.games import thing, walk
from support.pictured_levels import corridor, level
from support.solving import solved

SPOILABLE = ["#########", "#.......#", "#.....###", "#@.oP.|g#", "#.....###", "#########"]
RESTART = {"body": {}, "rules": [{"on": "use", "do": [{"restart": True}]}]}
both_movements = pytest.mark.parametrize("movement", ["top-down", "grid"])


def answers(game):
    verdict = solved(game)
    return verdict.winnable, verdict.can_get_stuck


def with_a_yard(game, rows, **settings):
    """The door D leads out and back."""
    level(game, rows, D={"body": {}, "door": {"to": "yard", "at": "back"}}, **settings)
    game.scene("yard", [thing("back", "door", 5.5, 3.5, door={"to": "hall", "at": "D"})])
    game.set(scenes=["scenes/hall.json", "scenes/yard.json"])
    return game


@both_movements
def test_a_block_that_fills_the_way_while_it_is_on_its_plate(game, movement):
    rows = ["#########", "#.....#.#", "#@.o.P|g#", "#.....#.#", "#########"]
    assert answers(level(game, rows, movement=movement)) == (False, None)


@pytest.mark.parametrize("delay", range(17, 21))
def test_no_run_behind_that_block_gets_into_the_gate(game, delay):
    level(game, ["#########", "#....@#.#", "#....P|g#", "#.....#.#", "#########"])
    game.add("hall", thing("o", None, 5.5, 2.5, body={}, pushable={}))
    with walk(Run(game.build()), f"hold right 9; hold down {delay}; hold down+right 4; hold right 30") as run:
        assert run.context.player.position.x < 5.7


def test_a_block_that_starts_on_its_plate_holds_the_gate_open(game):
    level(game, ["#######", "#.P@|g#", "#######"])
    game.add("hall", thing("o", None, 2.5, 1.5, body={}, pushable={}))
    assert solved(game).winnable is True


@both_movements
def test_a_push_that_spoils_the_puzzle_is_a_trap(game, movement):
    verdict = solved(level(game, SPOILABLE, movement=movement))
    (trap,) = verdict.traps
    assert verdict.winnable and trap.message.endswith(" south in Hall leaves no way to win.")
    assert trap.message.startswith("Pushing ") and "push o south" in trap.tour


@both_movements
def test_a_puzzle_that_cannot_be_spoiled(game, movement):
    rows = ["#######", "#@.o.P#", "#.#####", "#.|.g.#", "#######"]
    assert answers(level(game, rows, movement=movement)) == (True, False)


@both_movements
@pytest.mark.parametrize(("revisit", "stuck"), [("reset", False), ("keep", True)])
def test_a_room_that_resets_has_no_trap(game, movement, revisit, stuck):
    rows = ["#########", "#.#######", "#@o.P.###", "#.#######", "#..|g####", "#.#######", "#D#######"]
    assert answers(with_a_yard(game, rows, movement=movement, scene={"revisit": revisit})) == (True, stuck)


def test_a_room_that_can_be_restarted_has_no_trap(game):
    rows = ["#######", "#@o.P.#", "#.#####", "#..|g##", "#r#####"]
    assert answers(level(game, rows, r=RESTART)) == (True, False)
    assert answers(level(game, rows, r={"body": {}})) == (True, True)


@pytest.mark.parametrize(("revisit", "winnable"), [("keep", True), ("reset", False)])
def test_blocks_stay_where_they_were_left_unless_the_room_resets(game, revisit, winnable):
    """The block must be pushed from the west, and the gem is reached only by the east door."""
    rows = ["##########", "#D.@o.P###", "##########", "#E.|.g####", "##########"]
    with_a_yard(game, rows, scene={"revisit": revisit}, E={"body": {}, "door": {"to": "yard", "at": "back"}})
    game.add("yard", thing("round", "door", 2.5, 3.5, door={"to": "hall", "at": "inside"}))
    game.set("hall", places={"start": [3.5, 1.5], "inside": [2.5, 3.5]})
    assert solved(game).winnable is winnable


def test_a_block_with_no_plate_can_shut_a_corridor_for_good(game):
    verdict = solved(level(game, ["#######", "#@.o..#", "#####.#", "#####g#", "#######"]))
    assert verdict.winnable is False
    assert answers(level(game, ["#######", "#@.o..#", "####.##", "####g##", "#######"])) == (True, False)


def test_rules_hear_which_block_is_pushed(game):
    loud = {"body": {}, "pushable": {}, "rules": [{"on": "pushed", "do": [{"give": "gem"}]}]}
    assert solved(corridor(game, ".o@b.", b=loud)).winnable is True
    assert solved(corridor(game, ".o@b", b=loud)).winnable is False


def test_too_many_arrangements_stay_in_doubt(game):
    rows = [
        "#" * 16,
        "#@" + "." * 13 + "#",
        "#.o.o.o.o.o.o..#",
        *["#" + "." * 14 + "#"] * 8,
        "#g" + "." * 13 + "#",
        "#" * 16,
    ]
    verdict = solved(level(game, rows))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, None)
    assert "may be pushed into the way" in verdict.reason


def test_a_block_off_the_grid_is_followed_too(game):
    level(game, ["#######", "#@...P#", "#.#####", "#.|.g.#", "#######"])
    game.add("hall", thing("o", None, 3.3, 1.5, body={"size": [0.8, 0.8]}, pushable={}))
    assert answers(game) == (True, False)
