import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter

from doorsmith import Particles, Sprite, Tile
from doorsmith.backends.qt.backend import QtBackend
from doorsmith.backends.qt.images import PIXEL_FORMAT, pixels_of
from doorsmith.presentation.scene.scene_presenter import ScenePresenter
from support.games import thing

pytestmark = pytest.mark.usefixtures("qapp")
RED, GREEN, BLUE, WHITE = 0xFFFF0000, 0xFF00FF00, 0xFF0000FF, 0xFFFFFFFF


class Screen:
    def __init__(self, game, size=(640, 384)):
        self.run = game.start()
        self.size = size
        self.backend = QtBackend()
        self.presenter = ScenePresenter(self.run, self.backend)

    def pixels(self):
        image = QImage(*self.size, PIXEL_FORMAT)
        with QPainter(image) as painter:
            self.backend.draw_scene(painter, *self.presenter.lay_out(self.size))
        return pixels_of(image)

    def at(self, x, y):
        column, row = self.presenter.to_screen(self.size, (x, y))
        return int(self.pixels()[int(row), int(column)])

    def frames(self, count, seconds=1 / 60):
        for _ in range(count):
            self.run.frame(seconds)


def sprite(column, **more):
    return {"image": "assets/sheet.png", "rect": [column * 16, 0, 16, 16]} | more


@pytest.fixture
def game(game):
    """A white hall, and a sheet of red, green, blue, and half red and half blue."""
    sheet = Image.new("RGB", (64, 16), "#ff0000")
    for colour, left, right in (("#00ff00", 16, 32), ("#0000ff", 32, 48), ("#0000ff", 56, 64)):
        sheet.paste(colour, (left, 0, right, 16))
    (game.path / "assets").mkdir()
    sheet.save(game.path / "assets/sheet.png")
    game.set("hall", background="#ffffff")
    return game


def test_what_stands_lower_is_drawn_in_front_and_flat_things_lie_under_all(game):
    things = [thing("low", "moth", 6.5, 5.7, sprite=sprite(0)), thing("high", "moth", 6.5, 5.3, sprite=sprite(1))]
    game.add("hall", *things, thing("rug", "moth", 6.5, 6.4, sprite=sprite(2, flat=True)))
    screen = Screen(game)
    assert [screen.at(6.5, y) for y in (4.9, 5.5, 6.1, 6.5)] == [GREEN, RED, RED, BLUE]


def test_clips_follow_the_facing_and_the_motion_and_west_mirrors_east(game):
    clips = {
        "idle": {"frames": [[0, 0], [1, 0]], "ms": 100},
        "walk_north": {"frames": [[2, 0]]},
        "walk_east": {"frames": [[3, 0]]},
    }
    game.archetype("hero", body={"size": [0.75, 0.75]}, sprite=sprite(0, clips=clips))
    screen = Screen(game)

    def sides():
        x, y = screen.run.game.player.position
        return screen.at(x - 0.3, y), screen.at(x + 0.3, y)

    seen = [sides()]
    screen.frames(7)
    seen.append(sides())
    for action in ("up", "right", "left"):
        screen.run.input.press(action)
        screen.frames(1)
        screen.run.input.release(action)
        seen.append(sides())
    assert seen == [(RED, RED), (GREEN, GREEN), (BLUE, BLUE), (RED, BLUE), (BLUE, RED)]


def test_drawing_interpolates_between_ticks_and_changes_no_state(game):
    game.add("hall", thing("it", "moth", 2.5, 5.5, sprite=sprite(0)))
    screen = Screen(game)
    screen.run.game.scene.find("it").velocity = (240, 0)
    screen.frames(3, 1 / 120)
    before = screen.run.state_hash()
    assert [screen.at(x, 5.5) for x in (2.5, 4.5, 6.5)] == [WHITE, RED, WHITE]
    assert screen.run.state_hash() == before


def test_lights_brighten_a_dim_scene_and_an_inactive_entity_is_neither_drawn_nor_lit(game):
    game.set("hall", ambient="#202020")
    game.add("hall", thing("lamp", "moth", 7.5, 5.5, sprite=sprite(0), light={"radius": 3, "color": "#ffffff"}))
    screen = Screen(game)
    near, further, far = (screen.at(x, 5.5) & 0xFF for x in (6.7, 5.5, 2.5))
    assert near > further > far == 0x20
    screen.run.game.scene.find("lamp").set_active(False)
    assert screen.at(6.7, 5.5) == screen.at(7.5, 5.5) == 0xFF202020


def test_particles_are_drawn_age_and_end_with_their_entity(game):
    game.add("hall", thing("fire", "moth", 7.5, 5.5, particles={"rate": 200, "color": "#00ff00", "size": 0.25}))
    screen = Screen(game)
    screen.frames(20)
    assert (screen.pixels() == GREEN).sum() > 200
    screen.run.game.scene.find("fire").destroy()
    screen.run.game.burst((3.5, 5.5), Particles(color="#ff0000", life=0.2))
    screen.frames(1)
    assert ((screen.pixels() == GREEN).any(), (screen.pixels() == RED).any()) == (False, True)
    screen.frames(15)
    assert not (screen.pixels() == RED).any()


def test_a_changed_sprite_and_changed_tiles_show_at_once(game):
    game.write("tilesets/t.json", {"id": "t", "image": "assets/sheet.png", "tile_size": [16, 16]})
    game.set("hall", layers=[{"id": "ground"}])
    game.add("hall", thing("it", "moth", 7.5, 5.5, sprite=sprite(0)))
    screen = Screen(game)
    scene, seen = screen.run.game.scene, []
    for column in (1, 2):
        scene.find("it").set(Sprite(**sprite(column)))
        scene.set_tile("ground", 2, 5, Tile("t", column, 0))
        seen += [screen.at(7.5, 5.5), screen.at(2.5, 5.5)]
    assert seen == [GREEN, GREEN, BLUE, BLUE]


@pytest.mark.parametrize(("size", "scale"), [((300, 150), 1), ((700, 420), 2), ((1919, 1080), 5)])
def test_the_scale_is_a_whole_number(game, size, scale):
    game.add("hall", thing("it", "moth", 5.27, 4.31, sprite=sprite(0)))
    assert (Screen(game, size).pixels() == RED).sum() == (16 * scale) ** 2


def test_the_camera_eases_after_the_player_and_stays_in_the_scene(game):
    game.set("hall", size=[100, 100], walls=..., entities=[])
    screen = Screen(game)

    def middle():
        return screen.presenter.to_tiles(screen.size, (320, 192))

    assert middle() == (10, 6)
    screen.run.game.player.position, xs = (50, 3.5), []
    for _ in range(5):
        screen.frames(15)
        xs.append(middle()[0])
    assert 10 < xs[0] < xs[1] < 50
    assert (xs[-1], middle()[1]) == (50, 6)
    assert not np.any(screen.pixels() == 0xFF000000)
