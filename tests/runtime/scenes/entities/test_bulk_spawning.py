"""Plain instances are made and stored in bulk. Nothing may tell them from those that are not."""

import json
import random

import pytest

from doorsmith import Body, Light
from support.games import thing

KINDS = {
    "lamp": {"light": {}, "body": {"size": [0.5, 0.5], "solid": False}, "props": {"tags": []}},
    "bat": {"brain": {}, "body": {"size": [0.4, 0.4], "solid": False}},
    "thorn": {"harm": {"hurts": "others"}, "health": {"most": 900}, "body": {"solid": False}},
    "bell": {"rules": [{"on": "ring", "do": [{"give": "chime"}]}]},
}


def play_a_crowd(game, play, **overrides):
    for name, parts in KINDS.items():
        (game.path / f"archetypes/{name}.json").write_text(json.dumps({"id": name, "components": parts}))
    dice = random.Random(3)
    crowd = [
        thing(f"e{n}", dice.choice(list(KINDS)), dice.uniform(5, 8), dice.uniform(2, 5), **overrides)
        | {"facing": dice.choice(["north", "east"])}
        for n in range(300)
    ]
    game.set("vault", entities=crowd)
    run = play()
    run.game.request_scene("vault")
    run.wait(2)
    run.game.scene.find("e299").props["tags"] = ["seen"]
    next(each for each in run.game.scene.query(archetype="lamp") if each.id != "e299").props["tags"].append("lit")
    run.game.emit("ring")
    for scene in ("hall", "vault"):
        run.game.request_scene(scene)
        run.wait(1.5)
    return run


@pytest.mark.slow
def test_a_crowd_of_plain_instances_plays_as_one_whose_members_each_have_an_empty_override(game, play):
    def seen(run):
        scene = run.game.scene
        everyone = [(each.id, each.position, each.facing, dict(each.props)) for each in scene.query()]
        return everyone, [each.id for each in scene.query(Light, Body)], run.run.state_hash()

    plain = play_a_crowd(game, play)
    assert sum(each.props.get("tags") == ["lit"] for each in plain.game.scene.query()) == 1
    plain.tour("expect count('chime') > 50")
    assert seen(plain) == seen(play_a_crowd(game, play, door=None))
