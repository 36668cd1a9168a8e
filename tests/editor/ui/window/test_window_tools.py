"""The palette, the keys, the layout, the history, the themes and the game's settings."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QListWidget, QPushButton, QToolButton

from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.editors.game.transition_preview import TransitionPreview
from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.style import theme
from doorsmith_editor.ui.widgets import system_keys
from doorsmith_editor.ui.window.keys_dialog import KeysDialog
from support.driver import Driver

LEFT = Qt.MouseButton.LeftButton


def command(editor, text):
    editor.keys("Ctrl+Shift+P")
    editor.type(text)
    editor.keys("Return")


def reopen(editor, game):
    editor.app.show_document(None)
    editor.app.show_document(Document.open(game.path))
    QApplication.processEvents()


def section(editor, title):
    editor.keys("Ctrl+,")
    editor.click(editor.item(editor.workspace.tabs.current.list, title))


def test_the_palette_goes_to_things_and_runs_actions_from_scattered_letters(keep):
    command(keep, "vlt")
    assert keep.workspace.tabs.canvas.scene is keep.scene("Vault")
    command(keep, "east hall")
    assert keep.workspace.session.selected_in(keep.scene("Hall")) == ("east",)
    keep.keys("Ctrl+Shift+P")
    keep.type("ersr")
    first = keep.app.commands.list.topLevelItem(0)
    assert (first.text(0), first.text(2)) == ("Eraser", "E")
    keep.keys("Return")
    assert keep.workspace.toolbox.state.tool == "eraser"
    command(keep, "hero")
    assert keep.workspace.session.selection.source.model.id == "hero"
    command(keep, "[^\\(")
    assert keep.app.commands.isVisible()
    keep.keys("Esc")
    assert not keep.app.commands.isVisible()


def test_a_key_is_taken_from_another_action_after_a_warning_and_kept_until_reset(keep, tmp_path):
    keep.keys("F1")
    dialog, actions = keep.window.findChild(KeysDialog), keep.app.menus.actions
    QTest.keyClicks(dialog.search, "eraser")
    QTest.keyClick(dialog.capture, Qt.Key.Key_B)
    assert "already the key for “Brush”" in dialog.warning.text()
    QTest.mouseClick(dialog.buttons["Set"], LEFT)
    assert (actions["eraser"].toolTip(), actions["brush"].toolTip()) == ("Eraser (B)", "Brush")
    keep.refocus()
    keep.double_click(keep.node("Hall"))
    keep.keys("B")
    assert keep.workspace.toolbox.state.tool == "eraser"
    later = Driver(Preferences(tmp_path / "preferences", tmp_path), keep.qtbot).app
    keep.qtbot.addWidget(later.window)
    assert later.menus.actions["eraser"].shortcut().toString() == "B"
    QTest.mouseClick(dialog.buttons["Reset all"], LEFT)
    assert (actions["eraser"].toolTip(), actions["brush"].toolTip()) == ("Eraser (E)", "Brush (B)")
    dialog.close()


def test_on_macos_no_action_has_a_key_of_the_systems(themed, qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(system_keys, "IS_MACOS", True)
    app = Driver(Preferences(tmp_path / "preferences", tmp_path), qtbot).app
    qtbot.addWidget(window := app.window)
    keys = [key for action in app.menus.actions.values() for key in action.shortcuts()]
    assert not any(map(system_keys.belongs_to_system, [*keys, system_keys.completion_key()]))
    assert app.menus.actions["history"].shortcut().toString() == "Ctrl+Shift+H"
    app.menus.actions["keys"].trigger()
    dialog = window.findChild(KeysDialog)
    QTest.keyClick(dialog.capture, Qt.Key.Key_H, Qt.KeyboardModifier.ControlModifier)
    assert "is kept for the system" in dialog.warning.text()
    assert not dialog.buttons["Set"].isEnabled()
    dialog.close()


def test_tabs_views_and_docks_come_back_and_the_project_is_not_touched(keep, game):
    def choose(text):
        return lambda menu: QTest.mouseClick(
            menu, LEFT, pos=menu.actionGeometry(next(each for each in menu.actions() if text in each.text())).center()
        )

    def places():
        docks = keep.workspace.docks
        return docks.holding("Problems").objectName(), keep.workspace.dockWidgetArea(docks.by_name["reports"])

    files, usual = game.files(), places()
    section(keep, "HUD")
    command(keep, "vault")
    keep.keys("Ctrl++")
    keep.drag(keep.cell(2, 2), keep.cell(2, 2) + QPoint(40, 30), button=Qt.MouseButton.MiddleButton)
    view = keep.workspace.tabs.canvas.zoom, keep.workspace.tabs.canvas.origin
    keep.click(keep.tab("Problems"))
    button = keep.workspace.docks.by_name["reports"].titleBarWidget().findChildren(QToolButton)[-1]
    keep.in_popup(lambda: keep.click(keep.at(button)), choose("beside Layers"))
    keep.in_popup(lambda: keep.click(keep.at(button)), choose("to the left"))
    reopen(keep, game)
    tabs = keep.workspace.tabs
    assert (tabs.canvas.scene.model.title, tabs.pages[-2].section) == ("Vault", "hud")
    assert (tabs.canvas.zoom, tabs.canvas.origin) == view
    assert places() == ("structure", Qt.DockWidgetArea.LeftDockWidgetArea)
    command(keep, "reset layout")
    assert (places(), game.files()) == (usual, files)
    (game.path / "scenes/vault.json").unlink()
    reopen(keep, game)
    assert keep.workspace.tabs.current is keep.workspace.tabs.graph


def test_damaged_preferences_give_the_usual_window(themed, qtbot, game, tmp_path):
    (tmp_path / "editor.ini").write_text('[General]\ntheme=pink\nkeys="{\\"save\\": 3}"\n')
    preferences = Preferences(tmp_path, tmp_path)
    preferences.set_layout(game.path, '{"tabs": 1}')
    app = Driver(preferences, qtbot).app
    qtbot.addWidget(app.window)
    app.show_document(Document.open(game.path))
    assert app.menus.actions["save"].shortcut().toString() == "Ctrl+S"
    assert app.workspace.tabs.current is app.workspace.tabs.graph


def test_the_history_marks_the_saved_step_and_goes_to_any(keep):
    keep.fill_in("name", "One")
    keep.keys("Ctrl+S")
    keep.fill_in("name", "Two")
    keep.fill_in("name", "Three")
    keep.keys("Ctrl+H")
    panel = keep.workspace.history
    assert ["saved" in panel.item(row).text() for row in range(panel.count())] == [False, True, False, False]
    for row, name in ((0, "Keep"), (3, "Three"), (1, "One")):
        keep.click(keep.at(panel.viewport(), panel.visualItemRect(panel.item(row)).center()))
        assert (keep.project.game.model.name, keep.window.isWindowModified()) == (name, row != 1)


@pytest.fixture
def dark_afterwards(qapp):
    yield
    theme.apply_theme(qapp, "dark")


def test_a_new_theme_recolours_the_window_and_its_icons(dark_afterwards, keep, tmp_path):
    def lightness():
        icon = keep.app.menus.actions["stop"].icon().pixmap(32).toImage().pixelColor(16, 16)
        return keep.workspace.scenes.grab().toImage().pixelColor(100, 110).lightness(), icon.lightness()

    panel, icon = lightness()
    assert panel < 80 < 180 < icon
    command(keep, "light theme")
    panel, icon = lightness()
    assert icon < 80 < 180 < panel
    assert Preferences(tmp_path / "preferences", tmp_path).theme == "light"


def test_scenes_are_reordered_and_made_drafts_in_one_step_each(keep):
    def order():
        return [scene.model.title for scene in keep.project.registered()]

    section(keep, "Scenes")
    keep.click(keep.item(keep.field("registered scenes", QListWidget), "Vault"))
    buttons = keep.workspace.tabs.current.findChildren(QToolButton)
    keep.click(keep.at(next(each for each in buttons if each.toolTip() == "Move up")))
    assert order() == ["Vault", "Hall"]
    keep.click(keep.at(keep.field("make a draft", QPushButton)))
    assert order() == ["Hall"]
    keep.click(keep.at(keep.field("add to the game", QPushButton)))
    assert order() == ["Hall", "Vault"]
    keep.choose("startup scene", "Vault")
    assert (order(), keep.workspace.session.document.history.position) == (["Vault", "Hall"], 4)


def test_own_limits_start_from_the_chosen_budget(keep):
    section(keep, "Budget")
    keep.choose("budget", keep.options("budget")[1])
    assert keep.project.game.model.budget == "psx"
    keep.choose("budget", "My own limits")
    assert keep.project.game.model.budget.banks == 16


def test_the_preview_plays_the_games_transition(editor, game):
    game.set(transition={"fade_out_ms": 30, "overlay_ms": 10_000})
    editor.app.show_document(Document.open(game.path))
    section(editor, "Transition")
    preview = editor.window.findChild(TransitionPreview)
    editor.wait(lambda: preview.transition.overlay)
    assert preview.transition.destination == "Vault"
    assert preview.grab().toImage().pixelColor(100, 30).name() == "#000000"


def test_what_play_plays_comes_back_with_the_project(keep, game):
    keep.choose("profile", "Whole game")
    reopen(keep, game)
    assert keep.field("profile", QComboBox).currentText() == "Whole game"


def test_the_profiler_is_given_room_for_its_table(keep):
    keep.click(keep.tab("Profiler"))
    assert keep.field("systems").height() > 150
