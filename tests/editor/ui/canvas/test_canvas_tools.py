import math
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtWidgets import QToolButton

from doorsmith.model.map.tiles import FLIP_D, FLIP_H
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.ui.canvas.door_arrivals import DoorArrivals
from doorsmith_editor.ui.panels.stamps import StampsPanel
from support.driver import RIGHT


def painted(scene, layer="ground"):
    grid = scene.grids[layer]
    return {(int(x), int(y)): grid.tile(int(grid.cells[y, x]))[1:] for y, x in np.argwhere(grid.cells)}


def drop(editor, archetype, x, y):
    editor.workspace.tabs.canvas.drag_archetype(archetype, editor.window.mapToGlobal(editor.cell(x, y)), dropped=True)


def positions(scene, archetype="crate"):
    return [each.pos for each in scene.model.entities if each.archetype == archetype]


def press(editor, action):
    editor.click(editor.at(editor.field(f"{action} button", QToolButton)))


def test_turning_random_tiles_outlines_the_picker_and_a_lock(room):
    scene = room.scene("Room")
    room.drag(room.tile(0, 0), room.tile(1, 0))
    room.keys("Z")
    room.click(room.cell(2, 2))
    assert painted(scene) == {(2, 2): (0, 0, FLIP_D | FLIP_H), (2, 3): (1, 0, FLIP_D | FLIP_H)}
    room.keys("Ctrl+Z", "Shift+Z", "D", "R", "Shift+R")
    room.drag(room.cell(1, 1), room.cell(18, 10))
    tiles = painted(scene)
    assert len(tiles) == 52 and {tiles[x, y] for x, y in tiles if x % 2} == {(0, 0, 0), (1, 0, 0)}
    room.keys("I")
    room.click(room.cell(1, 1))
    assert [[tile[1:] for tile in row] for row in room.workspace.toolbox.state.stamp] == [[tiles[1, 1]]]
    layers = room.workspace.layers.list
    room.click(room.at(layers.viewport(), layers.switch_box(2, "locked").center()))
    room.click(room.cell(5, 5))
    assert painted(scene) == tiles and "Ground is locked" in room.workspace.toast.text()


def test_an_area_moves_is_kept_as_a_stamp_and_is_cut_into_another_scene(room):
    scene = room.scene("Room")
    room.click(room.tile(0, 0))
    room.drag(room.cell(2, 2), room.cell(3, 2))
    drop(room, "crate", 3, 3)
    room.keys("Shift+S")
    room.drag(room.cell(2, 2), room.cell(4, 4))
    room.drag(room.cell(2, 2), room.cell(6, 3))
    assert (set(painted(scene)), positions(scene)) == ({(6, 3), (7, 3)}, [(7.5, 4.5)])
    room.keys("Del")
    assert (painted(scene), positions(scene)) == ({}, [])
    room.keys("Ctrl+Z")
    room.drag(room.cell(5, 2), room.cell(9, 6))
    room.keys("Shift+B")
    room.type("Shed")
    room.keys("Return")
    room.workspace.tabs.canvas.setFocus()
    room.keys("Ctrl+X", "Ctrl+Shift+N")
    room.type("Yard")
    room.keys("Return", "Return", "Ctrl+V")
    room.click(room.cell(15, 8))
    room.click(room.item(room.window.findChild(StampsPanel).list, "Shed"))
    room.click(room.cell(3, 3))
    assert (painted(scene), positions(scene)) == ({}, [])
    yard = room.scene("Yard")
    assert (set(painted(yard)), positions(yard)) == ({(14, 7), (15, 7), (2, 2), (3, 2)}, [(15.5, 8.5), (3.5, 3.5)])


def test_aligning_spacing_and_duplicating_act_on_the_whole_selection(room):
    scene = room.scene("Room")
    for cell in ((2, 2), (3, 4), (8, 3)):
        drop(room, "crate", *cell)
    room.drag(room.cell(1, 1), room.cell(9, 5))
    press(room, "align_top")
    press(room, "spread_across")
    room.keys("Ctrl+D", "Down")
    assert positions(scene) == [(2.5, 2.5), (5.5, 2.5), (8.5, 2.5), (3.5, 3.5), (6.5, 3.5), (9.5, 3.5)]


