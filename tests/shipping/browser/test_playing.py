"""Keys, touches, gamepads, sound and saves, through the browser's own events."""

import time

import pytest

from support.browser import DESKTOP, FAKE_PAD, PHONE, UPRIGHT_PHONE
from support.scripts import CUT, script

# Whatever is connected to the speakers is also connected to a meter.
SOUND_METER = """
const connect = AudioNode.prototype.connect;
AudioNode.prototype.connect = function (target) {
  if (target instanceof AudioDestinationNode) connect.call(this, window.meter ??= new AnalyserNode(this.context));
  return connect.call(this, target);
};
window.loudness = () => {
  const samples = new Float32Array(2048);
  window.meter?.getFloatTimeDomainData(samples);
  return Math.max(...samples.map(Math.abs));
};
"""


def pick(tab, text):
    tab.until(
        f"not run.holding and any(each.text.startswith({text!r}) for each in game.presenter._menus.panel().entries)"
    )
    tab.frames(2)
    tab.page.mouse.click(*tab.point_of(next(each for each in tab.texts()[::-1] if each.startswith(text))))
    tab.frames(2)


def test_a_reload_continues_a_save_which_another_game_does_not_see(game, publish, new_tab):
    game.door("hall", on="touch")
    url = publish(game)
    tab = new_tab(manual=True).open(url)
    assert tab.texts()[-2:] == ["New game", "Options"], "a page has nothing to quit to"
    tab.page.keyboard.press("Enter")
    tab.until("run.game.tick > 0")
    tab.page.keyboard.down("d")
    tab.until("run.context.scene_id == 'vault' and run.game.player.position.x > 4")
    tab.page.keyboard.up("d")
    tab.page.keyboard.press("Escape")
    tab.frames(2)
    pick(tab, "Save")
    pick(tab, "Slot 2")
    tab.until("game.presenter.messages.text == 'Saved.'")
    position = tab.value("run.game.player.position")

    tab.page.reload()
    pick(tab.ready(), "Continue")
    tab.until("run.context.scene_id == 'vault' and not run.holding")
    assert tab.value("run.game.player.position") == position

    game.set(id="another")
    assert "Continue" not in tab.open(publish(game, "another")).texts()


@pytest.mark.parametrize("device", [PHONE, UPRIGHT_PHONE], ids=["on its side", "upright"])
def test_fingers_pick_from_menus_walk_and_press_the_games_own_action(game, publish, new_tab, device):
    game.set(actions={"whistle": {"keys": ["C"]}, "secret": {"keys": ["V"], "touch": False}})
    tab = new_tab(device, manual=True).open(publish(game))
    tab.page.touchscreen.tap(*tab.point_of("New game"))
    tab.until("run.game.tick > 0")
    assert {"Use", "Attack", "Whistle", "Menu"} <= set(tab.texts())
    assert "Secret" not in tab.texts()

    height = device["viewport"]["height"]
    tab.touch(1, (80, height - 80))
    tab.touch(1, (80, height - 30))
    tab.touch(2, tab.point_of("Whistle"))
    tab.until("run.context.controls.held == {'down', 'whistle'} and run.game.player.position.y > 4.5")
    tab.touch(1, None)
    tab.until("run.context.controls.held == {'whistle'}")
    tab.touch(2, None)
    tab.until("not run.context.controls.held")

    tab.touch(1, tab.point_of("Menu"))
    tab.touch(1, None)
    tab.until("run.context.covered")
    assert "Resume" in tab.texts()
    assert tab.page.evaluate("[scrollX, scrollY, visualViewport.scale]") == [0, 0, 1]
    tab.page.keyboard.press("Escape")
    tab.until("not run.context.covered")
    assert "Whistle" not in tab.texts(), "a key hides the controls"


def test_a_gamepad_works_the_title_and_walks_and_lets_go_when_unplugged(game, publish, new_tab):
    tab = new_tab(manual=True)
    tab.page.add_init_script(FAKE_PAD)
    tab.open(publish(game)).frames(2)
    tab.page.evaluate("pad.buttons[0].value = 1")
    tab.until("run.game.tick > 0")
    tab.page.evaluate("pad.buttons[0].value = 0; pad.axes[0] = 0.1")
    tab.frames(10)
    assert tab.value("run.game.player.position") == [3.5, 3.5], "within the dead zone"
    tab.page.evaluate("pad.axes[0] = 0.9")
    tab.until("run.game.player.position.x > 4.5")
    tab.page.evaluate("pad = null")
    tab.until("run.context.controls.move == (0, 0)")


