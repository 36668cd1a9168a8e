import pytest

from doorsmith import Tile
from doorsmith.presentation.shapes import FillShape, TextShape
from support.games import thing


@pytest.fixture
def tiled(game):
    game.image("assets/sheet.png", (32, 16))
    game.write("tilesets/t.json", {"id": "t", "image": "assets/sheet.png", "tile_size": [16, 16]})
    game.set("hall", size=[40, 12], walls=..., layers=[{"id": "ground"}, {"id": "trees", "depth": "sorted"}])
    return game


def test_a_crowd_is_rows_of_arrays_in_depth_order_that_share_a_picture(game, start):
    game.set("hall", entities=[thing(f"m{n}", "moth", 5.5, 6.5 - n / 100) for n in range(200)])
    sprites = start().frame().scene.sprites
    kinds = [sprites.pictures[index].placeholder.kind for index in sprites.picture_indices]
    assert (len(sprites.pictures), kinds) == (2, ["player"] + ["loose"] * 200)
    assert sprites.corners[1:, 1].tolist() == sorted(sprites.corners[1:, 1])


def test_a_chunk_is_the_same_object_until_a_tile_in_it_changes(tiled, start):
    player = start()

    def chunks():
        return [placed.chunk for placed in player.frame().scene.below.placed]

    player.run.game.scene.set_tile("ground", 1, 1, Tile("t", 0, 0))  # the first edit copies the whole tilemap
    left, right = chunks()
    player.wait(5)
    assert chunks() == [left, right]
    player.run.game.scene.set_tile("ground", 2, 5, Tile("t", 1, 0))
    changed, same = chunks()
    assert changed is not left
    assert same is right
    (layer,) = changed.layers
    picture = layer.pictures[layer.grid.indices[5, 2]]
    assert (picture.image, picture.source) == ("assets/sheet.png", (16, 0, 16, 16))


def test_a_column_of_sorted_tiles_stands_on_its_lowest(tiled, start):
    player = start()
    for x, y in ((3, 2), (3, 3), (3, 4), (5, 2)):
        player.run.game.scene.set_tile("trees", x, y, Tile("t", 0, 0))
    scene = player.frame().scene
    assert scene.sorted_tiles.depths.tolist() == [2.5, 4.5, 4.5, 4.5]
    assert scene.sprites_behind.tolist() == [0, 2, 2, 2]


@pytest.mark.parametrize("settings", [{}, {"display": {"resolution": [160, 200]}}])
def test_the_backdrop_and_the_ground_cover_the_screen_exactly_once(game, start, settings):
    game.set(**settings)
    frame = start(size=(901, 533)).frame()
    ground = [placed.target.intersection(frame.scene.view.area) for placed in frame.scene.below.placed]
    assert sum(rect.width * rect.height for rect in [*ground, *(fill.rect for fill in frame.backdrop)]) == 901 * 533


def test_only_lights_in_view_are_in_the_frame(tiled, start):
    lamps = [thing(f"lamp{x}", "moth", x, 5.5, light={"radius": 2, "color": "#ff8000"}) for x in (5, 38)]
    tiled.set("hall", ambient="#202020", entities=lamps)
    lights = start(size=(640, 384)).frame().scene.lights
    assert (lights.circles.tolist(), lights.colours.tolist()) == ([[80, 88, 32]], [0xFF8000])


def test_a_transition_fades_out_and_then_shows_the_loading_overlay_with_no_scene(game, start):
    game.set(transition={"fade_out_ms": 200})
    player = start()
    player.run.game.request_scene("vault")
    player.presenter.update(1 / 60)
    for _ in range(2):
        player.presenter.update(10)  # a slow frame takes only a step of the fade
    assert [fill.colour for fill in player.shapes(FillShape)] == ["#00000080"]
    player.wait_until(lambda: player.frame().scene is None)
    assert "Vault" in player.texts()


@pytest.mark.parametrize(("player_y", "at_bottom"), [(2.5, True), (10.5, False)])
def test_a_dialogue_box_keeps_clear_of_the_player(tiled, start, player_y, at_bottom):
    owl = thing("owl", "crate", 4.5, player_y, dialogue={"pages": [{"text": "Hoot"}]})
    tiled.set("hall", places={"start": [3.5, player_y]}, entities=[owl])
    player = start(size=(960, 576))
    player.tap("E")
    assert (player.point_of("Hoot")[1] > 288) == at_bottom


def test_a_long_page_shrinks_to_fit(game, start):
    pages = [{"text": "Hoot"}, {"text": "Hoot " * 400}]
    game.add("hall", thing("owl", "crate", 4.5, 3.5, dialogue={"pages": pages}))
    player = start()
    shown = []
    for _ in pages:
        player.tap("E")
        shown.append(player.shapes(TextShape)[0])
    assert shown[1].size < shown[0].size
    assert 0 < shown[1].rect.y < shown[1].rect.bottom < 540
