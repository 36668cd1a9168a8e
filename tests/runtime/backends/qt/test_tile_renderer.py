import io

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter

from doorsmith.backends.qt.images import PIXEL_FORMAT, ImageCache, pixels_of
from doorsmith.backends.qt.tile_renderer import TileRenderer
from doorsmith.model.game.settings import GameModel
from doorsmith.model.map.tiles import FLIP_D, FLIP_H, FLIP_V, Tile
from doorsmith.model.map.tileset import Tileset
from doorsmith.model.project.sources import SceneSource
from doorsmith.model.scene.scene import SceneModel
from doorsmith.presentation.geometry import PixelRect
from doorsmith.presentation.scene.tile_catalogue import TileCatalogue
from doorsmith.presentation.scene.tile_layout import TileLayout
from doorsmith.presentation.view import View

pytestmark = pytest.mark.usefixtures("qapp")


def scene_tiles(sheet, tileset, **scene):
    data = io.BytesIO()
    sheet.save(data, "PNG")
    images = ImageCache(lambda _: data.getvalue())
    catalogue = TileCatalogue({"t": Tileset(id="t", image="t.png", **tileset)}, images.size)
    return TileRenderer(images), TileLayout(
        SceneSource.from_model("s", SceneModel(id="s", **scene), GameModel()).tilemap(GameModel()), catalogue
    )


def draw(renderer, tiles, size, scale=1, part="tiles", time_ms=None):
    image = QImage(*size, PIXEL_FORMAT)
    image.fill(0)
    with QPainter(image) as painter:
        renderer.draw(painter, tiles.lay_out(View(scale, 0, 0, PixelRect(0, 0, *size)), part, time_ms))
    return pixels_of(image)


def red_and_blue():
    sheet = Image.new("RGB", (32, 16), "red")
    sheet.paste("blue", (16, 0, 32, 16))
    return sheet


def test_chunks_that_are_nearly_alike_each_show_their_own_tiles():
    red, blue = Tile("t", 0, 0), Tile("t", 1, 0)
    renderer, tiles = scene_tiles(red_and_blue(), {"tile_size": (16, 16)}, size=(80, 1), layers=[{"id": "ground"}])
    _, grid = tiles.tilemap.layers[0]
    row = [red] * 32 + [blue] * 16 + [red] * 15 + [blue] * 2 + [red] * 15
    grid.cells[0] = [grid.code(tile) for tile in row]
    expected = [0xFFFF0000 if tile is red else 0xFF0000FF for tile in row]
    assert draw(renderer, tiles, (80 * 16, 16))[8, 8::16].tolist() == expected


@pytest.mark.parametrize(("size", "offset"), [((10, 10), (0, 0)), ((23, 17), (-6, 3)), ((6, 4), (1, -1))])
def test_it_matches_pasting_each_tile_in_turn(size, offset):
    dice = np.random.default_rng(1)
    pixels = dice.integers(0, 256, (size[1] + 4, size[0] * 2 + 5, 4), np.uint8)
    pixels[..., 3] = np.where(pixels[..., 3] > 60, 255, 0)
    sheet, tileset = Image.fromarray(pixels), {"tile_size": size, "margin": 2, "spacing": 1, "offset": offset}
    renderer, tiles = scene_tiles(sheet, tileset, size=(30, 28), tile_size=10, layers=[{"id": "a", "offset": (3, -2)}])
    (_, grid), expected = tiles.tilemap.layers[0], Image.new("RGBA", (300, 280))
    for y, x in np.argwhere(dice.random((28, 30)) < 0.7).tolist():
        column, flips = int(dice.integers(2)), int(dice.integers(8)) << 29
        grid.cells[y, x] = grid.code(Tile("t", column, 0, flips))
        left = 2 + column * (size[0] + 1)
        tile = sheet.crop((left, 2, left + size[0], 2 + size[1]))
        turns = Image.Transpose
        for bit, turn in ((FLIP_D, turns.TRANSPOSE), (FLIP_H, turns.FLIP_LEFT_RIGHT), (FLIP_V, turns.FLIP_TOP_BOTTOM)):
            tile = tile.transpose(turn) if flips & bit else tile
        expected.paste(tile, (x * 10 + 3 + offset[0], y * 10 + 10 - 2 + offset[1] - tile.height), tile)
    assert draw(renderer, tiles, (300, 280)).tobytes() == np.array(expected)[..., [2, 1, 0, 3]].tobytes()


def test_a_huge_scene_is_drawn_whole_from_far_out_and_follows_an_edit():
    renderer, tiles = scene_tiles(
        red_and_blue(), {"tile_size": (16, 16)}, size=(4096, 4096), layers=[{"id": "a", "rows": ["t: 4096*0,0"] * 4096}]
    )
    assert (draw(renderer, tiles, (256, 256), 1 / 256) == 0xFFFF0000).all()
    grid = tiles.tilemap.layers[0][1]
    grid.cells[:, 2048:] = grid.code(Tile("t", 1, 0))
    tiles.invalidate(PixelRect(2048 * 16, 0, 2048 * 16, 4096 * 16))
    assert draw(renderer, tiles, (256, 256), 1 / 256)[100, [127, 128]].tolist() == [0xFFFF0000, 0xFF0000FF]


def test_an_animated_tile_shows_the_frame_for_the_time():
    frames = [{"tile": (0, 0), "ms": 100}, {"tile": (1, 0), "ms": 50}]
    tileset = {"tile_size": (16, 16), "tiles": {"0,0": {"frames": frames}}}
    renderer, tiles = scene_tiles(red_and_blue(), tileset, size=(1, 1), layers=[{"id": "a", "rows": ["t: 0,0"]}])
    assert [draw(renderer, tiles, (16, 16), time_ms=ms)[0, 0] & 0xFF for ms in (0, 99, 100, 149, 150)] == [
        0,
        0,
        255,
        255,
        0,
    ]


def test_layers_are_split_by_depth_and_a_scene_with_no_art_is_a_greybox():
    layers = [{"id": "a", "rows": ["t: 0,0"], "depth": "above"}, {"id": "b", "rows": ["t: . 1,0"], "visible": False}]
    renderer, tiles = scene_tiles(red_and_blue(), {"tile_size": (16, 16)}, size=(2, 1), walls=["#."], layers=layers)
    assert draw(renderer, tiles, (32, 16), part="above")[8, [8, 24]].tolist() == [0xFFFF0000, 0]
    wall, floor = draw(renderer, tiles, (32, 16), part="below")[8, [8, 24]].tolist()
    assert wall > floor > 0xFF000000
