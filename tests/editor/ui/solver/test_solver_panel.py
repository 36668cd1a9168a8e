import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QPushButton

from doorsmith_editor.project.clipboard import duplicate
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.project.refactor.rename import rename
from doorsmith_editor.project.refactor.usages import Symbol
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.ui.play.transport_bar import TransportBar
from doorsmith_editor.ui.solver.intent_dialog import IntentDialog
from doorsmith_editor.ui.solver.legend import StageLegend
from support.games import thing


def verdict_says(editor, words):
    panel = editor.workspace.docks.panel("Solver")
    editor.wait(lambda: words in panel.summary.text() and not panel.solver.busy, seconds=120)
    return panel


def badges(editor):
    return {
        scene: mark.badge
        for scene, mark in editor.workspace.tabs.graph.graph_painter.annotations.channels["solver"].items()
    }


@pytest.mark.slow
def test_moving_the_samples_key_behind_its_door_shows_on_the_graph_with_no_click(editor, tmp_path):
    create_project(tmp_path / "sample", "sample")
    editor.app.show_document(document := Document.open(tmp_path / "sample"))
    verdict_says(editor, "can be won")
    assert (badges(editor)["village"], int(badges(editor)["shrine"]) > int(badges(editor)["hall"])) == ("1", True)
    puzzle, gallery = editor.scene("puzzle"), editor.scene("gallery")
    key = puzzle.entity("key")
    entity_edits.delete(document, puzzle, {"key"})
    duplicate.paste_entities(
        document, gallery, [key.changed(pos=gallery.model.places[gallery.model.spawn])], {}, "puzzle"
    )
    verdict_says(editor, "cannot be won")
    assert {scene for scene, badge in badges(editor).items() if badge == "unreachable"} == {
        "gallery",
        "crypt",
        "shrine",
    }


def test_show_me_walks_into_the_trap(editor, game):
    game.set(goal="has('gem') and scene() == 'hall'", transition={"fade_out_ms": 0, "fade_in_ms": 0})
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.door("vault", needs="key")
    editor.app.show_document(Document.open(game.path))
    panel = verdict_says(editor, "can get stuck")
    assert badges(editor)["vault"] == "trap"
    editor.click(editor.tab("Solver (1)"))
    button = panel.findings.findChild(QPushButton)
    editor.wait(lambda: button.width() >= button.sizeHint().width())
    editor.click(editor.at(button))
    editor.wait(lambda: editor.run.context.scene_id == "vault")
    assert editor.run.game.count("key") == 0
    editor.wait(lambda: editor.window.findChild(TransportBar).position_label.text().endswith("Vault"))


def test_a_game_with_a_very_large_scene_is_solved_only_on_request(editor, game):
    game.set(goal="has('gem')")
    game.set("vault", size=[257, 256], walls=...)
    editor.app.show_document(Document.open(game.path))
    verdict_says(editor, "only when you ask")
    editor.keys("Ctrl+Shift+S")
    verdict_says(editor, "can be won")


def listed_problems(editor):
    panel = editor.workspace.problems
    return [panel.topLevelItem(row).text(0) for row in range(panel.topLevelItemCount())]


def test_the_problems_panel_lists_a_trap_and_a_click_goes_to_it(editor, game):
    game.set(goal="has('gem') and scene() == 'hall'")
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.door("vault", needs="key")
    editor.app.show_document(Document.open(game.path))
    verdict_says(editor, "can get stuck")
    assert [text.partition(" Going")[0] for text in listed_problems(editor)] == ["The player can get stuck."]
    editor.click(editor.tab("Problems (1)"))
    panel = editor.workspace.problems
    editor.click(panel.viewport().mapToGlobal(panel.visualItemRect(panel.topLevelItem(0)).center()))
    assert editor.workspace.session.selection.names == ("east",)


def test_the_problems_panel_says_that_a_game_cannot_be_won_until_it_can(editor, game):
    game.set(goal="has('gem')")
    game.door("hall", when="False")
    editor.app.show_document(document := Document.open(game.path))
    verdict_says(editor, "cannot be won")
    assert listed_problems(editor) == [
        "The game cannot be won. The door to Vault in Hall never opens: its condition, False, is never true."
    ]
    gem = editor.scene("Vault").entity("gem")
    duplicate.paste_entities(document, editor.scene("Hall"), [gem], {}, "vault")
    verdict_says(editor, "can be won")
    assert listed_problems(editor) == []


def click_row(editor, panel, item):
    editor.click(panel.findings.viewport().mapToGlobal(panel.findings.visualItemRect(item).center()))


def press(editor, panel, name):
    def shown():
        return [
            each for each in panel.findChildren(QAbstractButton) if each.isVisible() and each.accessibleName() == name
        ]

    editor.wait(shown)
    button = shown()[0]
    editor.wait(lambda: button.width() >= button.sizeHint().width())
    editor.click(editor.at(button))


def test_a_click_on_the_cause_or_on_a_link_of_its_chain_goes_there(editor, game):
    game.set(goal="has('gem')")
    game.door("hall", needs="key")
    game.add("vault", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    editor.app.show_document(Document.open(game.path))
    panel = verdict_says(editor, "cannot be won")
    editor.click(editor.tab("Solver (1)"))
    cause = panel.findings.topLevelItem(0)
    click_row(editor, panel, cause)
    assert editor.workspace.session.selection.names == ("key",)
    click_row(editor, panel, cause.child(1))
    assert editor.workspace.session.selection.names == ("east",)


def test_a_mend_is_taken_with_a_click_and_undone_in_one_step(editor, game):
    game.set(goal="has('gem') and scene() == 'hall'")
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.door("vault", needs="key")
    editor.app.show_document(document := Document.open(game.path))
    panel = verdict_says(editor, "can get stuck")
    editor.wait(lambda: not panel.solver.doing)
    editor.click(editor.tab("Solver (1)"))
    press(editor, panel, "take the mend")
    verdict_says(editor, "cannot get stuck")
    assert editor.scene("vault").entity("key")
    editor.keys("Ctrl+Z")
    assert not document.modified


def test_an_intent_is_added_follows_a_renaming_and_is_removed(editor, game):
    game.set(goal="has('gem')")
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    editor.app.show_document(document := Document.open(game.path))
    panel = verdict_says(editor, "can be won")
    editor.workspace.session.select(editor.scene("vault"), ["gem"])
    editor.click(editor.tab("Solver"))
    press(editor, panel, "Add an intent")
    dialog = panel.findChild(IntentDialog)
    QTest.keyClicks(dialog.need, "key")
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    verdict_says(editor, "An intent is broken")
    editor.refocus()
    rename(document, Symbol("item", "key"), "pass")
    editor.wait(lambda: listed_problems(editor) == ["The gem in Vault can be reached without the pass."])
    press(editor, panel, "Remove this intent")
    assert editor.scene("vault").model.solver is None


def test_the_legend_names_what_opens_each_stage(editor, game):
    game.set(goal="has('gem')", items={"key": {"title": "Iron Key"}})
    game.add("hall", thing("key", "moth", 2.5, 5.5, pickup={"item": "key"}))
    game.door("hall", needs="key")
    editor.app.show_document(Document.open(game.path))
    panel = verdict_says(editor, "can be won")
    legend = editor.window.findChild(StageLegend)
    assert (badges(editor), legend.rows[1][1], legend.isVisible()) == ({"hall": "1", "vault": "2"}, "Iron Key", True)
    editor.click(editor.tab("Solver"))
    editor.click(editor.at(panel.shading))
    assert not legend.isVisible()
