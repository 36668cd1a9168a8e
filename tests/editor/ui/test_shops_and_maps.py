"""Editing a shop and the map, with the mouse."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.item_kits import add_kit, kits
from doorsmith_editor.ui.editors.game.map_preview import MapPreview
from support.driver import LEFT
from support.forms import open_game, press, select, stored
from support.shops import add_shop


def test_an_article_takes_three_clicks(editor, game):
    open_game(editor, add_shop(game))
    select(editor, "hall", "keeper")
    press(editor, editor.field("add an article"))
    picker = editor.field("Article.item", QComboBox)
    press(editor, picker, QPoint(picker.width() - 8, picker.height() // 2))
    view = picker.view()
    row = next(row for row, text in enumerate(editor.options("Article.item")) if "key" in text.lower())
    point = view.visualRect(view.model().index(row, 0)).center()
    QTest.mouseMove(view.viewport(), point)
    QTest.qWait(QApplication.doubleClickInterval() + 50)  # until then, a list that has just opened may ignore a click
    QTest.mouseClick(view.viewport(), LEFT, pos=point)
    shop = editor.scene("hall").model.entities[-1].components.shop
    assert [each.stored() for each in shop.goods] == [{"item": "key"}]


def test_one_tick_gives_a_map_whose_preview_follows_the_scenes_settings(editor, game):
    open_game(editor, game, "Screens")
    preview = editor.window.findChild(MapPreview)
    box = editor.field("Screens.map").findChild(QCheckBox) or editor.field("Screens.map")
    press(editor, box, QPoint(8, box.height() // 2))
    assert stored(editor)["screens"] == {"map": True}
    editor.wait(lambda: preview.panel)
    assert [room.name for room in preview.panel.rooms] == ["Hall", "Vault"]
    editor.workspace.session.open_scene(editor.scene("vault"))
    editor.scroll_to(editor.field("shows", QComboBox))
    editor.choose("shows", "Never")
    assert editor.scene("vault").model.map.stored() == {"shows": "never"}
    editor.keys("Ctrl+,")
    editor.wait(lambda: len(preview.panel.rooms) == 1)


def test_a_kit_leaves_the_inventory_its_key(game):
    game.set(screens={"inventory": True})
    document = Document.open(game.path)
    add_kit(document, next(kit for kit in kits() if kit.title == "Bombs"))
    actions = document.compiler.whole_game().game.actions
    assert [(actions[name].keys, actions[name].buttons) for name in ("inventory", "item", "next_item")] == [
        (("I",), ("LB",)),
        (("V", "F"), ("B",)),
        (("Q", "U"), ("LT",)),
    ]
