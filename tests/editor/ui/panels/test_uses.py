from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.widgets.use_list import UseList


def rows(listing):
    return [(item.text(0), item.text(1)) for item in map(listing.topLevelItem, range(listing.topLevelItemCount()))]


def select_the_west_door(editor):
    editor.double_click(editor.node("vault"))
    editor.keys("S")
    editor.click(editor.cell(1, 3))


def test_find_uses_lists_them_renames_and_goes_to_one(keep):
    select_the_west_door(keep)
    keep.keys("Shift+F2")
    listing = keep.window.findChild(UseList)
    assert rows(listing) == [("Hall › Door to Vault", "door › at")]
    assert keep.field("new name", QLineEdit).hasFocus()
    keep.type("porch")
    keep.keys("Return")
    assert keep.scene("hall").entity("east").components.door.at == "porch"
    keep.click(keep.item(listing, "Hall"))
    assert keep.workspace.session.selected_in(keep.scene("hall")) == ("east",)


def test_archetypes_and_items_are_listed_by_title_and_renamed_by_id(editor, game):
    game.set(items={"gem": {"title": "Ruby"}})
    editor.app.show_document(Document.open(game.path))
    select_the_west_door(editor)
    editor.keys("Shift+F12")
    editor.choose("kind", "Archetype")
    editor.choose("name", "Moth")
    editor.fill_in("new name", "Cave moth")
    assert editor.project.archetypes["archetypes/cave_moth.json"].model.id == "cave_moth"
    assert editor.field("name", QComboBox).currentText() == "Cave moth"
    editor.choose("kind", "Item")
    editor.choose("name", "Ruby  (gem)")
    editor.fill_in("new name", "ruby")
    assert editor.field("name", QComboBox).currentText() == "Ruby  (ruby)"


def test_deleting_something_in_use_first_shows_what_refers_to_it(keep):
    select_the_west_door(keep)
    shown = []

    def press(key):
        def answer(dialog):
            shown.append(rows(dialog.findChild(UseList)))
            QTest.keyClick(dialog, key)

        keep.answering(lambda: keep.keys("Del"), answer)

    press(Qt.Key.Key_Escape)
    assert keep.scene("vault").entity("west")
    press(Qt.Key.Key_Return)
    assert not keep.scene("vault").entity("west")
    assert shown == [[("Hall › Door to Vault", "door › at")]] * 2
