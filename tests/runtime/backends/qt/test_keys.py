import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent

from doorsmith.backends.qt.keys import key_code

CYRILLIC_TSE = 0x426


@pytest.mark.parametrize(
    ("code", "key", "xkb", "windows", "mac"),
    [
        ("KeyW", CYRILLIC_TSE, 25, 0x11, 0x0D),
        ("KeyA", Qt.Key.Key_Q, 38, 0x1E, 0x00),
        ("KeyM", Qt.Key.Key_Comma, 58, 0x32, 0x2E),
        ("Digit5", Qt.Key.Key_ParenLeft, 14, 0x06, 0x17),
        ("Slash", Qt.Key.Key_Question, 61, 0x35, 0x2C),
        ("NumpadDivide", Qt.Key.Key_Slash, 106, 0xE035, 0x4B),
        ("Numpad8", Qt.Key.Key_8, 80, 0x48, 0x5B),
        ("IntlBackslash", Qt.Key.Key_Less, 94, 0x56, 0x0A),
        ("ShiftRight", Qt.Key.Key_Shift, 62, 0x36, 0x3C),
        ("ControlRight", Qt.Key.Key_Control, 105, 0x11D, 0x3E),
        ("AltRight", Qt.Key.Key_AltGr, 108, 0xE038, 0x3D),
        ("ArrowUp", Qt.Key.Key_Up, 80, 0x48, 0x7E),
        ("Enter", Qt.Key.Key_Return, 36, 0x1C, 0x24),
        ("NumpadEnter", Qt.Key.Key_Enter, 104, 0xE01C, 0x4C),
    ],
)
def test_each_systems_key_numbers_give_the_same_place(qapp, code, key, xkb, windows, mac):
    numbers = {"xcb": (xkb, 0), "wayland": (xkb, 0), "windows": (windows, 0), "cocoa": (0, mac)}
    for platform, native in numbers.items():
        event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier, *native, 0)
        assert key_code(event, platform) == code, platform
