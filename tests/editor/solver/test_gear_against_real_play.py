"""The real runtime is the oracle, for rooms with gear. GEAR_SEEDS=100:200 tries other rooms."""

import os
import random
from contextlib import suppress

import pytest

from doorsmith.testing.bot import TourError
from support.games import Folder, thing, walk
from support.kits import add_kits
from support.shapes import draw
from support.solving import solved

SEEDS = range(*map(int, os.environ.get("GEAR_SEEDS", "0:6").split(":")))
BARRIERS = ("tile", "rock", "eye", "bars", "chasm") * 2 + ("wall",)
ROWS = 5


def write_room(game, dice):
    """Three parts in a row, each cut off from the next. Gives the steps that might get somewhere."""
    held = {name: dice.random() < 0.9 for name in ("bomb_bag", "bow", "hookshot", "glove")}
    add_kits(game, **{name: int(has) for name, has in held.items()}, bomb=dice.randrange(3), arrow=dice.randrange(3))
    game.archetype("hero", body={"size": [0.75, 0.75]}, attack={})
    grid = [["."] * 20 for _ in range(ROWS)]
    things, steps = [], []

    def put(archetype, x, y, *verbs, **parts):
        things.append(thing(name := f"e{len(things)}", archetype, x + 1.5, y + 1.5, **parts))
        steps.extend(verb.format(name) for verb in verbs)

    for x in (5, 13):
        barrier, gap = dice.choice(BARRIERS), dice.randrange(ROWS)
        for y in range(ROWS):
            grid[y][x : x + 2] = "oo" if barrier == "chasm" else "#."
        grid[gap][x] = {"tile": "X", "chasm": "o", "wall": "#"}.get(barrier, ".")
        if barrier == "tile":
            steps.append(f"apply bomb_bag to {x + 1.5},{gap + 1.5}")
        elif barrier == "rock":
            put("heavy_rock", x, gap, "lift {}; throw at @player")
        elif barrier == "eye":
            health = {"most": 2, "recoil": 0, "hurt_only_by": [dice.choice(("arrow", "blast"))]}
            put("crate", x, gap, "apply bow to {}", "apply bomb_bag to {}", "fight {}", health=health)
        elif barrier == "bars":
            put("crate", x, gap, follow={"latch": f"open{x}"})
            switch = {"on": "strike", "stays": True, "latch": f"open{x}"}
            put("crate", x + dice.choice((-3, 3)), dice.randrange(ROWS), "fight {}", "apply bow to {}", switch=switch)
        if barrier in ("chasm", "wall"):
            put("hook_post", x + 4, dice.randrange(ROWS), "hook {}")
    for x in (0, 1):
        if dice.random() < 0.7:
            put("crate", x, 0, "use {}", rules=[{"on": "use", "do": [{"give": ("bomb", "arrow")[x], "count": 5}]}])
    if dice.random() < 0.3:
        put("light_pot", 0, 4)
    put("crate", 19, 2, "use {}", chest={"item": "gem"})
    grid[2][0] = "P"
    picture = " ".join(["#" * 22, *(f"#{''.join(row)}#" for row in grid), "#" * 22])
    draw(game, picture, dice.choice(("top-down", "top-down", "grid")), things)
    game.set(goal="has('gem')", scenes=["scenes/hall.json"])
    return steps


def wild_input(dice):
    keys = [
        dice.choice(("right", "right", "left", "up", "down")),
        *dice.sample(("item", "use", "attack", "next_item"), 1),
    ]
    return f"hold {keys[0]} {dice.randrange(1, 40)}; hold {keys[1]} 1; wait 20"


def wins(run, steps):
    for step in steps:
        with suppress(TourError):
            walk(run, step)
    return run.context.state.won


@pytest.mark.slow
def test_no_play_refutes_a_statement(tmp_path):
    refuted, answers = [], []
    for seed in SEEDS:
        steps = write_room(game := Folder(tmp_path / str(seed)), dice := random.Random(seed))
        verdict = solved(game)
        answers.append(not verdict.is_undecided)
        wild = [wild_input(dice) for _ in range(12)]
        hopeless = [""] * (verdict.winnable is False) + [trap.tour for trap in verdict.traps[:2]]
        for tour in hopeless:
            with game.start(tour) as run:
                refuted += [(seed, "it was won", tour)] * wins(run, [*steps, *steps, *wild, *steps])
        if verdict.can_get_stuck is False:
            with game.start() as run:
                refuted += [(seed, "a player got stuck")] * (not wins(run, [*wild, "hold use 1; wait 120", *steps * 4]))
    assert refuted == []
    assert sum(answers) >= len(answers) / 2
