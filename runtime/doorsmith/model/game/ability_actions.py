"""The input actions that the player's abilities add to a game."""

from collections.abc import Mapping

from doorsmith.core.input import DASH
from doorsmith.model.components.entity import Components
from doorsmith.model.game.input_actions import Buttons, InputAction
from doorsmith.model.game.key_names import key_codes
from doorsmith.model.game.settings import GameModel

_DASH_KEYS = ("Shift", "C", "L")
_DASH_BUTTONS: Buttons = ("RB", "RT")


def with_ability_actions(game: GameModel, archetypes: Mapping[str, Components]) -> GameModel:
    """With the action dash, if the player can dash and the game does not declare it. It takes no key that is in use."""
    player = archetypes.get(game.player or "")
    if DASH in game.actions or not (player and player.abilities and player.abilities.dash):
        return game
    others = game.input_actions().values()
    codes = {code for action in others for key in action.keys for code in key_codes(key)}
    dash = InputAction(
        keys=tuple(key for key in _DASH_KEYS if codes.isdisjoint(key_codes(key))),
        buttons=tuple(each for each in _DASH_BUTTONS if not any(each in action.buttons for action in others)),
    )
    return game.model_copy(update={"actions": {DASH: dash, **game.actions}})
