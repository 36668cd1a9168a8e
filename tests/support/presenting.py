"""Playing a game through the presentation layer, with no Qt and no image library."""

import math
import struct

from doorsmith.core.loop import TICK
from doorsmith.core.problems import InputError
from doorsmith.presentation.game_presenter import GamePresenter
from doorsmith.presentation.shapes import TextShape

_NAMED_KEYS = {"Up", "Down", "Left", "Right", "Space", "Return", "Enter", "Esc", "Tab"}


class PlainBackend:
    """Reads sizes from PNG headers, and has a font whose letters are half as wide as they are high."""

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

    def set_font(self, font_file):
        return False

    def key_name(self, spelling):
        name = spelling.capitalize()
        return name if len(name) == 1 or name in _NAMED_KEYS else None


class Player:
    """Someone in front of a screen, with a keyboard and a mouse."""

    def __init__(self, run, size=(800, 540), whole_game=None):
        self.run = run
        self.size = size
        self.presenter = GamePresenter(run, PlainBackend(), whole_game)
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
        self.presenter.key_pressed(key)
        self.presenter.key_released(key)
        self.wait(2)

    def click_tile(self, x, y, button="left"):
        self.presenter.pointer_pressed(self.size, self.presenter.scene.to_screen(self.size, (x, y)), button)

    def click_text(self, text):
        self.presenter.pointer_pressed(self.size, self.point_of(text))
        self.wait(2)

    def point_of(self, text):
        (shape,) = (shape for shape in self.shapes(TextShape) if shape.text == text)
        return self.frame().ui.transform.to_screen(shape.rect).centre
