"""The page's pictures beside the Qt back end's, for the same state."""

import io

import numpy as np
import pytest
from PIL import Image

from support.browser import pixels
from support.games import thing
from support.qt_pictures import STAGE, qt_picture

LAYERS = [
    {"id": "sky", "parallax": [0.5, 0.5], "repeat": "x", "offset": [7, 0], "rows": [*[""] * 7, "big: 0,0 . . 1,0v"]},
    {"id": "flips", "rows": ["", "big: 0,0 . 0,0h . 0,0v . 0,0d . 1,0hd", "", "big: 1,0vd . 0,0hv . 0,0hvd 1,0"]},
    {"id": "sorted", "depth": "sorted", "rows": [*[""] * 5, "big: 6*. 1,0h 0,0d"]},
    {"id": "above", "depth": "above", "opacity": 0.5, "offset": [5, 3], "rows": [*[""] * 4, "big: 2*. 1,0"]},
]


def compare(tab, project, folder, scene, tour, then=""):
    code = STAGE.format(scene=scene, tour=tour, then=then)
    tab.run_python(f"presenter = game.presenter\n{code}")
    tab.frames(1)
    ours = pixels(tab.page.screenshot())
    theirs, has_text = qt_picture(project, code)
    Image.fromarray(np.vstack([ours, theirs]).astype(np.uint8)).save(folder / f"{scene}-{len(tour + then)}.png")
    differs = np.abs(ours - theirs).max(axis=2) > 16
    assert differs[~has_text].mean() < 0.004, f"{scene}, after {tour!r}"
    if has_text.any():  # the two draw letters differently, so blocks of them are compared
        blocks = np.abs((ours - theirs).reshape(45, 16, 80, 16, 3).mean(axis=(1, 3))).max(axis=2)
        assert (blocks > 40).mean() < 0.004, f"the text in {scene}, after {tour!r}"


def staged_tab(new_tab, url):
    tab = new_tab(manual=True).open(url)
    tab.page.evaluate("doorsmith.playTour('wait 1')")  # which downloads every bank
    return tab


def test_the_sample(qapp, sample, sample_url, new_tab, tmp_path):
    tab = staged_tab(new_tab, sample_url)
    for scene, tour, then in [
        ("village", "hold left 20\nwait 40", ""),
        ("village", "goto bryn\nhold use 1\nwait 90", ""),
        ("village", "wait 2\nhold menu 1\nwait 1", ""),
        ("grotto", "wait 90", ""),
        ("falls", "hold right 30\nwait 30", ""),
        ("shrine", "wait 100", ""),
        ("marsh", "wait 100", "staged.director.transition.darkness = 0.5"),
        ("hall", "wait 1", "t = staged.director.transition; t.overlay, t.darkness, t.progress = True, 1, 0.6"),
    ]:
        compare(tab, sample, tmp_path, scene, tour, then)


@pytest.mark.parametrize("resolution", [None, [2000, 1200]])
def test_flipped_and_overhanging_tiles_placeholders_and_grey_boxes(qapp, game, publish, new_tab, tmp_path, resolution):
    y, x = np.indices((32, 64))
    sheet = np.dstack([x % 32 * 8, y * 8, x // 32 * 255, np.where(x % 32 + y > 50, 0, 255)]).astype(np.uint8)
    Image.fromarray(sheet).save(stream := io.BytesIO(), "PNG")
    game.write("assets/sheet.png", stream.getvalue())
    game.write(
        "tilesets/big.json", {"id": "big", "image": "assets/sheet.png", "tile_size": [32, 32], "offset": [3, -2]}
    )
    game.set(display={"resolution": resolution})
    game.set("hall", layers=LAYERS)
    mirrored = {"image": "assets/sheet.png", "rect": [32, 0, 32, 32], "flip": "x"}
    (exif := Image.Exif())[0x0112] = 6  # turn it a quarter
    Image.fromarray(sheet[..., :3]).save(game.path / "assets/photo.jpg", exif=exif, quality=98, subsampling=0)
    game.add(
        "hall",
        thing("photo", "moth", 6.5, 3.5, sprite={"image": "assets/photo.jpg"}),
        thing("box", "crate", 7.5, 5.5),
        thing("gem", "moth", 2.5, 6.5, pickup={"item": "gem"}),
        thing("flag", "moth", 8.5, 1.5, sprite=mirrored),
    )
    compare(staged_tab(new_tab, publish(game)), game.path, tmp_path, "hall", "wait 5")
