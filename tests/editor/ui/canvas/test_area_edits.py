"""Moving, turning and pasting an area loses nothing."""

import numpy as np
import pytest

from doorsmith.model.map.layers import Layer
from doorsmith.model.map.tiles import Tile
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.painting import cell_shapes, tile_painting
from doorsmith_editor.project.terrain.terrain_painting import paint_value


def paint(room, cells, column=0, layer="ground"):
    tile = Tile(next(iter(room.project.tilesets_by_id())), column, 0)
    tile_painting.paint_tiles(
        room.workspace.session.document, scene_of(room), layer, cell_shapes.shape_of(cells), [[tile]], (0, 0)
    )


def scene_of(room):
    return room.scene("Room")


def columns(room, layer="ground"):
    grid = scene_of(room).grids[layer]
    return {(int(x), int(y)): grid.tile(int(grid.cells[y, x])).column for y, x in np.argwhere(grid.cells)}


def select(room, first, last):
    room.keys("Shift+S")
    room.drag(room.cell(*first), room.cell(*last))


def add_layer(room, **fields):
    scene = scene_of(room)
    layers = [*scene.model.layers, Layer(id="own", **fields)]
    scene_edits.set_scene(room.workspace.session.document, scene, scene.model.changed(layers=layers), "Add layer")


@pytest.mark.parametrize(("key", "said"), [("Z", "no room for 12 × 20 cells"), ("Ctrl+D", "no room for a copy")])
def test_an_area_that_would_not_fit_is_left_as_it_is(room, key, said):
    paint(room, [(1, 1), (18, 10)])
    before = scene_of(room).encode()
    room.keys("Shift+S", "Ctrl+A", key)
    assert scene_of(room).encode() == before and said in room.workspace.toast.text()


def test_turning_and_nudging_an_area_over_its_neighbours_gives_them_back(room):
    paint(room, [(x, y) for x in range(1, 12) for y in range(1, 11)], 1)
    paint(room, [(x, 2) for x in range(3, 8)], 2)
    before, walls = columns(room), scene_of(room).walls.copy()
    select(room, (3, 2), (8, 2))
    room.keys("Z")
    assert [cell for cell, column in columns(room).items() if column == 2] == [(5, y) for y in range(5)]
    room.keys("Right", "Right", "X", "X", "Left", "Left", "Z", "Z", "Z")
    assert columns(room) == before and (scene_of(room).walls == walls).all()


def test_what_was_cut_is_pasted_whole_at_an_edge_and_moves_off_what_it_covered(room):
    paint(room, [(x, 3) for x in range(2, 7)], 2)
    paint(room, [(19, 8)], 1)
    select(room, (2, 3), (6, 3))
    room.keys("Ctrl+X", "Ctrl+V")
    room.click(room.cell(19, 8))
    assert columns(room) == {(x, 8): 2 for x in range(15, 20)}
    room.keys("Up")
    assert columns(room) == {(x, 7): 2 for x in range(15, 20)} | {(19, 8): 1}


@pytest.mark.parametrize(
    ("layer", "key", "said"), [({"size": (3, 3)}, "Right", "does not reach"), ({"grid": (16, 8)}, "Z", "not square")]
)
def test_tiles_that_their_layer_could_not_hold_stay_where_they_are(room, layer, key, said):
    add_layer(room, **layer)
    paint(room, [(2, 2)], layer="own")
    select(room, (1, 1), (2, 2))
    room.keys(key)
    assert columns(room, "own") == {(2, 2): 0} and said in room.workspace.toast.text()


def test_the_tiles_of_a_terrain_that_is_gone_move_as_plain_tiles(room):
    add_layer(room, drawn_by=("gone", "art"))
    paint(room, [(2, 2)], layer="own")
    select(room, (1, 1), (2, 2))
    room.keys("Right")
    assert columns(room, "own") == {(3, 2): 0}


def test_a_tile_painted_by_hand_on_a_terrains_layer_moves_with_it(room):
    document, scene = room.workspace.session.document, scene_of(room)
    terrain = next(iter(room.project.terrains_by_id().values()))
    paint_value(document, scene, terrain, cell_shapes.rectangle(CellRect(2, 2, 5, 5)), terrain.values[0].id)
    grid = next(scene.grids[layer.id] for layer in scene.model.layers if layer.drawn_by)
    layer, odd = next(name for name in scene.grids if scene.grids[name] is grid), Tile(grid.tilesets[0], 99, 0)
    tile_painting.paint_tiles(document, scene, layer, cell_shapes.shape_of([(3, 3)]), [[odd]], (0, 0))
    select(room, (2, 2), (4, 4))
    room.drag(room.cell(3, 3), room.cell(10, 6))
    assert [cell for cell, column in columns(room, layer).items() if column == 99] == [(10, 6)]


def test_a_smaller_size_says_what_it_cut_off(room):
    paint(room, [(18, 5)])
    room.keys("S")
    room.drag(room.cell(20, 6) - (room.cell(1, 1) - room.cell(0, 0)) * 0.45, room.cell(17, 5))
    assert scene_of(room).model.size == (17, 12)
    assert "cuts off 17 painted cells" in room.workspace.toast.text()
