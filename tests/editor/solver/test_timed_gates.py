"""Gates that stay open for a time."""

import pytest

from doorsmith.run import Run
from support.games import walk
from support.pictured_levels import FLAT, corridor, level, on_use
from support.solving import answers, solved

OPEN, SHUT = {"latch": "open"}, {"latch": "open", "to": "off"}
FOR_A_TIME = [OPEN, {"wait": 2}, SHUT]
TIMER = [OPEN, {"timer": "gate", "seconds": 2}]
OPENERS = {
    "timer": on_use(*TIMER),
    "wait": on_use(*FOR_A_TIME),
    "timeline": on_use({"timeline": "gate"}),
    "plate": FLAT | {"plate": {}, "rules": [{"on": "switched", "do": TIMER}]},
}
SCENE = {
    "rules": [{"on": "timer", "do": [SHUT]}],
    "timelines": {"gate": {"holds_player": False, "steps": FOR_A_TIME}},
}


@pytest.mark.parametrize("opener", OPENERS)
@pytest.mark.parametrize(("length", "expected"), [(5, (True, False)), (13, (False, None))])
def test_it_is_passed_only_within_the_time(game, opener, length, expected):
    assert answers(corridor(game, f"l@{'.' * length}|.g", l=OPENERS[opener], scene=SCENE)) == expected


def test_on_a_grid_too(game):
    assert answers(corridor(game, "l@...|.g", l=OPENERS["timer"], scene=SCENE, movement="grid")) == (True, False)


def test_the_way_round_a_wall_counts(game):
    rows = ["#############", "#l@.........#", "###########.#", "#g.|........#", "#############"]
    assert answers(level(game, rows, l=OPENERS["timer"], scene=SCENE)) == (False, None)


def test_a_dash_is_allowed_for(game):
    corridor(game, f"l@{'.' * 13}|.g", l=OPENERS["timer"], scene=SCENE, hero={"abilities": {"dash": {}}})
    with walk(Run(game.build()), "use l" + "; hold right+dash 1; hold right 29" * 4 + "; use g") as run:
        assert run.context.state.won
    assert solved(game).winnable is not False


def test_a_shortcut_is_allowed_for(game):
    corridor(game, f"l@x{'.' * 20}|.g", l=OPENERS["timer"], x=on_use({"travel": "hall", "at": "far"}), scene=SCENE)
    game.set("hall", places={"start": [2.5, 1.5], "far": [22.5, 1.5]})
    assert solved(game).winnable is not False


def test_a_gate_that_opens_only_once_is_a_trap(game):
    assert answers(corridor(game, "l@..|.g", l=on_use(*TIMER, once=True), scene=SCENE)) == (True, True)


def test_time_that_a_cutscene_takes_is_not_counted_on(game):
    scene = SCENE | {"timelines": {"look": {"steps": [{"wait": 3}]}}}
    lever = on_use(*TIMER, {"timeline": "look"})
    assert solved(corridor(game, "l@..|.g", l=lever, scene=scene)).winnable is not True


@pytest.mark.parametrize("opener", OPENERS)
def test_the_cause_names_the_gate_and_its_time(game, opener):
    root = solved(corridor(game, f"l@{'.' * 13}|.g", l=OPENERS[opener], scene=SCENE)).causes[0].root
    assert root.entity == "e16_1"
    assert "open for 2 s, which is too short" in root.text
