import sys
from contextlib import closing

import pytest

from doorsmith.backends.sdl_gamepads import SdlGamepads
from support.virtual_gamepad import VirtualGamepad

STANDARD_ORDER = """
    a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick rightstick
    dpup dpdown dpleft dpright guide
"""


def virtual(gamepads):
    return [pad for pad in gamepads.poll().values() if "Virtual" in pad.name]


def test_a_pad_is_read_in_the_standard_mapping_while_it_is_plugged_in():
    with closing(SdlGamepads(pytest.fail)) as gamepads:
        assert virtual(gamepads) == []
        with VirtualGamepad() as pad:
            assert len(virtual(gamepads)) == 1
            gamepads.poll()
            for index, name in enumerate(STANDARD_ORDER.split()):
                pad.set(**{name: 1})
                assert virtual(gamepads)[0].buttons == [float(each == index) for each in range(17)]
                pad.set(**{name: -1 if "trigger" in name else 0})
            pad.set(leftx=-1, lefty=0.5, righty=1)
            assert virtual(gamepads)[0].axes == pytest.approx([-1, 0.5, 0, 1], abs=0.001)
        assert virtual(gamepads) == []


def test_without_sdl_there_are_no_pads_and_one_line_says_why(monkeypatch):
    monkeypatch.setitem(sys.modules, "sdl2", None)
    logged = []
    with closing(SdlGamepads(logged.append)) as gamepads:
        assert gamepads.poll() == gamepads.poll() == {}
    assert [text.startswith("Gamepads will not work") for text in logged] == [True]
