"""A gamepad that SDL itself pretends to have."""

import warnings

with warnings.catch_warnings(action="ignore"):
    import sdl2


class VirtualGamepad:
    """It is plugged in within a `with` block. Buttons and axes go by SDL's names, such as "dpdown" and "leftx"."""

    def __enter__(self):
        assert sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_JOYSTICK) == 0
        self._index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self._joystick = sdl2.SDL_JoystickOpen(self._index)
        self.set(lefttrigger=-1, righttrigger=-1)
        return self

    def __exit__(self, *_):
        sdl2.SDL_JoystickClose(self._joystick)
        sdl2.SDL_JoystickDetachVirtual(self._index)
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_JOYSTICK)

    def set(self, **values):
        for name, value in values.items():
            if (axis := sdl2.SDL_GameControllerGetAxisFromString(name.encode())) >= 0:
                sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, max(-32768, min(32767, round(value * 32768))))
            else:
                button = sdl2.SDL_GameControllerGetButtonFromString(name.encode())
                sdl2.SDL_JoystickSetVirtualButton(self._joystick, button, value)
