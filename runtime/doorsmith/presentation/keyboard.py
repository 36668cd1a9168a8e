"""From key names to actions, by the game's input map."""

from collections.abc import Callable

from doorsmith.core.input import ACTIONS, Action, Input
from doorsmith.model.game.interface import InputMap


class Keyboard:
    """Presses and releases a run's actions. `key_name` is the back end's, and gives each key one spelling."""

    def __init__(self, input_map: InputMap, run_input: Input, key_name: Callable[[str], str | None]) -> None:
        self._input = run_input
        self._spellings: dict[Action, tuple[str, ...]] = {action: getattr(input_map, action) for action in ACTIONS}
        self._keys = {spelling: key_name(spelling) for each in self._spellings.values() for spelling in each}
        self._bindings: dict[str | None, list[Action]] = {}
        for action, spellings in self._spellings.items():
            for spelling in spellings:
                self._bindings.setdefault(self._keys[spelling], []).append(action)
        self._held: dict[str, list[Action]] = {}

    def unknown_keys(self) -> list[str]:
        """The names in the input map that are no key's."""
        return [spelling for each in self._spellings.values() for spelling in each if self._keys[spelling] is None]

    def is_bound(self, key: str) -> bool:
        return key in self._bindings

    def label(self, action: Action, can_jump: bool) -> str:
        """What a prompt calls the first key that does an action."""
        working = (each for each in self._spellings[action] if action in self._actions(self._keys[each], can_jump))
        return next(working, "Click")

    def press(self, key: str, can_jump: bool) -> None:
        self._held[key] = self._actions(key, can_jump)
        for action in self._held[key]:
            self._input.press(action)

    def release(self, key: str) -> None:
        """An action stays held while another of its keys is."""
        for action in self._held.pop(key, ()):
            if not any(action in others for others in self._held.values()):
                self._input.release(action)

    def release_all(self) -> None:
        self._held.clear()
        self._input.release_all()

    def _actions(self, key: str | None, can_jump: bool) -> list[Action]:
        """Where the player can jump, a key that jumps does not also use."""
        actions = self._bindings.get(key, [])
        return [action for action in actions if action != "use"] if can_jump and "jump" in actions else actions
