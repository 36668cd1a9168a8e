"""Building an adventure's parts with forms."""

from unittest.mock import ANY

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLineEdit,
    QPushButton,
    QToolButton,
)

from support.forms import card, enter, open_game, pick, press, select, stored
from support.games import thing
from support.virtual_gamepad import VirtualGamepad


def test_a_rule_is_built_with_forms_and_each_edit_is_one_undo_step(editor, game):
    open_game(editor, game, "Rules")
    before = stored(editor)
    press(editor, editor.field("add a rule"))
    pick(editor, "add an action", "Items and memory", "Give an item")
    enter(editor, "GiveAction.give", "pearl")
    enter(editor, "GiveAction.count", "2")
    assert stored(editor)["rules"] == [{"uid": ANY, "on": "game.start", "do": [{"give": "pearl", "count": 2}]}]

    focused = QApplication.focusWidget()
    editor.keys("Ctrl+Z")
    assert card(editor, "Give 1 × Pearl").headline.isChecked()
    assert QApplication.focusWidget() is focused
    editor.keys("Ctrl+Y")
    enter(editor, "GiveAction.count", "1")
    assert stored(editor)["rules"][0]["do"] == [{"give": "pearl"}]
    editor.keys(*["Ctrl+Z"] * 5)
    assert stored(editor) == before


def test_an_open_card_follows_its_item_through_moves_and_undo(editor, game):
    game.set(rules=[{"on": "game.start", "do": [{"give": "a"}, {"give": "b"}, {"win": True}]}])
    open_game(editor, game, "Rules")
    press(editor, card(editor, "Give 1 × A").headline)
    press(editor, editor.field("GiveAction.give", QLineEdit))
    editor.type("x")  # not entered yet
    press(editor, card(editor, "Give 1 × A").buttons["down"])
    press(editor, card(editor, "Win").buttons["duplicate"])
    press(editor, card(editor, "Give 1 × Ax").buttons["remove"])
    assert stored(editor)["rules"][0]["do"] == [{"give": "b"}, {"win": True}, {"win": True}]
    editor.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [card(editor, f"Give 1 × {item}").headline.isChecked() for item in ("Ax", "B")] == [True, False]
    assert card(editor, "Give 1 × Ax").y() < card(editor, "Give 1 × B").y()


def test_a_gate_is_linked_by_picking_a_switch_in_another_scene(editor, game):
    game.add("vault", thing("lever", None, 4.5, 4.5, switch={}))
    game.add("hall", thing("gate", None, 4.5, 4.5))
    open_game(editor, game)
    select(editor, "hall", "gate")
    pick(editor, "add component", "Things to use", "Follow")
    combo = editor.field("follow.latch", QComboBox)
    press(editor, combo, QPoint(combo.width() - 8, 10))
    for key in (Qt.Key.Key_End, Qt.Key.Key_Return):
        QTest.keyClick(combo.view(), key)
    assert combo.currentText().endswith(": Lever")
    assert editor.scene("hall").entity("gate").components.follow.latch == "switch:vault/lever"


def test_renaming_a_declared_item_reaches_its_uses_in_one_step(editor, game):
    rule = {"on": "use", "where": "has('pearl') or latch('pearl')", "do": [{"say": "A pearl: {count('pearl')}"}]}
    game.set(items={"pearl": {}, "rope": {}}, rules=[rule])
    game.add("vault", thing("box", None, 4.5, 4.5, chest={"item": "pearl"}))
    open_game(editor, game, "Items")
    before = stored(editor)
    press(editor, card(editor, "pearl").headline)
    enter(editor, "Item name", "rope")
    assert stored(editor) == before
    enter(editor, "Item name", "gem")  # in use, though not declared
    assert stored(editor) == before
    enter(editor, "Item name", "opal")
    assert list(stored(editor)["items"]) == ["opal", "rope"]
    assert stored(editor)["rules"][0]["where"] == "has('opal') or latch('pearl')"
    assert stored(editor)["rules"][0]["do"] == [{"say": "A pearl: {count('opal')}"}]
    assert editor.scene("vault").entity("box").components.chest.item == "opal"
    editor.keys("Ctrl+Z")
    assert stored(editor) == before
    assert editor.scene("vault").entity("box").components.chest.item == "pearl"


