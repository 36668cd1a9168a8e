import pytest

VIEW, SCENE = (4, 4), (11, 8)


def test_the_camera_eases_to_the_player_and_stays_in_the_scene(play):
    run = play()
    run.wait(2)
    assert run.run.camera.centre(VIEW, SCENE)[0] < 6
    run.game.player.position = (9.5, 4.5)
    run.wait(ticks=1)
    assert 3.5 < run.run.camera.centre(VIEW, SCENE)[0] < 6
    run.wait(2)
    assert run.run.camera.centre(VIEW, SCENE) == pytest.approx((9, 4.5))
    assert run.run.camera.centre((20, 20), SCENE) == (5.5, 4)
