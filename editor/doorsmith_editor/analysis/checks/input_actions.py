"""Checks of the keys and buttons that are bound to the game's actions."""

from collections.abc import Iterator

from doorsmith.core.problems import Problem, suggestion
from doorsmith.model.game.input_actions import ActionInfo
from doorsmith.model.game.key_names import KEY_NAMES, is_key_name, key_codes
from doorsmith.model.game.settings import GameModel
from doorsmith.model.project.project import GAME_FILE
from doorsmith_editor.analysis.index.file_index import FileLocation

_TAKEN_KEYS = {"F7": "pauses the game", "F11": "switches full screen"}


def binding_problems(game: GameModel) -> Iterator[Problem]:
    """All are warnings, since the game runs with any of them."""
    actions = list(game.input_actions().values())
    for index, action in enumerate(actions):
        is_own = action.name in game.actions
        at_keys = FileLocation(GAME_FILE, f"actions.{action.name}.keys" if is_own else f"keys.{action.name}")
        for key in action.keys:
            if not is_key_name(key):
                message = f"there is no key named {key!r}{suggestion(key, KEY_NAMES)}"
                yield at_keys.problem("unknown-key", message, "warning")
            elif use := _TAKEN_KEYS.get(key.upper()):
                yield at_keys.problem("key-taken", f"{key} {use}, so it cannot be bound", "warning")
        if is_own:
            if not action.keys:
                message = f"the action {action.name!r} has no key, so it cannot be pressed on a keyboard"
                yield at_keys.problem("action-unbound", message, "warning")
            yield from _shared(action, actions[:index])


def _shared(action: ActionInfo, others: list[ActionInfo]) -> Iterator[Problem]:
    for other in others:
        codes = {code for key in other.keys for code in key_codes(key)}
        keys = [("keys", key) for key in action.keys if codes.intersection(key_codes(key))]
        for field, name in (*keys, *(("buttons", each) for each in action.buttons if each in other.buttons)):
            message = f"the {field.removesuffix('s')} {name} presses both {action.name!r} and {other.name!r}"
            location = FileLocation(GAME_FILE, f"actions.{action.name}.{field}")
            yield location.problem("binding-shared", message, "warning")
