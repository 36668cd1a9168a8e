"""JSON, worlds, images, terrains, roles and importing again."""

import base64
import io
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.importers.apply_import import apply_plan, plan_import
from doorsmith_editor.exchange.importers.common.source import ImportOptions
from doorsmith_editor.exchange.importers.convert import open_source
from doorsmith_editor.project.document.document import Document
from doorsmith_editor.project.painting.tile_painting import paint_walls
from doorsmith_editor.project.terrain.terrain_painting import paint_value, redraw

SOLID = '<tile id="1"><objectgroup><object width="8" height="8"/></objectgroup></tile>'


def tiled_object(number, kind, x, y=0, **values):
    types = {int: "object", str: "string"}
    inner = "".join(f'<property name="{k}" type="{types[type(v)]}" value="{v}"/>' for k, v in values.items())
    head = f'<object id="{number}" type="{kind}" x="{x}" y="{y}" width="8" height="8">'
    return f"<objectgroup>{head}<properties>{inner}</properties></object></objectgroup>"


def bring(document, path, **options):
    plan = plan_import(open_source(path), document.project, ImportOptions(**options))
    apply_plan(document, plan)
    return plan


@pytest.fixture
def document(tiled):
    return Document.open(tiled.game)


PACKED = base64.b64encode(zlib.compress(struct.pack("<6I", 1, 2, 0, 0, 0x80000001, 1))).decode()


@pytest.mark.parametrize(
    "tiles",
    [
        {"data": [1, 2, 0, 0, 0x80000001, 1]},
        {"data": PACKED, "encoding": "base64", "compression": "zlib"},
        {"chunks": [{"x": 0, "y": 0, "width": 3, "height": 2, "data": [1, 2, 0, 0, 0x80000001, 1]}]},
    ],
)
@pytest.mark.parametrize("old", [False, True])
def test_json_gives_what_xml_gives(tiled, tiles, old):
    tile = {"objectgroup": {"objects": [{"width": 8, "height": 8}]}}
    sheet = {"name": "Land", "tilewidth": 8, "tileheight": 8, "image": "../sheet.png"}
    tiled.write("sets/land.tsj", json.dumps(sheet | {"tiles": {"1": tile} if old else [tile | {"id": 1}]}))
    tiled.write("sign.tj", json.dumps({"object": {"class": "Sign", "width": 8, "height": 16, "name": "old"}}))
    values = {"says": "Hi"} if old else [{"name": "says", "type": "string", "value": "Hi"}]
    one = {"id": 1, "template": "sign.tj", "name": "", "height": 8, "properties": values}
    layers = [{"type": "tilelayer", "name": "Ground", **tiles}, {"type": "objectgroup", "objects": [one]}]
    data = {"width": 3, "height": 2, "tilewidth": 8, "tileheight": 8, "infinite": "chunks" in tiles}
    data |= {"tilesets": [{"firstgid": 1, "source": "sets/land.tsj"}], "layers": layers}
    ours = tiled.load(tiled.write("map.tmj", json.dumps(data)))
    theirs = tiled.run(
        tiled.layer(f"1,2,0,0,{0x80000001},1") + tiled_object(1, "Sign", 0, says="Hi"), tiled.tileset(SOLID)
    )
    for part in ("scenes", "tilesets", "archetypes"):
        assert [each.encode() for each in getattr(ours, part)] == [each.encode() for each in getattr(theirs, part)]
    assert ours.archetypes[0].model.components.fields["says"].type == "text"


def test_a_world_of_patterns_gets_edge_doors_and_starts_at_its_player(tiled):
    tiled.map(tiled.layer(), name="m_0_0.tmx")
    tiled.map(tiled.layer() + tiled_object(1, "Player", 8), name="m_1_0.tmx")
    pattern = {"regexp": r"m_(\d+)_(\d+)\.tmx", "multiplierX": 24, "multiplierY": 16, "offsetY": -5}
    imported = tiled.load(tiled.write("all.world", json.dumps({"patterns": [pattern]})))
    east, west = (scene.model for scene in imported.scenes)
    assert (east.editor.world, west.editor.world, len(imported.tilesets)) == ((24, -5), (0, -5), 1)
    assert west.editor.node[0] < east.editor.node[0]
    doors = [(each.components.door.to, each.components.door.edge) for each in west.entities]
    assert doors == [("m_1_0", "east")]


@pytest.mark.parametrize(
    ("regexp", "cause"),
    [
        (r"(?:a|aa)+(\d)_(\d)", "takes too long to match 'aaaa"),
        (r"(?:(?:a{999}){999}){999}(\d)_(\d)", "repeats its parts too many times"),
    ],
)
def test_a_pattern_cannot_hang_an_import(tiled, regexp, cause):
    tiled.map(name=f"{'a' * 90}!1_1.tmx")
    message = tiled.refusal(tiled.write("all.world", json.dumps({"patterns": [{"regexp": regexp}]})))
    assert "all.world" in message and f"patterns[0]: regexp {cause}" in message


