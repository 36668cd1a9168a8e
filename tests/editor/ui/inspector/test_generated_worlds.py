import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QPushButton

from doorsmith.model.map.tiles import Tile
from doorsmith.worlds.generated_scene import all_places
from doorsmith_editor.project.edits import entity_edits
from doorsmith_editor.ui.forms.fields.cards import CardsEditor


@pytest.fixture
def fen(room):
    room.scroll_to(room.field("ground", QComboBox))
    room.choose("ground", "Generated")
    room.fill_in("seed", "4")
    return room


def press(editor, name):
    editor.click(editor.scroll_to(editor.field(name, QPushButton)))


def picture(editor):
    return editor.workspace.tabs.canvas.grab().toImage()


def cell_of(editor, place):
    return tuple(map(int, all_places(editor.project, editor.scene("Room"))[place]))


def test_the_seed_is_in_line_with_the_settings(fen):
    assert len({fen.at(fen.field(name), QPoint(0, 0)).x() for name in ("seed", "WorldSettings.scale")}) == 1


def test_reroll_and_bake_show_on_the_canvas_and_undo(fen):
    scene, first = fen.scene("Room"), picture(fen)
    assert not scene.walls.any() and {"Start", "Glade"} <= set(fen.options("spawn"))
    press(fen, "Reroll")
    assert scene.model.seed != 4 and picture(fen) != first
    press(fen, "Bake")
    assert scene.model.world is None and "glade" in scene.model.places
    assert fen.field("ground", QComboBox).currentText() == "Hand-built"
    fen.keys("Ctrl+Z", "Ctrl+Z")
    assert picture(fen) == first


def test_a_seed_that_is_no_number_is_refused(fen):
    fen.fill_in("seed", "four")
    assert fen.scene("Room").model.seed == 4


def test_a_bands_edges_are_picked_from_the_sheet(fen):
    fen.click(fen.scroll_to(fen.field("WorldSettings.bands", CardsEditor).cards[0].headline))

    def pick(dialog):
        QTest.mouseClick(dialog.sheet, Qt.MouseButton.LeftButton, pos=dialog.sheet.box((0, 5)).center())

    before = picture(fen)
    fen.answering(lambda: press(fen, "GroundLook.edges"), pick)
    assert fen.scene("Room").model.world.bands[0].look.edges == (0, 5)
    assert picture(fen) != before


def test_an_anchored_entity_is_dragged_and_nudged_and_follows_a_place_that_is_pinned(fen):
    scene, document, (x, y) = fen.scene("Room"), fen.workspace.session.document, cell_of(fen, "glade")
    (crate,) = entity_edits.place_archetype(document, scene, "crate", [(x + 2.5, y + 0.5)])
    entity_edits.set_entities(document, scene, [scene.entity(crate).changed(anchor="glade")], "Anchor")
    fen.drag(fen.cell(x + 2, y), fen.cell(x + 3, y - 1))
    fen.keys("Up")
    assert scene.entity(crate).pos == (3, -2)
    fen.drag(fen.cell(x, y), fen.cell(x - 4, y))
    assert scene.model.places == {"glade": (x - 3.5, y + 0.5)}
    fen.click(fen.cell(x - 1, y - 2))
    assert fen.workspace.session.selection.names == (crate,)
    fen.keys("Ctrl+Z")
    assert (scene.model.places, cell_of(fen, "glade")) == ({}, (x, y))


def test_the_game_gets_a_world_that_a_scene_then_grows_from(room):
    room.workspace.session.select(room.project.game)
    room.click(room.scroll_to(room.field("world", QCheckBox)))
    room.fill_in("WorldSettings.scale", "20")
    room.workspace.session.select(room.scene("Room"))
    room.scroll_to(room.field("ground", QComboBox))
    room.choose("ground", "The game's world")
    assert room.project.game.model.world.scale == 20
    assert room.workspace.tabs.canvas.canvas_scene.dimensions.size == room.project.game.model.world.size
    room.fill_in("size", "30")
    assert room.project.game.model.world.size == room.workspace.tabs.canvas.canvas_scene.dimensions.size == (30, 32)


def test_walls_and_a_bridge_painted_on_a_generated_scene_block_and_open_it(fen):
    def blocked():
        canvas_scene = fen.workspace.tabs.canvas.canvas_scene
        return canvas_scene.tiles.tilemap.blocked(fen.project.tilesets_by_id())

    (x, y), (wet_y, wet_x) = cell_of(fen, "start"), np.argwhere(blocked()[5:, 5:])[0] + 5
    fen.workspace.toolbox.set_stamp([[Tile("outdoors", 11, 2)]])
    fen.click(fen.cell(wet_x, wet_y))
    assert not blocked()[wet_y, wet_x]
    fen.keys("W")
    fen.click(fen.cell(x + 2, y + 2))
    assert blocked()[y + 2, x + 2]
    fen.keys("Ctrl+Z", "Ctrl+Z")
    assert blocked()[wet_y, wet_x] and not blocked()[y + 2, x + 2]


def test_the_canvas_fits_a_scene_that_becomes_generated(room):
    room.click(room.cell(2, 2))  # from here on, it would keep its zoom
    room.scroll_to(room.field("ground", QComboBox))
    room.choose("ground", "Generated")
    canvas = room.workspace.tabs.canvas
    assert canvas.visible().contains(canvas.content())
