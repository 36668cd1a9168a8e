"""Giving marker tiles their meanings in the import dialog, and editing what an import brought."""

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QListWidget, QPushButton, QWidget

from support.forms import open_game, press

MAP = """<map width="3" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="meta" tilewidth="16" tileheight="16"><image source="meta.png"/></tileset>
<layer name="Collision"><data encoding="csv">1,2,0</data></layer>
<layer name="More"><data encoding="csv">0,0,3</data></layer>
</map>"""


def test_a_marker_is_given_a_meaning_which_the_next_import_remembers(keep, tmp_path):
    (tmp_path / "field.tmx").write_text(MAP)
    Image.new("RGBA", (48, 16), "red").save(tmp_path / "meta.png")
    shown = []

    def answer(dialog):
        tiles = dialog.findChild(QListWidget, "Marker tiles")
        shown.append([tiles.item(row).text() for row in range(tiles.count())])
        QTest.mouseClick(tiles.viewport(), Qt.MouseButton.LeftButton, pos=tiles.visualItemRect(tiles.item(1)).center())
        QTest.keyClicks(dialog.findChild(QComboBox, "Selected tiles are"), "L")
        if not (more := dialog.findChild(QCheckBox, "walls/More")).isChecked():
            QTest.keyClick(more, Qt.Key.Key_Space)
        keep.confirm(dialog)

    for _ in range(2):
        keep.refocus()
        keep.answering(keep.app.menus.actions["import"].trigger, keep.enter_path(tmp_path / "field.tmx"), answer)
    assert shown == [["Block", "Block"], ["Block", "Ladder", "Block"]]
    tilemap, tilesets = keep.scene("field").tilemap(keep.project.game.model), keep.project.tilesets_by_id()
    assert tilemap.blocked(tilesets).tolist() == [[True, False, True]]
    assert tilemap.marked(tilesets, "ladder").tolist() == [[False, True, False]]


def test_a_layer_is_made_editor_only_and_given_a_prop(editor, game):
    game.set("hall", layers=[{"id": "own"}])
    open_game(editor, game)
    editor.workspace.session.open_scene(hall := editor.scene("hall"))
    editor.click(editor.item(editor.workspace.layers.list, "own"))
    press(editor, editor.field("markers", QCheckBox))
    press(editor, editor.field("add a prop", QPushButton))
    editor.fill_in("prop name", "wet")
    assert (hall.model.layers[0].markers, hall.model.layers[0].props) == (True, {"wet": ""})


def test_the_canvas_shows_a_marker_layer_only_while_it_is_chosen(editor, game):
    game.image("assets/t.png", (16, 16), "#ff0000")
    game.write("tilesets/t.json", {"id": "t", "image": "assets/t.png", "tile_size": [16, 16]})
    game.set("hall", layers=[{"id": "art"}, {"id": "marks", "markers": True, "rows": [*[""] * 6, "t: 6*. 0,0"]}])
    open_game(editor, game)
    editor.workspace.session.open_scene(editor.scene("hall"))
    for name in ("art", "marks", "art"):
        editor.click(editor.item(editor.workspace.layers.list, name))
        assert (editor.window.grab().toImage().pixelColor(editor.cell(6, 6)).name() == "#ff0000") == (name == "marks")


def test_a_tiles_props_are_edited_in_the_tilesets_tab(editor, game):
    game.image("assets/t.png", (32, 16))
    tiles = {"1,0": {"props": {"drops": ["gem"]}}}
    game.write("tilesets/t.json", {"id": "t", "image": "assets/t.png", "tile_size": [16, 16], "tiles": tiles})
    open_game(editor, game)
    editor.app.menus.actions["edit_tilesets"].trigger()
    tab = editor.workspace.tabs.current
    editor.click(editor.at(tab.bar, tab.bar.tabRect(tab.bar.count() - 1).center()))
    editor.click(editor.at(tab.sheet, tab.sheet.box(1, 0).center().toPoint()))
    for text, wanted in (('["gem", 2', ["gem"]), ('["gem", 2]', ["gem", 2])):
        editor.click(editor.at(tab.findChild(QWidget, "prop json").findChild(QLineEdit)))
        editor.keys("Ctrl+A")
        editor.type(text)
        editor.keys("Return")
        assert editor.project.tilesets_by_id()["t"].info(1, 0).props == {"drops": wanted}
