"""Building an adventure's parts with forms."""

import shutil
from typing import Annotated
from unittest.mock import ANY

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QTextEdit,
    QToolButton,
    QWidget,
)

from doorsmith.model.components.entity import COMPONENTS
from doorsmith.model.logic.actions import one_of
from doorsmith.model.logic.expressions import Expression, ExpressionError
from doorsmith.model.logic.timeline import STEPS
from doorsmith.model.schema.base import Identified, Model, Name, RefersTo
from doorsmith.testing import HeadlessRun
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.forms.fields.basic import ReadOnlyEditor
from doorsmith_editor.ui.forms.fields.cards import ItemCard
from doorsmith_editor.ui.forms.model_editor import ModelEditor
from doorsmith_editor.ui.forms.names.expression_help import completions, mistakes
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.new_items import new_model
from doorsmith_editor.ui.forms.summaries import summary
from support.games import thing
from support.readers import FROZEN


def open_game(editor, game, section=None):
    editor.window.show_document(Document.open(game.path))
    if section:
        editor.keys("Ctrl+,")
        editor.click(editor.item(editor.workspace.tabs.current.list, section))


def select(editor, scene, name):
    editor.workspace.session.open_scene(editor.scene(scene), name)


def press(editor, widget, point=None):
    QApplication.processEvents()
    for area in editor.window.findChildren(QScrollArea):
        if area.isAncestorOf(widget):
            area.ensureWidgetVisible(widget)
    editor.click(editor.at(widget, point))


def pick(editor, button, *path):
    def go(menu):
        for text in path:
            for _ in menu.actions():
                if not (menu.activeAction() and menu.activeAction().text() == text):
                    QTest.keyClick(menu, Qt.Key.Key_Down)
            inner = menu.activeAction().menu()
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = inner

    editor.in_popup(lambda: press(editor, editor.field(button, QPushButton)), go)


def enter(editor, name, text, kind=QLineEdit):
    press(editor, editor.field(name, kind))
    editor.keys("Ctrl+A")
    editor.type(text)
    editor.keys("Return")


def card(editor, text):
    QApplication.processEvents()
    cards = editor.window.findChildren(ItemCard)
    (found,) = [each for each in cards if each.isVisible() and each.headline.summary.startswith(text)]
    return found


def stored(editor):
    return editor.project.game.model.stored()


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
    assert card(editor, "Give 1 × pearl").headline.isChecked()
    assert QApplication.focusWidget() is focused
    editor.keys("Ctrl+Y")
    enter(editor, "GiveAction.count", "1")
    assert stored(editor)["rules"][0]["do"] == [{"give": "pearl"}]
    editor.keys(*["Ctrl+Z"] * 5)
    assert stored(editor) == before


def test_an_open_card_follows_its_item_through_moves_and_undo(editor, game):
    game.set(rules=[{"on": "game.start", "do": [{"give": "a"}, {"give": "b"}, {"win": True}]}])
    open_game(editor, game, "Rules")
    press(editor, card(editor, "Give 1 × a").headline)
    press(editor, editor.field("GiveAction.give", QLineEdit))
    editor.type("x")  # not entered yet
    press(editor, card(editor, "Give 1 × a").buttons["down"])
    press(editor, card(editor, "Win").buttons["duplicate"])
    press(editor, card(editor, "Give 1 × ax").buttons["remove"])
    assert stored(editor)["rules"][0]["do"] == [{"give": "b"}, {"win": True}, {"win": True}]
    editor.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [card(editor, f"Give 1 × {item}").headline.isChecked() for item in ("ax", "b")] == [True, False]
    assert card(editor, "Give 1 × ax").y() < card(editor, "Give 1 × b").y()


def test_an_expression_completes_and_a_malformed_one_is_explained_and_kept(editor, game):
    game.set(items={"pearl": {}}, rules=[{"on": "pickup", "where": "True"}])
    open_game(editor, game, "Rules")
    box = editor.field("Rule.where", QTextEdit)
    assert box.toPlainText() == "True"
    press(editor, box)
    editor.keys("Ctrl+A")
    for typed in ("ha", "pe"):
        editor.type(typed)
        QTest.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Tab)
    assert box.toPlainText() == "has('pearl')"
    editor.type(" + nope")
    editor.refocus()  # off screen, a popup takes the activation with it
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["nope"]
    assert "means nothing" in editor.field("Rule.where", QLabel).text()
    editor.keys("Ctrl+S")
    assert game.read("game.json")["rules"][0]["where"] == "has('pearl') + nope"
    editor.keys("Ctrl+Z")
    assert (box.toPlainText(), box.hasFocus()) == ("True", True)


def test_a_title_takes_an_expression_whose_wrong_type_is_underlined(editor, game):
    game.set(items={"coin": {}})
    open_game(editor, game, "Items")
    box = editor.field("Item.title", QTextEdit)
    press(editor, box)
    editor.type("Coin {'coins' > 3} ")
    editor.refocus()
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["'coins' > 3"]
    assert "did you mean count('coin')?" in editor.field("Item.title", QLabel).text()
    editor.keys("Return")
    assert editor.project.game.model.items["coin"].title == "Coin {'coins' > 3}"


