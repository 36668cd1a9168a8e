import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QPushButton

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.storage.journal import AbandonedJournal
from doorsmith_editor.ui.safety.crash_handler import exceptions_logged
from doorsmith_editor.ui.state.preferences import Preferences
from support.driver import Driver
from support.games import Folder


def paint_a_wall(editor, x=5, y=5):
    editor.double_click(editor.node("Hall"))
    editor.keys("W")
    editor.click(editor.cell(x, y))


def answer(editor, caption):
    def button():
        return next((each for each in editor.app.banners.findChildren(QPushButton, caption) if each.isVisible()), None)

    editor.wait(button)
    editor.qtbot.wait(20)
    editor.click(editor.at(button()))


def test_after_a_crash_the_welcome_page_offers_the_edits_back_unsaved(keep, game, tmp_path):
    before, shelf = game.files(), tmp_path / "preferences/recovery"
    paint_a_wall(keep)
    keep.wait(lambda: any(map(AbandonedJournal.read, shelf.glob("*/*"))))
    (journal,) = (path.parent for path in shelf.glob("*/*/index.json"))
    shutil.copytree(journal, journal.with_name("crashed"))  # as a crash leaves it: with no lock
    keep.app.show_document(None)
    answer(keep, "Open it")
    answer(keep, "Restore")
    assert keep.scene("Hall").walls[5, 5]
    assert (keep.workspace.session.document.modified, game.files()) == (True, before)
    keep.keys("Ctrl+S")
    keep.app.show_document(None)
    assert list(shelf.glob("*/*")) == []


@pytest.mark.parametrize(("old_id", "new_id"), [("keep", "other"), (..., "other"), (..., ...)])
def test_a_new_project_at_the_same_path_is_not_offered_the_old_ones_edits(editor, game, tmp_path, old_id, new_id):
    shelf = tmp_path / "preferences/recovery"
    game.set(id=old_id)
    editor.app.show_document(Document.open(game.path))
    paint_a_wall(editor)
    editor.wait(lambda: any(map(AbandonedJournal.read, shelf.glob("*/*"))))
    (journal,) = (path.parent for path in shelf.glob("*/*/index.json"))
    shutil.copytree(journal, journal.with_name("crashed"))
    old = game.path.rename(tmp_path / "old")
    Folder(game.path).set(id=new_id)
    for document in (None, Document.open(game.path)):
        editor.app.show_document(document)
        editor.qtbot.wait(50)
        assert not any(each.isVisible() for each in editor.app.banners.findChildren(QPushButton))
    editor.app.show_document(None)
    shutil.rmtree(game.path)
    editor.app.show_document(Document.open(old.rename(game.path)))
    answer(editor, "Restore")
    assert editor.scene("Hall").walls[5, 5]


def test_changes_on_disk_are_taken_in_and_a_broken_file_is_left_alone(keep, game):
    keep.double_click(keep.node("Hall"))
    game.set("hall", name="Great hall")
    game.scene("attic")
    game.set(name="Pulled")
    broken = game.write("scenes/vault.json", "<<<<<<< HEAD\n")
    keep.wait(lambda: keep.project.game.model.name == "Pulled")
    assert (keep.workspace.tabs.canvas.scene.model.title, keep.scene("attic").model.id) == ("Great hall", "attic")
    assert not keep.workspace.session.document.modified
    keep.wait(lambda: any("conflict marker" in problem.message for problem in keep.workspace.session.problems))
    keep.keys("Ctrl+S")
    assert broken.read_text() == "<<<<<<< HEAD\n"


def test_a_repainted_image_shows_at_once(editor, game):
    game.image("assets/box.png", (16, 16), "#ff0000")
    game.archetype("crate", sprite={"image": "assets/box.png"})
    editor.app.show_document(Document.open(game.path))
    assert editor.workspace.session.art_cache.images.get("assets/box.png").pixelColor(0, 0).name() == "#ff0000"
    game.image("assets/box.png", (16, 16), "#0000ff")
    editor.wait(
        lambda: editor.workspace.session.art_cache.images.get("assets/box.png").pixelColor(0, 0).name() == "#0000ff"
    )


@pytest.mark.parametrize(
    ("choice", "name", "wall"),
    [("Merge both", "Theirs", "#"), ("Keep mine", "Hall", "#"), ("Take the disk's", "Theirs", ".")],
)
def test_the_person_chooses_where_both_have_changed_a_file(keep, game, choice, name, wall):
    paint_a_wall(keep)
    game.set("hall", name="Theirs")
    answer(keep, choice)
    keep.keys("Ctrl+S")
    saved = game.read("scenes/hall.json")
    assert (saved["name"], saved["walls"][5][5]) == (name, wall)


def test_a_second_editor_on_the_project_is_warned(keep, game, tmp_path):
    second = Driver(Preferences(tmp_path / "preferences", tmp_path / "projects"), keep.qtbot).app
    second.show_document(Document.open(game.path))
    keep.wait(lambda: any("another Doorsmith" in each.text() for each in second.banners.findChildren(QLabel)))
    second.show_document(None)
    second.window.deleteLater()


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_a_notice_and_a_log_and_work_goes_on(keep, tmp_path):
    keep.workspace.session.selection_changed.connect(lambda: 1 / 0, Qt.ConnectionType.SingleShotConnection)
    with exceptions_logged(tmp_path / "editor.log", keep.app.recover_from_error):
        paint_a_wall(keep)
    assert "ZeroDivisionError" in keep.workspace.toast.text()
    assert "1 / 0" in (tmp_path / "editor.log").read_text()
    assert keep.scene("Hall").walls[5, 5]


def test_the_first_play_of_someone_elses_scripts_asks_first(editor, game, tmp_path):
    game.write("scripts/any.py", "")
    editor.app.show_document(Document.open(shutil.copytree(game.path, tmp_path / "theirs")))
    editor.answering(lambda: editor.keys("F5"), editor.confirm)
    assert editor.workspace.play.game is None

    def trust(dialog):
        QTest.mouseClick(next(each for each in dialog.buttons() if "Trust" in each.text()), Qt.MouseButton.LeftButton)

    editor.answering(lambda: editor.keys("F5"), trust)
    editor.keys("F8", "F5")
    assert editor.workspace.play.game
    editor.keys("F8")
    game.set(id="another")
    editor.app.show_document(Document.open(shutil.copytree(game.path, tmp_path / "theirs", dirs_exist_ok=True)))
    editor.answering(lambda: editor.keys("F5"), editor.confirm)
    assert editor.workspace.play.game is None


def test_a_broken_scene_is_a_node_with_its_cause_and_saving_leaves_it_and_what_is_missing_alone(editor, game):
    game.add(
        "hall", {"id": "ghost", "archetype": "gone", "pos": [2.5, 2.5], "components": {"sprite": {"image": "no.png"}}}
    )
    broken = game.write("scenes/vault.json", '{"id": "vault",\n"sise": [1, 1]}')
    entities, before = game.read("scenes/hall.json")["entities"], broken.read_bytes()
    editor.app.show_document(Document.open(game.path))
    ((_, problem),) = editor.workspace.tabs.graph.diagram.unreadable
    assert (problem.where, problem.message) == ("line 2, sise", "unknown key 'sise'; did you mean 'size'?")
    paint_a_wall(editor)
    editor.keys("Ctrl+S")
    saved = game.read("scenes/hall.json")
    assert (saved["walls"][5][5], saved["entities"], broken.read_bytes()) == ("#", entities, before)
    game.scene("vault")
    editor.wait(
        lambda: "scenes/vault.json" in editor.project.scenes and not editor.workspace.tabs.graph.diagram.unreadable
    )
