"""Traps that only a death leads to, and the tour step that shows them."""

import pytest

from doorsmith.run import Run
from doorsmith.testing import TourError
from support.games import heard, walk
from support.pictured_levels import carrying_the_gem, corridor
from support.solving import solved

MOVEMENTS = ["top-down", "platformer"]
AREA = {"solid": False, "trigger": True, "size": [1, 3]}
SHUTS = {"body": AREA, "rules": [{"on": "area.entered", "do": [{"latch": "fight"}]}]}
GATE = {"body": {"size": [1, 3]}, "follow": {"when": "not latch('fight')"}}
BOSS = carrying_the_gem(most=2) | {"harm": {}}


def arena(game, movement):
    game.set(respawn={"at": "entrance"})
    return corridor(game, "@..w...a...b.", w=GATE, a=SHUTS, b=BOSS, movement=movement)


@pytest.mark.parametrize("movement", MOVEMENTS)
def test_the_step_walks_into_what_hurts_until_the_player_is_back(game, movement):
    with walk(Run(arena(game, movement).build()), "die") as run:
        assert len(heard(run, "respawn")) == 1
        assert run.game.player.position.x < 3


def test_the_step_fails_where_nothing_hurts(game):
    with Run(corridor(game, "@..g").build()) as run, pytest.raises(TourError, match="nothing that hurts"):
        walk(run, "die")


@pytest.mark.parametrize("movement", MOVEMENTS)
def test_an_arena_that_stays_shut_after_a_death_is_a_trap(game, movement):
    verdict = solved(arena(game, movement))
    assert (verdict.winnable, verdict.can_get_stuck) == (True, True), verdict.reason
    (trap,) = verdict.traps
    assert trap.message.startswith("Dying in Hall leaves no way to win. The latch 'fight' stays on")
    assert "\ndie\n" in trap.tour


@pytest.mark.parametrize("movement", MOVEMENTS)
def test_one_that_opens_again_is_none(game, movement):
    arena(game, movement).set(rules=[{"on": "respawn", "do": [{"latch": "fight", "to": "off"}]}])
    assert solved(game).is_fine
