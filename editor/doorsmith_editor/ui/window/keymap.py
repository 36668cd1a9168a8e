"""Which keys run which actions: the usual ones, and those that this person chose."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence

from doorsmith_editor.ui.state.preferences import Preferences


def keys_text(keys: Iterable[QKeySequence]) -> str:
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in keys)


class Keymap(QObject):
    changed = Signal()

    def __init__(self, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._chosen = preferences.keys
        self.actions: dict[str, QAction] = {}
        self.titles: dict[str, str] = {}
        self._usual: dict[str, list[QKeySequence]] = {}

    def add(self, name: str, action: QAction, usual: str) -> None:
        self.actions[name], self.titles[name] = action, action.text()
        self._usual[name] = [QKeySequence(key) for key in usual.split()]
        self._apply(name)

    def keys(self, name: str) -> list[QKeySequence]:
        if name not in self._chosen:
            return list(self._usual[name])
        keys = (QKeySequence(key) for key in self._chosen[name])
        return [key for key in keys if key.toString() and key != QKeySequence(Qt.Key.Key_unknown)]

    def is_changed(self, name: str) -> bool:
        return self.keys(name) != self._usual[name]

    def with_key(self, text: str, name: str) -> str:
        """Words for a tooltip, followed by an action's first key."""
        return f"{text} ({keys_text(keys[:1])})" if (keys := self.keys(name)) else text

    def rivals(self, name: str, key: QKeySequence) -> list[str]:
        """The other actions with this key. Two that share a usual key work in different views, and don't count."""
        others = [other for other in self.actions if other != name and key in self.actions[other].shortcuts()]
        return [other for other in others if not (key in self._usual[name] and key in self._usual[other])]

    def bind(self, name: str, keys: list[QKeySequence]) -> None:
        """Give an action these keys, and take them from any other."""
        for key in keys:
            for other in self.rivals(name, key):
                self._set(other, [each for each in self.keys(other) if each != key])
        self._set(name, keys)
        self._store()

    def reset(self, *names: str) -> None:
        for name in names:
            self._set(name, self._usual[name])
        self._store()

    def _set(self, name: str, keys: list[QKeySequence]) -> None:
        self._chosen[name] = list(dict.fromkeys(key.toString() for key in keys))
        if not self.is_changed(name):
            del self._chosen[name]
        self._apply(name)

    def _apply(self, name: str) -> None:
        self.actions[name].setShortcuts(self.keys(name))
        self.actions[name].setToolTip(self.with_key(self.titles[name], name))

    def _store(self) -> None:
        self._preferences.keys = self._chosen
        self.changed.emit()
