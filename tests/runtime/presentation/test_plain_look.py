"""A game with no skin is laid out as it was before there were skins."""

import json
from pathlib import Path

import pytest

from doorsmith.run import Run
from support.games import thing
from support.presenting import Player

FROZEN = Path(__file__).parents[2] / "frozen" / "plain-look.json"
SIZES = ["960x576", "390x844"]


def as_data(value):
    """Without the fields that are None, of which later versions have more."""
    if isinstance(value, tuple):
        return [as_data(each) for each in value if each is not None]
    return round(value, 2) if isinstance(value, float) else value


def screens(game, size):
    choices = [{"text": "Yes"}, {"text": "Not today"}]
    pages = [{"text": "The lantern is gone. " * 6}, {"text": "Will you go?", "choices": choices}]
    game.add("hall", thing("bo", "crate", 3.5, 4.5, dialogue={"speaker": "Bo", "pages": pages}))
    game.archetype("hero", body={"size": [0.75, 0.75]}, health={"most": 3})
    game.set(items={"gem": {"count": 2}})
    steps = {"title": "", "hud": "Enter", "page": "E", "choices": "E", "pause": "E Esc", "options": "Up Up Enter"}
    with Run(game.build(), title=True) as run:
        player = Player(run, tuple(map(int, size.split("x"))))
        for name, keys in steps.items():
            for key in keys.split():
                player.tap(key)
            ui = player.frame().ui
            yield name, [as_data(ui.transform), *([type(each).__name__, *as_data(each)] for each in ui.shapes)]


@pytest.mark.parametrize("size", SIZES)
def test_its_shapes_are_the_released_ones(game, size):
    assert dict(screens(game, size)) == json.loads(FROZEN.read_bytes())[size]
