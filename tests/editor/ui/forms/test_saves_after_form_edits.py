"""Players' saves still load after edits made in the forms."""

import shutil

from PySide6.QtWidgets import (
    QPushButton,
    QWidget,
)

from doorsmith.testing import HeadlessRun
from doorsmith_editor.project.document.document import Document
from support.forms import card, enter, open_game, press, select, stored
from support.games import thing
from support.readers import FROZEN


def test_a_released_games_save_outlasts_edits_in_the_forms(editor, game, tmp_path):
    frozen = shutil.copytree(FROZEN.with_name("format-1-adventure"), tmp_path / "frozen")
    editor.app.show_document(Document.open(frozen / "project"))
    editor.keys("Ctrl+,")
    editor.click(editor.item(editor.workspace.tabs.current.list, "Rules"))
    press(editor, card(editor, "Say").headline)
    enter(editor, "SayAction.say", "Welcome", QWidget)
    editor.click(editor.item(editor.workspace.tabs.current.list, "Timelines"))
    press(editor, card(editor, "Give 1 × Coin").buttons["duplicate"])
    press(editor, card(editor, "Wait").buttons["up"])
    editor.keys("Ctrl+S")
    assert stored(editor)["rules"][0]["do"][0] == {"say": "Welcome"}
    assert len({step["uid"] for step in stored(editor)["timelines"]["gifts"]["steps"]}) == 4
    with HeadlessRun(frozen / "project", saves=frozen / "saves") as run:
        run.tour("load 1", "wait 240", "use west")
        assert [run.game.count(item) for item in ("badge", "coin", "map")] == [1, 2, 1]


def test_a_renamed_brain_state_goes_on_in_a_save(editor, game, tmp_path):
    first = {"name": "gift", "do": [{"give": "coin"}], "changes": [{"to": "rest"}]}
    game.add("hall", thing("elf", "moth", 6.5, 1.5, brain={"states": [first, {"name": "rest"}]}))
    with HeadlessRun(game.path, saves=tmp_path / "saves") as run:
        run.tour("wait 5", "save 1")
    open_game(editor, game)
    select(editor, "hall", "elf")
    press(editor, editor.field("edit brain", QPushButton))
    press(editor, card(editor, "rest").headline)
    enter(editor, "State.name", "sleep")
    editor.keys("Ctrl+S")
    assert editor.scene("hall").entity("elf").components.brain.states[1].name == "sleep"
    with HeadlessRun(game.path, saves=tmp_path / "saves") as run:
        run.tour("load 1", "wait 30", "expect count('coin') == 1")
