import pytest

from doorsmith.run import Run
from support.games import thing
from support.presenting import Player


def test_an_action_is_held_until_its_last_key_is_released_or_the_focus_is_lost(start):
    player = start()
    presenter = player.presenter
    for key in ("KeyD", "ArrowRight"):
        assert presenter.key_pressed(key)
    presenter.key_released("KeyD")
    assert player.run.input.take().held == {"right"}
    presenter.focus_lost()
    assert not player.run.input.take().held
    assert not presenter.key_pressed("KeyQ")


def test_a_key_with_no_such_name_is_logged_and_the_others_work(game):
    game.set(keys={"right": ["Rite", "l"]})
    logged = []
    with Run(game.build()) as run:
        run.context.notices.on("log", lambda notice: logged.append(notice["text"]))
        Player(run).tap("L")
        assert run.game.player.position.x > 3.5
    assert logged == ["game.json: keys: there is no key named 'Rite'."]


def test_a_click_walks_to_a_spot_and_a_key_takes_over(start):
    player = start()
    player.click_tile(7.5, 5.5)
    player.wait(5)
    player.tap("Up")
    stopped_at = player.run.game.player.position
    player.wait(30)
    assert player.run.game.player.position == stopped_at
    player.click_tile(7.5, 5.5)
    player.wait(120)
    assert [round(each, 1) for each in player.run.game.player.position] == [7.5, 5.5]


def test_a_click_uses_the_front_one_of_two_things_and_its_message_goes_in_time(game, start):
    back = thing("back", "crate", 6.5, 2.5, chest={"item": "bone"})
    game.add("hall", thing("front", "crate", 6.5, 3.0, chest={"item": "gem", "count": 2}), back)
    player = start()
    player.click_tile(6.5, 2.75)
    player.wait_until(lambda: "Found: gem × 2" in player.texts())
    assert player.run.game.count("bone") == 0
    player.wait(170)
    assert "Found: gem × 2" in player.texts()
    player.wait(20)
    assert "Found: gem × 2" not in player.texts()


def test_the_pointer_selects_and_picks_entries_at_any_scale(game, start):
    game.set(display={"resolution": [320, 180]})
    player = start(size=(1700, 1300))
    player.tap("Esc")
    player.presenter.pointer_moved(player.point_of("Load"))
    assert player.run.context.stack.top.selected == 2
    player.click_text("Save")
    assert "Slot 1: empty" in player.texts()


def test_the_players_input_is_ignored_under_a_caption(start):
    player = start()
    player.presenter.caption = "A tour"
    player.tap("Right")
    player.click_tile(7.5, 5.5)
    player.wait(10)
    assert player.run.game.player.position == (3.5, 3.5)
    assert player.texts() == ["A tour"]


def test_keys_stay_held_into_a_run_that_replaces_the_first(game, start):
    player = start()
    player.presenter.key_pressed("ArrowRight")
    with player.run:
        player.presenter.replace_run(second := Run(game.build()))
    controls = second.input.take()
    assert (controls.held, controls.pressed) == ({"right"}, set())


def test_a_failed_load_shows_its_cause_and_a_click_goes_back(game, start):
    script = """
        from doorsmith import SceneSystem
        class Broken(SceneSystem):
            def on_scene_load(self, scene):
                raise ValueError("no floor")
    """
    game.write("scripts/broken.py", script)
    game.set("vault", systems=["scripts/broken.py:Broken"])
    player = start()
    player.click_tile(9.5, 3.5)
    player.wait_until(lambda: player.run.failure)
    assert player.frame().scene is None
    assert any("no floor" in text for text in player.texts())
    player.click_text("Go back (B)")
    assert (player.run.failure, player.run.game.current_scene()) == (None, "hall")


@pytest.mark.parametrize(
    ("spelling", "codes"),
    [
        ("Shift", ["ShiftLeft", "ShiftRight"]),
        ("Enter", ["NumpadEnter"]),
        ("return", ["Enter"]),
        ("1", ["Digit1", "Numpad1"]),
        ("?", ["Slash"]),
        ("ShiftRight", ["ShiftRight"]),
        ("Ж", ["Semicolon"]),
    ],
)
def test_a_spelling_means_these_places(game, start, spelling, codes):
    game.set(keys={"use": [], "attack": [spelling]})
    presenter = start(layout={"Semicolon": "ж"}).presenter
    places = ["ShiftLeft", "ShiftRight", "NumpadEnter", "Enter", "Digit1", "Numpad1", "Slash", "Semicolon"]
    assert list(filter(presenter.is_bound, places)) == codes
