"""Keyboard shortcuts: the defaults, and the user's overrides."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence

from doorsmith_editor.ui.state.preferences import Preferences
from doorsmith_editor.ui.widgets.system_keys import shortcut


def keys_text(keys: Iterable[QKeySequence]) -> str:
    """Shortcuts as the platform writes them, separated by commas."""
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


class Keymap(QObject):
    """Applies shortcuts to actions, and stores changes in the preferences."""

    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._overrides = preferences.keys
        self.actions: dict[str, QAction] = {}
        self.titles: dict[str, str] = {}
        self._defaults: dict[str, list[QKeySequence]] = {}

    def add(self, name: str, action: QAction, default: str) -> None:
        self.actions[name] = action
        self.titles[name] = action.text()
        self._defaults[name] = [shortcut(key) for key in default.split()]
        self._apply(name)

    def keys(self, name: str) -> list[QKeySequence]:
        if name not in self._overrides:
            return list(self._defaults[name])
        keys = (QKeySequence(key) for key in self._overrides[name])
        return [key for key in keys if key.toString() and key != QKeySequence(Qt.Key.Key_unknown)]

    def is_changed(self, name: str) -> bool:
        return self.keys(name) != self._defaults[name]

    def with_shortcut(self, text: str, name: str) -> str:
        """A tooltip's text, followed by an action's first shortcut."""
        return f"{text} ({keys_text(keys[:1])})" if (keys := self.keys(name)) else text

    def conflicts(self, name: str, key: QKeySequence) -> list[str]:
        """The other actions with this key. Two that share a default key act in different views, and do not count."""
        others = [other for other in self.actions if other != name and key in self.actions[other].shortcuts()]
        return [other for other in others if not (key in self._defaults[name] and key in self._defaults[other])]

    def bind(self, name: str, keys: list[QKeySequence]) -> None:
        """Give an action these keys, and take them from any other."""
        for key in keys:
            for other in self.conflicts(name, key):
                self._set(other, [each for each in self.keys(other) if each != key])
        self._set(name, keys)
        self._store()

    def reset(self, *names: str) -> None:
        for name in names:
            self._set(name, self._defaults[name])
        self._store()

    def _set(self, name: str, keys: list[QKeySequence]) -> None:
        self._overrides[name] = list(dict.fromkeys(key.toString() for key in keys))
        if not self.is_changed(name):
            del self._overrides[name]
        self._apply(name)

    def _apply(self, name: str) -> None:
        self.actions[name].setShortcuts(self.keys(name))
        self.actions[name].setToolTip(self.with_shortcut(self.titles[name], name))

    def _store(self) -> None:
        self._preferences.keys = self._overrides
        self.changed.emit()