def test_a_handle_grows_the_scene_to_the_left_and_nothing_moves_on_screen(room):
    canvas, scene = room.workspace.tabs.canvas, room.scene("Room")
    canvas.zoom_by(-1)
    start, step = room.cell(10, 6), room.cell(3, 0) - room.cell(0, 0)
    handle = room.at(canvas, canvas.to_widget(QPointF(0, 6 * 16)).toPoint() - QPoint(4, 0))
    room.drag(handle, handle - step)
    assert (scene.model.size, scene.model.places["start"], room.cell(13, 6)) == ((23, 12), (13.5, 6.5), start)


def test_the_scatter_brush_keeps_its_distance_and_erases_only_its_own(room):
    scene = room.scene("Room")
    drop(room, "door", 5, 1)
    drop(room, "crate", 15, 5)
    room.workspace.toolbox.set(tool="spawns", mix=(("frog", 1), ("gem", 1)))
    for field, value in (("radius", "20"), ("density", "100"), ("spacing", "2")):
        room.fill_in(f"brush {field}", value)
    room.click(room.cell(9, 5))
    made = positions(scene, "frog") + positions(scene, "gem")
    assert len(made) > 15 and not any(scene.walls[int(y), int(x)] or (4 < x < 7 and y < 4) for x, y in made)
    assert min(math.dist(a.pos, b.pos) for a, b in combinations(scene.model.entities, 2)) >= 2
    room.click(room.cell(9, 5), RIGHT)
    assert [each.archetype for each in scene.model.entities] == ["door", "crate"]


def test_a_painted_zone_is_edited_in_the_inspector_and_played_as_previewed(room):
    scene = room.scene("Room")
    room.workspace.toolbox.set(archetype="gem")
    room.keys("N", "R")
    room.drag(room.cell(2, 2), room.cell(6, 5))
    room.fill_in("count", "5")
    room.fill_in("zone name", "hoard")
    assert [(zone.id, zone.area) for zone in scene.model.zones] == [("hoard", ((2, 2, 5, 4),))]
    shown = room.workspace.tabs.canvas.canvas_scene.zone_sprites.positions.tolist()
    room.keys("F6")
    room.wait(lambda: room.workspace.play.game and room.run.context.world.instances("gem"))
    assert len(shown) == 5 and [list(gem.position) for gem in room.run.context.world.instances("gem")] == shown


def test_a_blocked_way_out_shows_red_and_one_key_follows_the_door_and_another_returns(editor, game):
    game.add("vault", {"id": "jam", "archetype": "crate", "pos": [2.5, 3.5]})
    editor.app.show_document(Document.open(game.path))
    editor.workspace.session.open_scene(editor.scene("hall"))
    editor.click(editor.cell(9, 3))
    editor.keys("G")
    assert editor.workspace.tabs.canvas.scene is editor.scene("vault")
    ghost = editor.window.grab().toImage().pixelColor(editor.cell(2, 3) - QPoint(0, 8))
    assert ghost.red() > 190 and ghost.green() < 110
    editor.keys("Alt+Left")
    assert editor.workspace.session.selected_in(editor.workspace.tabs.canvas.scene) == ("east",)


@pytest.mark.parametrize(
    ("follow", "blocked"),
    [({"cleared": True}, False), ({}, True), ({"cleared": True, "solid": "as its body"}, True)],
)
def test_a_gate_that_can_open_does_not_block_the_way_out(editor, game, follow, blocked):
    game.add("vault", {"id": "gate", "archetype": "crate", "pos": [2.5, 3.5], "components": {"follow": follow}})
    editor.app.show_document(Document.open(game.path))
    assert DoorArrivals(editor.workspace.session).at(editor.scene("vault"), "west").blocked is blocked
