"""From keys to actions, by the game's input map."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from doorsmith.core.input import ACTIONS, Action, Input
from doorsmith.model.game.interface import InputMap

_MODIFIERS = {"shift": Qt.Key.Key_Shift, "ctrl": Qt.Key.Key_Control, "control": Qt.Key.Key_Control}
_MODIFIERS |= {"alt": Qt.Key.Key_Alt, "meta": Qt.Key.Key_Meta}


def key_code(name: str) -> int | None:
    """None for a name that is not one key's."""
    if name.lower() in _MODIFIERS:
        return int(_MODIFIERS[name.lower()])
    sequence = QKeySequence.fromString(name)
    code = sequence[0].toCombined() if sequence.count() == 1 else 0  # type: ignore[index]  # the stubs lack it
    return code if 0 < code < int(Qt.Key.Key_unknown) else None


class Keyboard:
    def __init__(self, keys: InputMap, devices: Input) -> None:
        self._keys, self._input = keys, devices
        self._actions: dict[int | None, list[Action]] = {}
        self._down: dict[int, list[Action]] = {}
        for action in ACTIONS:
            for name in getattr(keys, action):
                self._actions.setdefault(key_code(name), []).append(action)

    def unknown_names(self) -> list[str]:
        return [name for action in ACTIONS for name in getattr(self._keys, action) if key_code(name) is None]

    def knows(self, key: int) -> bool:
        return key in self._actions

    def label(self, action: Action, jumping: bool) -> str:
        """The name of the first key that does this."""
        names = (name for name in getattr(self._keys, action) if action in self._meaning(key_code(name), jumping))
        return next(names, "Click")

    def press(self, key: int, jumping: bool) -> None:
        """`jumping` is whether the player can jump now."""
        self._down[key] = self._meaning(key, jumping)
        for action in self._down[key]:
            self._input.press(action)

    def release(self, key: int) -> None:
        for action in self._down.pop(key, ()):
            if not any(action in others for others in self._down.values()):
                self._input.release(action)

    def release_all(self) -> None:
        self._down.clear()
        self._input.release_all()

    def _meaning(self, key: int | None, jumping: bool) -> list[Action]:
        actions = self._actions.get(key, [])
        return [action for action in actions if action != "use"] if jumping and "jump" in actions else actions
