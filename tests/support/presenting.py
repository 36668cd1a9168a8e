"""Playing a game through the presentation layer, with no Qt and no image library."""

import math
import struct

from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError
from doorsmith.model.game.input_actions import BUTTONS
from doorsmith.model.game.key_names import key_codes
from doorsmith.presentation.game_presenter import GamePresenter
from doorsmith.presentation.input.gamepad import GamepadState
from doorsmith.presentation.shapes import TextShape
from doorsmith.presentation.ui.style import PLAIN_COLOURS


class PlainBackend:
    """Reads sizes from PNG headers, and has a font whose letters are half as wide as they are high."""

    def __init__(self, layout=None):
        self.layout = layout or {}

    def open_images(self, read):
        self._read = read
        self._sizes = {}

    def keep_images(self, paths):
        self._sizes = {path: size for path, size in self._sizes.items() if path in paths}

    def image_size(self, path):
        if path not in self._sizes:
            try:
                self._sizes[path] = struct.unpack(">II", self._read(path)[16:24])
            except InputError:
                self._sizes[path] = None
        return self._sizes[path]

    def text_size(self, text, size, max_width=10_000, bold=False):
        width = len(text) * size / 2
        return min(width, max_width), size * max(1, math.ceil(width / max_width))

    def set_fonts(self, usual, bold):
        return False, False

    def key_label(self, code):
        return self.layout.get(code)


class Player:
    """Someone in front of a screen, with a keyboard, a gamepad and a mouse."""

    def __init__(self, run, size=(800, 540), whole_game=None, layout=None):
        self.run = run
        self.size = size
        self.presenter = GamePresenter(run, PlainBackend(layout), whole_game)
        self.presenter.start()
        self.wait(0)

    def frame(self):
        return self.presenter.frame(self.size)

    def shapes(self, kind):
        return [shape for shape in self.frame().ui.shapes if isinstance(shape, kind)]

    def texts(self):
        return [shape.text for shape in self.shapes(TextShape)]

    def wait(self, ticks):
        """And then until any transition is over."""
        for _ in range(ticks):
            self.presenter.update(TICK)
        self.wait_until(lambda: not self.run.holding or self.run.failure)

    def wait_until(self, condition):
        for _ in range(5000):
            if condition():
                return
            self.presenter.update(TICK)
        raise AssertionError("it never happened")

    def tap(self, key):
        """The key is spelled as in game.json."""
        code = key_codes(key)[0]
        self.presenter.key_pressed(code)
        self.presenter.key_released(code)
        self.wait(2)

    def tilt(self, x=0.0, y=0.0, *buttons, name="Xbox Controller"):
        """Put the gamepad in this state."""
        pulls = [float(button in buttons) for button in BUTTONS]
        self.presenter.gamepads_polled({0: GamepadState(name, pulls, [x, y, 0, 0])})

    def push(self, *buttons, name="Xbox Controller"):
        """Press and release each of these gamepad buttons in turn."""
        for button in buttons:
            self.tilt(0, 0, button, name=name)
            self.tilt(name=name)
            self.wait(2)

    def selected(self):
        """The text of the highlighted entry."""
        accent = PLAIN_COLOURS.accent
        return next(shape.text for shape in self.shapes(TextShape) if shape.colour == accent and not shape.bold)

    def click_tile(self, x, y, button="left"):
        self.presenter.pointer_pressed(self.size, self.presenter.scene.to_screen(self.size, (x, y)), button)

    def click_text(self, text):
        self.presenter.pointer_pressed(self.size, self.point_of(text))
        self.wait(2)

    def point_of(self, text):
        (shape,) = (shape for shape in self.shapes(TextShape) if shape.text == text)
        return self.frame().ui.transform.to_screen(shape.rect).centre
