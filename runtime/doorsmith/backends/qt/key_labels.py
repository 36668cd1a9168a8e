"""What the player's layout prints on each key. Qt does not say, so this asks the system."""

import ctypes
import sys
from contextlib import ExitStack
from ctypes import POINTER, byref, c_int, c_uint32, c_void_p
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent

from doorsmith.backends.qt.scan_codes import WINDOWS, XKB
from doorsmith.model.game.key_names import PRINTING_KEYS

_XKB_LAYOUT_EFFECTIVE = 1 << 7
_SCAN_CODE_TO_VIRTUAL_KEY = 1
_KEEP_KEYBOARD_STATE = 1 << 2


class KeyLabels:
    """X11 and Windows give the whole layout. Elsewhere a key's label is learnt when it is pressed."""

    def __init__(self) -> None:
        self._labels: dict[str, str] | None = None

    def get(self, code: str) -> str | None:
        return self._known().get(code)

    def forget(self) -> None:
        """The layout may have changed."""
        self._labels = None

    def learn(self, code: str, event: QKeyEvent) -> None:
        """Take note of a press. One that types something else than was thought shows that the layout has changed."""
        text = event.text()
        plain = event.modifiers() == Qt.KeyboardModifier.NoModifier
        if not (code in PRINTING_KEYS and plain and len(text) == 1 and text.isprintable()):
            return
        if self._known().get(code, text).lower() != text.lower():
            self.forget()
        self._known()[code] = text

    def _known(self) -> dict[str, str]:
        if self._labels is None:
            try:
                labels = _x11_layout() if QGuiApplication.platformName() == "xcb" else _windows_layout()
            except OSError:  # a library is missing
                labels = {}
            self._labels = {code: text for code, text in labels.items() if text.isprintable()}
        return self._labels


def _windows_layout() -> dict[str, str]:
    labels: dict[str, str] = {}
    if sys.platform == "win32" and QGuiApplication.platformName() == "windows":
        user32 = ctypes.WinDLL("user32")
        nothing_held = (ctypes.c_ubyte * 256)()
        for number, code in WINDOWS.items():
            if code in PRINTING_KEYS:
                text = ctypes.create_unicode_buffer(8)
                key = user32.MapVirtualKeyW(number, _SCAN_CODE_TO_VIRTUAL_KEY)
                if user32.ToUnicode(key, number, nothing_held, text, len(text), _KEEP_KEYBOARD_STATE):
                    labels[code] = text.value[:1]
    return labels


def _x11_layout() -> dict[str, str]:
    """Through the libraries that Qt's own X11 plug-in needs, on a connection of its own."""
    xcb, xkb, x11 = map(ctypes.CDLL, ("libxcb.so.1", "libxkbcommon.so.0", "libxkbcommon-x11.so.0"))
    with ExitStack() as cleanup:

        def make(create: Any, free: Any, *arguments: object) -> c_void_p:
            create.restype = c_void_p
            made = c_void_p(create(*arguments))
            if not made:
                raise OSError(f"{create.__name__} failed")
            cleanup.callback(free, made)
            return made

        connection = make(xcb.xcb_connect, xcb.xcb_disconnect, None, None)
        if xcb.xcb_connection_has_error(connection):
            return {}
        x11.xkb_x11_setup_xkb_extension(connection, 1, 0, 0, None, None, None, None)
        device = x11.xkb_x11_get_core_keyboard_device_id(connection)
        context = make(xkb.xkb_context_new, xkb.xkb_context_unref, c_int(1))  # with no search for keymap files
        keymap = make(x11.xkb_x11_keymap_new_from_device, xkb.xkb_keymap_unref, context, connection, device, 0)
        state = make(x11.xkb_x11_state_new_from_device, xkb.xkb_state_unref, keymap, connection, device)
        layout = xkb.xkb_state_serialize_layout(state, _XKB_LAYOUT_EFFECTIVE)
        labels = {}
        symbols = POINTER(c_uint32)()
        for number, code in XKB.items():
            if code in PRINTING_KEYS and xkb.xkb_keymap_key_get_syms_by_level(
                keymap, number, layout, 0, byref(symbols)
            ):
                labels[code] = chr(xkb.xkb_keysym_to_utf32(symbols[0]))
        return labels
