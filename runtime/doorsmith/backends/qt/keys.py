"""The place on the keyboard that a Qt key event came from."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence

from doorsmith.backends.qt.scan_codes import MAC, WINDOWS, XKB
from doorsmith.model.game.key_names import key_codes

_MODIFIERS: dict[int, str] = {
    Qt.Key.Key_Shift: "Shift",
    Qt.Key.Key_Control: "Control",
    Qt.Key.Key_Alt: "Alt",
    Qt.Key.Key_Meta: "Meta",
}
"""`QKeySequence` does not name these as keys of their own."""
_FIRST_NAMED_KEY = int(Qt.Key.Key_Escape)


def place_of(event: QKeyEvent, platform: str | None = None) -> str | None:
    """The W3C code for the event's native key number, on this or the named Qt platform. None if it has none."""
    platform = platform or QGuiApplication.platformName()
    if platform == "cocoa":
        return MAC.get(event.nativeVirtualKey())
    if platform == "windows":
        number = event.nativeScanCode()
        return WINDOWS.get(number & 0xFF | 0xE000 if number > 0xFF else number)
    return XKB.get(event.nativeScanCode()) if platform.startswith(("xcb", "wayland")) else None


def key_code(event: QKeyEvent, platform: str | None = None) -> str | None:
    """The W3C code of the key pressed.

    Keys that print go by place. Arrows, Esc and the like go by their meaning, which no layout changes: so the keypad's
    arrows are arrows, and a Caps Lock that its owner has made into Esc is Esc.
    """
    key = event.key()
    named = next(iter(key_codes(_MODIFIERS.get(key) or QKeySequence(key).toString())), None)
    if named and key >= _FIRST_NAMED_KEY and key not in _MODIFIERS:
        return named
    return place_of(event, platform) or named
