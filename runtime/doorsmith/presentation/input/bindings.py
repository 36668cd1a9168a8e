"""Which keys, or which gamepad buttons, do which actions."""

from collections.abc import Callable, Mapping
from typing import Literal

from doorsmith.core.input import DIRECTION_ACTIONS, Action

InputContext = Literal["play", "platformer", "menu"]
Bound = Mapping[Action, tuple[str, ...]]
"""The spellings of each action's keys or buttons."""

_MENU_ACTIONS = (*DIRECTION_ACTIONS, "use", "menu")


class Bindings:
    """One device's bindings: the game's, with the player's `changes` over them.

    `codes_of` gives the codes under which a spelling's presses arrive. `menu_codes` work in every menu, whatever the
    player has rebound, unless the game itself gives them another meaning there.
    """

    def __init__(
        self,
        defaults: Bound,
        changes: Bound,
        codes_of: Callable[[str], tuple[str, ...]],
        menu_codes: Mapping[str, Action],
    ) -> None:
        self._defaults = defaults
        self._codes_of = codes_of
        self._menu_codes = menu_codes
        self.bound = {action: changes.get(action, default) for action, default in defaults.items()}
        self.bound["menu"] = self.bound["menu"] or defaults["menu"]

    def actions(self, code: str, context: InputContext) -> list[Action]:
        """Where the player can jump, what jumps does not also use."""
        if context == "menu" and code in self._menu_codes:
            meant = [action for action in self._actions_in(self._defaults, code) if action in _MENU_ACTIONS]
            return meant or [self._menu_codes[code]]
        actions = self._actions_in(self.bound, code)
        return [each for each in actions if each != "use"] if context == "platformer" and "jump" in actions else actions

    def first_for(self, action: Action, context: InputContext) -> str | None:
        """The spelling that a prompt should name."""
        for spelling in self.bound[action]:
            if any(action in self.actions(code, context) for code in self._codes_of(spelling)):
                return spelling
        return None

    def changes_to_rebind(self, action: Action, spelling: str) -> dict[Action, tuple[str, ...]] | None:
        """All of the player's changes, once this is the action's only binding. None if Menu would be left with none.

        An action that loses its last binding is given one that has come free. Jump and Use may share.
        """
        code = self._codes_of(spelling)[0]
        bound = self.bound | {action: (spelling,)}
        for other in self._actions_in(self.bound, code):
            if other != action and {other, action} != {"jump", "use"}:
                kept = tuple(each for each in bound[other] if code not in self._codes_of(each))
                freed = (each for each in self.bound[action] if self._is_free(bound, each))
                bound[other] = kept or tuple(freed)[:1]
        if self.bound["menu"] and not bound["menu"]:
            return None
        return {name: spellings for name, spellings in bound.items() if spellings != self._defaults[name]}

    def _is_free(self, bound: Bound, spelling: str) -> bool:
        codes = self._codes_of(spelling)
        return bool(codes) and not self._actions_in(bound, codes[0])

    def _actions_in(self, bound: Bound, code: str) -> list[Action]:
        return [action for action in bound if any(code in self._codes_of(each) for each in bound[action])]
