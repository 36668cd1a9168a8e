"""A Tiled export, imported again."""

import json

import numpy as np
import pytest

from doorsmith.banks.open_game import open_game
from doorsmith.model.entities.hierarchy import resolve_hierarchy
from doorsmith.model.scene.geometry import Geometry
from doorsmith.run import Run
from doorsmith_editor.project.storage.new_project import create_project
from support.games import thing, walk

FORMATS = ["tiled", "tiled-json"]


@pytest.fixture
def round_trip(cli, tmp_path):
    def run(project, kind, edit=lambda folder: None):
        assert cli("export", project, "-o", tmp_path / "out", "--format", kind, "--no-solve")[0] == 0
        edit(tmp_path / "out")
        status, report, error = cli("import", tmp_path / "out", "-o", tmp_path / "back")
        assert (status, "skipped" in report, "no longer fit" in report) == (0, False, False), report + error
        problems = cli("check", tmp_path / "back", "--json")[1]["problems"]
        assert [each for each in problems if each["severity"] == "error"] == []
        return tmp_path / "back"

    return run


def level_of(build, entry):
    """All that decides where the player can go and what they find."""
    bank = entry.load()
    scene, tilemap = bank.scene, bank.tilemap
    members = [each for entity in scene.entities for each in resolve_hierarchy(entity, build.archetypes)]

    def settings(part):
        return part and {name: value for name, value in part if "sound" not in name and name != "effect"}

    geometry = Geometry(tilemap, build.tilesets, scene)
    features = geometry.features((0, 0, *tilemap.dimensions.size))
    return {
        "scene": (scene.id, scene.title, scene.movement, scene.open_bottom, scene.revisit, scene.background),
        "start": scene.places.get(scene.spawn),
        "blocked": np.argwhere(bank.blocked).tolist(),
        "footholds": [np.argwhere(mask).tolist() for mask in tilemap.footholds(build.tilesets)],
        "shapes": sorted((each.points, each.kind) for each in features if not each.is_cell and each.kind != "area"),
        "surfaces": np.argwhere(geometry.surfaced).tolist(),
        "layers": [
            (layer.id, layer.depth, layer.parallax, layer.repeat, layer.markers, np.argwhere(grid.cells).tolist())
            for layer, grid in tilemap.layers
            if layer.opacity
        ],
        **{
            each.id: (
                [round(at, 3) for at in each.pos],
                each.facing,
                [settings(getattr(each.components, name)) for name in ("body", "door", "pickup", "switch", "follow")],
            )
            for each in members
        },
    }


def assert_same_levels(one, other):
    before, after = open_game(one), open_game(other)
    assert [entry.id for entry in after.banks] == [entry.id for entry in before.banks]
    for old, new in zip(before.banks, after.banks, strict=True):
        wanted, got = level_of(before, old), level_of(after, new)
        assert {key: (wanted.get(key), got.get(key)) for key in wanted | got if wanted.get(key) != got.get(key)} == {}


@pytest.fixture
def furnished(game):
    game.image("assets/land.png", (64, 16))
    slope = {"points": [[0, 16], [16, 0], [16, 16]]}
    tiles = {"1,0": {"solid": True, "tags": ["rock"]}, "2,0": {"shapes": [slope], "props": {"sound": "gravel"}}}
    tiles["3,0"] = {"platform": True, "ladder": True, "surface": {"grip": 0.5}}
    game.write("tilesets/land.json", {"id": "land", "image": "assets/land.png", "tile_size": [16, 16], "tiles": tiles})
    layers = [
        {"id": "sky", "grid": [32, 24], "parallax": [0.5, 1], "repeat": "x", "rows": ["land: 0,0 . 0,0h"]},
        {"id": "obstacles", "rows": [""] * 5 + ["2*. land: 0,0 1,0 2,0h 3,0"], "props": {"kind": "art"}},
        {"id": "marks", "markers": True, "depth": "above", "rows": [""] * 6 + ["8*. land: 1,0"]},
    ]
    shapes = [
        {"id": "Fence", "points": [[6, 1], [7.25, 2.5]]},
        {"id": "pond", "kind": "area", "surface": {"water": True}, "points": [[7, 5], [9, 5], [8, 6]]},
    ]
    game.set("hall", layers=layers, shapes=shapes, props={"weather": "fog"})
    fields = {"path": {"type": "list", "of": "number"}}
    key = {"pickup": {"item": "key", "on": "touch"}, "body": {"size": [0.5, 0.5], "solid": False}}
    rules = [{"on": "use", "do": [{"spawn": "moth", "at": "@self"}, {"give": "gem"}]}]
    vault = {"to": "vault", "at": "west", "needs": "key", "consumes": True}
    game.add("hall", thing("Old Key", None, 2.5, 1.5, fields=fields, props={"path": [1, 2], "health": 3}, **key))
    game.add(
        "hall", thing("altar", "crate", 4.5, 1.5, rules=rules), thing("gate", "door", 1.5, 3.5, "east", door=vault)
    )
    return game


@pytest.mark.parametrize("kind", FORMATS)
def test_walls_shapes_doors_locks_pickups_and_the_start_come_back(furnished, round_trip, kind):
    back = round_trip(furnished.path, kind)
    assert_same_levels(furnished.path, back)
    build = open_game(back)
    hall = build.banks[0].load().scene
    assert next(x for x in hall.entities if x.id == "Old Key").components.props == {"path": [1, 2], "health": 3}
    assert (hall.props, hall.layers[1].props) == ({"weather": "fog"}, {"kind": "art"})
    assert build.tilesets["land"].tiles == open_game(furnished.path).tilesets["land"].tiles
    with Run(build) as run:
        walk(run, "use gate; expect scene() == 'hall'; use altar; expect has('gem')")
        walk(run, "use Old Key; use gate; expect scene() == 'vault' and not has('key')")


@pytest.mark.slow
def test_what_was_changed_in_tiled_comes_back_too(furnished, round_trip):
    def edit(folder):
        path = folder / "maps/hall.tmj"
        data = json.loads(path.read_bytes())
        layers = {layer["name"]: layer for layer in data["layers"]}
        next(each for each in layers["Entities"]["objects"] if each["name"] == "altar")["width"] = 32
        box = {"y": 64, "width": 16, "height": 16}
        layers["Collision"]["objects"] += [{"id": 900, "x": 96, **box}, {"id": 901, "x": 120, "type": "solid", **box}]
        path.write_text(json.dumps(data))

    hall = open_game(round_trip(furnished.path, "tiled-json", edit)).banks[0].load()
    assert next(x for x in hall.scene.entities if x.id == "altar").components.body.size == (2, 1)
    assert hall.blocked[4, 6]
    assert ((7.5, 4), (8.5, 4), (8.5, 5), (7.5, 5)) in [shape.points for shape in hall.scene.shapes]


def test_json_has_parallax_and_layers_data(furnished, cli, tmp_path):
    assert cli("export", furnished.path, "-o", tmp_path / "out", "--format", "json", "--no-solve")[0] == 0
    sky, art, marks = json.loads((tmp_path / "out/scenes/hall.json").read_bytes())["layers"]
    assert (sky["parallax"], sky["repeat"], art["props"], marks["markers"]) == ([0.5, 1], "x", {"kind": "art"}, True)


@pytest.mark.slow
@pytest.mark.parametrize(("template", "kind"), [("sample", "tiled"), ("metroidvania", "tiled-json")])
def test_the_samples_come_back(tmp_path, round_trip, template, kind):
    create_project(tmp_path / "first", template)
    assert_same_levels(tmp_path / "first", round_trip(tmp_path / "first", kind))