def test_sound_waits_for_a_gesture_and_a_hidden_tab_is_still_and_silent(sample_url, new_tab):
    tab = new_tab()
    tab.page.add_init_script(SOUND_METER)
    tab.open(sample_url).page.wait_for_timeout(300)
    assert tab.page.evaluate("window.meter") is None
    tab.page.keyboard.press("Enter")
    tab.page.wait_for_function("loudness() > 0.01")
    tab.until("run.game.tick > 0")

    tab.page.keyboard.down("a")
    tab.set_hidden(True)
    tick = tab.value("run.game.tick")
    tab.page.wait_for_function("meter.context.state === 'suspended'")
    time.sleep(0.5)
    assert tab.value("run.game.tick") == tick
    tab.set_hidden(False)
    tab.page.wait_for_function("meter.context.state === 'running'")
    tab.until(f"run.game.tick > {tick} + 2")
    assert tab.value("list(run.context.controls.held)") == [], "its release would never arrive"

    tab.run_python("run.context.sounds.mixer.master_volume = 0")
    tab.page.wait_for_function("loudness() < 1e-4")


def test_the_canvas_has_the_devices_pixels_and_goes_full_screen(game, publish, new_tab):
    tab = new_tab(DESKTOP | {"device_scale_factor": 1.5}).open(publish(game))
    size = "[...document.querySelectorAll('canvas')].map((canvas) => [canvas.width, canvas.height])"
    assert tab.page.evaluate(size) == [[1920, 1080]]
    tab.page.set_viewport_size({"width": 600, "height": 400})
    tab.page.wait_for_function(f"String({size}) === '900,600'")
    tab.page.mouse.move(500, 300)
    tab.page.get_by_role("button", name="Full screen").click()
    tab.until("game.presenter.full_screen")
    assert tab.page.evaluate("document.fullscreenElement !== null")

    tab.page.keyboard.press("Enter")
    tab.until("run.game.tick > 0")
    tab.run_python("game.presenter._options.change(full_screen=True)")
    tab.page.evaluate("document.exitFullscreen()")  # as Esc does, in another site's frame
    tab.until("run.context.covered and not game.presenter.wants_full_screen")


def test_a_bound_control_key_does_not_turn_other_keys_into_shortcuts(game, publish, new_tab):
    game.set(keys={"attack": ["Control"]}, screens={"show_title": False})
    tab = new_tab(manual=True).open(publish(game))
    tab.page.keyboard.press("Alt+d")
    tab.frames(5)
    assert tab.value("run.game.player.position") == [3.5, 3.5]
    tab.page.keyboard.down("Control")
    tab.page.keyboard.down("d")
    tab.until("run.context.controls.held == {'attack', 'right'}")


def test_scripts_wait_read_files_and_are_stopped_if_they_never_return(game, publish, new_tab):
    game.write("assets/words.bin", bytes(range(256)))
    game.set(include=["assets/words.bin"], transition=CUT, screens={"show_title": False})
    script(
        game,
        """
        import numpy.random
        def raw(data, path): return data
        class Loader(SceneSystem):
            async def on_scene_load(self, scene):
                await asyncio.sleep(0.05)
                print("read", scene.assets.load("assets/words.bin", raw).get() == bytes(range(256)))
            def fixed_update(self, dt):
                while "attack" in self.game.input.pressed: pass
        """,
    )
    game.set("hall", systems=["scripts/main.py:Loader"])
    tab = new_tab().open(publish(game))
    assert "read True" in tab.logs
    assert tab.page.evaluate("doorsmith.playTour('wait 2')")["ok"]
    tab.run_python("game._watchdog._limit = 0.5")
    tab.page.keyboard.press("x")
    tab.until("run.paused")
    assert any("A script failed" in text and "scripts/main.py" in text for text in tab.texts())
