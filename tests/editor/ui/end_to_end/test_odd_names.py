from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLabel

from doorsmith_editor.project.document.document import Document
from support.games import thing

NAME = "<b>x</b> &y <img src=z>"


def test_an_entity_with_markup_and_a_slash_in_its_id_is_listed_whole_and_can_be_picked(editor, game):
    game.set("hall", entities=[*game.read("scenes/hall.json")["entities"], thing(NAME, "crate", 5.5, 5.5)])
    editor.app.show_document(Document.open(game.path))
    editor.double_click(editor.node("hall"))
    editor.click(editor.tab("Entities"))
    tree = editor.workspace.entities.tree
    number = tree.rows.numbers[NAME]
    assert tree.rows.index(number).data() == NAME
    tree.scrollTo(tree.rows.index(number))
    editor.click(editor.at(tree.viewport(), QPoint(80, tree.rowViewportPosition(number) + 12)))
    assert list(editor.workspace.session.selected_in(editor.scene("hall"))) == [NAME]


def test_a_project_whose_scenes_are_all_broken_is_not_called_empty(editor, game):
    for name in ("hall", "vault"):
        game.write(f"scenes/{name}.json", "{")
    editor.app.show_document(Document.open(game.path))
    assert editor.workspace.scenes.findChild(QLabel).text() == "No scene can be read. See Problems."
