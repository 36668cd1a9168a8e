from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QMessageBox, QToolButton

from doorsmith_editor.project.document.document import Document
from doorsmith_resources import FOLDER
from support.games import contents

Button = QMessageBox.StandardButton


def pressing(button):
    return lambda box: QTest.mouseClick(box.button(button), Qt.MouseButton.LeftButton)


def test_the_sample_opens_as_a_copy_and_is_then_a_recent_project(editor, tmp_path):
    shipped = contents(FOLDER / "templates")
    editor.click(editor.at(editor.app.welcome.cards["sample"]))
    editor.fill_in("name", "Mine")
    editor.keys("Ctrl+S")
    assert contents(FOLDER / "templates") == shipped
    editor.app.menus.actions["close"].trigger()
    recents = editor.app.welcome.recents
    editor.click(editor.item(recents, recents.item(0).text()))
    assert (editor.project.files.root, editor.project.game.model.name) == (tmp_path / "projects/sample", "Mine")


@pytest.mark.slow
def test_the_metroidvania_opens_as_a_copy(editor, tmp_path):
    editor.click(editor.at(editor.app.welcome.cards["metroidvania"]))
    project = editor.project
    assert (project.files.root, project.game.model.name) == (tmp_path / "projects/metroidvania", "The Morning Bell")


def test_a_new_project_can_start_as_a_sample_with_its_own_name(editor, tmp_path):
    def choose_the_last(dialog):
        QTest.keyClick(dialog.findChild(QComboBox), Qt.Key.Key_End)
        editor.enter_path(tmp_path / "mine")(dialog)

    editor.answering(lambda: editor.keys("Ctrl+N"), choose_the_last)
    assert (editor.project.game.model.name, editor.project.game.model.player) == ("My game", "pip")


def test_a_malformed_project_is_explained_on_the_welcome_page(editor, game):
    game.write("game.json", '{\n"name": }')
    editor.answering(lambda: editor.keys("Ctrl+O"), editor.enter_path(game.path / "game.json"))
    assert editor.workspace is None
    assert "game.json: line 2, column 9" in editor.app.welcome.toast.text()


def test_a_new_project_will_not_go_into_a_folder_that_is_in_use(editor, game):
    before = game.files()

    def read_and_cancel(dialog):
        assert any("not empty" in label.text() for label in dialog.findChildren(QLabel))
        QTest.keyClick(dialog, Qt.Key.Key_Escape)

    editor.answering(lambda: editor.keys("Ctrl+N"), editor.enter_path(game.path), read_and_cancel)
    assert game.files() == before


@pytest.mark.parametrize(
    ("button", "stays_open", "name"),
    [(Button.Cancel, True, "Keep"), (Button.Discard, False, "Keep"), (Button.Save, False, "Tower")],
)
def test_closing_with_unsaved_edits_asks_first(keep, game, button, stays_open, name):
    keep.fill_in("name", "Tower")
    keep.answering(lambda: keep.keys("Ctrl+Q"), pressing(button))
    assert (keep.window.isVisible(), game.read("game.json")["name"]) == (stays_open, name)


def test_save_includes_a_field_that_is_still_being_typed_in(keep, game):
    keep.click(keep.at(keep.field("name", QLineEdit)))
    keep.keys("End")
    keep.type("sake")
    keep.keys("Ctrl+S")
    assert game.read("game.json")["name"] == "Keepsake"


@pytest.mark.parametrize(("button", "name"), [("Cancel", "Theirs"), ("Overwrite", "Mine")])
def test_save_asks_before_replacing_a_file_that_changed_on_disk(keep, game, button, name):
    def answer(box):
        assert "game.json" in box.text()
        QTest.mouseClick(next(each for each in box.buttons() if button in each.text()), Qt.MouseButton.LeftButton)

    keep.fill_in("name", "Mine")
    game.set(name="Theirs")
    keep.answering(lambda: keep.keys("Ctrl+S"), answer)
    assert (game.read("game.json")["name"], keep.window.isWindowModified()) == (name, button == "Cancel")


