"""A latch that both a plate and something else set."""

import pytest

from doorsmith.run import Run
from support.games import walk
from support.pictured_levels import FLAT, corridor, on_use
from support.solving import solved

LEVER = {"body": {}, "switch": {"latch": "open"}}
STAYING = FLAT | {"plate": {"latch": "open", "stays": True}}


@pytest.mark.parametrize("opener", [LEVER, on_use({"latch": "open"})])
def test_a_plate_that_is_up_takes_the_latch_back(game, opener):
    with walk(Run(corridor(game, "l@p...|.g", l=opener).build()), "use l; expect not latch('open')"):
        assert solved(game).winnable is False


def test_a_plate_that_stays_leaves_it_until_it_is_down_and_then_holds_it(game):
    verdict = solved(corridor(game, "l@..|.sg", l=LEVER, s=STAYING))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)
    goal = "has('gem') and not latch('open')"
    assert solved(corridor(game, "l@.s..g", l=LEVER, s=STAYING, goal=goal)).winnable is False


def test_a_latch_that_lasts_for_one_tick_can_win(game):
    corridor(game, "l@p", l=on_use({"wait": 0.1}, {"latch": "open"}) | {"health": {}}, goal="latch('open')")
    assert solved(game).winnable is not False
