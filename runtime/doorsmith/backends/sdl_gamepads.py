"""Gamepads on the desktop, through SDL's game controller subsystem and no other part of it."""

import warnings
from collections.abc import Callable
from typing import Any

from doorsmith.presentation.input.gamepad import GamepadState

_HINTS = {
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",  # the window is not SDL's, so SDL never sees it have the focus
    b"SDL_JOYSTICK_THREAD": b"1",  # on Windows, SDL then needs no message loop of ours to notice a new pad
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # by place on Nintendo's pads too
    b"SDL_NO_SIGNAL_HANDLERS": b"1",
}
_BUTTONS_BEFORE_TRIGGERS = ("A", "B", "X", "Y", "LEFTSHOULDER", "RIGHTSHOULDER")
_TRIGGERS = ("TRIGGERLEFT", "TRIGGERRIGHT")
_BUTTONS_AFTER_TRIGGERS = (
    "BACK", "START", "LEFTSTICK", "RIGHTSTICK", "DPAD_UP", "DPAD_DOWN", "DPAD_LEFT", "DPAD_RIGHT", "GUIDE",
)  # fmt: skip
_STICKS = ("LEFTX", "LEFTY", "RIGHTX", "RIGHTY")
_AXIS_MAX = 32767


class SdlGamepads:
    """Loads SDL at the first poll. If it cannot, it tells `log` once, and there are no pads."""

    def __init__(self, log: Callable[[str], None]) -> None:
        self._log = log
        self._sdl: Any = None
        self._was_tried = False
        self._controllers: dict[int, Any] = {}

    def poll(self) -> dict[int, GamepadState]:
        """Every connected pad, by an id that lasts until it is unplugged."""
        if not self._was_tried:
            self._was_tried = True
            self._start()
        if not (sdl := self._sdl):
            return {}
        sdl.SDL_GameControllerUpdate()
        present = {sdl.SDL_JoystickGetDeviceInstanceID(index): index for index in range(sdl.SDL_NumJoysticks())}
        for pad in self._controllers.keys() - present.keys():
            sdl.SDL_GameControllerClose(self._controllers.pop(pad))
        for pad, index in present.items():
            if pad not in self._controllers:  # null if SDL has no mapping for it, and then not tried again
                self._controllers[pad] = sdl.SDL_GameControllerOpen(index)
        return {pad: self._state(controller) for pad, controller in self._controllers.items() if controller}

    def close(self) -> None:
        """Let go of the pads. A later poll finds none."""
        self._was_tried = True
        if sdl := self._sdl:
            self._sdl = None
            while self._controllers:
                sdl.SDL_GameControllerClose(self._controllers.popitem()[1])
            sdl.SDL_QuitSubSystem(sdl.SDL_INIT_GAMECONTROLLER)

    def _start(self) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):  # it announces which library it found
                import sdl2
        except (ImportError, OSError, RuntimeError) as error:
            self._log(f"Gamepads will not work, as SDL cannot be loaded: {error}")
            return
        for name, value in _HINTS.items():
            sdl2.SDL_SetHint(name, value)
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER) != 0:
            self._log(f"Gamepads will not work, as SDL cannot start: {sdl2.SDL_GetError().decode(errors='replace')}")
            return
        # Pads are polled, so their events would only pile up.
        sdl2.SDL_JoystickEventState(sdl2.SDL_IGNORE)
        sdl2.SDL_GameControllerEventState(sdl2.SDL_IGNORE)
        self._sdl = sdl2

    def _state(self, controller: Any) -> GamepadState:
        sdl = self._sdl

        def button(name: str) -> float:
            return float(sdl.SDL_GameControllerGetButton(controller, getattr(sdl, f"SDL_CONTROLLER_BUTTON_{name}")))

        def axis(name: str) -> float:
            value: int = sdl.SDL_GameControllerGetAxis(controller, getattr(sdl, f"SDL_CONTROLLER_AXIS_{name}"))
            return max(-1.0, value / _AXIS_MAX)

        return GamepadState(
            (sdl.SDL_GameControllerName(controller) or b"").decode(errors="replace"),
            [*map(button, _BUTTONS_BEFORE_TRIGGERS), *map(axis, _TRIGGERS), *map(button, _BUTTONS_AFTER_TRIGGERS)],
            [*map(axis, _STICKS)],
        )
