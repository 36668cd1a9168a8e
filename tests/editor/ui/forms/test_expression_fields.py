"""Completions and mistakes in expression fields."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QLabel,
    QTextEdit,
)

from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith_editor.ui.forms.names.expression_help import completions, mistakes
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.widgets import system_keys
from support.forms import open_game, press


@pytest.mark.parametrize(("is_macos", "key"), [(False, "Ctrl+Space"), (True, "Alt+Esc")])
def test_the_systems_own_key_lists_completions(editor, game, monkeypatch, is_macos, key):
    monkeypatch.setattr(system_keys, "IS_MACOS", is_macos)
    game.set(rules=[{"on": "pickup", "where": "not "}])
    open_game(editor, game, "Rules")
    press(editor, editor.field("Rule.where", QTextEdit))
    editor.keys("End", key)
    assert QApplication.activePopupWidget().model().rowCount() > 0
    QApplication.activePopupWidget().hide()


def test_an_expression_completes_and_a_malformed_one_is_explained_and_kept(editor, game):
    game.set(items={"pearl": {}}, rules=[{"on": "pickup", "where": "True"}])
    open_game(editor, game, "Rules")
    box = editor.field("Rule.where", QTextEdit)
    assert box.toPlainText() == "True"
    press(editor, box)
    editor.keys("Ctrl+A")
    for typed in ("ha", "pe"):
        editor.type(typed)
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Tab)
    assert box.toPlainText() == "has('pearl')"
    editor.type(" + nope")
    editor.refocus()  # off screen, a popup takes the activation with it
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["nope"]
    assert "means nothing" in editor.field("Rule.where", QLabel).text()
    editor.keys("Ctrl+S")
    assert game.read("game.json")["rules"][0]["where"] == "has('pearl') + nope"
    editor.keys("Ctrl+Z")
    assert (box.toPlainText(), box.hasFocus()) == ("True", True)


def test_a_title_takes_an_expression_whose_wrong_type_is_underlined(editor, game):
    game.set(items={"coin": {}})
    open_game(editor, game, "Items")
    box = editor.field("Item.title", QTextEdit)
    press(editor, box)
    editor.type("Coin {'coins' > 3} ")
    editor.refocus()
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["'coins' > 3"]
    assert "did you mean count('coin')?" in editor.field("Item.title", QLabel).text()
    editor.keys("Return")
    assert editor.project.game.model.items["coin"].title == "Coin {'coins' > 3}"


def test_completions_and_warnings_suit_the_place(editor, game):
    game.set(variables={"score": {}}, rules=[{"on": "timer"}])
    open_game(editor, game)
    scope = FieldScope(editor.workspace.session).within(lambda: editor.project.game.model.rules[0])

    def offered(before, in_text=False):
        return [choice.value for choice in completions(scope, before, in_text)[1]]

    assert offered("event.") == ["event.timer"]
    assert offered("scene() == 'va") == ["vault'"]
    assert offered("It's {var('", True) == ["score')"]
    assert offered("It's {{va", True) == []
    text = "You have { var('scor') } points"
    (warning,) = mistakes(scope, text, True)
    assert (text[warning.start : warning.end], warning.is_error) == ("'scor'", False)
    assert "did you mean 'score'" in warning.message


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("has('gem", "a quote is not closed"),
        ("has('gem'", "a bracket is not closed"),
        ("count('gem') = 2", "write =="),
        ("has('a') && has('b')", "write and"),
        ("!has('a')", "write and, or, not"),
    ],
)
def test_a_slip_in_an_expression_is_told_in_plain_words(text, advice):
    with pytest.raises(ExpressionError, match=advice):
        Expression(text)


def test_half_a_name_is_not_called_a_mistake_while_completions_are_offered(editor, game):
    open_game(editor, game, "Rules")
    press(editor, editor.field("add a rule"))
    press(editor, editor.field("Rule.where", QTextEdit))
    editor.type("has('ge")
    why = editor.field("Rule.where").findChild(QLabel)
    assert not why.isVisible()
    editor.keys("Escape")
    assert why.isVisible()
