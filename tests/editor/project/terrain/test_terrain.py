import random

import numpy as np
import pytest

from doorsmith.model.map.terrain_set import Patches, PatternRule, RuleGroup, RuleTiles, TerrainArt, TerrainValue
from doorsmith.model.map.tiles import FLIP_H, Tile
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.analysis.checks.run import find_problems
from doorsmith_editor.analysis.index.project_index import ProjectIndex
from doorsmith_editor.project import resize
from doorsmith_editor.project.clipboard import fragments, pasting, transforms
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.edits import scene_edits
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.project.storage.new_project import create_project
from doorsmith_editor.project.terrain import terrain_edits, terrain_layers
from doorsmith_editor.project.terrain.terrain_painting import paint_value
from doorsmith_editor.project.terrain.terrain_presets import NEIGHBOUR_OFFSETS, PRESETS, wang_terrain


@pytest.fixture
def document(tmp_path):
    create_project(tmp_path / "game")
    return Document.open(tmp_path / "game")


@pytest.fixture
def scene(document):
    return scene_edits.add_scene(document, "Room")


def picture(scene):
    """Each drawn tile as its x and y in pixels, column, row and flips, the lowest layer first."""
    return [
        (x * measure + layer.offset[0], y * measure + layer.offset[1], *grid.tile(int(grid.cells[y, x]))[1:])
        for layer in scene.model.layers
        if layer.drawn_by
        for grid, measure in [(scene.grids[layer.id], (layer.grid or [16])[0])]
        for y, x in np.argwhere(grid.cells).tolist()
    ]


def rule(pattern, *tiles, **fields):
    return PatternRule(pattern=pattern, choices=[RuleTiles(tiles=tiles)], **fields)


def with_rules(document, *rules, **group):
    source = terrain_edits.add_terrain(document, "Test")
    values = [TerrainValue(id="a", solid=True, groups=["g"]), TerrainValue(id="b", groups=["g"])]
    art = TerrainArt(id="art", tileset="outdoors", groups=[RuleGroup(name="All", rules=rules, **group)])
    terrain_edits.set_terrain(document, source, source.model.changed(values=values, art=[art]), "Edit")
    return source


def paint(document, scene, terrain, value, *cells):
    paint_value(document, scene, terrain, cell_shapes.shape_of(cells), value)


BUSY = (
    rule([". !* .", ". a .", ". . ."], (0, 0), (0, 1), (1, 1), pivot=(0.5, 1), stop=False, chance=0.6, flip_x=True),
    rule(["@g"], (2, 0), jitter_x=(-1, 1), shift=(0, -12), opacity=0.5, stop=False, patches=Patches()),
    rule([". . .", "!a a .", ". . ."], (3, 0), flip_x=True, stop=False, outside="."),
    rule(["b . . . .", *[". . . . ."] * 4], (4, 0), every=(2, 2), checker="horizontal", outside="="),
    rule(["!b"], (5, 0)),
)


@pytest.mark.parametrize("seed", range(3))
def test_strokes_and_resizing_give_what_a_whole_redraw_gives_and_undo_exactly(document, scene, seed):
    rng, terrain = random.Random(seed), with_rules(document, *BUSY).model
    first, start = scene.encode(), document.history.position
    for turn in range(25):
        ends = [(rng.randrange(-1, 21), rng.randrange(-1, 13)) for _ in range(2)]
        paint(document, scene, terrain, rng.choice(["a", "a", "b", None]), *cell_shapes.line(*ends))
        if turn == 20:
            resize.resize(document, scene, CellRect(-3, 1, 19, 14))
    drawn, walls, last = picture(scene), scene.walls.copy(), scene.encode()
    end = document.history.position
    terrain_edits.redraw_all(document)
    assert len(drawn) > 200
    assert picture(scene) == drawn
    assert (scene.walls == walls).all()
    document.history.go_to(start)
    assert scene.encode() == first
    document.history.go_to(end)
    assert scene.encode() == last


def test_mirroring_stacking_shifts_and_the_edge(document, scene):
    side = rule([". . .", "!a a .", ". . ."], (3, 0), flip_x=True, stop=False)
    terrain = with_rules(document, rule(["a"], (1, 1), shift=(0, -5), stop=False), side).model
    paint(document, scene, terrain, "a", (0, 2))
    assert picture(scene) == [(0, 32, 3, 0, FLIP_H), (0, 27, 1, 1, 0)]
    paint(document, scene, terrain, None, (0, 2))
    paint(document, scene, terrain, "a", (4, 2))
    assert picture(scene) == [(64, 32, 3, 0, FLIP_H), (64, 32, 3, 0, 0), (64, 27, 1, 1, 0)]


