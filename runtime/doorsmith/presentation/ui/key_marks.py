"""Putting the player's own keys and buttons in the game's texts, where `key('action')` left a mark."""

from collections.abc import Callable

from doorsmith.core.texts import shown
from doorsmith.model.logic.interpolation import replace_key_marks


def with_keys(label: Callable[[str], str]) -> Callable[[str], str]:
    """A function that gives a text as the player reads it. `label` names what to press for an action."""
    return lambda text: replace_key_marks(shown(text), lambda action: shown(label(action)))
