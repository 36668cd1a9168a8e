"""A small world is stepped in Python and a large one with NumPy. Both must give the same state, to the last bit."""

import random

import pytest

from doorsmith.ecs import world
from support.games import thing
from support.shapes import draw

WIDTH, HEIGHT = 12, 9


def random_scene(game, dice, movement):
    letters = "." * 20 + "###" + dice.choice(["", "/\\_", "i>~o"])
    rows = ["".join(dice.choices(letters, k=WIDTH)) for _ in range(HEIGHT)]
    rows[4] = f"{rows[4][:5]}P{rows[4][6:]}"
    game.archetype("lamp", body={"size": [0.5, 0.5]}, children=[thing("flame", "moth", 0.25, 0)])
    entities = []
    for number in range(dice.choice([8, 14, 24])):
        body = {
            "size": [dice.choice([0.4, 0.75, 1, 1.6]) for _ in "xy"],
            "layer": dice.choice(["default", "default", "ghosts"]),
            "mask": dice.choice([None, None, None, ["walls"], ["default"]]),
            **dice.choice([{}, {}, {"falls": True}, {"solid": False}, {"trigger": True}, {"one_way": True}]),
        }
        acts = dice.choice(["wander", "chase", "flee", "patrol", None, None])
        parts = {"brain": {"states": [{"name": "only", "acts": acts, "speed": 4}]}} if acts else {}
        spot = dice.randrange(1, 2 * WIDTH) / 2, dice.uniform(0.5, HEIGHT - 0.5)
        entities.append(thing(f"e{number}", dice.choice(["crate", "crate", "lamp"]), *spot, body=body, **parts))
    draw(game, " ".join(rows), movement, entities)


def states_of(game, seed):
    dice = random.Random(seed)
    with game.start() as run:
        for tick in range(90):
            if tick % 3 == 0:
                run.input.steer(dice.choice([-1, 0, 1]), dice.choice([-1, 0, 1]))
                entity = dice.choice([each for each in run.game.world if each is not run.game.player])
                entity.velocity = dice.uniform(-1, 1) * dice.choice([6, 6, 90]), dice.choice([0, -5, 7])
                if dice.random() < 0.3:
                    entity.set_active(not entity.switched_on)
                elif dice.random() < 0.1:
                    entity.destroy()
            run.frame(1 / 60)
            yield [(each.id, each.position) for each in run.game.world], sorted(run.context.state.overlaps)
        yield run.state_hash()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("movement", ["top-down", "grid", "platformer"])
def test_a_small_scene_plays_as_it_does_in_bulk(game, monkeypatch, movement, seed):
    random_scene(game, random.Random(f"{movement} {seed}"), movement)
    one_by_one = list(states_of(game, seed))
    monkeypatch.setattr(world, "MOST_LISTED", 0)
    assert one_by_one == list(states_of(game, seed))
    assert one_by_one[0] != one_by_one[-2]
