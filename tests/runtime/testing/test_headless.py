import pytest

from doorsmith.testing import TourError, bot
from support.scripts import script


def test_a_minute_of_game_time_is_its_ticks_and_fires_its_timers(play):
    run = play()
    run.game.emit_later(59.5, "bell", size=2)
    run.wait(60)
    assert (run.game.tick, run.events("bell")) == (3600, [{"tick": 3570, "name": "bell", "size": 2}])


def test_a_press_is_not_lost_to_a_move_that_the_test_asked_for(play):
    run = play()
    run.game.request_scene("vault", "gem")
    run.hold("use")
    assert run.game.count("gem") == 1


def test_waiting_on_a_paused_run_fails_aloud(play):
    run = play()
    run.run.paused = True
    with pytest.raises(TourError, match="paused"):
        run.wait(1)


@pytest.mark.parametrize(
    ("hook", "message"),
    [
        ("def on_scene_enter(self, scene): self.game.request_scene(0)", "never stopped"),
        ("async def on_scene_load(self, scene): await asyncio.Event().wait()", "still loading"),
    ],
)
def test_a_game_that_never_settles_fails_the_test(game, play, monkeypatch, hook, message):
    monkeypatch.setattr(bot, "LONGEST_WAIT", 0.1 if "async" in hook else 20)
    script(game, f"class A(WorldSystem):\n {hook}", "A")
    with pytest.raises(TourError, match=message):
        play()
