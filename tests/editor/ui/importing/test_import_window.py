from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from doorsmith_editor.ui.importing.report import ReportPage
from support.ldtk_files import level, write

MAP = """<map width="4" height="4" tilewidth="16" tileheight="16"><objectgroup name="&lt;b&gt;" mode="add">
<object id="1" type="Shiny" width="16" height="16"/></objectgroup></map>"""


def test_a_dropped_map_is_mapped_reported_and_undone_in_one_step(keep, tmp_path):
    (tmp_path / "field.tmx").write_text(MAP)
    mime, project = QMimeData(), keep.workspace.session.project
    mime.setUrls([QUrl.fromLocalFile(tmp_path / "field.tmx")])

    def drop():
        buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        event = QDropEvent(QPointF(400, 300), Qt.DropAction.CopyAction, mime, *buttons)
        QApplication.sendEvent(keep.window.windowHandle(), event)
        keep.wait(lambda: "field" in project.scenes_by_id())

    def choose(dialog):
        QTest.keyClicks(dialog.findChild(QComboBox, "Shiny"), "K")
        keep.confirm(dialog)

    keep.answering(drop, choose)
    assert project.catalogue().inherited("shiny").pickup.item == "shiny"
    assert "Blend modes were left out of: '<b>'" in keep.window.findChild(ReportPage).text.toPlainText()
    keep.refocus()
    keep.wait(lambda: QApplication.activeWindow() is keep.window and keep.app.menus.actions["undo"].isEnabled())
    keep.keys("Ctrl+Z")
    assert ("field" in project.scenes_by_id(), project.files.unsaved) == (False, {})
    assert not keep.workspace.session.document.modified


def test_in_a_project_made_from_a_world_play_runs_the_whole_game(editor, tmp_path):
    path = write(tmp_path / "ldtk", [], [level("A"), level("B", worldX=32)])

    def create(dialog):
        dialog.folder_field.setText(str(tmp_path / "made"))
        editor.confirm(dialog)

    editor.answering(editor.app.menus.actions["import"].trigger, editor.enter_path(path), editor.confirm, create)
    editor.wait(lambda: editor.window.findChild(QComboBox, "profile").currentText() == "Whole game")
    assert editor.workspace.play.profile == "game"


def test_the_dialog_says_what_a_file_updates_and_the_report_names_removed_scenes(keep, tmp_path):
    def bring(folder, *levels, answer):
        path = write(tmp_path / folder, [], [level(name, worldX=64 * index) for index, name in enumerate(levels)])
        keep.refocus()
        keep.answering(keep.app.menus.actions["import"].trigger, keep.enter_path(path), answer)

    def check_and_choose(shown, keys=""):
        def answer(dialog):
            target = dialog.findChild(QComboBox, "Import as")
            offered.append((target.currentText(), shown))
            QTest.keyClicks(target, keys)
            keep.confirm(dialog)

        return answer

    offered = []
    bring("a", "Hill", "Lake", answer=keep.confirm)
    bring("a", "Hill", answer=check_and_choose("An update of Hill, Lake (from world.ldtk)"))
    assert "no longer has them\n•\tLake" in keep.window.findChild(ReportPage).text.toPlainText()
    bring("b", "Hill", "Cave", answer=check_and_choose("New scenes", keys="A"))
    assert all(shown == wanted for shown, wanted in offered), offered
    assert sorted(scene.model.title for scene in keep.project.scenes.values()) == ["Cave", "Hall", "Hill", "Vault"]