def test_collision_follows_the_values_through_a_save(document, scene):
    terrain = document.project.terrains_by_id()["cave_side"]
    bare = terrain.changed(art=[])
    for value, cell in (("rock", (3, 3)), ("platform", (4, 3)), ("ladder", (5, 3))):
        paint(document, scene, bare, value, cell)
    document.save()
    again = Document.open(document.project.files.root)
    read = again.project.find_scene("Room")
    ground = read.tilemap(again.project.game.model)
    assert b'"3*. rock platform ladder"\n' in read.original
    assert read.walls[3, 3:6].tolist() == [True, False, False]
    assert [np.argwhere(ground.marked({}, mark)).tolist() for mark in ("platform", "ladder")] == [[[3, 4]], [[3, 5]]]
    assert not [each for each in find_problems(ProjectIndex(again.project), again.compiler) if "unknown" in each.code]
    (again.project.files.root / "terrains/cave_side.json").unlink()
    again = Document.open(again.project.files.root)
    assert "unknown-terrain" in [each.code for each in find_problems(ProjectIndex(again.project), again.compiler)]


@pytest.mark.parametrize(("name", "warned"), [("pool", ["value 'pool'"]), ("flagstones", [])])
def test_water_that_is_drawn_with_solid_tiles_is_reported(document, name, warned):
    source = document.project.terrains["terrains/indoors.json"]
    values = [x.changed(solid=False, surface={"water": True}) if x.id == name else x for x in source.model.values]
    terrain_edits.set_terrain(document, source, source.model.changed(values=values), "Edit")
    problems = find_problems(ProjectIndex(document.project), document.compiler)
    assert [each.where for each in problems if each.code == "surface-blocked"] == warned


def test_optional_groups_and_rule_edits_redraw(document, scene):
    source = with_rules(document, rule(["a"], (1, 1)), optional=True)
    paint(document, scene, source.model, "a", (2, 2))
    assert (picture(scene), scene.walls[2, 2]) == ([], True)
    terrain_edits.set_option(document, scene, source.model, "All", True)
    assert picture(scene) == [(32, 32, 1, 1, 0)]
    terrain_edits.set_terrain(document, source, source.model.changed(values=[TerrainValue(id="a")], art=[]), "Edit")
    assert (picture(scene), scene.walls[2, 2]) == ([], False)


def test_a_turned_piece_carries_its_values_and_is_redrawn(document, scene):
    terrain = document.project.terrains_by_id()["outdoors"]
    paint_value(document, scene, terrain, cell_shapes.rectangle(CellRect(2, 2, 5, 4)), "water")
    fragment = fragments.copy_fragment(document, scene, CellRect(2, 2, 5, 4), [], scene.model.layers, True)
    fragments.clear_cells(document, scene, CellRect(2, 2, 5, 4), scene.model.layers, True)
    assert picture(scene) == []
    pasting.paste_fragment(document, scene, transforms.transform_fragment(fragment, "right"), (8, 3), "Paste")
    assert [each[2:] for each in picture(scene)] == [(x, y, 0) for y in (5, 6, 7) for x in (0, 2)]
    assert scene.values["outdoors"].rows() == ["", "", "", *["8*. 2*water"] * 3]


def test_the_blob_preset_has_the_right_tile_for_every_cell(document, scene):
    preset, tileset = PRESETS["blob"], document.project.tilesets_by_id()["outdoors"]
    assert len({mask for _, _, mask in preset.tiles()}) == 47
    source, value = terrain_edits.add_from_preset(document, tileset, "Hedge", preset, (0, 0), False)
    rng = random.Random(1)
    cells = {(x, y) for x in range(1, 19) for y in range(1, 11) if rng.random() < 0.7}
    paint(document, scene, source.model, value.id, *cells)
    assert len(picture(scene)) == len(cells)
    for left, top, column, row, _ in picture(scene):
        x, y = left // 16, top // 16
        joined = [{(x + dx, y + dy), (x + dx, y), (x, y + dy)} <= cells for dx, dy in NEIGHBOUR_OFFSETS]
        assert preset.masks[row][column] == sum(on << bit for bit, on in enumerate(joined))


@pytest.mark.parametrize(
    ("colours", "cell"), [([None, None, None, "a", None, None, None, None], (3, 4)), (["a", *[None] * 7], (5, 6))]
)
def test_wang_tiles_land_on_the_map_s_own_grid(document, scene, colours, cell):
    terrain = wang_terrain("wang", "outdoors", (16, 16), [TerrainValue(id="a")], [(colours, RuleTiles(tiles=[(1, 1)]))])
    paint(document, scene, terrain, "a", cell)
    ((left, top, *_),) = picture(scene)
    assert (left, top + terrain.grid[1]) == (32, 64)  # the bottom left corner of tile 2, 3


def test_stored_tiles_stay_until_a_stroke_comes_near(document, scene):
    terrain = with_rules(document, rule(["a"], (1, 1))).model
    paint(document, scene, terrain, "a", (2, 2), (9, 9))
    dimensions, stored = scene.dimensions(document.project.game.model), Tile("outdoors", 7, 7)
    tiles = [(0, 32, 32, stored), (0, 144, 144, stored)]
    ((layer, grid),) = terrain_layers.stored_layers(terrain, terrain.art[0], scene.model.terrains[0], dimensions, tiles)
    assert layer in scene.model.layers
    scene.grids[layer.id] = grid
    paint(document, scene, terrain, None, (2, 2))
    assert picture(scene) == [(144, 144, 7, 7, 0)]