def test_a_pattern_may_name_its_groups_and_look_behind(tiled):
    for name in ("m_1_2", "old_m_3_4"):
        tiled.map(name=f"{name}.tmx")
    pattern = {"regexp": r"(?<!old_)m_(?<x>\d{1,3})_(?<y>\d{1,3})"}
    (scene,) = tiled.load(tiled.write("all.world", json.dumps({"patterns": [pattern]}))).scenes
    assert scene.model.editor.world == (1, 2)


def test_an_image_layer_is_tinted_by_its_group_and_repeats(tiled):
    tiled.image("sky.png", (10, 4), (200, 200, 200))
    layer = '<imagelayer name="Sky" offsetx="3" offsety="1" repeatx="1"><image source="sky.png"/></imagelayer>'
    imported = tiled.run(f'<group tintcolor="#80ff0000">{layer}</group>', tileset="")
    (sky,) = tiled.save(imported).find_scene("map").model.layers
    assert (sky.grid, sky.offset, sky.size, sky.opacity) == ((10, 4), (-7, 1), (4, 1), 0.502)
    assert Image.open(io.BytesIO(*imported.assets.values())).getpixel((0, 0)) == (200, 0, 0, 255)


CORNERS = ["0,1,0,1,0,1,0,1", "0,2,0,2,0,2,0,2", "0,2,0,2,0,1,0,1"]
WANG = '<wangsets><wangset name="Soil"><wangcolor name="Grass"/><wangcolor name="Rock"/>{}</wangset></wangsets>'


def wang(ids):
    return WANG.format("".join(f'<wangtile tileid="{n}" wangid="{each}"/>' for n, each in enumerate(ids)))


@pytest.mark.parametrize(
    "terrain",
    [
        wang(CORNERS) + SOLID,
        '<terraintypes><terrain name="Grass"/><terrain name="Rock"/></terraintypes><tile id="0" terrain="0,0,0,0"/>'
        + SOLID.replace('id="1"', 'id="1" terrain="1,1,1,1"')
        + '<tile id="2" terrain="0,1,0,1"/>',
    ],
    ids=["wang", "old"],
)
def test_painting_carries_on_a_terrain_and_spares_other_tiles(tiled, document, terrain):
    bring(document, tiled.map(tiled.layer("1,1,8,1,1,1"), tiled.tileset(terrain)))
    project, scene = document.project, document.project.find_scene("map")
    (soil,), (plain, live) = project.terrains_by_id().values(), scene.grids.values()
    assert live.rows() == ["land: 2*0,0", "land: 3*0,0"]
    ys, xs = np.mgrid[0:3, 2:4].reshape(2, -1)
    paint_value(document, scene, soil, (ys, xs), "rock")
    assert (live.rows()[1], plain.rows()) == ("land: 0,0 2,0 1,0", ["land: 2*. 3,1"])
    assert scene.tilemap(project.game.model).blocked(project.tilesets_by_id())[1].tolist() == [False, False, True]


def test_a_terrain_of_sides_redraws_as_it_was_stored_and_still_blocks(tiled, document):
    tileset = tiled.tileset(wang(["0,0,1,0,0,0,0,0", "0,0,1,0,0,0,1,0", "0,0,0,0,0,0,1,0"]) + SOLID)
    bring(document, tiled.map(tiled.layer("1,2,3,0,0,0"), tileset))
    scene = document.project.find_scene("map")
    before = {name: grid.rows() for name, grid in scene.grids.items()}
    assert scene.walls[0].tolist() == [False, True, False]
    redraw(document, scene, *document.project.terrains_by_id().values())
    assert {name: grid.rows() for name, grid in scene.grids.items()} == before


def test_keys_named_in_another_script_stay_apart(tiled, cli, tmp_path):
    body = (
        tiled_object(1, "Player", 24)
        + tiled_object(2, "Key", 0, item="Синий")
        + tiled_object(3, "Gate", 48, key="Синий")
    )
    cli(
        "import",
        tiled.map(body + tiled_object(4, "Gate", 96, key="Красный"), width=20, height=1),
        "-o",
        tmp_path / "out",
    )
    tour = tiled.write("t.tour", "use key\nuse gate\nuse gate_2\nexpect not alive('gate') and alive('gate_2')")
    assert cli("play", tmp_path / "out", "--headless", "--tour", tour)[0] == 0


def test_a_json_map_as_other_tools_save_it(tiled):
    sheet = {"firstgid": 1, "name": "Land", "tilewidth": 8, "tileheight": 8, "image": "sheet.png"}
    layer = {"type": "tilelayer", "name": "Ground", "data": [2.0, 0.0]}
    text = json.dumps(
        {"width": 2, "height": 1, "tilewidth": 8, "tileheight": 8, "tilesets": [sheet], "layers": [layer]}
    )
    for encoding in ("utf-8", "utf-16"):
        (tiled.maps / "map.tmj").write_text(text, encoding)
        (grid,) = tiled.load(tiled.maps / "map.tmj").scenes[0].grids.values()
        assert grid.rows()[0].startswith("land: 1,0")
    assert "2.5 is not a tile number" in tiled.refusal(tiled.write("map.tmj", text.replace("2.0", "2.5")))
    assert "JSON has no comments" in tiled.refusal(tiled.write("map.tmj", f"// mine\n{text}"))


