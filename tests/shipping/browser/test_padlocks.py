"""A locked door in the page, beside the Qt back end's."""

import numpy as np
from PIL import Image

from support.browser import pixels
from support.qt_pictures import STAGE, qt_picture

GOLD = (0xFF, 0xD9, 0x5E)


def test_both_draw_a_padlock_on_a_locked_door(qapp, game, publish, new_tab, tmp_path):
    game.door("hall", needs="gem")
    tab = new_tab(manual=True).open(publish(game))
    code = STAGE.format(scene="hall", tour="wait 1", then="")
    tab.run_python(f"presenter = game.presenter\n{code}")
    tab.frames(1)
    ours, (theirs, _) = pixels(tab.page.screenshot()), qt_picture(game.path, code)
    Image.fromarray(np.vstack([ours, theirs]).astype(np.uint8)).save(tmp_path / "padlocks.png")
    in_page, on_desktop = ((each[..., :3] == GOLD).all(axis=2) for each in (ours, theirs))
    assert in_page.sum() > 20
    assert (in_page == on_desktop).all()
