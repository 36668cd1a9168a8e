"""Driving the forms with the mouse and keys."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QScrollArea,
)

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.forms.fields.cards import ItemCard


def open_game(editor, game, section=None):
    editor.app.show_document(Document.open(game.path))
    if section:
        editor.keys("Ctrl+,")
        editor.click(editor.item(editor.workspace.tabs.current.list, section))


def select(editor, scene, name):
    editor.workspace.session.open_scene(editor.scene(scene), name)


def press(editor, widget, point=None):
    QApplication.processEvents()
    for _ in range(12):  # nested forms are laid out a level at a time
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    for area in editor.window.findChildren(QScrollArea):
        if area.isAncestorOf(widget):
            area.ensureWidgetVisible(widget)
    editor.click(editor.at(widget, point))


def pick(editor, button, *path):
    def go(menu):
        for text in path:
            for _ in menu.actions():
                if not (menu.activeAction() and menu.activeAction().text() == text):
                    QTest.keyClick(menu, Qt.Key.Key_Down)
            inner = menu.activeAction().menu()
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = inner

    editor.in_popup(lambda: press(editor, editor.field(button, QPushButton) if isinstance(button, str) else button), go)


def choose(editor, name, text):
    """Pick from a list, even one that can be typed in."""
    combo = editor.field(name, QComboBox)
    press(editor, combo, QPoint(combo.width() - 8, 10))
    for key in (Qt.Key.Key_Home, *[Qt.Key.Key_Down] * editor.options(name).index(text), Qt.Key.Key_Return):
        QTest.keyClick(combo.view(), key)
    editor.refocus()


def enter(editor, name, text, kind=QLineEdit):
    press(editor, editor.field(name, kind))
    editor.keys("Ctrl+A")
    editor.type(text)
    editor.keys("Return")


def card(editor, text):
    QApplication.processEvents()
    cards = editor.window.findChildren(ItemCard)
    (found,) = [each for each in cards if each.isVisible() and each.headline.summary.startswith(text)]
    return found


def stored(editor):
    return editor.project.game.model.stored()
