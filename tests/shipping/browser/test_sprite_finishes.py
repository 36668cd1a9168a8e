"""Turned, faded, tiled and nine-slice sprites, and padlocks, in the page, beside the Qt back end's."""

import numpy as np
from PIL import Image

from support.browser import pixels
from support.games import thing
from support.qt_pictures import STAGE, qt_picture

FINISHES = [
    {"rotation": 30, "flip": "x"},
    {"rotation": -90, "size": [2, 1], "opacity": 0.5},
    {"tiled": True, "size": [2.5, 1.5]},
    {"slices": [4, 2, 6, 4], "size": [3, 2]},
    {"slices": [4, 4, 4, 4], "tiled": True, "size": [2, 2], "flip": "y", "parallax": [0.5, 1]},
]


def both_pictures(game, publish, new_tab, tmp_path):
    tab = new_tab(manual=True).open(publish(game))
    code = STAGE.format(scene="hall", tour="wait 1", then="")
    tab.run_python(f"presenter = game.presenter\n{code}")
    tab.frames(1)
    ours, (theirs, _) = pixels(tab.page.screenshot()), qt_picture(game.path, code)
    Image.fromarray(np.vstack([ours, theirs]).astype(np.uint8)).save(tmp_path / "finishes.png")
    return ours, theirs


def test_both_draw_them_alike(qapp, game, publish, new_tab, tmp_path):
    y, x = np.indices((16, 16))
    (game.path / "assets").mkdir(exist_ok=True)
    Image.fromarray(np.dstack([x // 4 * 80, y // 4 * 80, x * 0 + 200]).astype(np.uint8)).save(
        game.path / "assets/a.png"
    )
    for number, finish in enumerate(FINISHES):
        sprite = {"image": "assets/a.png", **finish}
        game.add("hall", thing(f"s{number}", "moth", 2.5 + number % 3 * 3, 2 + number // 3 * 3.5, sprite=sprite))
    game.set("hall", parallax_origin=[4, 4])
    ours, theirs = both_pictures(game, publish, new_tab, tmp_path)
    assert (np.abs(ours - theirs).max(axis=2) > 16).mean() < 0.002


def test_both_draw_a_padlock_on_a_locked_door(qapp, game, publish, new_tab, tmp_path):
    game.door("hall", needs="gem")
    pictures = both_pictures(game, publish, new_tab, tmp_path)
    gold_in_page, gold_on_desktop = ((each[..., :3] == (0xFF, 0xD9, 0x5E)).all(axis=2) for each in pictures)
    assert gold_in_page.sum() > 20
    assert (gold_in_page == gold_on_desktop).all()
