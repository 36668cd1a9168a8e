import json

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from doorsmith_editor.exchange.export.playable.players import system_name
from doorsmith_editor.project.document import Document
from support.games import thing


def press(dialog, name):
    button = dialog.findChild(QAbstractButton, name)
    QTest.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def test_json_is_exported_from_the_dialog_and_then_at_every_save(keep, game, tmp_path):
    def answer(dialog):
        assert any(system_name() in each.text() for each in dialog.findChildren(QLabel))
        press(dialog, "JSON")
        press(dialog, "Export at every save")
        keep.enter_path(tmp_path / "out")(dialog)

    keep.answering(lambda: keep.keys("Ctrl+E"), answer)
    assert game.read("exports.json") == {"json_on_save": "../out"}
    keep.window.show_document(Document.open(game.path))
    keep.keys("Ctrl+Shift+N")
    keep.type("Attic")
    keep.keys("Return", "Ctrl+S")
    assert json.loads((tmp_path / "out/world.json").read_bytes())["scenes"][-1]["name"] == "Attic"


def test_a_save_stands_when_its_export_fails(keep, game):
    game.write("exports.json", {"json_on_save": "."})
    notices = []
    keep.space.session.noticed.connect(lambda text, _: notices.append(text))
    keep.keys("Ctrl+Shift+N", "Return", "Ctrl+S")
    assert len(game.read("game.json")["scenes"]) == 3
    assert notices[-1].startswith("Saved, but not exported.")


def test_the_banks_panel_shows_what_is_over_budget_and_a_clicked_banks_textures(editor, game):
    game.image("assets/mural.png", (100, 80))
    game.image("assets/pin.png", (8, 8))
    game.add("vault", *(thing(name, "moth", 2, 2, sprite={"image": f"assets/{name}.png"}) for name in ("mural", "pin")))
    game.set(budget={"texture_size": [128, 64]})
    editor.window.show_document(Document.open(game.path))
    panel = editor.space.docks.panels["Banks"]
    assert panel.plot is None
    editor.window.menus.actions["banks"].trigger()
    editor.wait(lambda: "Vault" in panel.excess.text())
    assert "128 × 64; the largest are assets/mural.png (8,000), assets/pin.png (64)" in panel.excess.text()
    panel.measure.setFocus()
    editor.keys("Down")
    assert [(bar.value, bar.over) for bar in panel.plot.chart.bars] == [(0, False), (80, True)]
    QTest.qWait(30)
    editor.click(editor.at(panel.plot, panel.plot.point_of(1)))
    assert [each.image for each in panel.sheet.textures] == ["assets/mural.png", "assets/pin.png"]
