"""Conditions, events and nested actions, built with the mouse."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton, QTextEdit, QWidget

from doorsmith.run import Run
from doorsmith_editor.ui.forms.fields.image_region import RegionPicker
from support.driver import LEFT
from support.forms import card, choose, enter, open_game, pick, press, select, stored
from support.games import thing, walk


def shown(editor, name):
    """The visible widgets of that name, from the top."""
    widgets = [each for each in editor.window.findChildren(QWidget, name) if each.isVisible()]
    return sorted(widgets, key=lambda each: editor.at(each, QPoint()).y())


def lists(editor, name):
    return [each.findChild(QComboBox).currentText() for each in shown(editor, name)]


def test_a_condition_is_built_from_lists_and_typed_in_turn(editor, game):
    game.set(rules=[{"on": "game.start"}], items={"coin": {}})
    open_game(editor, game, "Rules")
    editor.keys("Ctrl+\\")  # the inspector has the goal, with fields of the same names

    def where():
        return stored(editor)["rules"][0].get("where")

    pick(editor, "add a condition", "Item count")
    choose(editor, "condition sign", "more than")
    enter(editor, "condition value", "3")
    pick(editor, "add a condition", "Room is cleared")
    choose(editor, "condition mode", "None of these")
    assert where() == editor.field("Rule.where", QTextEdit).toPlainText() == "not (count('coin') > 3 or cleared())"
    editor.keys("Ctrl+Z")
    assert (where(), lists(editor, "condition mode")) == ("count('coin') > 3 and cleared()", ["All of these"])

    enter(editor, "Rule.where", 'time()%2  > 1 or not visited("vault")', QTextEdit)
    assert where() == 'time()%2  > 1 or not visited("vault")'
    assert (lists(editor, "condition subject"), lists(editor, "condition name")) == (["Has not visited"], ["Vault"])
    choose(editor, "condition name", "Hall")
    assert where() == "time()%2  > 1 or not visited('hall')"
    pick(editor, "add a condition", "A group: all, any or none")
    for subject in ("Has item", "Room is cleared"):
        pick(editor, shown(editor, "add a condition")[0], subject)
    assert where() == "time()%2  > 1 or not visited('hall') or (has('coin') and cleared())"


def test_the_inspector_builds_a_doors_condition(editor, game):
    open_game(editor, game)
    select(editor, "hall", "east")
    pick(editor, "add a condition", "Room is cleared")
    choose(editor, "condition subject", "Room is not cleared")
    assert editor.scene("hall").entity("east").components.door.when == "not cleared()"
    press(editor, editor.field("remove condition"))
    assert editor.scene("hall").entity("east").components.door.when is None


def test_an_event_and_the_games_own_action_are_picked(editor, game):
    game.set(rules=[{"on": "game.start", "where": "has('gem') or time() > 2"}], actions={"shield": {"keys": ["C"]}})
    open_game(editor, game, "Rules")
    choose(editor, "Rule.on", "action.pressed")
    choose(editor, "event.action", "shield")
    assert stored(editor)["rules"][0]["where"] == "event.action == 'shield' and (has('gem') or time() > 2)"
    choose(editor, "Rule.on", "room.cleared")
    assert stored(editor)["rules"][0]["where"] == "has('gem') or time() > 2"


def test_nested_actions_are_built_renamed_through_and_played(editor, game):
    game.set(rules=[{"on": "game.start"}], routines={"reward": {"do": [{"wait": 0.5}, {"give": "coin"}]}})
    open_game(editor, game, "Rules")
    pick(editor, "add an action", "Logic", "If and else")
    pick(editor, editor.field("IfAction.if_").findChild(QPushButton), "Has item")
    pick(editor, shown(editor, "add an action")[1], "Logic", "Random choice")
    press(editor, editor.field("RandomAction.random").cards[1].buttons["remove"])
    press(editor, card(editor, "100%").headline)
    pick(editor, shown(editor, "add an action")[1], "Logic", "Call a routine")
    editor.click(editor.item(editor.workspace.tabs.current.list, "Routines"))
    enter(editor, "Routine name", "prize")
    assert stored(editor)["rules"][0]["do"][0]["else"] == [{"random": [{"do": [{"call": "prize"}]}]}]
    editor.keys("Ctrl+S")
    with Run(game.build()) as run:
        walk(run, "expect not has('coin'); wait 40; expect has('coin')")


def test_the_area_of_a_tiles_action_is_dragged_over_the_scene(editor, game):
    rule = {"on": "use", "do": [{"tiles": [0, 0, 1, 1], "at": "@self", "walls": "add"}]}
    game.add("hall", thing("lever", "crate", 4.5, 3.5, rules=[rule]))
    open_game(editor, game)
    editor.workspace.session.logic_requested.emit(editor.scene("hall"), "lever", "rules", "0")
    press(editor, card(editor, "Add walls").headline)

    def drag(dialog):
        picker = dialog.findChild(RegionPicker)
        cell = picker.width() / 11
        first, last = (QPoint(round((x + 0.5) * cell), round((y + 0.5) * cell)) for x, y in ((6, 2), (7, 4)))
        QTest.mousePress(picker, LEFT, pos=first)
        QTest.mouseMove(picker, last)
        QTest.mouseRelease(picker, LEFT, pos=last)

    editor.answering(lambda: press(editor, editor.field("pick in the scene")), drag)
    assert editor.scene("hall").entity("lever").components.rules[0].do[0].tiles == (2, -1, 2, 3)


@pytest.mark.slow
def test_a_new_project_shows_its_ending_on_a_win(room):
    room.keys("Ctrl+,")
    room.click(room.item(room.workspace.tabs.current.list, "Screens"))
    assert room.field("Screens.show_ending", QCheckBox).isChecked()


def test_the_goal_leads_to_the_rule_that_wins(editor, game):
    rules = [{"on": "touch"}, {"on": "use", "do": [{"if": "has('gem')", "then": [{"win": True}]}]}]
    game.add("vault", thing("altar", "crate", 4.5, 3.5, rules=rules))
    open_game(editor, game, "General")
    goal = editor.field("GameModel.goal")
    assert goal.findChild(QTextEdit).placeholderText() == "Won by a Win action"
    link = goal.findChild(QPushButton, "win action")
    assert link.text() == "Won in rule 2 of Altar, in Vault"
    press(editor, link)
    assert card(editor, "When use").headline.isChecked()
