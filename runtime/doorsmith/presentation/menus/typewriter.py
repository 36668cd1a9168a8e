"""Showing a dialogue letter by letter, and a boxful at a time."""

from collections.abc import Callable
from weakref import WeakKeyDictionary

from doorsmith.core.input import Controls
from doorsmith.core.texts import shown
from doorsmith.model.game.skin import TextSpeed
from doorsmith.presentation.ui.reading import Reading
from doorsmith.screens.panel import Panel

_SECONDS_BETWEEN_SOUNDS = 0.07


class Typewriter:
    """It takes the presses that complete a box or turn to the next, so that no run, tour or recording has them."""

    def __init__(self, speed: Callable[[], TextSpeed], on_typing: Callable[[], object]) -> None:
        self._speed = speed
        self._on_typing = on_typing
        self._readings: WeakKeyDictionary[Panel, Reading] = WeakKeyDictionary()
        self._seconds_to_sound = 0.0

    def reading(self, panel: Panel) -> Reading:
        if panel not in self._readings:
            self._readings[panel] = Reading(len(shown(panel.text)), self._speed())
        return self._readings[panel]

    def is_busy(self, panel: Panel | None) -> bool:
        return panel is not None and panel.kind == "talk" and not self.reading(panel).is_done

    def advance(self, panel: Panel, seconds: float) -> None:
        reading = self.reading(panel)
        before = reading.letters
        reading.advance(seconds, self._speed())
        self._seconds_to_sound -= seconds
        if reading.is_typing and reading.letters > before and self._seconds_to_sound <= 0:
            self._seconds_to_sound = _SECONDS_BETWEEN_SOUNDS
            self._on_typing()

    def press(self, panel: Panel, controls: Controls) -> None:
        if "use" in controls.pressed or controls.clicked is not None:
            reading = self.reading(panel)
            if not reading.is_typing:
                panel.on_cue("pick")
            reading.go_on()
