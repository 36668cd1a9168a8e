"""Shortcuts that macOS keeps for itself, and the editor's substitutes for them. Qt calls its Command key Ctrl."""

import sys

from PySide6.QtGui import QKeySequence

IS_MACOS = sys.platform == "darwin"

_TAKEN_ON_MACOS = ("Ctrl+H", "Ctrl+Alt+H", "Ctrl+M", "Ctrl+Space", "Meta+Space", "Ctrl+Tab", "Ctrl+`", "Ctrl+Alt+D")
_SUBSTITUTES = {"Ctrl+H": "Ctrl+Shift+H", "Ctrl+Space": "Alt+Esc"}


def shortcut(key: str) -> QKeySequence:
    """A default shortcut, or its substitute on this system."""
    return QKeySequence(_SUBSTITUTES.get(key, key) if IS_MACOS else key)


def belongs_to_system(key: QKeySequence) -> bool:
    return IS_MACOS and key.toString() in _TAKEN_ON_MACOS


def completion_key() -> QKeySequence:
    """The key that lists what can come next in an expression."""
    return shortcut("Ctrl+Space")


def completion_key_text() -> str:
    return completion_key().toString(QKeySequence.SequenceFormat.NativeText)
