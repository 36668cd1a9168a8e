"""A skin's boxes, letters, scale and sounds, as the player gets them."""

import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from doorsmith.model.io.bitmap_fonts import read_bmfont
from doorsmith.presentation.geometry import PixelRect
from doorsmith.presentation.scene.nine_slice import nine_slice
from doorsmith.presentation.shapes import ImageShape, PatchShape, TextShape
from doorsmith.presentation.ui.line_breaks import wrap
from doorsmith_editor.project.edits.skin_edits import ready_skins
from support.shops import KEY, add_shop
from support.skins import add_bmfont, add_skin
from support.translating import add_speaker

CYRILLIC = "".join(map(chr, range(0x410, 0x450))) + "ЁёЄєІіЇїҐґЎў"
LATIN_1 = "".join(chr(code) for code in range(0xA1, 0x100) if code != 0xAD)


def drawn(shapes):
    for shape in shapes:
        yield from drawn(shape.drawn_as) if isinstance(shape, TextShape) and shape.drawn_as is not None else [shape]


@given(st.tuples(*[st.integers(0, 9)] * 4), st.tuples(*[st.integers(1, 60)] * 2), st.booleans())
def test_nine_slices_cover_a_box_once_from_inside_their_picture(slices, size, tiled):
    covered = np.zeros(size, int)
    for x, y, width, height, to_x, to_y, to_width, to_height in nine_slice(
        PixelRect(3, 5, 12, 14), slices, size, tiled
    ):
        assert 3 <= x < x + width <= 15
        assert 5 <= y < y + height <= 19
        assert (to_x + to_width, to_y + to_height) <= size
        covered[to_x : to_x + to_width, to_y : to_y + to_height] += 1
    assert (covered == 1).all()


@pytest.mark.parametrize("name", ready_skins())
def test_the_ready_made_fonts_have_latin_1_and_cyrillic(name):
    ready = ready_skins()[name]
    for font in (ready.skin.font, ready.skin.heading_font):
        glyphs = read_bmfont(ready.files()[font.file], font.file).glyphs
        assert set(string.printable[:94] + LATIN_1 + CYRILLIC + "…—“”\u2019€") - glyphs.keys() == set()


@pytest.mark.parametrize(("name", "size"), [("hearth", (960, 576)), ("signal", (1920, 1080)), ("hearth", (390, 844))])
def test_every_screen_is_drawn_from_the_skin_on_whole_pixels(game, start, name, size):
    add_shop(add_skin(game, name), KEY, coins=9).set(screens={"inventory": True, "map": True}, hud={"minimap": True})
    player = start(size)
    for keys in (["Down"], ["E"], ["Esc", "I"], ["M"], ["Esc", "Esc"], ["Up", "Up", "Enter"]):
        for key in keys:
            player.tap(key)
        ui = player.frame().ui
        shapes = list(drawn(ui.shapes))
        assert not [each.text for each in shapes if isinstance(each, TextShape)]
        pictures = [each for each in shapes if isinstance(each, PatchShape)]
        assert pictures
        for picture in pictures:
            assert picture.image.startswith(f"assets/skins/{name}/")
            x, y, width, height = ui.transform.to_screen(picture.rect)
            assert all(each == pytest.approx(round(each)) for each in (x, y, width / picture.size[0]))
            assert width / picture.size[0] == pytest.approx(height / picture.size[1])
    assert "Volume" in player.texts()


def test_the_skins_pixels_are_the_games(game, start):
    add_skin(game).set(display={"resolution": [320, 180]})
    player = start((1280, 720))
    player.tap("Esc")
    frame = player.frame()
    (cursor,) = (each for each in player.shapes(ImageShape) if each.image.endswith("cursor.png"))
    assert frame.ui.transform.to_screen(cursor.rect).width / cursor.source.width == frame.scene.view.scale == 4


def test_letters_are_kerned_and_missing_ones_come_from_the_system(game, start):
    game.set(skin={"font": {"file": add_bmfont(game)}}, hud={"readouts": [{"kind": "text", "text": "AЯa 灯"}]})
    (text,) = start().shapes(TextShape)
    missing, letters = text.drawn_as
    assert missing.text == "灯"
    assert [(patch[0], patch[4]) for patch in letters.patches] == [(0, 0), (8, 4), (0, 11)]


def test_a_skin_whose_files_are_gone_still_plays(game, start):
    game.set(skin=ready_skins()["hearth"].skin.stored())
    player = start()
    player.tap("Esc")
    assert "Resume" in [each.text for each in drawn(player.frame().ui.shapes) if isinstance(each, TextShape)]


def test_menus_play_the_skins_sounds_which_are_no_part_of_the_state(game, start, monkeypatch):
    add_speaker(game, "Hello.")
    plain = start()
    add_skin(game)
    skinned, played = start(), []
    monkeypatch.setattr(skinned.run.context.sounds, "play", lambda path, volume: played.append(path.split("/")[-1]))
    for key in ("Esc", "Down", "Esc", "E", "E"):
        plain.tap(key)
        skinned.tap(key)
    assert played == ["move.wav", "back.wav", "pick.wav"]
    assert plain.run.state_hash() == skinned.run.state_hash()


@pytest.mark.parametrize(
    ("text", "width", "lines"),
    [
        ("Фонарь пропал, кто-то взял", 12, ["Фонарь", "пропал, кто-", "то взял"]),
        ("灯笼不见了。请找回", 5, ["灯笼不见", "了。请找回"]),
        ("長老は「ちょっと」と言った", 4, ["長老は", "「ちょっ", "と」と", "言った"]),
        ("去Reedwick村", 8, ["去", "Reedwick", "村"]),
        ("Tu viens ? Oui", 9, ["Tu", "viens ?", "Oui"]),
        ("abcde\u0301f", 5, ["abcd", "e\u0301f"]),
    ],
)
def test_lines_break_where_their_language_allows(text, width, lines):
    assert wrap(text, width, len) == lines
