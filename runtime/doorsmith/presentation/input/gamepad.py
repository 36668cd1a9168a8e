"""Gamepads in the W3C standard mapping: from polled states to presses, releases and a stick's tilt."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from doorsmith.core.texts import tr
from doorsmith.model.game.input_actions import BUTTONS, Button
from doorsmith.presentation.input.devices import Devices

_DEAD_ZONE = 0.25
_FULL_TILT = 0.9  # a worn stick never reaches 1
_TILT_STEPS = 32  # so that a steady thumb gives equal ticks, which a recording stores once
# A trigger lets go later than it takes hold, so that one resting half way does not press again and again.
_PULL_TO_PRESS = 0.5
_PULL_TO_RELEASE = 0.35

_D_PAD: dict[Button, str] = {
    "Up": tr("D-pad up", "button"),
    "Down": tr("D-pad down", "button"),
    "Left": tr("D-pad left", "button"),
    "Right": tr("D-pad right", "button"),
}
_PLAYSTATION: dict[Button, str] = {
    "A": tr("Cross", "button"), "B": tr("Circle", "button"), "X": tr("Square", "button"), "Y": tr("Triangle", "button"),
    "LB": "L1", "RB": "R1", "LT": "L2", "RT": "R2",
    "Back": "Share", "Start": "Options", "LS": "L3", "RS": "R3", "Guide": "PS",
}  # fmt: skip
_NINTENDO: dict[Button, str] = {
    "A": "B", "B": "A", "X": "Y", "Y": "X", "LB": "L", "RB": "R", "LT": "ZL", "RT": "ZR",
    "Back": tr("Minus", "button"), "Start": tr("Plus", "button"), "Guide": "Home",
}  # fmt: skip
_LABELS_BY_NAME = (
    (("playstation", "dualshock", "dualsense", "ps3", "ps4", "ps5", "054c"), _PLAYSTATION),
    (("nintendo", "switch", "joy-con", "057e"), _NINTENDO),
)
"""Words in a pad's name, and what is printed on such a pad. A browser's names have the maker's USB id."""


class GamepadState(NamedTuple):
    """One pad at one moment."""

    name: str
    buttons: Sequence[float]
    """From 0 to 1, in the order of `BUTTONS`."""
    axes: Sequence[float]
    """From -1 to 1: the left stick's x and y, then the right one's. y points down."""


class Gamepads:
    """Every connected pad plays the one player. `on_press` is given a source for `Devices`, and its button."""

    def __init__(self, devices: Devices, on_press: Callable[[tuple[str, int, Button], Button], None]) -> None:
        self.presses = 0
        """How many times any button has gone down."""
        self.last_name = ""
        """The name of the pad that was last used."""
        self._devices = devices
        self._on_press = on_press
        self._down: dict[int, frozenset[Button]] = {}
        self._tilts: dict[int, tuple[float, float]] = {}

    @property
    def connected(self) -> bool:
        return bool(self._down)

    def polled(self, pads: Mapping[int, GamepadState]) -> None:
        for pad in self._down.keys() - pads.keys():
            self._update(pad, GamepadState("", (), ()))
            del self._down[pad], self._tilts[pad]
        for pad, state in pads.items():
            self._update(pad, state)
        if not pads and self._devices.last_used == "gamepad":
            self._devices.last_used = "keyboard"

    def label(self, button: Button) -> str:
        """What is printed on that button of the pad that was last used."""
        if button in _D_PAD:
            return _D_PAD[button]
        name = self.last_name.lower()
        labels = next((labels for words, labels in _LABELS_BY_NAME if any(word in name for word in words)), {})
        return labels.get(button, button)

    def _update(self, pad: int, state: GamepadState) -> None:
        before = self._down.get(pad, frozenset())
        pulls = zip(BUTTONS, state.buttons, strict=False)
        down = [button for button, pull in pulls if pull >= (_PULL_TO_RELEASE if button in before else _PULL_TO_PRESS)]
        pressed = [button for button in down if button not in before]
        tilt = _tilt(*state.axes[:2]) if len(state.axes) >= 2 else (0.0, 0.0)
        # Only leaving the centre counts, so that a drifting stick does not take the prompts from the keyboard.
        if pressed or (any(tilt) and not any(self._tilts.get(pad, ()))):
            self._devices.last_used = "gamepad"
            self.last_name = state.name
        self.last_name = self.last_name or state.name
        self._down[pad] = frozenset(down)
        self._tilts[pad] = tilt
        for button in before.difference(down):
            self._devices.release(("button", pad, button))
        self.presses += len(pressed)
        for button in pressed:
            self._on_press(("button", pad, button), button)
        self._devices.steer(("stick", pad), *tilt)


def _tilt(x: float, y: float) -> tuple[float, float]:
    """It grows from nothing at the edge of a round dead zone."""
    length = math.hypot(x, y)
    if not _DEAD_ZONE < length < math.inf:
        return 0.0, 0.0
    scale = min(1, (length - _DEAD_ZONE) / (_FULL_TILT - _DEAD_ZONE)) / length * _TILT_STEPS
    return round(x * scale) / _TILT_STEPS, round(y * scale) / _TILT_STEPS
