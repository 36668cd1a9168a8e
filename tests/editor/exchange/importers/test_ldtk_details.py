"""LDtk's tags and data, its entities' ways of filling their box, and the order of scattered tiles."""

import random

import numpy as np
import pytest
from PIL import Image

from doorsmith.model.project.project import read_project
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.painting.cell_shapes import rectangle
from doorsmith_editor.project.terrain.terrain_painting import paint_value
from support.bare_projects import bare_project
from support.ldtk_files import SHEET, entity, layer, layer_def, level, rule, tile, walls_def, write

TILES, THINGS = layer_def(20, "Decor", "Tiles"), layer_def(30, "Things", "Entities")
SHEET_DEF = {"uid": SHEET, "identifier": "Sheet", "relPath": "sheet.png", "tileGridSize": 8}


class Source:
    def __init__(self, folder, cli):
        self.folder, self.game, self.cli = folder / "ldtk", bare_project(folder / "game"), cli

    def load(self, definition, instance, **defs):
        path = write(self.folder, [definition], [level("A", instance, __bgColor="#000000")], defs)
        status, self.report, errors = self.cli("import", path, "-o", self.game)
        assert status == 0, errors
        self.project = read_project(self.game)
        self.sheet = Image.open(self.folder / "sheet.png")
        return self.project.registered()[0]

    def picture(self, *flags):
        assert self.cli("render", self.game, "--scene", "A", "-o", self.game.parent / "a.png", *flags)[0] == 0
        return Image.open(self.game.parent / "a.png").convert("RGBA")


@pytest.fixture
def source(tmp_path, cli, qapp):
    return Source(tmp_path, cli)


def test_enum_tags_custom_data_and_parallax_are_kept(source):
    tags = [{"enumValueId": "Mud", "tileIds": [1, 5]}, {"enumValueId": "Wet", "tileIds": [5, 99]}]
    sheet = SHEET_DEF | {"enumTags": tags, "customData": [{"tileId": 5, "data": "deep\n2"}]}
    scene = source.load(TILES | {"parallaxFactorX": 0.25}, layer(TILES, gridTiles=[tile(0, 0)]), tilesets=[sheet])
    tiles = source.project.tilesets_by_id()["sheet"].tiles
    assert {key: (x.tags, x.props) for key, x in tiles.items()} == {
        "1,0": (("Mud",), {}),
        "1,1": (("Mud", "Wet"), {"data": "deep\n2"}),
    }
    assert "tiles that their image lacks" in source.report
    assert scene.model.layers[0].parallax == (0.75, 1)


def test_nulls_keep_their_places_in_an_array(source):
    chest = {"uid": 9, "identifier": "Crate", "fieldDefs": [{"identifier": "slots", "__type": "Array<Int>"}]}
    placed = layer(THINGS, entityInstances=[entity("Crate", "e", 0, 0, slots=[5, None, 7])])
    assert source.load(THINGS, placed, entities=[chest]).model.entities[0].components.props == {"slots": [5, None, 7]}
    assert source.cli("check", source.game, "--json")[1]["problems"] == []


def test_a_short_intgrid_ends_in_empty_cells(source):
    scene = source.load(walls_def(), layer(walls_def(), "1001 1"))
    assert scene.full_model().walls == ("#..#", "#...", "....")
    assert "too few values" in source.report


def test_a_flipped_tile_larger_than_the_grid_is_mirrored_about_its_cell(source):
    fine = TILES | {"gridSize": 4}
    source.load(fine, layer(fine, gridTiles=[tile(12, 12, f=3)]))
    assert source.picture("--tiles-only").getbbox() == (8, 8, 16, 16)


@pytest.mark.parametrize(
    ("mode", "columns"),
    [
        ("Stretch", [0] * 12 + [1] * 12),
        ("Repeat", [0] * 8 + [1] * 8 + [0] * 8),
        ("NineSlice", [0] * 8 + [1] * 16),
        ("Cover", [0] * 12 + [1] * 12),
    ],
)
def test_an_entitys_picture_fills_its_box_as_its_mode_says(source, mode, columns):
    rect = {"tilesetUid": SHEET, "x": 8, "y": 0, "w": 16, "h": 8}
    sign = {"uid": 9, "identifier": "Sign", "tileRect": rect, "tileRenderMode": mode, "nineSliceBorders": [1, 4, 1, 8]}
    source.load(THINGS, layer(THINGS, entityInstances=[entity("Sign", "e", 4, 0) | {"width": 24}]), entities=[sign])
    picture = source.picture()
    assert [picture.getpixel((x, 4)) for x in range(4, 28)] == [(30 + 30 * each, 200, 0, 255) for each in columns]


def scattered(count, reach):
    """Two rules' tiles, in the order in which LDtk draws them."""
    luck = random.Random(count)
    jitter = {"tileRandomXMin": -reach, "tileRandomXMax": reach, "tileRandomYMin": -reach, "tileRandomYMax": reach}
    rules = [rule(5, [1], [[0], [3]], alpha=0.6, **jitter), rule(6, [1], [[1], [2]], **jitter)]
    tiles = [
        tile(
            cell % 4 * 8 + luck.randint(-reach, reach),
            cell // 4 % 3 * 8 + luck.randint(-reach, reach),
            column,
            0,
            uid,
            a=a,
        )
        for uid, a, columns in ((6, 1, (1, 2)), (5, 0.6, (0, 3)))
        for cell in range(count)
        for column in [luck.choice(columns)]
    ]
    return walls_def(rules), tiles


@pytest.mark.parametrize(("count", "reach"), [(12, 3), (400, 7)])
def test_scattered_tiles_keep_ldtks_order(source, count, reach):
    ground, tiles = scattered(count, reach)
    source.load(ground, layer(ground, "1" * 12, autoLayerTiles=tiles))
    wanted = Image.new("RGBA", (32, 24))
    for each in tiles:
        part = source.sheet.crop((each["src"][0], 0, each["src"][0] + 8, 8))
        part.putalpha(round(255 * each["a"]))
        sheet = Image.new("RGBA", wanted.size)
        sheet.paste(part, tuple(each["px"]))
        wanted.alpha_composite(sheet)
    ours, theirs = (np.asarray(each.convert("RGBa"), int) for each in (source.picture("--tiles-only"), wanted))
    assert np.abs(ours - theirs).max() <= 3


def test_erasing_the_terrain_also_erases_its_merged_tiles(source):
    ground, tiles = scattered(12, 3)
    path = source.load(ground, layer(ground, "1" * 12, autoLayerTiles=tiles)).path
    assert "merged" in source.report
    document = Document.open(source.game)
    scene = document.project.scenes[path]
    paint_value(document, scene, document.project.terrains_by_id()["ground"], rectangle(CellRect(0, 0, 4, 3)), None)
    assert not any(grid.cells.any() for grid in scene.grids.values())
