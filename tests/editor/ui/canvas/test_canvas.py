import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QToolButton

from doorsmith.model.map.tiles import FLIP_H, Tile
from support.driver import RIGHT


def painted(editor, layer="ground"):
    grid = editor.scene("Room").grids[layer]
    return {(int(x), int(y)): grid.tile(int(grid.cells[y, x]))[1:] for y, x in np.argwhere(grid.cells)}


def drop(editor, archetype, x, y):
    editor.click(editor.tab("Archetypes"))
    editor.drag(editor.item(editor.workspace.archetypes.palette_list, archetype.capitalize()), editor.cell(x, y))
    return editor.scene("Room").model.entities[-1].id


def colour_at(editor, point):
    return editor.window.grab().toImage().pixelColor(point).name()


def test_a_stroke_shows_at_once_and_is_one_undo_step(room):
    before = colour_at(room, room.cell(4, 4))
    room.click(room.tile(0, 0))
    room.drag(room.cell(3, 4), room.cell(6, 4), room.cell(6, 6))
    assert len(painted(room)) == 6
    assert colour_at(room, room.cell(4, 4)) != before
    room.keys("Ctrl+Z")
    assert painted(room) == {}
    assert colour_at(room, room.cell(4, 4)) == before


def test_escape_takes_back_the_stroke_under_way(room):
    room.click(room.tile(0, 0))
    room.drag(room.cell(3, 4), room.cell(6, 4), release=False)
    assert painted(room)
    room.keys("Esc")
    assert painted(room) == {}
    assert room.workspace.session.document.history.next_undo.label == "Add scene"


def test_rectangle_fill_line_and_eraser(room):
    room.click(room.tile(0, 0))
    room.keys("R")
    room.drag(room.cell(2, 2), room.cell(4, 3))
    assert set(painted(room)) == {(x, y) for x in (2, 3, 4) for y in (2, 3)}
    room.keys("E")
    room.drag(room.cell(3, 2), room.cell(3, 3))
    room.click(room.tile(1, 0))
    room.keys("F")
    room.click(room.cell(2, 2))
    room.keys("L")
    room.drag(room.cell(7, 7), room.cell(9, 9))
    new, old = (1, 0, 0), (0, 0, 0)
    assert painted(room) == {(2, 2): new, (2, 3): new, (4, 2): old, (4, 3): old, (7, 7): new, (8, 8): new, (9, 9): new}


def test_a_stamp_of_several_tiles_flips_and_is_picked_up_again(room):
    room.drag(room.tile(0, 0), room.tile(1, 0))
    room.keys("X")
    room.click(room.cell(5, 5))
    assert painted(room) == {(5, 5): (1, 0, FLIP_H), (6, 5): (0, 0, FLIP_H)}
    room.click(room.cell(6, 5), RIGHT)
    assert room.workspace.toolbox.state.stamp == [[Tile("indoors", 0, 0, FLIP_H)]]


def test_a_hidden_layer_refuses_paint_and_says_why(room):
    room.click(room.item(room.workspace.layers.list, "Ground"))
    room.keys("Space")
    room.click(room.tile(0, 0))
    room.click(room.cell(5, 5))
    assert painted(room) == {}
    assert "Ground is hidden" in room.workspace.toast.text()


def test_the_wheel_zooms_at_the_cursor_and_the_middle_button_pans(room):
    canvas, spot = room.workspace.tabs.canvas, room.cell(3, 3)
    zoom, local = canvas.zoom, QPointF(canvas.mapFrom(room.window, spot))
    none = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(canvas, QWheelEvent(local, local, QPoint(), QPoint(0, 120), *none))
    assert canvas.zoom > zoom
    assert (room.cell(3, 3) - spot).manhattanLength() <= 2
    spot = room.cell(3, 3)
    room.drag(spot, spot + QPoint(40, 30), button=Qt.MouseButton.MiddleButton)
    assert room.cell(3, 3) == spot + QPoint(40, 30)


def test_a_box_selects_and_all_of_it_moves_and_is_deleted(room):
    scene, names = (
        room.scene("Room"),
        [drop(room, "crate", 3, 3), drop(room, "crate", 5, 3), drop(room, "crate", 15, 3)],
    )
    room.drag(room.cell(1, 1), room.cell(7, 4))
    room.drag(room.cell(3, 3), room.cell(3, 5))
    room.keys("Right")
    assert [scene.entity(name).pos for name in names] == [(4.5, 5.5), (6.5, 5.5), (15.5, 3.5)]
    room.keys("Del")
    assert [entity.id for entity in scene.model.entities] == names[2:]