def test_a_failed_save_keeps_the_edits_and_the_window(keep, game):
    keep.fill_in("name", "Tower")
    (game.path / "game.json").unlink()
    (game.path / "game.json").mkdir()
    keep.answering(lambda: keep.keys("Ctrl+Q"), pressing(Button.Save))
    assert keep.window.isVisible()
    assert keep.window.isWindowModified()
    assert "Not saved" in keep.workspace.toast.text()


def test_moving_a_node_is_stored_and_undone(keep, game):
    before = keep.node("Vault")
    keep.drag(before, before + QPoint(0, 200))
    assert keep.node("Vault").y() > before.y() + 150
    keep.keys("Ctrl+S")
    assert "node" in game.read("scenes/vault.json")["editor"]
    keep.keys("Ctrl+Z")
    assert (keep.node("Vault") - before).manhattanLength() <= 1


def test_a_node_shows_its_scene_and_follows_edits(editor, game):
    game.set("vault", background="#ff0000")
    editor.app.show_document(Document.open(game.path))

    def colour():
        return editor.window.grab().toImage().pixelColor(editor.node("Vault")).name()

    editor.wait(lambda: colour() == "#ff0000")
    editor.click(editor.node("Vault"))
    editor.fill_in("background", "#0000ff")
    editor.wait(lambda: colour() == "#0000ff")


def test_a_colour_is_picked_from_its_swatch(keep):
    def choose_teal(dialog):
        dialog.setCurrentColor("#008080")
        QTest.keyClick(dialog, Qt.Key.Key_Return)

    keep.click(keep.node("Vault"))
    swatch = keep.at(keep.field("ambient", QToolButton))
    keep.answering(lambda: keep.click(swatch), choose_teal)
    assert keep.scene("Vault").model.ambient == "#008080"


def test_deleting_a_scene_closes_its_tab_and_takes_the_doors_to_it(keep):
    keep.double_click(keep.node("Vault"))
    keep.answering(lambda: keep.keys("Ctrl+G", "Del"), keep.confirm)
    assert (len(keep.workspace.tabs.pages), keep.scene("Hall").model.entities) == (1, ())
    keep.keys("Ctrl+Z")
    assert len(keep.workspace.tabs.graph.diagram.edges) == 2


def test_pause_holds_the_game_and_tool_keys_do_not_fire_in_play(keep):
    keep.double_click(keep.node("Hall"))
    keep.keys("F6")
    keep.hold_until(Qt.Key.Key_W, lambda: keep.run.context.player.position.y < 3)
    assert not keep.workspace.toolbox.state.on_walls
    keep.keys("F7")
    tick = keep.run.context.state.tick
    keep.qtbot.wait(80)
    assert keep.run.context.state.tick == tick


def test_changing_tabs_while_typing_a_name_enters_it_and_selects_the_new_tab(keep):
    keep.workspace.session.open_scene(keep.scene("Vault"))
    keep.workspace.session.open_scene(keep.scene("Hall"), "east")
    keep.click(keep.at(keep.field("id", QLineEdit)))
    keep.keys("End")
    keep.type("s")
    keep.click(keep.tab("Vault"))
    assert keep.scene("Hall").entity("door_to_vaults")
    assert keep.workspace.session.selection.source is keep.workspace.session.scene is keep.scene("Vault")


def test_no_other_scene_is_marked_as_the_start_when_the_startup_scene_is_broken(editor, game):
    game.write("scenes/hall.json", "{")
    editor.app.show_document(Document.open(game.path))
    assert editor.workspace.tabs.graph.diagram.startup is None
    assert "Startup" not in editor.workspace.scenes.item(0).toolTip()


def test_the_import_dialog_opens_where_the_last_map_was(keep, tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/broken.tmx").write_text("<map")

    def check_and_cancel(dialog):
        assert Path(dialog.directory().path()) == tmp_path / "maps"
        dialog.reject()

    keep.answering(lambda: keep.keys("Ctrl+I"), keep.enter_path(tmp_path / "maps/broken.tmx"))
    assert "broken.tmx: line 1" in keep.workspace.toast.text()
    keep.answering(lambda: keep.keys("Ctrl+I"), check_and_cancel)


def test_play_clears_a_notice_that_would_cover_the_games_own(keep):
    keep.drag(keep.node("Hall"), keep.node("Vault"))
    assert keep.workspace.toast.isVisible()
    keep.keys("F6")
    assert not keep.workspace.toast.isVisible()
