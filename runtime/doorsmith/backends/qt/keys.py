"""Qt's key codes as key names."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

_MODIFIERS = {
    "shift": Qt.Key.Key_Shift,
    "ctrl": Qt.Key.Key_Control,
    "control": Qt.Key.Key_Control,
    "alt": Qt.Key.Key_Alt,
    "meta": Qt.Key.Key_Meta,
}
"""`QKeySequence` does not parse these as keys of their own."""


def name_of_key(code: int) -> str:
    return QKeySequence(code).toString()


def key_code(spelling: str) -> int | None:
    """None for text that does not name exactly one key."""
    if spelling.lower() in _MODIFIERS:
        return int(_MODIFIERS[spelling.lower()])
    sequence = QKeySequence.fromString(spelling)
    code = sequence[0].toCombined() if sequence.count() == 1 else 0  # type: ignore[index]  # the stubs lack it
    return code if 0 < code < int(Qt.Key.Key_unknown) else None
