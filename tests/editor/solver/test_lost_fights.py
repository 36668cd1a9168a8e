"""A fight that arithmetic allows, and that the bot loses, is passed with a step that says so."""

import pytest

from doorsmith.recordings.recording import Recording
from doorsmith.recordings.replay import catch_up, rewind_run, start_recorded_run
from doorsmith.run import Run
from doorsmith.testing import TourError
from support.games import walk
from support.pictured_levels import carrying_the_gem, corridor
from support.solving import solved

CHASES = {"states": [{"name": "a", "acts": "chase"}]}
OGRE = carrying_the_gem(most=12) | {"brain": CHASES, "harm": {"damage": 9}}


@pytest.mark.parametrize("movement", ["top-down", "platformer"])
def test_the_tour_survives_it_and_the_verdict_names_it(game, movement):
    verdict = solved(corridor(game, "@...b.", b=OGRE, movement=movement))
    assert verdict.winnable
    assert "survive b\nfight b" in verdict.tour
    assert any("survive the fight with 'b'" in each for each in verdict.trusted)


def test_a_fight_that_the_bot_wins_needs_no_such_step(game):
    assert "survive" not in solved(corridor(game, "@...b.", b=OGRE | carrying_the_gem(most=1) | {"harm": {}})).tour


def test_it_passes_no_hazard(game):
    corridor(game, "@.x.g", x={"body": {"solid": False}, "harm": {"damage": 9}})
    with Run(game.build()) as run, pytest.raises(TourError, match="not a creature"):
        walk(run, "survive x; hold right 60")
    corridor(game, "@...^.gb", b=OGRE | {"body": {"solid": False}})
    with walk(Run(game.build()), "survive b; hold right 120") as run:
        assert any(event["name"] == "death" for event in run.log)


def test_a_tour_that_survives_what_cannot_be_hurt_proves_nothing(game):
    ghost = OGRE | {"body": {"solid": False}, "health": {"armour": 5}}
    tours = {"tours/a.tour": "survive b\nuse g"}
    assert solved(corridor(game, "@...b..g", b=ghost), tours=tours).winnable is not True


def test_it_lasts_one_step_and_is_recorded(game):
    recorder = start_recorded_run(corridor(game, "@.b", b=OGRE).build(), Recording())
    with walk(recorder.run, "survive b; wait 130; expect health(player) == 5; wait 5; expect health(player) == 0"):
        again = rewind_run(recorder, recorder.position)
        list(catch_up(again, recorder.position))
        with again.run:
            assert (again.difference, again.run.state_hash()) == (None, recorder.run.state_hash())
