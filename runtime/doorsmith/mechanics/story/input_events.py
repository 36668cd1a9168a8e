"""The events for the player's presses and releases."""

from doorsmith.core.input import BUILT_IN_ACTIONS
from doorsmith.mechanics.story.rules import is_listened_for
from doorsmith.model.logic.rules import ACTION_PRESSED, ACTION_RELEASED
from doorsmith.scenes.context import RunContext
from doorsmith.scenes.state_fields import StateField

ACTIONS_DOWN = StateField[list[str]]("actions_down", list[str], [])
"""On the player: the actions whose press has been sent, and whose release has not.

It is state, so that a release follows each press even across a menu, a door, or a save and a load.
"""


def send_input_events(context: RunContext) -> None:
    """Call it in each tick in which the player is free to act."""
    controls = context.controls
    before = ACTIONS_DOWN.get(context.player)
    if not (before or controls.pressed):
        return
    pressed = sorted(controls.pressed)
    # Events and state go into hashes, so a game that does not listen must see none for the built-in actions.
    if pressed and not (is_listened_for(context, ACTION_PRESSED) or is_listened_for(context, ACTION_RELEASED)):
        pressed = [action for action in pressed if action not in BUILT_IN_ACTIONS]
    released = [action for action in before if action not in controls.held or action in controls.pressed]
    if down := sorted({*before}.difference(released).union(pressed)):
        ACTIONS_DOWN.set(context.player, down)
    else:
        ACTIONS_DOWN.clear(context.player)
    for event, actions in ((ACTION_RELEASED, released), (ACTION_PRESSED, pressed)):
        for action in actions:
            context.events.emit(event, action=action)
