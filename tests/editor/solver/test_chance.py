"""Drops and choices that go by chance."""

import pytest

from doorsmith.run import Run
from support.games import walk
from support.pictured_levels import carrying_the_gem, corridor, on_use
from support.solving import solved

LOTTERY = {"random": [{"weight": 1, "do": [{"give": "gem"}]}, {"weight": 5, "do": []}]}


@pytest.mark.parametrize("seed", range(4))
def test_the_only_drop_of_a_scene_falls_as_its_seed_says_even_after_a_reset(game, seed):
    corridor(game, "x@.b..", b=carrying_the_gem(chance=0.5), x=on_use({"restart": True})).set(seed=seed)
    with walk(Run(game.build()), "fight b; use x; " * 3 + "wait 9; fight b; wait 2") as run:
        is_dropped = bool(run.context.world.instances("gem")) or run.context.state.won
    verdict = solved(game)
    assert verdict.winnable is is_dropped
    assert any(f"seed {'always' if is_dropped else 'never'} does" in each for each in verdict.trusted)


@pytest.mark.parametrize("seed", range(3))
def test_a_choice_that_can_be_tried_again_is_certain_in_the_end(game, seed):
    corridor(game, "x@.", x=on_use(LOTTERY)).set(seed=seed)
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)


def test_a_choice_that_is_made_once_is_never_called_safe(game):
    for seed in range(3):
        corridor(game, "x@.", x=on_use(LOTTERY, once=True)).set(seed=seed)
        assert solved(game).can_get_stuck is not False


def with_a_wanderer(game, row, **kinds):
    moth = {"body": {"size": [0.3, 0.3], "solid": False}, "brain": {}}
    return corridor(game, row, b=carrying_the_gem(chance=0.4, most=1), m=moth, **kinds)


@pytest.mark.parametrize("seed", range(2))
def test_a_drop_that_depends_on_timing_is_certain_if_the_room_resets(game, seed):
    with_a_wanderer(game, "x@.b.m.", x=on_use({"restart": True})).set(seed=seed)
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, False)


@pytest.mark.parametrize("seed", range(2))
def test_it_is_a_trap_if_it_does_not(game, seed):
    with_a_wanderer(game, "@.b.m.").set(seed=seed)
    verdict = solved(game)
    assert (verdict.winnable, verdict.can_get_stuck) == (True, True)
    assert "chance" in verdict.traps[0].message
