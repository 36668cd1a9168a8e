import json

import numpy as np
import pytest
from PIL import Image

from doorsmith.core.problems import InputError
from doorsmith.model.map.tiles import FLIP_H
from doorsmith.model.scene.tilemap import CellRect
from doorsmith_editor.exchange.importers.apply_import import import_to_folder
from doorsmith_editor.exchange.importers.common.source import ImportOptions
from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.painting import cell_shapes
from doorsmith_editor.project.terrain import terrain_painting
from support.ldtk_files import SHEET, WALLS, entity, layer, layer_def, level, rule, tile, walls_def, write

ANYTHING = 1_000_001
TILES, THINGS = layer_def(20, "Decor", "Tiles"), layer_def(30, "Things", "Entities")


class Game:
    def __init__(self, folder):
        self.source, self.folder = folder / "ldtk", folder / "game"

    def load(self, layers, levels, defs=(), choices=(), **more):
        path = write(self.source, layers, levels, defs, **more)
        options = ImportOptions(choices=dict(choices))
        self.notes = " ".join(import_to_folder(open_source(path), self.folder, options).imported.notes)
        self.document = Document.open(self.folder)
        self.project = self.document.project
        assert not self.project.unreadable
        return self.project.scenes[self.project.registered_paths()[0]]

    def tiles(self, scene):
        """The left, top, column and row of each tile that is shown, the lowest first."""
        found = []
        for each in (each for each in scene.model.layers if each.visible):
            grid, side = scene.grids[each.id], scene.dimensions(self.project.game.model).grid(each)[0]
            for y, x in np.argwhere(grid.cells).tolist():
                held = grid.tile(int(grid.cells[y, x]))
                found.append((x * side + each.offset[0], y * side + each.offset[1], held.column, held.row))
        return found

    def redrawn(self, rules, values, **more):
        ground = walls_def(rules)
        scene = self.load([ground], [level("A", layer(ground, values, **more))])
        terrain_painting.redraw(self.document, scene, self.project.terrains_by_id()["ground"])
        return sorted(self.tiles(scene))


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


def test_stacked_offset_faint_and_overhanging_tiles_keep_their_order(game):
    tiles = [tile(0, 0), tile(0, 0, 1), tile(3, 2, 2), tile(8, 8, 3), tile(-4, 16, 1, 1, a=0.5, f=1), tile(9000, 0)]
    scene = game.load([TILES], [level("A", layer(TILES, gridTiles=tiles, __opacity=0.8))])
    assert game.tiles(scene) == [(0, 0, 0, 0), (0, 0, 1, 0), (3, 2, 2, 0), (8, 8, 3, 0), (-4, 16, 1, 1)]
    top = scene.model.layers[-1]
    assert top.opacity == 0.4
    assert scene.grids[top.id].cells.max() & FLIP_H


def test_layers_keep_their_own_grids_offsets_and_depths(game):
    fine = layer_def(40, "Fine", "Tiles", gridSize=4)
    top = layer(fine, gridTiles=[tile(4, 4)], __pxTotalOffsetX=1)
    scene = game.load([fine, THINGS, TILES], [level("A", top, layer(THINGS), layer(TILES, visible=False), pxWid=30)])
    assert [(x.name, x.depth, x.visible) for x in scene.model.layers] == [
        ("Decor", "below", False),
        ("Fine", "above", True),
    ]
    # The tile is 8 pixels high and stands on a cell of 4, so its top is at 4.
    assert game.tiles(scene) == [(5, 8, 0, 0)]
    assert scene.model.pixel_size == (30, 24)


def test_tiles_that_would_need_too_many_layers_are_merged(game):
    scene = game.load([TILES], [level("A", layer(TILES, gridTiles=[tile(n % 3, 0) for n in range(300)]))])
    assert [x.id for x in scene.model.layers] == ["decor"]
    assert "merged" in game.notes
    with pytest.raises(InputError, match=r"level A.*more than 240 layers"):
        game.load([TILES], [level("A", layer(TILES, gridTiles=[tile(0, 0)] * 300))])


