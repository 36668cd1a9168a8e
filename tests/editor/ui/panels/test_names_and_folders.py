"""Names in place of ids, and folders, in the window."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QLineEdit

from doorsmith.model.components.shop import Article, Offer
from doorsmith.model.logic.actions import GiveAction
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits.scene_edits import name_scene
from doorsmith_editor.ui.forms.names.choices import choices
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.forms.summaries import summary
from doorsmith_editor.ui.panels.archetypes import ArchetypePalette
from doorsmith_editor.ui.panels.entity_tree import EntityTree
from doorsmith_editor.ui.panels.problems import ProblemsPanel
from support.games import thing


@pytest.fixture
def town(editor, game):
    door = thing("to_vault_pbgx", "door", 9.5, 3.5, "west", door={"to": "vault", "at": "to_hall_x7k2"})
    rule = {"on": "scene.entered", "where": "alive('moth_fjt5')", "do": [{"heal": "moth_fjt5"}]}
    game.scene("hall", [door, thing("moth_fjt5", "moth", 5.5, 5.5)], rules=[rule])
    back = thing("to_hall_x7k2", "door", 1.5, 3.5, "east", door={"to": "hall", "at": "to_vault_pbgx"})
    game.scene("vault", [back, thing("moth_q2mm", "moth", 6.5, 5.5, pickup={"item": "gem"})])
    game.write("tours/walk.tour", "use to_vault_pbgx\nuse to_hall_x7k2\n")
    game.set(editor={"loadouts": {"rich": {"items": {"gem": 3}, "latches": {"scene:vault": True}}}})
    editor.app.show_document(Document.open(game.path))
    return editor


def select(editor, x, y):
    editor.double_click(editor.item(editor.workspace.scenes, "Hall"))
    editor.keys("S")
    editor.click(editor.cell(x, y))


def find(editor, text):
    editor.keys("Ctrl+Shift+P")
    editor.type(text)
    editor.keys("Return")


def shown(view):
    return [item.text() for item in map(view.item, range(view.count())) if not item.isHidden()]


def test_the_inspector_its_pickers_and_the_list_show_names(town):
    select(town, 9, 3)
    assert town.field("id", QLineEdit).text() == "Door to Vault"
    assert town.field("door.at", QComboBox).currentText() == "Door to Hall"
    town.choose("door.at", "Gem")
    assert town.scene("hall").entity("to_vault_pbgx").components.door.at == "moth_q2mm"
    find(town, "Entities panel")
    assert [row.title for row in town.window.findChild(EntityTree).rows.rows] == ["start", "Door to Vault", "Moth"]


def test_names_with_no_title_are_shown_in_words_and_stored_as_they_were(editor, game):
    game.set(latches={"bell_rung": {}, "gate_up": {}, "Gate_up": {}}, goal="latch('bell_rung')")
    game.scene("vault", places={"back_stairs": [2.5, 2.5]}, spawn="back_stairs")
    game.add("hall", thing("gate", "door", 5.5, 5.5, door={"to": "vault", "at": "back_stairs", "needs": "iron_key"}))
    editor.app.show_document(Document.open(game.path))
    latches = {each.value: each.text for each in choices(FieldScope(editor.workspace.session), "latch")}
    assert latches == {"bell_rung": "Bell rung", "gate_up": "gate_up", "Gate_up": "Gate_up"}
    select(editor, 5, 5)
    assert editor.field("door.at", QComboBox).currentText() == "Back stairs  (place)"
    assert editor.field("door.needs", QComboBox).currentText() == "Iron key"
    editor.fill_in("door.needs", "Iron key")
    assert not editor.workspace.session.document.modified


def test_items_go_by_their_titles_and_are_stored_by_their_ids(editor, game):
    titles = {"key": "Small key", "red": "Orb", "blue": "Orb", "purse": "{count('key')} keys"}
    game.set(items={name: {"title": title} for name, title in titles.items()})
    game.add("hall", thing("gate", "door", 5.5, 5.5, door={"to": "vault", "needs": "key"}))
    editor.app.show_document(Document.open(game.path))
    select(editor, 5, 5)
    assert editor.field("door.needs", QComboBox).currentText() == "Small key"
    assert {"Orb (red)", "Orb (blue)", "Purse"} < set(editor.options("door.needs"))
    for typed, stored in (("Orb (blue)", "blue"), ("Small key", "key"), ("red", "red"), ("wand", "wand")):
        editor.fill_in("door.needs", typed)
        assert editor.scene("hall").entity("gate").components.door.needs == stored
    scope = FieldScope(editor.workspace.session)
    cards = [Article(item="key"), Article(item="key", title="Bargain"), Article(), Offer(item="key")]
    heads = [summary(scope, each).split("  ·")[0] for each in cards]
    assert heads == [
        "Small key",
        "Bargain",
        "Nothing yet",
        "Small key",
    ]
    assert summary(scope, GiveAction(give="key")) == "Give 1 × Small key"


def test_a_typed_name_shows_everywhere_and_is_one_undo_step(town):
    select(town, 5, 5)
    hall = town.scene("hall")
    before = hall.model
    town.fill_in("id", "Old Tom")
    assert (hall.entity("old_tom").editor.name, hall.model.rules[0].where) == ("Old Tom", "alive('old_tom')")
    assert summary(FieldScope(town.workspace.session, hall), hall.model.rules[0]).count("Old Tom") == 2
    assert [each for each in town.window.findChildren(QLabel) if each.isVisible() and each.text() == "Old Tom"]
    town.fill_in("id", " ")
    assert (town.field("id", QLineEdit).text(), hall.entity("old_tom").editor) == ("Old tom", None)
    town.click(town.cell(3, 6))
    town.keys("Ctrl+Z")
    find(town, "old tom")
    assert town.workspace.session.selected_in(hall) == ("old_tom",)
    town.keys("Ctrl+Z")
    assert hall.model == before


def test_problems_name_the_entity(town):
    select(town, 9, 3)
    town.choose("facing", "East")
    find(town, "Problems panel")
    problems = town.window.findChild(ProblemsPanel)
    town.wait(problems.topLevelItemCount)
    assert "Hall › Door to Vault" in [problems.topLevelItem(row).text(1) for row in range(problems.topLevelItemCount())]


def test_a_name_outlasts_the_shuffle_mark(town):
    town.double_click(town.item(town.workspace.scenes, "Vault"))
    town.keys("S")
    town.click(town.cell(6, 5))
    town.fill_in("id", "First prize")
    for on in (True, False):
        town.scroll_to(box := town.field("shuffle", QCheckBox))
        town.click(town.at(box, QPoint(8, box.height() // 2)))
        notes = town.scene("vault").entity("first_prize").editor
        assert (notes.name, notes.shuffle) == ("First prize", on)


def test_play_goes_on_in_a_scene_that_is_renamed(town):
    town.click(town.item(town.workspace.scenes, "Hall"))
    town.keys("F6")
    town.wait(lambda: town.run and town.run.context.scene_id == "hall")
    name_scene(town.workspace.session.document, town.scene("hall"), "Porch")
    town.wait(lambda: town.run.context.scene_id == "porch")
    town.workspace.play.restart()
    town.wait(lambda: town.run.context.scene_id == "porch")


def test_a_tours_caption_names_its_doors(town):
    play = town.workspace.play
    play.show_tour(town.project.files.read("tours/walk.tour").decode(), "walk")
    for caption in ("walk, line 1: use Door to Vault", "walk, line 2: use Door to Hall"):
        town.wait(lambda caption=caption: play.driver and play.driver.caption == caption)


def test_a_duplicate_that_is_renamed_gets_the_id_and_the_file_of_its_name(town, game):
    town.click(town.item(town.workspace.scenes, "Hall"))
    town.fill_in("folder", "Town")
    town.click(town.item(town.workspace.scenes, "Hall"))
    town.keys("Ctrl+D")
    town.double_click(town.item(town.workspace.scenes, "Hall 2"))
    copy = town.scene("Hall 2")
    assert copy.model.editor.group == "Town"
    path = copy.path
    town.keys("Ctrl+S")
    town.fill_in("name", "Shop")
    town.keys("Ctrl+S")
    assert sorted(file.name for file in (game.path / "scenes").iterdir()) == ["hall.json", "shop.json", "vault.json"]
    assert town.workspace.tabs.current.scene is copy
    game.set(rules=[{"on": "scene.entered", "where": "not visited('shop')", "do": [{"travel": "shop"}]}])
    with game.start("wait 5; expect visited('shop')"):
        pass
    town.click(town.item(town.workspace.scenes, "Shop"))
    town.keys("Ctrl+Z")
    assert (copy.path, copy.model.title) == (path, "Hall 2")


def test_renames_reach_loadouts(town):
    town.click(town.item(town.workspace.scenes, "Vault"))
    town.keys("Shift+F2")
    town.type("Deep vault")
    town.keys("Return")
    select(town, 9, 3)
    town.choose("kind", "Item")
    town.choose("name", "gem")
    town.fill_in("new name", "ruby")
    loadout = town.project.game.model.editor.loadouts["rich"]
    assert (loadout.items, loadout.latches) == ({"ruby": 3}, {"scene:deep_vault": True})


def test_scenes_are_listed_folded_and_found_by_folder(town):
    scenes = town.workspace.scenes
    town.click(town.item(scenes, "Hall"))
    town.fill_in("folder", "Town")
    assert shown(scenes) == ["Vault", "Town", "Hall"]
    town.click(town.item(scenes, "Town"))
    assert shown(scenes) == ["Vault", "Town"]
    town.click(town.item(scenes, "Vault"))
    assert town.options("folder") == ["No folder", "Town"]
    town.click(town.at(town.field("search scenes", QLineEdit)))
    town.type("tow")
    assert shown(scenes) == ["Town", "Hall"]
    find(town, "scene town")
    assert town.workspace.tabs.current.scene is town.scene("hall")
    town.fill_in("folder", " ")
    assert town.scene("hall").model.editor is None


def test_archetypes_are_listed_and_found_by_folder(town):
    select(town, 3, 6)
    find(town, "Archetypes panel")
    palette = town.window.findChild(ArchetypePalette)
    for name, typed in (("Crate", "Props"), ("Door", "props")):
        town.click(town.item(palette, name))
        town.fill_in("folder", typed)
    town.choose("archetype folder", "In no folder  (2)")
    assert shown(palette) == ["Hero", "Moth"]
    town.choose("archetype folder", "Props  (2)")
    town.click(town.at(palette.parent().findChild(QLineEdit)))
    town.type("mo")
    assert shown(palette) == ["Moth"]
    town.keys("Ctrl+A")
    town.type("props")
    assert shown(palette) == ["Crate", "Door"]
