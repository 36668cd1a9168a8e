"""Parallax, repeating and drifting layers, by the pixels that the game draws."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.backend import QtBackend
from doorsmith.presentation.game_presenter import GamePresenter
from doorsmith.run import Run
from support.games import hold, room
from support.scripts import CUT

SCREEN = (320, 192)
COLOURS = {"red": (255, 0, 0), "green": (0, 255, 0), "blue": (0, 0, 255)}


@pytest.fixture
def field(game, qapp):
    """A scene of 60 × 12 tiles, seen at one to one, with an unseen player in its middle."""
    (game.path / "assets").mkdir(exist_ok=True)
    Image.fromarray(np.repeat([list(COLOURS.values())], 16, 1).repeat(16, 0).astype(np.uint8)).save(
        game.path / "assets/t.png"
    )
    tiles = {"0,0": {"solid": True}}
    game.write("tilesets/t.json", {"id": "t", "image": "assets/t.png", "tile_size": [16, 16], "tiles": tiles})
    game.archetype("hero", body={"size": [0.5, 0.5]})
    game.set(transition=CUT, camera={"lag": 0})
    game.set("hall", size=[60, 12], walls=room(60, 12), places={"start": [30, 9.5]}, entities=[], background="#000000")
    return game


def line_seen(game, layers, x, y=24, ticks=1, screen=SCREEN):
    """For each colour, the pixels of one line of the screen that have it, with the player at this x."""
    game.set("hall", layers=[{"id": str(index), **layer} for index, layer in enumerate(layers)])
    presenter = GamePresenter(Run(game.build()), backend := QtBackend())
    presenter.start()
    presenter.run.game.player.position = (x, 9.5)
    for _ in range(ticks):
        presenter.update(1 / 60 + 1e-9)
    frame = presenter.frame(screen)
    image = QImage(*screen, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        backend.draw_scene(painter, frame.backdrop, frame.scene)
    line = [image.pixelColor(each, y).getRgb()[:3] for each in range(screen[0])]
    return {name: [at for at, pixel in enumerate(line) if pixel == colour] for name, colour in COLOURS.items()}


@pytest.mark.parametrize(("rate", "left"), [(1, 80), (0.5, 120), (0, 160), (1.5, 40)])
def test_a_layer_lies_as_painted_from_the_middle_and_scrolls_at_its_rate(field, rate, left):
    layers = [{"parallax": [rate, 1], "rows": ["", "t: 30*. 1,0"]}]
    assert line_seen(field, layers, 30)["green"] == list(range(160, 176))
    assert line_seen(field, layers, 35)["green"] == list(range(left, left + 16))


@pytest.mark.parametrize("x", [10, 23.5, 50])
def test_what_is_painted_repeats_and_drifts(field, x):
    layers = [{"repeat": "x", "parallax": [0.5, 1], "drift": [-20, 0], "rows": ["", "t: 5*. 1,0 . 2,0"]}]
    seen = line_seen(field, layers, x, ticks=30)
    first = 5 * 16 + (x * 16 - 480) / 2 - 10 - (x * 16 - 160)
    assert seen["green"] == [at for at in range(320) if (at - first) % 48 < 16]
    assert seen["blue"] == [at for at in range(320) if (at - first) % 48 >= 32]


def test_moving_layers_keep_their_place_in_the_stack_and_stay_inside_the_scene(field):
    layers = [
        {"rows": ["", "t: 28*. 6*0,0"]},
        {"repeat": "both", "parallax": [0.3, 0.3], "rows": ["t: 1,0"]},
        {"rows": ["", "t: 30*. 2,0"]},
    ]
    seen = line_seen(field, layers, 30)
    assert (seen["red"], seen["blue"], len(seen["green"])) == ([], list(range(160, 176)), 304)
    wide = line_seen(field, layers, 30, y=100, screen=(1100, 192))
    assert wide["green"] == list(range(70, 1030))


def test_a_moving_layers_solid_tiles_block_nothing(field):
    field.set("hall", layers=[{"id": "far", "parallax": [0.5, 1], "rows": [*[""] * 9, "t: 32*. 0,0"]}])
    run = field.start()
    hold(run, "right", 60)
    assert run.game.player.position.x > 34
