"""A skin's screens in the page, beside the Qt back end's."""

import numpy as np
import pytest
from PIL import Image

from support.browser import pixels
from support.qt_pictures import STAGE, qt_picture
from support.shops import KEY, add_shop
from support.skins import add_skin
from support.translating import add_speaker

PRESS = """
presenter.advance = staged.frame
for code in {keys!r}.split():
    presenter.key_pressed(code)
    presenter.key_released(code)
    for _ in range(30):
        presenter.update(1 / 60)
        presenter.frame((1280, 720))
presenter.advance = lambda seconds: None
"""
SCREENS = {
    "hud": ("hall", "goto bo", ""),
    "dialogue": ("hall", "goto bo", "KeyE"),
    "shop": ("hall", "goto keeper", "KeyE"),
    "inventory": ("hall", "wait 1", "KeyI"),
    "map": ("hall", "wait 1", "KeyM"),
    "pause": ("hall", "wait 1", "Escape"),
    "options": ("hall", "wait 1", "Escape ArrowUp ArrowUp Enter"),
}


@pytest.mark.parametrize("name", ["hearth", "signal"])
def test_a_bitmap_skin_has_the_same_pixels_in_both(qapp, game, publish, new_tab, tmp_path, name):
    add_speaker(add_skin(game, name), {"text": "¿Qué? Съешь ещё.", "choices": [{"text": "Sí"}, {"text": "No"}]})
    entities = game.read("scenes/hall.json")["entities"]
    game.set("hall", entities=[*entities[:-1], entities[-1] | {"pos": [6.5, 2.5]}])
    add_shop(game, KEY, coins=9).set(screens={"inventory": True, "map": True}, hud={"minimap": True})
    tab = new_tab(manual=True).open(publish(game))
    for screen, (scene, tour, keys) in SCREENS.items():
        code = STAGE.format(scene=scene, tour=tour, then=PRESS.format(keys=keys))
        tab.run_python(f"presenter = game.presenter\n{code}")
        tab.frames(1)
        ours, (theirs, has_text) = pixels(tab.page.screenshot()), qt_picture(game.path, code)
        Image.fromarray(np.vstack([ours, theirs]).astype(np.uint8)).save(tmp_path / f"{screen}.png")
        differs = np.abs(ours - theirs).max(axis=2) > 4
        assert max(differs.mean(), differs[has_text].mean()) < 0.001, screen