def test_completions_and_warnings_suit_the_place(editor, game):
    game.set(variables={"score": {}}, rules=[{"on": "timer"}])
    open_game(editor, game)
    scope = FieldScope(editor.workspace.session).within(lambda: editor.project.game.model.rules[0])

    def offered(before, in_text=False):
        return [choice.value for choice in completions(scope, before, in_text)[1]]

    assert offered("event.") == ["event.timer"]
    assert offered("scene() == 'va") == ["vault'"]
    assert offered("It's {var('", True) == ["score')"]
    assert offered("It's {{va", True) == []
    text = "You have { var('scor') } points"
    (warning,) = mistakes(scope, text, True)
    assert (text[warning.start : warning.end], warning.is_error) == ("'scor'", False)
    assert "did you mean 'score'" in warning.message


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
    assert combo.currentText().endswith(": lever")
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


def test_a_released_games_save_outlasts_edits_in_the_forms(editor, game, tmp_path):
    frozen = shutil.copytree(FROZEN.with_name("format-1-adventure"), tmp_path / "frozen")
    editor.window.show_document(Document.open(frozen / "project"))
    editor.keys("Ctrl+,")
    editor.click(editor.item(editor.workspace.tabs.current.list, "Rules"))
    press(editor, card(editor, "Say").headline)
    enter(editor, "SayAction.say", "Welcome", QWidget)
    editor.click(editor.item(editor.workspace.tabs.current.list, "Timelines"))
    press(editor, card(editor, "Give 1 × coin").buttons["duplicate"])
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


def test_a_key_is_bound_by_pressing_it_and_play_names_it(editor, game):
    open_game(editor, game, "Keys")
    press(editor, editor.field("InputMap.jump").findChild(QPushButton, "add a key"))
    editor.keys("F5")
    press(editor, editor.field("remove Z"))
    assert editor.workspace.play.game is None
    assert stored(editor)["keys"] == {"jump": ["Space", "K", "F5"]}
    editor.keys("F5")
    assert "Jump: Space, K, F5" in editor.workspace.hint.text()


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


def test_every_step_and_component_has_a_form(keep):
    scope = FieldScope(keep.workspace.session, keep.scene("hall"), has_self=True)
    holder, formless = QWidget(), []
    kind: type[Model]
    for kind in (*STEPS.values(), *COMPONENTS.values()):
        model, form = new_model(scope, kind), ModelEditor(scope, kind)
        form.setParent(holder)
        form.show_value(model)
        formless += [each.objectName() for each in form.findChildren(ReadOnlyEditor)]
        assert summary(scope, model) or kind not in STEPS.values()
    assert formless == ["Sprite.clips"]


class ShakeScreenAction(Identified):
    """Its fields share their names with those of other models, but not their meanings."""

    shake_screen: float
    on: bool
    heal: int
    goto: str | None = None
    channel: Annotated[Name | None, RefersTo("channel")] = None
    beats: tuple[float, ...] = ()


class Cue(Model):
    do: tuple[one_of({"wait": STEPS["wait"], "shake_screen": ShakeScreenAction}, "a step"), ...] = ()


def test_an_action_that_the_forms_have_never_heard_of_is_added_edited_and_summed_up(keep, monkeypatch):
    monkeypatch.setitem(STEPS, "shake_screen", ShakeScreenAction)
    form, values = ModelEditor(FieldScope(keep.workspace.session), Cue), []
    form.edited.connect(values.append)
    form.edited.connect(form.show_value)
    form.show_value(Cue())
    keep.workspace.tabs.show_single(ModelEditor, lambda: form, "cog-outline")

    pick(keep, "add an action", "Shake screen")
    enter(keep, "ShakeScreenAction.shake_screen", "3")
    enter(keep, "ShakeScreenAction.channel", "quakes")
    press(keep, keep.field("add a beat"))

    (action,) = values[-1].do
    assert (action.shake_screen, action.on, action.heal, action.channel, action.beats) == (3, False, 1, "quakes", (1,))
    header = card(keep, "Shake screen 3").headline
    assert header.summary.endswith("heal: 1")
    assert not header.icon().isNull()
    assert keep.field("ShakeScreenAction.on").accessibleName() == "On"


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


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("has('gem", "a quote is not closed"),
        ("has('gem'", "a bracket is not closed"),
        ("count('gem') = 2", "write =="),
        ("has('a') && has('b')", "write and"),
        ("!has('a')", "write and, or, not"),
    ],
)
def test_a_slip_in_an_expression_is_told_in_plain_words(text, advice):
    with pytest.raises(ExpressionError, match=advice):
        Expression(text)


def test_half_a_name_is_not_called_a_mistake_while_completions_are_offered(editor, game):
    open_game(editor, game, "Rules")
    press(editor, editor.field("add a rule"))
    press(editor, editor.field("Rule.where", QTextEdit))
    editor.type("has('ge")
    why = editor.field("Rule.where").findChild(QLabel)
    assert not why.isVisible()
    editor.keys("Escape")
    assert why.isVisible()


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