def test_stored_tiles_stay_until_a_wall_is_painted_near_them(game):
    ground = walls_def([rule(5, [1], [[2]])])
    shade = layer_def(50, "Shade", "AutoLayer", [rule(6, [1], [[4]])], autoSourceLayerDefUid=WALLS, pxOffsetY=2)
    layers = layer(shade, __pxTotalOffsetY=2), layer(ground, "1000 0000 0200", autoLayerTiles=[tile(0, 0, 3, rule=5)])
    scene = game.load([shade, ground], [level("A", *layers)])
    assert np.argwhere(scene.walls).tolist() == [[0, 0]]
    terrain = game.project.terrains_by_id()["ground"]
    terrain_painting.paint_value(game.document, scene, terrain, cell_shapes.rectangle(CellRect(3, 2, 4, 3)), "walls")
    assert game.tiles(scene) == [(0, 0, 3, 0), (24, 16, 2, 0), (24, 18, 0, 1)]
    assert np.argwhere(scene.walls).tolist() == [[0, 0], [2, 3]]
    assert len(scene.model.layers) == 2


def test_the_choice_of_walls_and_ladders(game):
    ground = walls_def(values=3)
    choices = {"Ground/walls": False, "Ground/water": True}
    things = layer(THINGS, entityInstances=[entity("Ladder", "l", 24, 16)])
    scene = game.load([THINGS, ground], [level("A", things, layer(ground, "1230 0000 0000"))], choices=choices)
    assert np.argwhere(scene.walls).tolist() == [[0, 1]]
    assert np.argwhere(scene.tilemap(game.project.game.model).marked({}, "ladder")).tolist() == [[0, 2], [2, 3]]
    assert scene.model.movement == "platformer"


RIGHT_IS_EMPTY = [0, 0, 0, 0, 1, -ANYTHING, 0, 0, 0]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ([rule(5, [2000], [[1]], xModulo=2, xOffset=1)], [(24, 0, 1, 0)]),
        ([rule(5, RIGHT_IS_EMPTY, [[1]])], [(0, 0, 1, 0)]),
        ([rule(5, RIGHT_IS_EMPTY, [[1]], outOfBoundsValue=0)], [(0, 0, 1, 0), (24, 0, 1, 0)]),
        ([rule(5, RIGHT_IS_EMPTY, [[1]], flipX=True, tileXOffset=2)], [(2, 0, 1, 0), (22, 0, 1, 0)]),
        ([rule(5, [2], [[1, 5]], pivotY=1)], [(8, 8, 1, 0), (8, 16, 1, 1)]),
        ([rule(5, [2], None, tileIds=[0, 1], tileMode="Stamp")], [(8, 16, 0, 0), (16, 16, 1, 0)]),
        ([rule(5, [2], [[4]], breakOnMatch=False), rule(6, [2], [[1]])], [(8, 16, 0, 1), (8, 16, 1, 0)]),
        ([rule(5, [2], [[0]], breakOnMatch=False), rule(6, [2], [[1]])], [(8, 16, 0, 0)]),
        ([rule(5, [77], [[0]]), rule(6, [2], [[1]], active=False), rule(7, [1, 1], [[0]])], []),
    ],
    ids=["group", "edge", "outside", "flip", "stamp", "old stamp", "clear", "opaque", "unusable"],
)
def test_rules_draw_as_in_ldtk(game, rules, expected):
    assert game.redrawn(rules, "1001 0000 0200") == expected


def test_optional_and_biome_groups_are_on_where_the_level_had_them(game):
    groups = [
        {"uid": 1, "name": "Moss", "isOptional": True},
        {"uid": 2, "name": "Moss", "isOptional": True},
        {"uid": 3, "name": "Snow", "requiredBiomeValues": ["Cold"]},
        {"uid": 4, "name": "Sand", "requiredBiomeValues": ["Hot"]},
    ]
    ground = walls_def(autoRuleGroups=groups, biomeFieldUid=9)
    biome = [{"__identifier": "biome", "__value": "Cold", "defUid": 9}]
    scene = game.load([ground], [level("A", layer(ground, optionalRules=[2]), fieldInstances=biome)])
    assert scene.model.terrains[0].options == ("Moss (ground) 2", "Snow (ground)")


