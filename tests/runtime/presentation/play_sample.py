"""Plays an export of the sample, given as the argument, and checks its frames. Qt and Pillow cannot be imported."""

import dataclasses
import sys

import numpy as np

from doorsmith import start_run
from doorsmith.model.project.tour import read_tour
from doorsmith.presentation.shapes import ImageShape
from doorsmith.testing.bot import follow_tour
from support.presenting import Player


def assert_plain(value):
    if dataclasses.is_dataclass(value):
        assert_plain(list(vars(value).values()))
    elif isinstance(value, dict):
        assert_plain(list(value.items()))
    elif isinstance(value, tuple | list):
        for each in value:
            assert_plain(each)
    elif isinstance(value, np.ndarray):
        assert value.dtype.kind in "biuf"
    else:
        assert value is None or isinstance(value, int | float | str), value


def main(export):
    with start_run(export, title=True) as run:
        player = Player(run, (1152, 672))
        assert {"The Lantern in the Well", "New game"} <= set(player.texts())
        assert_plain(player.frame())

        player.click_text("New game")
        assert "Talk to Elder Bryn" in player.texts()
        assert {shape.image for shape in player.shapes(ImageShape)} == {"assets/items.png"}

        player.click_tile(*run.game.scene.find("bryn").position)
        player.wait_until(lambda: run.context.covered)
        while not player.presenter.buttons():
            player.tap("E")
            assert_plain(player.frame())
        player.click_text("Where do I start?")
        follow_tour(run, read_tour(b"use home\nuse cellar_stairs\nuse sword", "tour"), "tour")
        assert run.game.count("sword") == 1

        scene = player.frame().scene
        assert scene.view.scale == 3
        assert scene.below.placed[0].chunk.layers
        assert len(scene.sprites.corners) > 5
        assert len(scene.lights.circles) > 1
        assert_plain(player.frame())
    print("played")


if __name__ == "__main__":
    main(sys.argv[1])
