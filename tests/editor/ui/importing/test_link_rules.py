"""Importing a whole game from the window, and editing its link rules."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QLineEdit, QPushButton, QWidget

from doorsmith_editor.ui.importing.report import ReportPage
from support.driver import LEFT, NO_KEYS
from support.linked_maps import LinkedMaps, thing


@pytest.fixture
def maps(tmp_path):
    maps = LinkedMaps(tmp_path, None)
    warps = (thing(to, "warp", x, 2, dest_map=to, dest_x=3, dest_y=5) for x, to in ((6, "b"), (8, "gone")))
    maps.map("a", *warps, thing("boat", "npc", 2, 6, ferry="c"))
    maps.map("b")
    maps.map("c")
    return maps


def drop(editor, *paths):
    mime = QMimeData()
    mime.setUrls(list(map(QUrl.fromLocalFile, paths)))
    steps = editor.workspace.session.document.history.next_undo
    event = QDropEvent(QPointF(400, 300), Qt.DropAction.CopyAction, mime, LEFT, NO_KEYS)
    QApplication.sendEvent(editor.window.windowHandle(), event)
    editor.wait(lambda: editor.workspace.session.document.history.next_undo is not steps)


def test_rules_show_their_matches_and_the_graph_and_an_added_one_is_used_and_kept(keep, maps):
    def pairs(dialog):
        return dialog.findChild(QWidget, "Preview of the links").accessibleDescription()

    def add_a_rule(dialog):
        pattern = dialog.findChild(QLineEdit, "Rule 1 properties").text()
        assert pattern == "dest_map={map}; dest_x={x}; dest_y={y}"
        assert dialog.findChild(QLabel, "Rule 1 matches").text() == "2 links, 1 to nowhere"
        assert pairs(dialog) == "3 maps, 1 pair joined"
        QTest.mouseClick(dialog.findChild(QPushButton, "add a rule"), LEFT)
        field = dialog.focusWidget()
        QTest.keyClicks(field, "ferry={mop}")
        keep.wait(lambda: "{mop} is none of" in dialog.findChild(QLabel, "About the rules").text())
        assert not dialog.findChild(QPushButton, "Import").isEnabled()
        for _ in "op}":
            QTest.keyClick(field, Qt.Key.Key_Backspace)
        QTest.keyClicks(field, "ap}")
        QTest.keyClicks(dialog.findChild(QComboBox, "Rule 2 opens"), "W")
        keep.wait(lambda: pairs(dialog) == "3 maps, 2 pairs joined")
        keep.confirm(dialog)

    def see_it_again(dialog):
        assert dialog.findChild(QComboBox, "Import as").currentText().startswith("An update of a, b, c")
        assert dialog.findChild(QLineEdit, "Rule 1 properties").text() == "ferry={map}"
        keep.confirm(dialog)

    keep.answering(lambda: drop(keep, *maps.maps.glob("*.tmx")), add_a_rule)
    report = keep.window.findChild(ReportPage).text.toPlainText()
    assert "a, gone: there is no map 'gone'" in report
    assert report.endswith("3 of 3 scenes can be reached from the start, in a.")
    maps.map("gone")
    keep.answering(lambda: drop(keep, maps.maps), see_it_again)
    doors = [each.components.door for each in keep.scene("a").model.entities]
    assert [(door.to, door.on) for door in doors] == [("b", "touch"), ("gone", "touch"), ("c", "use")]
    # One map shows none of the rules, and importing it must not take the others' doors away.
    maps.map("b", thing("rock", "rock", 1, 1))
    keep.answering(lambda: drop(keep, maps.maps / "b.tmx"), keep.confirm)
    assert [each.components.door for each in keep.scene("a").model.entities] == doors
    assert keep.scene("b").entity("rock")


def test_the_file_menu_imports_a_folder_and_one_undo_takes_it_back(keep, maps):
    def start_in_b(dialog):
        QTest.keyClicks(dialog.findChild(QComboBox, "The game starts in"), "b")
        keep.confirm(dialog)

    keep.answering(keep.app.menus.actions["import_folder"].trigger, keep.enter_path(maps.maps), start_in_b)
    assert (keep.project.startup().model.id, len(keep.project.scenes)) == ("b", 5)
    keep.wait(lambda: QApplication.activeWindow() is keep.window and keep.app.menus.actions["undo"].isEnabled())
    keep.keys("Ctrl+Z")
    assert (len(keep.project.scenes), keep.workspace.session.document.modified) == (2, False)


def test_the_welcome_page_imports_a_folder_as_a_new_project(editor, maps, tmp_path):
    def create(dialog):
        dialog.folder_field.setText(str(tmp_path / "made"))
        editor.confirm(dialog)

    card = editor.app.welcome.cards["import_folder"]
    editor.answering(lambda: editor.click(editor.at(card)), editor.enter_path(maps.maps), editor.confirm, create)
    editor.wait(lambda: editor.workspace and len(editor.project.scenes) == 3)
