"""Marking places in the inspector, and Tools › Shuffle."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QPlainTextEdit, QPushButton

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.shuffle.places import marked_places
from support.driver import LEFT
from support.forms import press, select
from support.games import thing
from support.shuffling import locked_rooms


def open_dialog(editor):
    bar = editor.window.menuBar()
    tools = next(each for each in bar.actions() if each.text() == "&Tools")
    editor.click(editor.at(bar, bar.actionGeometry(tools).center()))
    menu = tools.menu()
    menu.setActiveAction(next(each for each in menu.actions() if each.text() == "Shuffle…"))
    QTest.keyClick(menu, Qt.Key.Key_Return)


def button(dialog, text):
    return next(each for each in dialog.findChildren(QPushButton) if each.text() == text)


def test_the_mark_is_offered_for_a_pickup_and_shows_on_the_canvas_and_is_undone(editor, game):
    game.add("vault", thing("box", "crate", 3.5, 1.5))
    editor.app.show_document(Document.open(game.path))
    select(editor, "vault", "box")
    assert not [each for each in editor.workspace.inspector.findChildren(QLabel) if each.text() == "Shuffle"]
    select(editor, "vault", "gem")
    plain = editor.workspace.tabs.canvas.grab().toImage()
    switch = editor.field("shuffle")
    press(editor, switch if isinstance(switch, QAbstractButton) else switch.findChild(QAbstractButton))
    assert [place.entity.id for place in marked_places(editor.project)] == ["gem"]
    assert editor.workspace.tabs.canvas.grab().toImage() != plain
    editor.keys("Ctrl+Z")
    assert not marked_places(editor.project)


def test_a_shuffle_shows_its_spoilers_when_asked_and_opens_the_copy(editor, game):
    editor.app.show_document(Document.open(locked_rooms(game).path))

    def choose_a_seed(dialog):
        editor.type("42")
        editor.keys("Return")

    def look_and_open(dialog):
        spoilers = dialog.findChild(QPlainTextEdit)
        assert not spoilers.isVisible()
        QTest.mouseClick(button(dialog, "Show spoilers"), LEFT)
        assert spoilers.isVisible() and "seed 42" in spoilers.toPlainText()
        editor.keys("Return")

    editor.answering(lambda: open_dialog(editor), choose_a_seed, look_and_open)
    editor.wait(lambda: editor.project.files.root.name == "game-seed-42")
    assert (editor.project.files.root / "tours/win.tour").exists()


def test_the_dialog_stays_open_and_says_why_it_cannot_shuffle(keep):
    def try_it(dialog):
        keep.keys("Return")
        assert any("Nothing is marked" in each.text() for each in dialog.findChildren(QLabel) if each.isVisible())
        keep.keys("Escape")

    keep.answering(lambda: open_dialog(keep), try_it)
