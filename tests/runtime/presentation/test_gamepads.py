import pytest

from doorsmith.presentation.input.gamepad import GamepadState
from support.games import thing

BROKEN = """
    from doorsmith import SceneSystem
    class Broken(SceneSystem):
        def on_scene_load(self, scene):
            raise ValueError("no floor")
"""


def distance_walked(player, x):
    before = player.run.game.player.position.x
    player.tilt(x)
    player.wait(10)
    player.tilt()
    player.wait(1)
    return player.run.game.player.position.x - before


def test_the_stick_is_analogue_beyond_a_dead_zone(start):
    player = start()
    resting, half, worn, full = (distance_walked(player, x) for x in (0.2, 0.575, 0.92, 1))
    assert resting == 0
    assert half == pytest.approx(full / 2)
    assert worn == pytest.approx(full)


def test_an_action_is_held_while_any_device_holds_it_and_unplugging_lets_go(start):
    player = start()
    presenter = player.presenter
    presenter.key_pressed("KeyX")
    presenter.devices.hold("finger", ["attack", "jump"])
    player.tilt(0, 1, "X")
    presenter.key_released("KeyX")
    presenter.devices.release("finger")
    player.wait(2)
    assert player.run.game.input.held == {"attack", "down"}
    presenter.gamepads_polled({})
    player.wait(1)
    assert (player.run.game.input.held, player.run.game.input.move) == (set(), (0, 0))


def test_a_trigger_that_trembles_half_way_presses_once(game, start):
    rule = {"on": "action.pressed", "where": "event.action == 'dash'", "do": [{"give": "puff"}]}
    game.set(actions={"dash": {"buttons": ["RT"]}}, rules=[rule])
    player = start()
    for pull in (0.3, 0.55, 0.45, 0.55, 0.45):
        player.presenter.gamepads_polled({4: GamepadState("Pad", [0] * 7 + [pull], [])})
        player.wait(1)
    assert player.run.game.count("puff") == 1


@pytest.mark.parametrize("state", [(0, 0, "Down"), (0.55, 0.8)])
def test_a_held_direction_repeats_in_a_menu(start, state):
    player = start()
    player.push("Start")
    player.tilt(*state)
    player.wait(20)
    assert player.selected() == "Save"
    player.wait(14)
    assert player.selected() == "Options"


def test_b_goes_back_through_the_menus_but_does_not_open_one(start):
    player = start()
    player.push("Start", "Down", "A")
    assert "Slot 1: empty" in player.texts()
    player.push("B")
    assert "Paused" in player.texts()
    player.push("B", "B")
    assert not player.run.context.covered


def test_a_direction_held_into_a_dialogue_leaves_its_choices_alone(game, start):
    page = {"text": "Tea?", "choices": [{"text": "No"}, {"text": "Yes", "do": [{"give": "tea"}]}, {"text": "Eh?"}]}
    game.add("hall", thing("host", "crate", 3.5, 4.5, dialogue={"pages": [page]}))
    player = start()
    player.tilt(0, 1)
    player.wait(5)
    player.tilt(0, 1, "A")
    player.wait(40)
    assert player.selected() == "No"
    player.tilt()
    player.push("Down", "A")
    assert player.run.game.count("tea") == 1


@pytest.mark.parametrize("buttons", [["B"], ["Right", "A"]])
def test_a_failed_load_is_left_by_gamepad(game, start, buttons):
    game.write("scripts/broken.py", BROKEN)
    game.set("vault", systems=["scripts/broken.py:Broken"])
    player = start()
    player.click_tile(9.5, 3.5)
    player.wait_until(lambda: player.run.failure)
    player.push("A")
    assert player.run.failure
    assert player.selected() == "Retry"
    player.push(*buttons)
    assert (player.run.failure, player.run.game.current_scene()) == (None, "hall")


def test_prompts_and_texts_follow_the_device_last_used(game, start):
    game.add("hall", thing("box", "crate", 3.5, 4.5, chest={"item": "gem"}))
    game.set(hud={"readouts": [{"kind": "text", "text": "{key('up')}, {key('attack')}"}]})
    player = start(layout={"KeyE": "é", "KeyX": "ß"})
    assert player.texts() == ["Up, ß", "[É] Open"]
    player.push("LB")
    assert player.texts() == ["D-pad up, X", "[A] Open"]
    player.push("LB", name="DualSense Wireless Controller")
    assert player.texts() == ["D-pad up, Square", "[Cross] Open"]
    player.presenter.devices.last_used = "touch"
    assert player.texts() == ["Up, Attack", "[Tap] Open"]
    player.tap("Z")
    assert player.texts() == ["Up, ß", "[É] Open"]


def test_in_a_platformer_a_jumps_and_y_uses(game, start):
    game.set("hall", movement="platformer", places={"start": [3.5, 6.625]})
    game.add("hall", thing("box", "crate", 4.5, 6.5, chest={"item": "gem"}))
    player = start()
    player.wait(3)
    player.push("A")
    assert player.run.game.player.position.y < 6.6
    player.wait(60)
    assert "[Y] Open" in player.texts()
    player.push("Y")
    assert player.run.game.count("gem") == 1
