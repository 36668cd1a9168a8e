"""The sample's shop, inventory and map, by each of the browser's devices."""

import pytest

from support.browser import DESKTOP, FAKE_PAD, PHONE

_KEYS = {"use": "e", "down": "ArrowDown", "back": "Escape", "inventory": "i", "map": "m"}
_BUTTONS = {"use": 0, "down": 13, "back": 1, "inventory": 4, "map": 8}
_SCREEN = "getattr(run.context.stack.top, 'kind', None)"


def open_the_stall(tab):
    tab.until("run.game.tick > 0")
    tab.run_python("run.context.state.inventory['coin'] = 9; run.context.state.shop = ('village', 'marta')")
    tab.until(f"{_SCREEN} == 'shop'")
    tab.frames(3)


def assert_the_map_was_bought(tab):
    assert tab.value("[run.context.state.inventory.get(item) for item in ('coin', 'marsh_map')]") == [4, 1]


@pytest.mark.parametrize("device", ["keys", "gamepad"])
def test_by_buttons(sample_url, new_tab, device):
    tab = new_tab(manual=True)
    tab.page.add_init_script(FAKE_PAD)
    tab.open(sample_url).frames(2)

    def press(*actions):
        for action in actions:
            for is_down in (True, False):
                if device == "keys":
                    (tab.page.keyboard.down if is_down else tab.page.keyboard.up)(_KEYS[action])
                else:
                    tab.page.evaluate(f"pad.buttons[{_BUTTONS[action]}].value = {int(is_down)}")
                tab.frames(3)

    press("use")
    open_the_stall(tab)
    press("down", "use", "back", "inventory")
    assert_the_map_was_bought(tab)
    assert tab.value(_SCREEN) == "inventory"
    press("map")
    assert len(tab.value("[entry.text for entry in run.context.stack.top.entries]")) == 4
    press("back")
    assert tab.value(_SCREEN) is None


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_by_pointing(sample_url, new_tab, device):
    tab = new_tab(device, manual=True).open(sample_url)
    tab.frames(2)

    def press(*texts):
        for text in texts:
            point = tab.point_of(text)
            if device is PHONE:
                tab.page.touchscreen.tap(*point)
            else:
                tab.page.mouse.move(*point)
                tab.frames(1)
                tab.page.mouse.click(*point)
            tab.frames(3)

    press("New game")
    open_the_stall(tab)
    press("Marsh map")
    if device is PHONE:
        assert tab.value("run.context.state.inventory['coin']") == 9, "the first tap only selects"
        press("5")
    assert_the_map_was_bought(tab)
    press("Sell")
    assert "You have too few" in tab.texts()