def test_a_barrier_names_its_key_in_words(tiled):
    scene = tiled.run(
        tiled_object(1, "Gate", 8, lockedWith="Clé_bleue") + tiled_object(2, "Gate", 16, key="KeyA")
    ).scenes[0]
    said = [gate.components.rules[1].do[0].say for gate in scene.model.entities]
    assert said == ["It needs the Clé bleue.", "It needs the Key A."]


def test_a_key_a_barrier_and_a_pair_of_pads_can_be_played(tiled, cli, tmp_path):
    body = (
        tiled_object(1, "Player", 24)
        + tiled_object(2, "Shiny", 0, item="Red key")
        + tiled_object(3, "Gate", 48, locked_text="Shut", lockedWith="Red key")
    )
    body += tiled_object(4, "Pad", 72, other=5) + tiled_object(5, "Pad", 120, other=4) + tiled_object(6, "Coin", 152)
    path = tiled.map(body, width=20, height=1)
    assert "'Pad=door'" in cli("import", path, "--list")[1]
    assert "did you mean 'Shiny'" in cli("import", path, "-o", tmp_path / "p", "--role", "Shiney=pickup")[2]
    assert cli("import", path, "-o", tmp_path / "p", "--role", "Shiny=pickup")[0] == 0
    assert cli("check", tmp_path / "p")[0] == 0
    pad = read_project(tmp_path / "p").find_scene("map").entity("pad").components.door
    assert (pad.to, pad.at) == ("map", "pad_2")
    tour = tiled.write("walk.tour", "use shiny\nuse gate\nuse pad\nexpect count('red_key') == 1\n")
    assert cli("play", tmp_path / "p", "--headless", "--tour", tour)[0] == 0
    assert cli("play", tmp_path / "p", "--headless", "--tour", tiled.write("no.tour", "use gate\nuse pad\n"))[0] == 1


def test_importing_again_merges_by_id_as_one_undo_step(tiled, document):
    bring(
        document,
        tiled.map(tiled.layer() + tiled_object(1, "Rat", 0) + tiled_object(2, "Rat", 8) + tiled_object(3, "Rat", 16)),
    )
    scene = document.project.find_scene("map")
    first, second, third = scene.model.entities
    edited = [first, second.changed(facing="east"), third.changed(pos=(2.5, 1.5)), first.changed(id="rat_4")]
    document.set_model(scene, scene.model.changed(entities=edited), "Edit")
    with document.history.step("Paint"):
        paint_walls(document, scene, (np.array([1]), np.array([0])), True)
    document.save()
    before = scene.encode()
    tiled.image("sheet.png", (32, 16), (9, 9, 9))
    body = (
        tiled.layer("2,1,1,1,1,1", 'name="Ground"')
        + tiled_object(9, "Rat", 0)
        + tiled_object(2, "Rat", 8, 8)
        + tiled_object(3, "Rat", 4)
    )
    plan = bring(document, tiled.map(body))
    assert {each.id: (each.pos, each.facing) for each in scene.model.entities} == {
        "rat_2": ((1.5, 1.5), "east"),
        "rat_3": ((2.5, 1.5), "south"),
        "rat_4": ((0.5, 0.5), "south"),
        "rat_5": ((0.5, 0.5), "south"),
    }
    assert plan.update.conflicts == ["scenes/map.json, entities.rat_3.pos: changed on both sides; yours was kept"]
    assert (scene.grids["ground"].rows()[0], scene.walls[1, 0]) == ("land: 1,0 2*0,0", True)
    assert (list(plan.imported.assets), len(document.project.tilesets)) == (["assets/sheet.png"], 1)
    assert str(tiled.maps).encode() not in plan.record.encode()
    document.history.undo()
    assert (scene.encode(), document.modified) == (before, False)


def test_a_map_that_leaves_its_world_goes_unless_it_was_edited(tiled, document):
    def world(*names):
        maps = [{"fileName": tiled.map(name=f"{name}.tmx").name, "x": 24 * "abc".index(name)} for name in names]
        return tiled.write("all.world", json.dumps({"maps": maps}))

    bring(document, world("a", "b", "c"))
    scene = document.project.find_scene("c")
    document.set_model(scene, scene.model.changed(ambient="#101010"), "Edit")
    plan = bring(document, world("a"))
    left = {each.model.id: each.model.entities for each in document.project.registered()}
    assert (left, len(plan.update.conflicts)) == ({"a": (), "c": ()}, 1)
