"""The real runtime is the oracle. SOLVER_SEEDS=100:900 tries other rooms, and more; SOLVER_SECONDS is the budget."""

import os
import random

import pytest

from doorsmith.run import Run
from doorsmith_editor.solver.solving import solve
from support.games import Folder, thing, walk
from support.random_levels import wander, write_random_level

SEEDS = range(*map(int, os.environ.get("SOLVER_SEEDS", "0:12").split(":")))
TICKS = 2500
SECONDS = float(os.environ.get("SOLVER_SECONDS", "30"))


def wins_at_random(build, tour, seed):
    with walk(Run(build), tour) as run:
        return any(run.context.state.won for _ in wander(run, random.Random(seed), TICKS))


def solve_room(folder, seed):
    """Gives the verdict, and the statements in it that play refutes."""
    ledges = write_random_level(folder, random.Random(seed))
    dice = random.Random(-seed)
    if is_reached := seed % 2:  # the gem goes where a player has been, as high as any did
        with walk(Run(folder.build()), "") as run:
            spot = min(wander(run, dice, TICKS), key=lambda at: at[1] - at[0] / 8)
    else:
        spot = dice.choice(ledges)
    gem = thing("gem", "moth", *spot, pickup={"item": "gem", "on": "touch"})
    write_random_level(folder, random.Random(seed), [gem])
    verdict = solve(build := folder.build(), SECONDS)
    false = []
    if verdict.winnable is False and (is_reached or wins_at_random(build, "", seed)):
        false.append("it cannot be won")
    false += [trap.message for trap in verdict.traps[:2] if wins_at_random(build, trap.tour, seed)]
    if verdict.can_get_stuck is False:
        with walk(Run(build), "") as run:
            *_, spot = wander(run, dice, dice.randint(50, 600))
            is_over = run.context.state.won
        folder.set("hall", places={"start": list(spot)})
        if not is_over and solve(folder.build(), SECONDS).winnable is False:
            false.append("the player cannot get stuck")
    return verdict, false


@pytest.mark.slow
def test_random_play_refutes_no_statement_and_most_rooms_are_decided(tmp_path):
    results = {seed: solve_room(Folder(tmp_path / str(seed)), seed) for seed in SEEDS}
    assert {seed: false for seed, (_, false) in results.items() if false} == {}
    undecided = {seed: verdict.reason for seed, (verdict, _) in results.items() if verdict.is_undecided}
    assert len(undecided) <= len(SEEDS) / 6, undecided  # docs/reach.md has the share that is measured
