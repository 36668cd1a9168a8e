import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from doorsmith.model.project.project import read_project
from doorsmith_editor.exchange.exporters.plain.schema import SceneFile, WorldFile
from doorsmith_editor.ui.rendering.art_cache import ArtCache
from doorsmith_editor.ui.rendering.scene_pictures import save_png, scene_picture
from support.games import thing


@pytest.fixture
def furnished(painted):
    fields = {"weight": {"type": "number", "default": 2}, "opens": {"type": "entity"}}
    painted.archetype("chest", "crate", fields=fields, children=[thing("lid", "moth", 0, -1)])
    painted.add("hall", thing("box", "chest", 5, 5, props={"opens": "east", "note": "<a> & \x01"}))
    painted.set("hall", editor={"world": [-32, 48]})
    painted.scene("draft")
    return painted


def test_json_has_resolved_tiles_collision_flat_entities_links_and_world_positions(furnished, export, tmp_path):
    assert "left out: Drafts, which are no part of the game: Draft." in export(furnished.path, "json")
    world = json.loads((tmp_path / "out/world.json").read_text("utf-8"))
    assert [(each["id"], each["world"]) for each in world["scenes"]] == [("hall", [-32, 48]), ("vault", None)]
    assert [(each["scene"], each["entity"], each["to"], each["at"]) for each in world["links"]] == [
        ("hall", "east", "vault", "west"),
        ("vault", "west", "hall", "east"),
    ]
    hall = json.loads((tmp_path / "out" / world["scenes"][0]["file"]).read_text("utf-8"))
    ground = hall["layers"][0]
    tile = ground["tiles"][ground["cells"][1][3] - 1]
    assert (tile["rect"], tile["flip_h"], tile["flip_v"], ground["cells"][1][4]) == ([16, 0, 16, 16], True, False, 0)
    assert (tmp_path / "out" / tile["image"]).is_file()
    assert hall["collision"][1][:5] == [1, 0, 0, 1, 0]
    _, box, lid = hall["entities"]
    assert (lid["id"], lid["parent"], lid["pos"]) == ("box/lid", "box", [5, 4])
    assert box["components"]["body"]["solid"] is True
    assert box["fields"]["weight"] == {"type": "number", "value": 2}
    assert box["fields"]["opens"] == {"type": "entity", "value": "east"}


def test_the_samples_json_fits_the_models_that_its_schemas_come_from(sample, export, tmp_path):
    assert "Python scripts" in export(sample, "json")
    world = WorldFile.model_validate_json((tmp_path / "out/world.json").read_bytes())
    scenes = [SceneFile.model_validate_json((tmp_path / "out" / each.file).read_bytes()) for each in world.scenes]
    assert any(scene.rules for scene in scenes)
    assert json.loads((tmp_path / "out/schema/scene.json").read_bytes())["required"] == list(SceneFile.model_fields)
    assert "Game" in json.loads((tmp_path / "out/schema/world.json").read_bytes())["$defs"]


def test_json_has_terrain_values(game, export, tmp_path):
    game.write("terrains/land.json", {"id": "land", "values": [{"id": "water"}, {"id": "bog"}]})
    game.set("hall", terrains=[{"id": "land", "rows": ["water . bog"]}])
    export(game.path, "json")
    (land,) = json.loads((tmp_path / "out/scenes/hall.json").read_bytes())["terrains"]
    assert (land["values"], land["cells"][0][:3]) == (["bog", "water"], [2, 0, 1])


