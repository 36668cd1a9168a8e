"""The input actions that the player's abilities, the inventory and the map add to a game."""

from collections.abc import Mapping

from doorsmith.core.input import DASH
from doorsmith.model.components.entity import Components
from doorsmith.model.game.input_actions import Buttons, InputAction, Keys
from doorsmith.model.game.key_names import key_codes
from doorsmith.model.game.settings import GameModel

SCREEN_ACTIONS = ("inventory", "map")
"""Each opens the screen of its name, in a game that has that screen."""

_DEFAULTS: dict[str, tuple[Keys, Buttons]] = {
    DASH: (("Shift", "C", "L"), ("RB", "RT")),
    "inventory": (("I", "Tab"), ("LB", "LT", "RS")),
    "map": (("M", "N"), ("Back", "LS")),
}
"""Keys and buttons. The dash takes all that are free, and a screen only the first."""


def with_ability_actions(game: GameModel, archetypes: Mapping[str, Components]) -> GameModel:
    """With dash, inventory and map, as far as the game needs and does not declare them. They take no key in use."""
    player = archetypes.get(game.player or "")
    needed = [DASH] if player and player.abilities and player.abilities.dash else []
    needed += [name for name in SCREEN_ACTIONS if getattr(game.screens, name)]
    if not (missing := [name for name in needed if name not in game.actions]):
        return game
    others = game.input_actions().values()
    codes = {code for action in others for key in action.keys for code in key_codes(key)}
    buttons = {button for action in others for button in action.buttons}
    added = {}
    for name in missing:
        most = None if name == DASH else 1
        added[name] = InputAction(
            keys=tuple(key for key in _DEFAULTS[name][0] if codes.isdisjoint(key_codes(key)))[:most],
            buttons=tuple(each for each in _DEFAULTS[name][1] if each not in buttons)[:most],
        )
    return game.model_copy(update={"actions": added | game.actions})