def test_an_entity_overrides_only_the_dialogue_fields_that_were_edited(editor, game):
    game.archetype("elder", dialogue={"speaker": "Elder", "pages": [{"label": "again", "goto": "again"}]})
    game.add("hall", thing("ann", "elder", 4.5, 4.5))
    open_game(editor, game)
    select(editor, "hall", "ann")
    press(editor, editor.field("edit dialogue", QPushButton))
    enter(editor, "Page.label", "top")
    own = editor.scene("hall").entity("ann").components
    assert own.stored() == {"dialogue": {"pages": [{"uid": ANY, "label": "top", "goto": "top"}]}}
    press(editor, editor.field("revert edit dialogue", QToolButton))
    assert editor.field("Page.label", QLineEdit).text() == "again"


def test_a_key_is_bound_by_pressing_it_and_play_names_it(editor, game):
    open_game(editor, game, "Keys")
    press(editor, editor.field("InputMap.jump").findChild(QPushButton, "add a key"))
    editor.keys("F5")
    press(editor, editor.field("remove Z"))
    assert editor.workspace.play.game is None
    assert stored(editor)["keys"] == {"jump": ["Space", "K", "F5"]}
    editor.keys("F5")
    assert "Jump: Space, K, F5" in editor.workspace.hint.text()


def test_an_input_action_is_added_bound_and_named_by_play(editor, game, qtbot):
    open_game(editor, game, "Actions")
    press(editor, editor.field("add an action"))
    enter(editor, "InputAction name", "Air Dash")
    enter(editor, "InputAction name", "jump")
    assert list(stored(editor)["actions"]) == ["action"]
    enter(editor, "InputAction name", "dash")
    press(editor, editor.field("add a key"))
    editor.keys("C")
    with VirtualGamepad() as pad:
        press(editor, editor.field("add a button"))
        pad.set(rightshoulder=1)
        qtbot.waitUntil(lambda: "buttons" in stored(editor)["actions"]["dash"])
    assert stored(editor)["actions"] == {"dash": {"keys": ["C"], "buttons": ["RB"]}}
    editor.keys("F5")
    assert "Dash: C" in editor.workspace.hint.text()


def test_play_names_the_keys_of_the_player_s_dash(editor, game):
    game.archetype("runner", body={}, abilities={"dash": {}})
    game.set(player="runner")
    open_game(editor, game)
    editor.keys("F5")
    assert "Dash: Shift, C, L" in editor.workspace.hint.text()


def test_a_variable_can_become_a_switch(editor, game):
    open_game(editor, game, "Variables")
    press(editor, editor.field("add a variable"))
    editor.choose("Variable.value", "Switch")
    assert stored(editor)["variables"]["variable"]["value"] is False


def test_an_icon_is_picked_from_its_sheet(editor, game):
    game.image("assets/sheet.png", (64, 32))
    game.set(items={"pearl": {"icon": {"image": "assets/sheet.png"}}})
    open_game(editor, game, "Items")

    def click_cell(dialog):
        QTest.mouseClick(dialog.sheet, Qt.MouseButton.LeftButton, pos=QPoint(40, 20) * dialog.sheet.zoom)

    button = editor.field("Item.icon").findChild(QPushButton, "pick a cell")
    editor.answering(lambda: press(editor, button), click_cell)
    assert stored(editor)["items"]["pearl"]["icon"]["rect"] == [32, 16, 16, 16]


@pytest.mark.parametrize(("data", "font"), [(b"OTTO and so on", "assets/fonts/my_font.otf"), (b"words", None)])
def test_a_file_is_added_from_disk_if_it_is_what_it_claims(editor, game, tmp_path, data, font):
    (file := tmp_path / "My Font.otf").write_bytes(data)
    open_game(editor, game, "Display")
    editor.answering(lambda: press(editor, editor.field("Display.font", QToolButton)), editor.enter_path(file))
    assert editor.project.game.model.display.font == font
    editor.keys("Ctrl+Z")
    assert not editor.workspace.session.document.modified


def test_a_problem_in_a_rule_opens_that_rule(editor, game):
    game.set("scenes/vault.json", rules=[{"on": "use"}, {"on": "touch", "do": [{"spawn": "ghost"}]}])
    open_game(editor, game)
    editor.wait(lambda: editor.workspace.session.problems)
    editor.click(editor.tab("Problems"))
    editor.click(editor.item(editor.workspace.problems, "ghost"))
    assert [card(editor, f"When {event}").headline.isChecked() for event in ("use", "touch")] == [False, True]