def test_entities_have_typed_fields_and_teleporters_become_doors(game):
    fields = [
        {"identifier": "life", "__type": "Int", "defaultOverride": {"params": [3]}},
        {"identifier": "loot", "__type": "LocalEnum.Loot"},
        {"identifier": "route", "__type": "Array<Point>"},
        {"identifier": "tint", "__type": "Color", "defaultOverride": {"params": [255]}},
    ]
    picture = {"tilesetUid": SHEET, "x": 8, "y": 0, "w": 8, "h": 8}
    kinds = [
        {"uid": 1, "identifier": "Bat", "fieldDefs": fields, "tileRect": picture},
        {"uid": 2, "identifier": "Well", "fieldDefs": [{"identifier": "to", "__type": "EntityRef"}]},
        {"uid": 3, "identifier": "Player"},
    ]
    bat = entity("Bat", "b", 8, 16, life=5, loot=None, route=[{"cx": 2, "cy": 1}]) | {"__pivot": [0.5, 1]}
    first = [bat, entity("Well", "w1", 16, 0, to={"entityIid": "w2", "levelIid": "B"}), entity("Player", "p", 24, 16)]
    second = [entity("Well", "w2", 0, 0, to={"entityIid": "w1", "levelIid": "A"})]
    levels = [level(name, layer(THINGS, entityInstances=each)) for name, each in (("A", first), ("B", second))]
    defs = {"entities": kinds, "enums": [{"identifier": "Loot", "values": [{"id": "Gem"}]}]}
    scene = game.load([THINGS], levels, defs, worldLayout="LinearHorizontal")
    placed, well = scene.model.entities
    parts = placed.components.over(game.project.catalogue().inherited(placed.archetype))
    assert (placed.pos, parts.sprite.rect) == ((1, 1.5), (8, 0, 8, 8))
    assert (parts.fields["life"].default, parts.fields["loot"].choices) == (3, ("none", "Gem"))
    assert [parts.all_props()[name] for name in ("life", "loot", "route", "tint")] == [
        5,
        "none",
        [[2.5, 1.5]],
        "#0000FF",
    ]
    assert scene.model.places[scene.model.spawn] == (3.5, 2.5)
    (far,) = game.project.find_scene("B").model.entities
    assert (well.components.door.to, well.components.door.at) == ("b", far.id)


def test_stale_enum_values_are_mended_or_reported(game):
    defs = {
        "enums": [{"identifier": "Loot", "values": [{"id": "Red_gem"}]}],
        "levelFields": [{"identifier": "loot", "__type": "Array<LocalEnum.Loot>"}],
    }
    loot = [{"__identifier": "loot", "__value": ["Red gem", None, "Axe"]}]
    assert game.load([], [level("A", fieldInstances=loot)], defs).model.props == {"loot": ["Red_gem", None, None]}
    assert "no longer has were left out: Axe" in game.notes


def test_only_levels_of_one_world_and_depth_get_edge_doors(game):
    apart = level("Below", worldX=-32, worldDepth=-1)
    game.source.mkdir()
    (game.source / "b.ldtkl").write_text(json.dumps(level("B", layer(TILES, gridTiles=[tile(8, 0)]), worldX=32)))
    separate = level("B", layerInstances=None, externalRelPath="b.ldtkl")
    worlds = [
        {"identifier": "One", "levels": [level("A"), separate, apart]},
        {"identifier": "Two", "levels": [level("C", worldY=24)]},
    ]
    scene = game.load([TILES], [], worlds=worlds, flags=["FromTheFuture"])
    assert [each.components.door.to for each in scene.model.entities] == ["b"]
    assert game.tiles(game.project.find_scene("B")) == [(8, 0, 0, 0)]
    assert len(game.project.scenes) == 4


def test_icons_and_deleted_tilesets_are_reported(game):
    defs = {
        "tilesets": [{"uid": 7, "identifier": "Icons", "relPath": None, "embedAtlas": "LdtkIcons"}],
        "entities": [{"uid": 1, "identifier": "Bat", "tileRect": {"tilesetUid": 7, "w": 8, "h": 8}}],
    }
    layers = layer(THINGS, entityInstances=[entity("Bat", "b", 0, 0)]), layer(TILES, gridTiles=[tile(0, 0)])
    scene = game.load([THINGS, TILES], [level("A", *layers)], defs)
    assert game.project.catalogue().inherited(scene.model.entities[0].archetype).sprite.image == "assets/bat.png"
    assert "were left out: Bat" in game.notes
    assert "deleted was left out: Decor" in game.notes