def test_problems_catch_up_after_a_long_click_that_changes_nothing(room):
    room.workspace.session.check()
    before, ground = room.workspace.problems.topLevelItemCount(), room.cell(8, 3)
    room.workspace.tabs.canvas.drag_archetype("door", room.window.mapToGlobal(room.cell(3, 3)), dropped=True)
    room.drag(ground, release=False)
    room.qtbot.wait(300)
    room.click(ground)
    room.wait(lambda: room.workspace.problems.topLevelItemCount() == before + 1)


def test_undo_stays_at_hand_after_a_click_that_only_selects(room):
    drop(room, "crate", 3, 3)
    room.click(room.cell(8, 3))
    room.keys("Ctrl+Z")
    assert room.scene("Room").model.entities == ()


def test_an_override_is_stored_even_when_it_equals_the_default_and_can_be_reverted(room):
    name, scene = drop(room, "crate", 3, 3), room.scene("Room")
    for _ in range(2):
        room.click(room.at(room.field("body.solid", QCheckBox), QPoint(7, 8)))
    assert scene.entity(name).components.stored() == {"body": {"solid": True}}
    room.click(room.at(room.field("revert body.solid", QToolButton)))
    assert "components" not in scene.entity(name).stored()


def test_a_name_that_is_taken_gets_an_id_of_its_own(room):
    drop(room, "crate", 3, 3)
    room.fill_in("id", "Start")
    assert room.scene("Room").entity("start_2")
    assert room.field("id", QLineEdit).text() == "Start"


def test_resizing_keeps_what_was_painted_and_undo_brings_back_what_was_cropped(room):
    room.click(room.tile(0, 0))
    room.drag(room.cell(8, 2), room.cell(12, 2))
    room.fill_in("size", "10")
    assert set(painted(room)) == {(8, 2), (9, 2)}
    room.click(room.tab("Room"))
    room.workspace.tabs.canvas.setFocus()
    room.keys("Ctrl+Z")
    assert len(painted(room)) == 5


@pytest.mark.parametrize(("field", "text"), [("door.lock", "iron"), ("pos", "7.5"), ("door.needs", "key")])
def test_undo_and_redo_reach_the_project_from_a_field_that_was_just_entered(room, field, text):
    drop(room, "door", 3, 3)
    scene = room.scene("Room")
    before = scene.model
    room.fill_in(field, text)
    after = scene.model
    room.keys("Ctrl+Z")
    assert scene.model == before != after
    room.click(room.at(room.field(field, QLineEdit)))
    room.keys("Ctrl+Shift+Z")
    assert scene.model == after


def test_undo_takes_back_only_the_typing_while_a_field_is_being_typed_in(room):
    name = drop(room, "crate", 3, 3)
    room.click(room.at(room.field("id", QLineEdit)))
    room.type("oops")
    room.keys("Ctrl+Z")
    assert room.field("id", QLineEdit).text() == "Crate"
    assert room.scene("Room").entity(name)


def test_f2_and_delete_act_on_the_layer_while_the_layers_panel_has_the_focus(room):
    name, scene = drop(room, "crate", 3, 3), room.scene("Room")
    room.click(room.item(room.workspace.layers.list, "Details"))
    room.keys("F2")
    room.type("Moss")
    room.keys("Return")
    assert [layer.title for layer in scene.model.layers] == ["Ground", "Moss", "Overhead"]
    room.keys("Del")
    assert [layer.title for layer in scene.model.layers] == ["Ground", "Overhead"]
    assert scene.entity(name)


def test_walls_painted_over_tiles_stay_in_sight_after_going_back_to_tiles(room):
    room.click(room.tile(0, 0))
    room.drag(room.cell(4, 4), room.cell(7, 4))
    floor = colour_at(room, room.cell(4, 4))
    room.keys("W")
    room.drag(room.cell(4, 4), room.cell(7, 4))
    room.keys("W")
    assert colour_at(room, room.cell(4, 4)) != floor
    room.keys("Shift+W")
    assert colour_at(room, room.cell(4, 4)) == floor


def test_dragging_and_nudging_stop_at_the_edge_of_the_scene(room):
    names, scene = [drop(room, "crate", 3, 3), drop(room, "crate", 5, 4)], room.scene("Room")
    room.drag(room.cell(2, 2), room.cell(6, 5))
    room.drag(room.cell(3, 3), room.cell(-4, 30))
    room.keys("Left", "Down")
    assert [scene.entity(name).pos for name in names] == [(0.5, 10.5), (2.5, 11.5)]


def test_what_lies_outside_the_scene_can_be_moved_back_in(room):
    name = drop(room, "crate", 3, 3)
    room.fill_in("pos", "-1.5")
    room.workspace.tabs.canvas.setFocus()
    room.keys("Right", "Right")
    assert room.scene("Room").entity(name).pos == (0.5, 3.5)