def test_tiles_are_marked_and_unmarked(room):
    room.click(room.tile(0, 0))
    before = room.project.tilesets_by_id()
    chosen = room.workspace.toolbox.state.stamp[0][0].tileset
    press(room, room.field("tile ladder", QCheckBox))
    assert room.project.tilesets_by_id()[chosen].info(0, 0).ladder
    press(room, room.field("tile ladder", QCheckBox))
    assert room.project.tilesets_by_id()[chosen].stored() == before[chosen].stored()


def test_a_new_card_takes_what_is_typed_next(editor, game):
    open_game(editor, game, "Latches")
    press(editor, editor.field("add a latch"))
    editor.type("asked")
    editor.keys("Return")
    assert stored(editor)["latches"] == {"asked": {}}


def test_clips_locks_and_slots_are_picked_from_lists(editor, game):
    game.door("vault", lock="iron")
    game.archetype("bars", follow={"latch": "up"}, sprite={"clips": {"raised": {"frames": [[0, 0]]}}})
    game.add("hall", thing("gate", "bars", 5.5, 5.5))
    open_game(editor, game, "Rules")
    press(editor, editor.field("add a rule"))
    pick(editor, "add an action", "The game", "Save")
    assert editor.options("SaveAction.save") == ["auto", "1", "2", "3"]
    select(editor, "Hall", "east")
    assert editor.options("door.lock") == ["None", "iron"]
    select(editor, "Hall", "gate")
    assert "raised" in editor.options("follow.clip")


def test_one_tick_gives_a_pair_of_doors_the_same_lock(editor, game):
    def lock_of(scene, name):
        door = editor.scene(scene).entity(name).components.door
        return door.needs, door.consumes, door.lock

    game.door("hall", needs="key", consumes=True)
    open_game(editor, game)
    select(editor, "Hall", "east")
    box = editor.field("door.both sides", QCheckBox)
    press(editor, box, QPoint(8, 8))
    assert lock_of("Hall", "east") == lock_of("Vault", "west") == ("key", True, "vault_door")
    assert box.isChecked()
    press(editor, box, QPoint(8, 8))
    assert editor.scene("Vault").entity("west").components.stored() == {"door": {"to": "hall", "at": "east"}}
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert (lock_of("Hall", "east"), lock_of("Vault", "west")) == (("key", True, None), (None, False, None))
    select(editor, "Vault", "west")
    press(editor, editor.field("door.both sides", QCheckBox), QPoint(8, 8))
    assert "First pick the item" in editor.workspace.toast.text()


def test_a_field_beside_a_number_keeps_the_forms_width(editor, game):
    game.set(rules=[{"on": "game.start", "do": [{"give": "a"}]}])
    open_game(editor, game, "Rules")
    press(editor, (give := card(editor, "Give")).headline)
    editor.wait(lambda: editor.field("GiveAction.give").width() > give.width() * 0.6)


def test_the_inspector_still_fits_once_a_field_has_its_revert_and_apply_buttons(editor, game):
    game.archetype("bars", sprite={})
    game.add("hall", thing("gate", "bars", 5.5, 5.5, follow={"latch": "up"}))
    open_game(editor, game)
    select(editor, "Hall", "gate")
    form = editor.field("apply follow.latch").parentWidget()
    assert form.minimumSizeHint().width() <= form.parentWidget().width()


def test_a_scene_with_no_solver_notes_can_be_given_its_first(editor, game):
    open_game(editor, game)
    select(editor, "Hall", None)
    press(editor, editor.field("edit solver", QPushButton))
    press(editor, editor.field("add a fight"))
    assert len(editor.scene("Hall").model.solver.fights) == 1
    press(editor, card(editor, "").buttons["remove"])
    assert "solver" not in editor.scene("Hall").model.stored()


def test_a_component_that_is_added_is_scrolled_into_view(editor, game):
    game.add("hall", thing("foe", "crate", 4.5, 4.5, health={}, attack={}, sprite={}, light={}))
    open_game(editor, game)
    select(editor, "hall", "foe")
    pick(editor, "add component", "Tags and memory", "Keeps")
    editor.wait(lambda: not editor.field("keeps.changes").visibleRegion().isEmpty(), seconds=2)
