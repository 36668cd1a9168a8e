"""The manual's example page, with a Tiled JSON export in the real Phaser."""

import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from doorsmith_editor.cli.main import main
from support.games import thing

ROOT = Path(__file__).parents[3]
PHASER = ROOT / "packaging/page/node_modules/phaser/dist/phaser.min.js"
LEVEL = "window.game?.scene.getScene('level')"


@pytest.fixture
def in_phaser(browser, server, www, tmp_path):
    """Exports a project and opens it. Phaser may not so much as warn."""
    assert PHASER.is_file(), "run: npm --prefix packaging/page install --no-package-lock"
    page = browser.new_page(viewport={"width": 960, "height": 540})
    complaints = []
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("console", lambda line: line.type in ("warning", "error") and complaints.append(line.text))

    def start(project):
        folder = www / tmp_path.name
        assert main(["export", str(project), "-o", str(folder), "--format", "tiled-json", "--no-solve"]) == 0
        for file in (PHASER, ROOT / "docs/phaser/index.html"):
            shutil.copy(file, folder)
        page.goto(f"{server.url}/{tmp_path.name}/")
        page.wait_for_function(f"Boolean({LEVEL}?.player)")
        return page

    yield start
    page.close()
    assert [each for each in complaints if "WebGL" not in each and "GL Driver" not in each] == []


def walk_until(page, key, condition):
    page.keyboard.down(key)
    page.wait_for_function(f"(level => level.player && ({condition}))({LEVEL})")
    page.keyboard.up(key)


def position(page):
    return page.evaluate(f"(({{x, y}}) => [x / 16, y / 16])({LEVEL}.player)")


def test_the_player_is_stopped_by_a_wall_and_walks_through_a_door_and_back(game, in_phaser):
    game.image("assets/land.png", (1, 1))
    sheet = Image.new("RGB", (36, 18), "#0000ff")  # with a margin at the top and the left only
    sheet.paste("#00ff00", (20, 2, 36, 18))
    sheet.save(game.path / "assets/land.png")
    land = {"id": "land", "image": "assets/land.png", "tile_size": [16, 16], "margin": 2, "spacing": 2}
    game.write("tilesets/land.json", land)
    parts = {"body": {"solid": False}}
    out = thing("out", None, 8.5, 3.5, door={"to": "vault", "at": "in", "on": "touch"}, **parts)
    back = thing("back", None, 2.5, 2.5, door={"to": "hall", "at": "out"}, **parts)
    ground = {"id": "ground", "rows": ["land: 11*1,0"] * 8}
    markers = {"id": "markers", "markers": True, "rows": ["land: 11*0,0"] * 8}
    game.set("hall", layers=[ground, markers], places={"start": [3.5, 3.5]}, spawn="start", entities=[out])
    game.set("vault", places={"start": [5.5, 5.5], "in": [2.5, 3.5]}, entities=[back])
    page = in_phaser(game.path)
    walk_until(page, "ArrowLeft", "level.player.body.blocked.left")
    assert position(page) == pytest.approx([1.375, 3.5])
    picture = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    assert (picture[270, 600].tolist(), picture[270, 480].tolist()) == ([0, 255, 0], [255, 200, 87])
    page.keyboard.down("ArrowRight")
    page.wait_for_function(f"{LEVEL}.file === 'vault.tmj'")
    page.keyboard.up("ArrowRight")
    page.wait_for_function(f"Boolean({LEVEL}.player)")
    assert (page.title(), position(page)[1]) == ("Vault", 3.5)
    walk_until(page, "ArrowLeft", "level.player.x < 3 * 16")
    walk_until(page, "e", "level.file === 'hall.tmj'")
    assert position(page) == pytest.approx([8.5, 4.5])


def test_phaser_loads_every_map_of_the_sample(sample, in_phaser, www, tmp_path):
    page = in_phaser(sample)
    for file in sorted((www / tmp_path.name).glob("maps/*.tmj")):
        page.evaluate(f"file => {{ {LEVEL}.scene.restart({{file}}) }}", file.name)
        page.wait_for_function(f"file => {LEVEL}.file === file && Boolean({LEVEL}.player)", arg=file.name)
        assert page.evaluate(f"{LEVEL}.children.list.some(each => each.layer?.data.flat().some(x => x.index > 0))")
