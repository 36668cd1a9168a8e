"""Seeded rooms with blocks. The oracle tries every push in the real runtime, and shares nothing with the solver."""

import os
import random
from contextlib import suppress

import pytest

from doorsmith.run import Run
from doorsmith.testing import TourError
from support.games import Folder, walk
from support.pictured_levels import FLAT, level
from support.solving import solved

SEEDS = range(*map(int, os.environ.get("SOLVER_SEEDS", "0:6").split(":")))
DIRECTIONS = ("north", "east", "south", "west")


def write_room(folder, dice):
    cells = [(x, y) for y in (1, 2, 3) for x in (1, 2, 3, 4)]
    letters = dict(zip(dice.sample(cells, len(cells)), "@P" + "#" * dice.randint(0, 2), strict=False))
    inner = [cell for cell in cells if cell not in letters and cell[0] in (2, 3)]
    letters |= dict(zip(dice.sample(inner, len(inner)), "o" + "b" * (dice.random() < 0.3), strict=False))
    gate = dice.randint(1, 3)
    letters = dict.fromkeys(cells, ".") | letters | {(5, gate): "|", (6, gate): ".", (7, gate): "g"}
    rows = ["".join(letters.get((x, y), "#") for x in range(9)) for y in range(5)]
    plate = FLAT | {"plate": {"latch": "open", "by": "blocks", "stays": dice.random() < 0.3}}
    hero = {"walker": {"speed": 10}}
    level(folder, rows, hero, movement=dice.choice(["top-down", "grid"]), P=plate, b={"body": {}, "pushable": {}})
    return rows


def state_after(build, steps):
    """None if a step cannot be done. Else what tells states apart, and whether the gem can then be fetched."""
    try:
        with walk(Run(build), "\n".join(steps)) as run:
            world = run.context.world
            blocks = [tuple(round(at, 2) for at in each.position) for each in world if each.id in ("o", "b")]
            state = *blocks, "open" in run.context.state.latches, steps[-1] if steps else ""
            with suppress(TourError):
                walk(run, "use g; wait 2")
            return state, run.context.state.won
    except TourError:
        return None


def can_be_won(build, names, first_steps=()):
    waiting, seen = [list(first_steps)], set()
    for steps in waiting:
        if (found := state_after(build, steps)) and found[0] not in seen:
            if found[1]:
                return True
            seen.add(found[0])
            waiting += ([*steps, f"push {name} {way}"] for name in names for way in DIRECTIONS)
    return False


@pytest.mark.slow
def test_no_series_of_pushes_refutes_a_statement(tmp_path):
    answers = []
    for seed in SEEDS:
        rows = write_room(folder := Folder(tmp_path / str(seed)), dice := random.Random(seed))
        verdict, build = solved(folder), folder.build()
        names = [name for name in "ob" if name in "".join(rows)]
        answers.append((verdict.winnable, verdict.can_get_stuck))
        if verdict.winnable is False:
            assert not can_be_won(build, names), (seed, rows)
        for trap in verdict.traps:
            assert not can_be_won(build, names, trap.tour.splitlines()[1:-1]), (seed, rows)
        if verdict.can_get_stuck is False:
            steps = []
            for push in (f"push {dice.choice(names)} {dice.choice(DIRECTIONS)}" for _ in range(12)):
                steps += [push] * bool(state_after(build, [*steps, push]))
            assert can_be_won(build, names, steps), (seed, rows)
    undecided = [seed for seed, each in zip(SEEDS, answers, strict=True) if each in ((None, None), (True, None))]
    assert len(undecided) <= len(answers) // 5 and {(True, True), (False, None)} <= set(answers)
