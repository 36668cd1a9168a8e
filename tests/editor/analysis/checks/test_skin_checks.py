"""What `check` says of a skin's boxes and fonts."""

import pytest

from support.skins import BMFONT, add_bmfont, add_skin


def said(game):
    return [f"{each.severity}: {each}" for each in game.problems() if each.where.startswith("skin")]


@pytest.mark.parametrize("name", ["hearth", "signal"])
def test_a_ready_made_skin_has_no_problems(game, name):
    assert add_skin(game, name).problems() == []


@pytest.mark.parametrize(
    ("box", "expected"),
    [
        ({"slices": [8, 2, 8, 2]}, "slices: the slices take 16 × 4 pixels, which leaves no middle in the 16 × 16"),
        ({"rect": [8, 0, 12, 12]}, "rect: this is not a part of assets/box.png, which is 16 × 16 pixels"),
        ({"image": "assets/boxes.png"}, "image: there is no file 'assets/boxes.png'"),
        ({"image": "game.json"}, "image: this is not"),
    ],
)
def test_a_bad_box(game, box, expected):
    game.image("assets/box.png", (16, 16))
    game.set(skin={"boxes": {"panel": {"image": "assets/box.png"} | box}})
    (problem,) = said(game)
    assert problem.startswith(f"error: game.json: skin.boxes.panel.{expected}")


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "y=0 width=5",
            "y=up width=5",
            "error: game.json: skin.font.file: assets/tiny.fnt: line 6: y must be a number",
        ),
        ("tiny é", "gone", "error: game.json: skin.font.file: assets/tiny.fnt needs the image assets/gone.png"),
        ("tiny é", "../../out", "error: game.json: skin.font.file: assets/tiny.fnt needs the image ../out.png"),
        ("tiny é", "cut", "error: game.json: skin.font.file: assets/tiny.fnt needs the image assets/cut.png: this"),
        ("x=8", "x=12", "warning: game.json: skin.font.file: assets/tiny.fnt puts 'Я' outside assets/tiny é.png"),
    ],
)
def test_a_bad_bitmap_font(game, old, new, expected):
    game.set(skin={"font": {"file": add_bmfont(game, BMFONT.replace(old, new))}})
    game.write("assets/cut.png", (game.path / "assets/tiny é.png").read_bytes()[:45])
    (problem,) = said(game)
    assert problem.startswith(expected)


def test_a_bad_outline_font_and_a_sheet_that_is_too_small(game):
    game.write("assets/a.ttf", b"\0\1\0\0 and no more")
    game.image("assets/sheet.png", (16, 8))
    game.set(skin={"font": {"file": "assets/a.ttf"}, "heading_font": {"sheet": "assets/sheet.png", "letters": "ABC"}})
    assert said(game) == [
        "error: game.json: skin.font.file: assets/a.ttf: this is not a whole TrueType or OpenType font",
        "warning: game.json: skin.heading_font.sheet: the letters from 'C' on do not fit in assets/sheet.png, "
        "which is 16 × 8 pixels, with cells of 8 × 8",
    ]
