"""The real runtime is the oracle. SOLVER_SEEDS=100:900 tries other games, and more; -s shows the doubts."""

import os
import random

import pytest

from doorsmith.run import Run
from doorsmith_editor.solver.solving import solve
from support.games import Folder, walk
from support.random_rooms import play_at_random, write_random_game

SEEDS = range(*map(int, os.environ.get("SOLVER_SEEDS", "0:24").split(":")))
STEPS = int(os.environ.get("SOLVER_STEPS", "30"))
LEAST_DECIDED = 0.75


def false_statements(build, verdict, dice):
    if verdict.tour:
        with walk(Run(build), verdict.tour) as run:
            if not run.context.state.won:
                yield "the winning tour does not win"
    if verdict.winnable is False:
        with walk(Run(build), "") as run:
            if play_at_random(run, dice, STEPS):
                yield "it was won"
            seen = {event["scene"] for event in run.log if event["name"] == "scene.entered"}
            seen |= {(event["entity"]) for event in run.log if event["name"] == "pickup" and event["entity"] == "gem"}
            yield from (each.message for each in verdict.unreached if (each.entity or each.scene) in seen)
    for trap in verdict.traps[:2]:
        with walk(Run(build), trap.tour) as run:
            if play_at_random(run, dice, STEPS):
                yield f"it was won after: {trap.message}"
    if verdict.can_get_stuck is False:
        with walk(Run(build), "") as run:
            if not play_at_random(run, dice, 2000):
                yield "a player got stuck"


@pytest.mark.slow
def test_random_play_refutes_no_statement(tmp_path):
    answers, refuted, undecided = set(), [], {}
    for seed in SEEDS:
        write_random_game(folder := Folder(tmp_path / str(seed)), dice := random.Random(seed))
        verdict = solve(build := folder.build())
        answers.add((verdict.winnable, verdict.can_get_stuck))
        if verdict.is_undecided:
            undecided[seed] = verdict.reason
        refuted += [(seed, statement) for statement in false_statements(build, verdict, dice)]
    share = 1 - len(undecided) / len(SEEDS)
    print(f"{share:.0%} of {len(SEEDS)} games are decided", *(f"{n}: {why}" for n, why in undecided.items()), sep="\n")
    assert refuted == []
    assert share >= LEAST_DECIDED
    assert answers >= {(True, True), (True, False), (False, None)}