def test_a_tiled_map_has_collision_and_doors_and_entities_as_objects(furnished, export, tmp_path):
    assert "Their tiles are objects" in export(furnished.path, "tiled")
    placed, shelved = json.loads((tmp_path / "out/game.world").read_bytes())["maps"]
    assert (placed["x"], placed["y"]) == (-32, 48)
    assert shelved["y"] >= placed["y"] + placed["height"]
    root = ElementTree.parse(tmp_path / "out" / placed["fileName"])
    covered = np.zeros((8, 11), int)
    for block in root.findall("*[@name='Collision']/object"):
        x, y, width, height = (int(block.get(key)) // 16 for key in ("x", "y", "width", "height"))
        covered[y : y + height, x : x + width] += 1
    assert (covered == furnished.build().banks[0].load().blocked).all()
    door, box = root.find("*[@name='Doors']/object"), root.find("*[@name='Entities']/object")
    values = {
        each.get("name"): (each.get("type"), each.get("value")) for o in (door, box) for each in o.iter("property")
    }
    assert (values["door.to"], values["door.map"]) == ((None, "vault"), ("file", "vault.tmx"))
    assert (values["weight"], values["opens"]) == (("float", "2"), ("object", door.get("id")))
    assert [box.get(key) for key in ("type", "x", "y", "width")] == ["chest", "72", "72", "16"]
    ids = [each.get("id") for each in root.iter("object")]
    assert len(ids) == len(set(ids))


def assert_tiled_draws_the_same(folder, tmp_path):
    project = read_project(folder)
    art_cache, maps = ArtCache(project), json.loads((tmp_path / "out/game.world").read_bytes())["maps"]
    for scene, entry in zip(project.registered(), maps, strict=True):
        command = ["tmxrasterizer", "--no-smoothing", tmp_path / "out" / entry["fileName"], tmp_path / "theirs.png"]
        environment = {key: value for key, value in os.environ.items() if "PLUGIN" not in key}
        subprocess.run(command, check=True, capture_output=True, env=environment)
        save_png(scene_picture(art_cache, scene, tiles_only=True), tmp_path / "ours.png")
        ours, theirs = (np.asarray(Image.open(file).convert("RGBA")) for file in (tmp_path / "ours.png", command[-1]))
        assert np.array_equal(ours, theirs), scene.path


needs_tiled = pytest.mark.skipif(
    not shutil.which("tmxrasterizer"), reason="needs tmxrasterizer, which comes with Tiled"
)


@needs_tiled
def test_tiled_draws_every_scene_of_the_sample_as_doorsmith_does(sample, export, tmp_path, qapp):
    export(sample, "tiled")
    assert_tiled_draws_the_same(sample, tmp_path)


@needs_tiled
def test_tiled_draws_flips_margins_odd_tiles_and_other_grids_as_doorsmith_does(game, export, tmp_path, qapp):
    game.image("assets/Odd one.png", (1, 1))
    noise = np.random.default_rng(1).integers(0, 255, (40, 56, 3), np.uint8)
    Image.fromarray(noise).save(game.path / "assets/Odd one.png")
    sheet = {"image": "assets/Odd one.png", "tile_size": [16, 16]}
    game.write("tilesets/a.json", {"id": "A", "margin": 1, "spacing": 2, "offset": [3, -2], **sheet})
    game.write("tilesets/b.json", {"id": "a", "tiles": {"7,3": {"rect": [5, 3, 24, 30]}}, **sheet})
    flipped = " ".join(f"2,1{flips}" for flips in ("", "h", "v", "d", "hv", "hd", "vd", "hvd"))
    rows = ["", f"A: {flipped}", "", "", "a: . 7,3 . 7,3d . 1,1"]
    game.set("hall", layers=[{"id": "a", "rows": rows}, {"id": "hidden", "visible": False, "rows": ["a: 0,0"]}])
    game.set("vault", size=[300, 220], walls=..., tile_size=2, layers=[{"id": "a", "rows": [""] * 20 + ["a: . 1,1h"]}])
    game.scene("attic", layers=[{"id": "a", "grid": [20, 18], "rows": ["", f"a: {flipped}"]}])
    game.set(scenes=[f"scenes/{name}.json" for name in ("hall", "vault", "attic")])
    export(game.path, "tiled")
    assert_tiled_draws_the_same(game.path, tmp_path)
