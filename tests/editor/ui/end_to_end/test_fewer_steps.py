"""What a designer expects to happen next does so without another click."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from doorsmith.worlds.zone_areas import bounds
from doorsmith_editor.project.document.document import Document
from support.games import thing
from support.sheets import spaced_sheet


def test_a_click_puts_a_thing_in_a_doorway_and_the_inspector_edits_it(keep):
    keep.double_click(keep.node("Hall"))
    keep.click(keep.tab("Archetypes"))
    keep.click(keep.item(keep.workspace.archetypes.palette_list, "Crate"))
    for _ in range(2):
        keep.click(keep.cell(8, 3))
    keep.fill_in("id", "bars")
    assert [each.pos for each in keep.scene("Hall").model.entities if each.archetype == "crate"] == [(8.5, 3.5)]
    assert keep.scene("Hall").entity("bars")


def test_a_new_tileset_is_cut_at_its_gaps_and_stays_in_front(room, tmp_path):
    (tmp_path / "cave.png").write_bytes(spaced_sheet((6, 4), 2, 1))
    room.click(room.tab("Archetypes"))
    room.answering(room.app.menus.actions["add_tileset"].trigger, room.enter_path(tmp_path / "cave.png"))
    sheet = room.workspace.tabs.current.sheet
    assert (sheet.isVisible(), sheet.count, sheet.tileset.margin, sheet.tileset.spacing) == (True, (6, 4), 2, 1)
    room.keys("Ctrl+G")
    room.double_click(room.item(room.workspace.scenes, "Meadow"))
    room.click(room.tile(1, 1))
    assert room.workspace.toolbox.state.stamp[0][0].tileset == "cave"


def test_zones_are_stamped_moved_turned_and_deleted_with_their_area(room):
    def zones():
        return {zone.id: tuple(bounds(zone.area)) for zone in room.scene("Room").model.zones}

    room.keys("N", "R")
    room.drag(room.cell(2, 2), room.cell(4, 2))
    room.choose("visit", "Every")
    room.click(room.cell(2, 2))
    room.keys("Shift+S")
    room.drag(room.cell(2, 2), room.cell(4, 4))
    room.keys("Down", "Z")
    assert zones() == {"zone": (4, 3, 5, 6)}
    room.keys("Ctrl+D", "Right")
    assert zones() == {"zone": (4, 3, 5, 6), "zone_2": (8, 3, 9, 6)}
    room.keys("Shift+B", "Return")
    (stamp,) = room.project.stamps.values()
    assert [(zone.visit, zone.varies) for zone in stamp.model.zones] == [("every", True)]
    room.workspace.tabs.canvas.setFocus()
    room.keys("Delete")
    assert list(zones()) == ["zone"]


def test_the_preview_of_a_stamp_shows_its_zone(room):
    def is_tinted(x, y):
        colour = room.window.grab().toImage().pixelColor(room.cell(x, y))
        return colour.red() > colour.green() + 20

    room.keys("N", "R")
    room.drag(room.cell(2, 2), room.cell(4, 2))
    room.keys("Shift+S")
    room.drag(room.cell(2, 2), room.cell(4, 4))
    room.keys("Ctrl+C", "Ctrl+V")
    QTest.mouseMove(room.window.windowHandle(), room.cell(14, 3))
    assert [is_tinted(14, y) for y in (1, 2, 3)] == [False, True, False]


def test_a_duplicated_scene_comes_into_view(keep):
    graph = keep.workspace.tabs.graph
    keep.click(keep.node("Hall"))
    keep.drag(middle := keep.at(graph), middle + QPoint(0, 3000), button=Qt.MouseButton.MiddleButton)
    keep.keys("Ctrl+D")
    assert graph.visible().contains(graph.diagram.box(keep.scene("Hall 2")))


def test_changing_the_kind_in_uses_leaves_nothing_to_rename(keep):
    keep.click(keep.node("Hall"))
    keep.keys("Shift+F12")
    keep.choose("kind", "Archetype")
    uses = keep.workspace.docks.panel("Uses")
    assert uses.findChild(QComboBox, "name").currentIndex() == -1
    assert not uses.findChild(QPushButton, "rename").isEnabled()


def test_the_search_does_not_hide_a_new_archetype(room):
    room.click(room.tab("Archetypes"))
    room.click(room.at(room.workspace.archetypes.findChild(QLineEdit)))
    room.type("barrel")
    room.answering(room.app.menus.actions["new_enemy"].trigger, room.confirm)
    current = room.workspace.archetypes.palette_list.currentItem()
    assert (current.text(), current.isHidden()) == (room.workspace.toolbox.state.archetype.capitalize(), False)


def test_problems_lists_the_same_words_about_one_entity_once(editor, game):
    game.add("hall", thing("x", "crate", 5.5, 5.5, rules=[{"on": "use", "do": [{"destroy": "ghost"}] * 2}]))
    editor.app.show_document(Document.open(game.path))
    editor.click(editor.tab("Problems"))
    editor.wait(lambda: editor.workspace.session.problems)
    assert len(editor.workspace.problems.findItems("ghost", Qt.MatchFlag.MatchContains)) == 1


def test_the_terrain_list_shows_tiles(room):
    room.keys("T")
    combo = room.field("terrain value", QComboBox)
    pictures = [combo.itemIcon(index).pixmap(96).toImage() for index in range(combo.count())]
    middles = [{each.pixel(x, y) for x in range(12, 36) for y in range(12, 36)} for each in pictures]
    assert pictures and all(len(colours) > 1 for colours in middles)
