"""Turning fingers into actions, clicks and scrolling."""

import math
from dataclasses import dataclass
from typing import Literal

from doorsmith.core.input import Action
from doorsmith.core.texts import translating
from doorsmith.presentation.backend import Measurer
from doorsmith.presentation.game_presenter import GamePresenter
from doorsmith.presentation.geometry import PixelRect, Point, Size
from doorsmith.presentation.touch.layout import STICK_RADIUS, control_shapes, lay_out_controls
from doorsmith.presentation.touch.skinned import controls_scale, skinned_controls
from doorsmith.presentation.ui.ui_frame import UiFrame, UiTransform

_DEAD_ZONE = 12
_MIN_AXIS_SHARE = 0.55
"""Diagonals are narrower than the four ways, so that a thumb that runs does not also drop through a platform."""
_BUTTON_SLACK = 16
_STICK_SLACK = 44
_TAP_TRAVEL = 14
_SCROLL_STEP = 28


@dataclass
class _Finger:
    role: Literal["stick", "buttons", "pointer"]
    """It keeps the role that it began with, wherever it slides."""
    start: Point
    has_dragged: bool = False
    held: frozenset[Action] = frozenset()


class TouchControls:
    """A direction pad, and a button for each of the game's actions. They show while a touch is the latest input.

    Points are in device pixels. The back end lays the game out at `game_size`, and draws `overlays` over it.
    """

    def __init__(self, presenter: GamePresenter, measurer: Measurer) -> None:
        self._presenter = presenter
        self._measurer = measurer
        self._actions = [each for each in presenter.run.context.build.game.input_actions().values() if each.touch]
        self._fingers: dict[int, _Finger] = {}
        self._screen = (1, 1)
        self._pixel_ratio = 1.0
        self._layout = lay_out_controls(self._screen, self._actions)

    @property
    def game_size(self) -> Size:
        """The part of the screen, from its top left, that is left for the game."""
        tray = self._layout.tray if self._presenter.devices.last_used == "touch" else None
        return (self._screen[0], round(tray.y * self._pixel_ratio)) if tray else self._screen

    def resize(self, screen: Size, pixel_ratio: float) -> None:
        """`pixel_ratio` is device pixels for each CSS pixel."""
        if (screen, pixel_ratio) != (self._screen, self._pixel_ratio):
            self.release_all()
            self._screen = screen
            self._pixel_ratio = pixel_ratio
            self._layout = lay_out_controls(self._to_css(*screen), self._actions)

    def show(self) -> None:
        """Show the controls before the first touch, as on a device that has no mouse."""
        self._presenter.devices.last_used = "touch"

    def overlays(self) -> list[UiFrame]:
        if not self._is_showing():
            return []
        scene = self._presenter.run.context.current
        faint = () if scene and scene.movement == "platformer" else ("jump",)
        held = {action for finger in self._fingers.values() for action in finger.held}
        style = self._presenter.style
        scale = controls_scale(style, self._pixel_ratio) if style.is_skin else self._pixel_ratio
        with translating(self._presenter.language.translator):
            if style.is_skin:
                shapes = skinned_controls(style, self._layout, held, faint, self._pixel_ratio / scale)
            else:
                shapes = control_shapes(self._measurer, self._layout, held, faint)
        return [UiFrame(UiTransform(PixelRect(0, 0, *self._screen), scale), shapes)]

    def finger_down(self, number: int, x: float, y: float) -> None:
        point = self._to_css(x, y)
        finger = _Finger("pointer", point)
        if self._is_showing():
            if self._layout.button_at(point, _BUTTON_SLACK):
                finger.role = "buttons"
            elif math.dist(point, self._layout.stick) <= STICK_RADIUS + _STICK_SLACK:
                finger.role = "stick"
        self._fingers[number] = finger
        self.finger_moved(number, x, y)

    def finger_moved(self, number: int, x: float, y: float) -> None:
        if (finger := self._fingers.get(number)) is None:
            return
        point = self._to_css(x, y)
        if finger.role == "pointer":
            self._drag(finger, point)
            return
        if finger.role == "stick":
            finger.held = _directions(point[0] - self._layout.stick[0], point[1] - self._layout.stick[1])
        elif button := self._layout.button_at(point, _BUTTON_SLACK):  # one that slips off goes on holding
            finger.held = frozenset([button.action])
        self._presenter.devices.hold(("finger", number), finger.held)

    def finger_up(self, number: int) -> None:
        finger = self._fingers.get(number)
        self.finger_cancelled(number)
        if finger is None:
            return
        if finger.role == "pointer" and not finger.has_dragged:
            point = (finger.start[0] * self._pixel_ratio, finger.start[1] * self._pixel_ratio)
            if point[1] < self.game_size[1]:
                self._presenter.pointer_pressed(self.game_size, point)
        self.show()

    def finger_cancelled(self, number: int) -> None:
        self._fingers.pop(number, None)
        self._presenter.devices.release(("finger", number))

    def release_all(self) -> None:
        for number in list(self._fingers):
            self.finger_cancelled(number)

    def _is_showing(self) -> bool:
        """Over the game they would cover a dialogue or a menu, which is tapped instead."""
        devices = self._presenter.devices
        return devices.last_used == "touch" and bool(self._layout.tray or not devices.in_panel)

    def _drag(self, finger: _Finger, point: Point) -> None:
        finger.has_dragged |= math.dist(point, finger.start) > _TAP_TRAVEL
        by = ((point[0] - finger.start[0]) * self._pixel_ratio, (point[1] - finger.start[1]) * self._pixel_ratio)
        if finger.has_dragged and self._presenter.pointer_dragged(by):
            finger.start = point
        elif rows := int((finger.start[1] - point[1]) / _SCROLL_STEP):
            finger.start = point
            self._presenter.wheel_turned(rows)

    def _to_css(self, x: float, y: float) -> Point:
        return x / self._pixel_ratio, y / self._pixel_ratio


def _directions(x: float, y: float) -> frozenset[Action]:
    if (length := math.hypot(x, y)) < _DEAD_ZONE:
        return frozenset()
    reach = {"left": -x, "right": x, "up": -y, "down": y}
    return frozenset(way for way in reach if reach[way] > _MIN_AXIS_SHARE * length)
