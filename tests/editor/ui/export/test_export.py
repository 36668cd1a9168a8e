import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit

from doorsmith_editor.exchange.exporters.playable import game as playable
from doorsmith_editor.exchange.exporters.playable.targets import HOST
from doorsmith_editor.exchange.exporters.progress import ExportResult
from doorsmith_editor.project.document.document import Document
from support.games import thing


def press(dialog, name):
    button = dialog.findChild(QAbstractButton, name)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def test_json_is_exported_from_the_dialog_and_then_at_every_save(keep, game, tmp_path):
    def answer(dialog):
        press(dialog, "JSON")
        press(dialog, "Export at every save")
        keep.enter_path(tmp_path / "out")(dialog)

    keep.answering(lambda: keep.keys("Ctrl+E"), answer)
    assert game.read("exports.json") == {"json_on_save": "../out"}
    keep.app.show_document(Document.open(game.path))
    keep.keys("Ctrl+Shift+N")
    keep.type("Attic")
    keep.keys("Return", "Ctrl+S")
    assert json.loads((tmp_path / "out/world.json").read_bytes())["scenes"][-1]["name"] == "Attic"


@pytest.mark.skipif(HOST == "windows", reason="Windows is the only choice there")
def test_a_game_for_windows_gets_a_folder_of_its_own_and_the_choice_is_remembered(keep, game, tmp_path, monkeypatch):
    def export_game(project, folder, progress, target):
        exported.append((folder.name, target))
        return ExportResult("a game")

    def choose_windows(dialog):
        assert dialog.folder.name == "game-game"
        QTest.keyClick(dialog.findChild(QComboBox, "System"), Qt.Key.Key_Down)
        assert any("micromamba" in each.text() and each.isVisible() for each in dialog.findChildren(QLabel))
        dialog.accept()

    exported = []
    monkeypatch.setattr(playable, "export_game", export_game)
    for name in ("PATH", "MAMBA_EXE", "CONDA_EXE", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    keep.answering(keep.app.menus.actions["export_game"].trigger, choose_windows)
    keep.answering(lambda: keep.keys("Ctrl+E"), lambda dialog: dialog.accept())
    assert exported == [("game-windows", "windows")] * 2


def test_the_console_names_what_was_left_out_and_the_game_tab_includes_it(keep, game, tmp_path):
    def export():
        keep.answering(lambda: keep.keys("Ctrl+E"), keep.export_banks(tmp_path / "out"))
        return list(json.loads((tmp_path / "out/manifest.json").read_bytes())["assets"])

    game.write("assets/text/credits.txt", "Thanks")
    console = keep.workspace.docks.panel("Console")
    assert export() == []
    assert console.isVisible()
    assert "Left out: 1 file not used and not on the include list: assets/text/credits.txt." in console.toPlainText()
    keep.keys("Ctrl+,")
    keep.click(keep.item(keep.field("sections"), "Include"))
    keep.click(keep.at(keep.field("Include", QLineEdit)))
    keep.keys(*["Down"] * (keep.options("Include").index("assets/text") + 1))
    keep.click(keep.at(keep.field("Add to the include list")))
    assert export() == ["assets/text/credits.txt"]
    keep.click(keep.at(keep.field("Include", QLineEdit)))
    keep.type("assets/*.ogg")
    keep.keys("Return")
    assert keep.project.game.model.include == ("assets/text", "assets/*.ogg")
    keep.click(keep.at(keep.field("Remove assets/text")))
    assert keep.project.game.model.include == ("assets/*.ogg",)


def test_a_picture_whose_name_is_typed_with_no_ending_replaces_no_file_unasked(keep, tmp_path):
    (mine := tmp_path / "map.png").write_text("mine")
    save = keep.app.menus.actions["save_picture"].trigger
    keep.answering(save, keep.enter_path(tmp_path / "map"), keep.confirm)
    assert mine.read_text() == "mine"
    keep.answering(save, keep.enter_path(tmp_path / "plan"))
    assert (tmp_path / "plan.png").read_bytes().startswith(b"\x89PNG")


def test_a_save_stands_when_its_export_fails(keep, game):
    game.write("exports.json", {"json_on_save": "."})
    notices = []
    keep.workspace.session.notified.connect(lambda text, _: notices.append(text))
    keep.keys("Ctrl+Shift+N", "Return", "Ctrl+S")
    assert len(game.read("game.json")["scenes"]) == 3
    assert notices[-1].startswith("Saved, but not exported.")


def test_the_banks_panel_shows_what_is_over_budget_and_a_clicked_banks_textures(editor, game):
    game.image("assets/mural.png", (100, 80))
    game.image("assets/pin.png", (8, 8))
    game.add("vault", *(thing(name, "moth", 2, 2, sprite={"image": f"assets/{name}.png"}) for name in ("mural", "pin")))
    game.set(budget={"texture_size": [128, 64]})
    editor.app.show_document(Document.open(game.path))
    panel = editor.workspace.docks.panel("Banks")
    assert panel.plot is None
    editor.app.menus.actions["banks"].trigger()
    editor.wait(lambda: "Vault" in panel.excess.text())
    assert "128 × 64; the largest are assets/mural.png (8,000), assets/pin.png (64)" in panel.excess.text()
    panel.measure.setFocus()
    editor.keys("Down")
    assert [(bar.value, bar.over) for bar in panel.plot.chart.bars] == [(0, False), (80, True)]
    QTest.qWait(30)
    editor.click(editor.at(panel.plot, panel.plot.point_of(1)))
    assert [each.image for each in panel.sheet.textures] == ["assets/mural.png", "assets/pin.png"]


def test_the_dialog_says_first_that_the_game_cannot_be_won(editor, game, tmp_path):
    def answer(dialog):
        told.append(dialog.findChild(QLabel, "Solver's warning").text())
        editor.export_banks(tmp_path / "out")(dialog)

    told = []
    game.set(goal="has('gem')")
    game.door("hall", when="False")
    editor.app.show_document(Document.open(game.path))
    editor.answering(lambda: editor.keys("Ctrl+E"), answer)
    cause = "The door to Vault in Hall never opens: its condition, False, is never true."
    assert told == [f"The game cannot be won. {cause}"]
    assert (tmp_path / "out/manifest.json").exists()
