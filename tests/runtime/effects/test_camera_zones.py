"""Camera zones, look-ahead, shaking and the scripts' camera, by what a frame shows."""

from itertools import pairwise

import pytest

from doorsmith.run import Run
from support.games import room
from support.presenting import Player
from support.scripts import CUT

SCREEN = (640, 384)
"""20 × 12 tiles, at twice their size."""


def zone(name, x, y, **fields):
    return {"id": name, "pos": [x, y], "components": {"camera_zone": fields}}


@pytest.fixture
def field(game):
    game.set(transition=CUT)
    game.set("hall", size=[100, 40], walls=room(100, 40), places={"start": [30.5, 20.5]}, entities=[])
    return game


def view(player):
    """The middle of the view in tiles, and its scale."""
    shown = player.frame().scene.view
    return pytest.approx((*(each / 16 for each in shown.centre()), shown.scale), abs=0.04)


def stand(player, x, y):
    player.run.game.player.position = (x, y)
    player.wait(150)


def test_a_zone_bounds_locks_or_zooms_the_view_and_the_smallest_counts(field):
    field.add(
        "hall",
        zone("wide", 40, 20, size=[30, 30]),
        zone("arena", 50, 30, size=[6, 6], view="lock"),
        zone("close", 80, 20, size=[10, 10], view="free", zoom=1.4),
    )
    player = Player(Run(field.build()), SCREEN)
    assert view(player) == (35, 20.5, 2), "from the first frame"
    for spot, expected in [
        ((54, 8), (45, 11, 2)),
        ((52, 32), (50, 30, 2)),
        ((83, 22), (83, 22, 3)),
        ((65, 9), (65, 9, 2)),
    ]:
        stand(player, *spot)
        assert view(player) == expected


def test_a_locked_view_gives_way_to_keep_the_player_in_sight(field):
    field.add("hall", zone("arena", 50, 20, size=[40, 10], view="lock"))
    player = Player(Run(field.build()), SCREEN)
    for x, middle in [(58, 50), (66, 57), (35, 44)]:
        stand(player, x, 20)
        assert view(player) == (middle, 20, 2)


def test_the_view_eases_into_a_zone_and_leaves_one_that_is_switched_off(field):
    field.add("hall", zone("arena", 44, 20, size=[18, 10], view="lock"))
    player = Player(Run(field.build()), SCREEN)
    player.presenter.key_pressed("KeyD")
    path = []
    for _ in range(120):
        player.wait(1)
        path.append(player.frame().scene.view.centre()[0] / 16)
    player.presenter.key_released("KeyD")
    assert path[-1] == pytest.approx(44, abs=0.1)
    assert all(0 <= after - before < 2 for before, after in pairwise(path))
    player.run.game.world.find("arena").set_active(False)
    stand(player, 40, 20)
    assert view(player) == (40, 20, 2)


@pytest.mark.parametrize(("movement", "leads_down"), [("top-down", True), ("platformer", False)])
def test_it_looks_ahead_the_way_that_the_player_faces(field, movement, leads_down):
    field.set(camera={"look_ahead": 3})
    field.set("hall", movement=movement, walls=[*room(100, 22), *["#" * 100] * 18])
    player = Player(Run(field.build()), SCREEN)
    for key, lead in (("A", (-3, 0)), ("S", (0, 3) if leads_down else (-3, 0))):
        player.tap(key)
        player.wait(240)
        x, y = player.run.game.player.position
        assert view(player) == (x + lead[0], y + lead[1], 2)


def test_a_shake_moves_the_view_for_a_time_and_not_the_state(field):
    def play(actions):
        field.set(rules=[{"on": "rumble", "do": actions}])
        player = Player(Run(field.build()), SCREEN)
        player.run.game.emit("rumble")
        xs = []
        for _ in range(40):
            player.wait(1)
            xs.append(player.frame().scene.view.x)
        return xs, player.run.state_hash()

    (still, calm_hash), (shaken, shaken_hash) = play([]), play([{"shake": 0.5, "seconds": 0.5}])
    offsets = [a - b for a, b in zip(shaken, still, strict=True)]
    assert -16 <= min(offsets) < -6 and 6 < max(offsets) <= 16
    assert not any(offsets[31:])
    assert shaken_hash == calm_hash


def test_a_scripts_aim_and_zoom_last_through_a_save_and_end_with_the_scene(field):
    player = Player(Run(field.build()), SCREEN)
    game = player.run.game
    game.camera.look_at((70, 10))
    game.camera.zoom(2)
    player.run.command("save", "1")
    player.wait_until(lambda: not player.run.saving.busy)
    game.request_scene("hall")
    player.wait(150)
    assert view(player) == (30.5, 20.5, 2)
    player.run.command("load", "1")
    player.wait(1)
    assert view(player) == (70, 10, 4)
    with pytest.raises(ValueError, match=r"from 0\.25 to 8"):
        game.camera.zoom(0)


def test_a_script_plays_a_named_clip_once_or_in_a_loop(game):
    game.image("assets/hero.png", (48, 16))
    clips = {"idle": {"frames": [[0, 0]]}, "cheer_south": {"frames": [[1, 0], [2, 0]], "ms": 100}}
    game.archetype("hero", body={}, sprite={"image": "assets/hero.png", "rect": [0, 0, 16, 16], "clips": clips})
    player = Player(Run(game.build()))
    script = player.run.game

    def columns_shown(clip, **settings):
        script.play_clip(script.player, clip, **settings)
        shown = []
        for _ in range(4):
            player.wait(3)
            shown += [each.source.x // 16 for each in player.frame().scene.sprites.pictures if hasattr(each, "source")]
            player.wait(3)
        return shown

    assert columns_shown("cheer") == [1, 2, 0, 0]
    assert columns_shown("cheer", loop=True) == [1, 2, 1, 2]
    assert columns_shown(None) == [0, 0, 0, 0]
    with pytest.raises(KeyError, match="did you mean 'cheer'"):
        script.play_clip(script.player, "cheers")
