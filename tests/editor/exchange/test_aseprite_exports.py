import json

import pytest
from PIL import Image

from doorsmith.banks.export import open_export
from doorsmith.model.components.sprite import Sprite
from doorsmith.model.project.project import read_project
from doorsmith.run import Run
from doorsmith_editor.exchange.exporters.banks import export_saved_banks
from doorsmith_editor.exchange.exporters.plain.writer import export_json
from doorsmith_editor.exchange.exporters.progress import SilentProgress
from doorsmith_editor.exchange.exporters.tiled.writer import export_tiled
from support.aseprite_files import BLUE, RED, flat_colours
from support.games import contents, thing, walk
from support.presenting import Player


@pytest.fixture
def drawn(game):
    game.write("assets/hero.aseprite", flat_colours([RED, BLUE, RED], ("Walk", 0, 0, 0, 0), ("Idle", 1, 2, 0, 0)))
    game.write("assets/Big Rat.ASE", flat_colours([BLUE, RED], ("gnaw", 0, 1, 1, 0), side=8))
    game.write("assets/land.ase", flat_colours([BLUE], side=32))
    game.image("assets/plain.png", (16, 16))
    game.write("tilesets/land.json", {"id": "land", "image": "assets/land.ase", "tile_size": [16, 16]})
    game.archetype("hero", body={"size": [0.75, 0.75]}, sprite={"image": "assets/hero.aseprite"})
    game.archetype("statue", "hero", sprite={"image": "assets/plain.png"})
    game.set("hall", layers=[{"id": "ground", "rows": ["land: 1,1"]}])
    game.add(
        "hall",
        thing("rat", "hero", 6.5, 5.5, sprite={"image": "assets/Big Rat.ASE"}),
        thing("bust", "hero", 7.5, 5.5, sprite={"image": "assets/plain.png"}),
        thing("twin", "hero", 8.5, 5.5, sprite={"clips": {"idle": {"frames": [[0, 0]]}}}),
        thing("statue", "statue", 5.5, 5.5),
    )
    return game


def assert_only_flat_pngs(folder):
    assert not [name for name, data in contents(folder).items() if data[4:6] == b"\xe0\xa5" or name.endswith("ase")]
    colours = {colour for file in folder.rglob("*.png") for _, colour in Image.open(file).getcolors()}
    assert tuple(BLUE) in colours
    assert (0, 255, 0, 255) not in colours


def test_a_shipped_game_has_pngs_and_clips_that_follow_inheritance_and_the_file(drawn, tmp_path):
    def exported():
        export_saved_banks(drawn.path, tmp_path / "out", SilentProgress())
        run = walk(Run(open_export(tmp_path / "out")), "")
        return run, {each.id: each[Sprite] for each in run.context.world if each.get(Sprite)}

    run, sprites = exported()
    assert_only_flat_pngs(tmp_path / "out")
    assert {name: (each.rect, list(each.clips)) for name, each in sprites.items()} == {
        "@player": ((16, 0, 16, 16), ["walk", "idle"]),
        "rat": ((0, 0, 8, 8), ["gnaw"]),
        "bust": (None, []),
        "twin": ((0, 0, 16, 16), ["walk", "idle"]),
        "statue": (None, []),
    }
    player = Player(run)
    shown = set()
    for _ in range(4):
        player.wait(6)
        shown |= {
            each.source.x for each in player.frame().scene.sprites.pictures if "hero" in getattr(each, "image", "")
        }
    assert shown == {0, 16, 32}
    drawn.write("assets/Big Rat.ASE", flat_colours([BLUE, RED], ("scurry", 0, 1, 1, 0), side=12))
    assert (exported()[1]["rat"].rect, list(exported()[1]["rat"].clips)) == ((0, 0, 12, 12), ["scurry"])


def test_the_json_and_tiled_exports_get_pngs(drawn, tmp_path):
    export_json(read_project(drawn.path), tmp_path / "json", SilentProgress())
    export_tiled(read_project(drawn.path), tmp_path / "tiled", SilentProgress())
    for folder in ("json", "tiled"):
        assert_only_flat_pngs(tmp_path / folder)
    world = json.loads((tmp_path / "json/world.json").read_text())
    sprite = world["archetypes"]["hero"][0]["components"]["sprite"]
    assert sprite["clips"]["idle"]["frames"] == [[1, 0], [2, 0]]
    assert Image.open(tmp_path / "json" / world["assets"][sprite["image"]]).size == (48, 16)
    assert "../assets/land.ase.png" in next((tmp_path / "tiled").rglob("*.tsx")).read_text()


def test_checks_of_aseprite_files_and_of_clips_names(drawn):
    drawn.write("assets/land.ase", flat_colours([BLUE])[:-9])
    drawn.set(items={"gem": {"icon": {"image": "assets/hero.aseprite"}}})
    drawn.archetype("cut", "hero", sprite={"rect": [0, 0, 8, 8]})
    drawn.archetype("sleeper", "hero", brain={"states": [{"name": "a", "clip": "walk"}, {"name": "b", "clip": "idel"}]})
    found = {(each.code, each.file): each.message for each in drawn.problems()}
    assert "damaged or cut short" in found["bad-image", "tilesets/land.json"]
    assert "all 3 frames" in found["aseprite-frames", "game.json"]
    assert "16 × 16" in found["aseprite-frames", "archetypes/cut.json"]
    (unknown,) = [each for each in drawn.problems() if each.code == "unknown-clip"]
    assert (unknown.where, "'idle'" in unknown.message) == ("brain.states[1].clip", True)
