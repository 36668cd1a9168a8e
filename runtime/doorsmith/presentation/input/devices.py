"""Merging every device into one run's input."""

import math
from collections.abc import Hashable, Iterable
from typing import Literal

from doorsmith.core.input import DIRECTION_ACTIONS, Action
from doorsmith.run import Run
from doorsmith.screens.panel import Panel

DeviceKind = Literal["keyboard", "gamepad", "touch"]

# A direction lets go later than it takes hold, so that a trembling stick does not press it again and again.
_TILT_TO_PRESS = 0.5
_TILT_TO_RELEASE = 0.35
_REPEAT_DELAY = 0.4
_REPEAT_INTERVAL = 0.12


class Devices:
    """An action is held while any source holds it. A source is anything that names a key, a button or a finger."""

    def __init__(self, run: Run) -> None:
        self.last_used: DeviceKind = "keyboard"
        """Prompts are for this device. Keys and gamepads set it, and so do a back end's touch controls."""
        self._run = run
        self._ignored = False
        self._holds: dict[Hashable, frozenset[Action]] = {}
        self._tilts: dict[Hashable, tuple[float, float]] = {}
        self._tilt_directions: frozenset[Action] = frozenset()
        self._repeating: Action | None = None
        self._seconds_to_repeat = 0.0

    @property
    def ignored(self) -> bool:
        """While this is set, as a tour or a replay plays, no source reaches the run."""
        return self._ignored

    @ignored.setter
    def ignored(self, ignored: bool) -> None:
        if ignored and not self._ignored:
            self.release_all()
        self._ignored = ignored

    @property
    def in_panel(self) -> bool:
        """Whether there is a list to move through: a menu, a dialogue, or the choices after a failed load."""
        return bool(self._run.failure) or isinstance(self._run.context.stack.top, Panel)

    def hold(self, source: Hashable, actions: Iterable[Action]) -> None:
        """These are now all that the source holds. Raises `ValueError` for an action that the game lacks."""
        if self._ignored:
            return
        held = frozenset(actions)
        before = self._holds.get(source, frozenset())
        for action in sorted(held - before):
            self._run.bot_task = None
            self._run.input.press(action)
            self._begin_repeat(action)
        if held:
            self._holds[source] = held
        else:
            self._holds.pop(source, None)
        for action in before - self._held():
            self._run.input.release(action)

    def steer(self, source: Hashable, x: float, y: float) -> None:
        """Tilt a source's stick, from -1 to 1 each way, with y down. Past half way it also holds that direction."""
        if self._ignored or self._tilts.get(source, (0, 0)) == (x, y):
            return
        if x or y:
            self._run.bot_task = None
            self._tilts[source] = x, y
        else:
            del self._tilts[source]
        self._apply_tilts()

    def release(self, source: Hashable) -> None:
        """Let go of a source's actions, and centre its stick."""
        self.hold(source, ())
        self.steer(source, 0, 0)

    def release_all(self) -> None:
        for source in [*self._holds, *self._tilts]:
            self.release(source)

    def attach(self, run: Run) -> None:
        """Hold the same in another run, with no new presses."""
        self._run = run
        self._holds = {source: held.intersection(run.input.actions) for source, held in self._holds.items()}
        for action in self._held():
            run.input.press(action)
        if self._tilts:
            self._apply_tilts()
        run.input.discard_presses()

    def advance(self, seconds: float) -> None:
        """Repeat a direction that was pressed in a panel, and is still held."""
        if self._repeating is None:
            return
        if not self.in_panel or self._repeating not in self._held() | self._tilt_directions:
            self._repeating = None
            return
        self._seconds_to_repeat -= min(seconds, _REPEAT_INTERVAL)  # one slow frame is not a long press
        if self._seconds_to_repeat <= 0:
            self._seconds_to_repeat = _REPEAT_INTERVAL
            self._run.input.tap(self._repeating)

    def _held(self) -> frozenset[Action]:
        return frozenset[Action]().union(*self._holds.values())

    def _begin_repeat(self, action: Action) -> None:
        if action in DIRECTION_ACTIONS and self.in_panel:
            self._repeating = action
            self._seconds_to_repeat = _REPEAT_DELAY

    def _apply_tilts(self) -> None:
        x = math.fsum(tilt[0] for tilt in self._tilts.values())
        y = math.fsum(tilt[1] for tilt in self._tilts.values())
        before = self._tilt_directions
        tilts = {"up": -y, "down": y, "left": -x, "right": x}
        directions = [way for way in tilts if tilts[way] >= (_TILT_TO_RELEASE if way in before else _TILT_TO_PRESS)]
        if directions and self.in_panel:  # one way at a time, or moving down a list would also move its sliders
            directions = [max(directions, key=lambda way: (way in before, tilts[way]))]
        self._tilt_directions = frozenset(directions)
        for way in directions:
            if way not in before:
                self._begin_repeat(way)
        self._run.input.steer(x, y, self._tilt_directions)