def test_a_background_is_cropped_and_scaled(game):
    place = {"topLeftPx": [4, 0], "scale": [2, 2], "cropRect": [8, 0, 14, 12]}
    scene = game.load([], [level("A", bgRelPath="sheet.png", __bgPos=place)], choices={"backgrounds": True})
    assert game.tiles(scene) == [(0, 0, 0, 0)]
    with Image.open(game.folder / game.project.tilesets_by_id()["a_background"].image) as image:
        assert [image.getpixel((x, 0))[0] for x in (4, 19, 20)] == [30, 30, 60]


def test_a_background_shows_in_the_scene_but_not_among_its_tiles(game, cli, tmp_path):
    cli("new", game.folder)
    game.load([], [level("A", bgRelPath="sheet.png")])
    scene = game.project.find_scene("A")
    assert [each.backdrop for each in scene.model.layers[:2]] == [True, False]  # it hides none of the game's layers
    pixels = []
    for flags in ([], ["--tiles-only"]):
        assert cli("render", game.folder, "--scene", "A", "-o", tmp_path / "a.png", *flags)[0] == 0
        pixels.append(Image.open(tmp_path / "a.png").convert("RGBA").getpixel((9, 0)))
    assert pixels == [Image.open(game.source / "sheet.png").convert("RGBA").getpixel((9, 0)), (0, 0, 0, 0)]


def test_a_version_0_9_file(game):
    ground = layer_def(WALLS, "Solid", "IntGrid", [rule(5, [1], None, tileIds=[2])], tilesetDefUid=None)
    ground |= {"autoTilesetDefUid": SHEET, "intGridValues": [{"identifier": None}]}
    bats = [{"__identifier": "Bat", "px": [x, 0]} for x in (8, 16)]
    layers = (
        layer(THINGS, entityInstances=bats),
        layer(ground, "1000 0000 0000", autoLayerTiles=[tile(0, 0, 2, rule=5)]),
    )
    defs = {"entities": [{"uid": 1, "identifier": "Bat", "width": 8, "height": 8, "tilesetId": SHEET, "tileId": 5}]}
    scene = game.load([THINGS, ground], [level("A", *layers, iid=None, uid=0)], defs, jsonVersion="0.9.3")
    assert (game.tiles(scene), scene.walls.sum()) == ([(0, 0, 2, 0)], 1)
    assert [each.pos for each in scene.model.entities] == [(1.5, 0.5), (2.5, 0.5)]
    assert game.project.catalogue().inherited(scene.model.entities[0].archetype).sprite.rect == (8, 8, 8, 8)


@pytest.mark.parametrize(
    ("levels", "more", "cause"),
    [
        ([], {}, "has no levels"),
        ([{}], {"jsonVersion": "0.6.2"}, "from LDtk 0.6.2"),
        ([level("A", pxWid="wide")], {}, r"levels\[0\].pxWid"),
        ([level("A", pxWid=8_000_000)], {}, "level A.*at most 8192 cells"),
        ([level("A", layer(walls_def(), "1" * 13))], {}, "Ground has 13 values, but is 4 × 3"),
        ([level("A", layerInstances=None, externalRelPath="gone.ldtkl")], {}, "gone.ldtkl"),
        ([level("A", layerInstances=None, externalRelPath=".")], {}, "not an ordinary file"),
        ([level("A", pxWid=65_536, pxHei=65_536)] * 50, {}, "cells in all"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_nothing(game, levels, more, cause):
    with pytest.raises(InputError, match=cause):
        game.load([walls_def()], levels, **more)
    assert not game.folder.exists()


def test_names_cannot_lead_out_of_the_project(game, tmp_path):
    ground = walls_def(identifier="../../ground")
    defs = {"tilesets": [{"uid": SHEET, "identifier": "../../x", "relPath": "../ldtk/sheet.png", "tileGridSize": 8}]}
    game.load([ground], [level("../../level", layer(ground), bgRelPath="sheet.png")], defs)
    assert sorted(each.name for each in tmp_path.iterdir()) == ["game", "ldtk"]
