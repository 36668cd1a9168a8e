"""Choosing and editing a skin and the title, with the mouse, and their live preview."""

import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QCheckBox, QPushButton

from doorsmith.backends.qt.images import pixels_of
from doorsmith.core.problems import InputError
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.asset_edits import add_file
from doorsmith_editor.project.edits.skin_edits import ready_skins
from support.forms import enter, open_game, pick, press, stored
from support.games import Folder
from support.skins import add_bmfont, add_skin


def preview(editor):
    return pixels_of(editor.field("preview").image())


def test_choosing_a_skin_is_one_undo_step(editor, game):
    open_game(editor, game, "Skin")
    plain = preview(editor)
    pick(editor, "choose a skin", "Signal: cold glass and light")
    signal = ready_skins()["signal"]
    assert editor.project.game.model.skin == signal.skin
    assert editor.project.files.unsaved == signal.files()
    assert (preview(editor) != plain).mean() > 0.2
    editor.keys("Ctrl+Z")
    assert ("skin" in stored(editor), editor.project.files.unsaved) == (False, {})
    assert (preview(editor) == plain).all()
    editor.keys("Ctrl+Shift+Z", "Ctrl+S")
    assert game.files().items() >= signal.files().items()


def test_the_preview_follows_a_dragged_cut_and_a_colour(editor, game):
    open_game(editor, add_skin(game, "signal"), "Skin")
    picture = editor.field("slices")
    before = preview(editor)
    start, end = picture.cut_line(0).center().toPoint(), picture.rect().topLeft()
    editor.drag(editor.at(picture, start), editor.at(picture, end))
    assert stored(editor)["skin"]["boxes"]["panel"]["slices"] == [0, 10, 10, 10]
    assert (preview(editor) != before).any()
    editor.click(editor.tab("Colours"))
    enter(editor, "SkinColors.text", "#ff00ff")
    for screen in ("Dialogue", "HUD", "Menu", "Shop", "Inventory", "Title"):
        editor.click(editor.tab(screen))
        assert (preview(editor) == 0xFFFF00FF).sum() > 100, screen


def test_the_preview_shows_the_minimap_in_its_corner(editor, game):
    game.set(hud={"minimap_corner": "bottom right"})
    open_game(editor, game, "Skin")
    editor.click(editor.tab("HUD"))
    before = preview(editor)
    editor.click(editor.item(editor.workspace.tabs.current.list, "HUD"))
    press(editor, editor.field("Hud.minimap", QCheckBox), QPoint(8, 8))
    editor.click(editor.item(editor.workspace.tabs.current.list, "Skin"))
    rows, columns = (preview(editor) != before).nonzero()
    assert rows.min() > before.shape[0] / 2
    assert columns.min() > before.shape[1] / 2


def test_a_sheets_letters_are_typed_and_measured(editor, game):
    game.image("assets/sheet.png", (16, 8), (0, 0, 0, 0))
    with Image.open(game.path / "assets/sheet.png") as sheet:
        sheet.paste("white", (0, 0, 1, 7))
        sheet.paste("white", (8, 0, 13, 7))
        sheet.save(game.path / "assets/sheet.png")
    game.set(skin={"font": {"sheet": "assets/sheet.png"}})
    open_game(editor, game, "Skin")
    editor.click(editor.tab("Fonts"))
    press(editor, editor.field("Font.letters"))
    editor.keys("Ctrl+A")
    editor.type("IM")
    press(editor, editor.field("measure the letters", QPushButton))
    widths = [{"letters": "I", "width": 2}, {"letters": "M", "width": 6}]
    assert stored(editor)["skin"] == {"font": {"sheet": "assets/sheet.png", "letters": "IM", "widths": widths}}


def test_the_title_is_previewed_as_it_is_edited(editor, game):
    game.image("assets/sky.png", (16, 9), "blue")
    open_game(editor, game, "Title")
    form = editor.field("Screens.title")
    before = preview(editor)[5, 5]
    press(editor, form.editor("image"))
    editor.type("sky.png")
    editor.keys("Return")
    assert stored(editor)["screens"] == {"title": {"image": "assets/sky.png"}}
    assert before & 255 < 200 < preview(editor)[5, 5] & 255


def test_a_bitmap_font_from_disk_brings_its_images(game, tmp_path):
    elsewhere = Folder(tmp_path / "elsewhere")
    file = elsewhere.path / add_bmfont(elsewhere)
    document = Document.open(game.path)
    assert [add_file(document, "font", file) for _ in range(2)] == [
        "assets/fonts/tiny/tiny.fnt",
        "assets/fonts/tiny_2/tiny.fnt",
    ]
    document.history.undo()
    assert document.project.files.unsaved.keys() == {"assets/fonts/tiny/tiny.fnt", "assets/fonts/tiny/tiny é.png"}
    file.with_name("tiny é.png").unlink()
    with pytest.raises(InputError, match="tiny é"):
        add_file(document, "font", file)
    assert len(document.project.files.unsaved) == 2
