"""Input from devices, handed to the simulation one tick at a time."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from doorsmith.core.problems import UnknownName

Action = str
"""The name of a built-in action, or of one that the game declares."""
DIRECTION_ACTIONS = ("up", "down", "left", "right")
BUILT_IN_ACTIONS = (*DIRECTION_ACTIONS, "use", "jump", "attack", "menu")
DASH = "dash"
"""A game has this action if its player can dash."""
ACTION_NAME = "[a-z][a-z0-9_]{0,39}"


def no_such_action(action: str, actions: Iterable[Action]) -> str:
    """The message for a name that is not among a game's actions."""
    return str(UnknownName("action", action, actions))


@dataclass(frozen=True)
class Controls:
    """The input of one tick."""

    move: tuple[float, float] = (0.0, 0.0)
    """The direction to walk in, at most 1 long."""
    held: frozenset[Action] = frozenset()
    pressed: frozenset[Action] = frozenset()
    """The actions that went down since the last tick."""
    clicked: str | None = None
    """The id of the entity that was clicked."""


class Input:
    """The live state of a keyboard, a stick, a mouse or a bot. `take` turns it into one tick's `Controls`."""

    def __init__(self, actions: Iterable[Action] = BUILT_IN_ACTIONS) -> None:
        self.actions = tuple(actions)
        self._held: set[Action] = set()
        self._pressed: set[Action] = set()
        self._stick = (0.0, 0.0)
        self._stick_held: frozenset[Action] = frozenset()
        self._stick_pressed: set[Action] = set()
        self._clicked: str | None = None
        self._taken = Controls()

    def press(self, action: Action) -> None:
        """Hold an action down. The press itself reaches exactly one tick. Raises `ValueError` for an unknown one."""
        if action not in self.actions:
            raise UnknownName("action", action, self.actions)
        if action not in self._held:
            self._held.add(action)
            self._pressed.add(action)

    def release(self, action: Action) -> None:
        self._held.discard(action)

    def tap(self, action: Action) -> None:
        """A press that holds nothing, and lets go of nothing."""
        self._pressed.add(action)

    def release_all(self) -> None:
        self._held.clear()
        self.steer(0.0, 0.0)

    def steer(self, x: float, y: float, directions: frozenset[Action] = frozenset()) -> None:
        """Tilt the stick, until it is tilted again. `directions` count as held, but add nothing to the tilt."""
        self._stick = (x, y)
        self._stick_pressed |= directions - self._stick_held - self._held
        self._stick_held = directions

    def click(self, entity_id: str) -> None:
        self._clicked = entity_id

    def discard_presses(self) -> None:
        self._pressed.clear()
        self._stick_pressed.clear()
        self._clicked = None

    def take(self) -> Controls:
        """The input for the tick that is about to run."""
        down = self._held | self._pressed  # a tap between two ticks still counts for one
        x = self._stick[0] + ("right" in down) - ("left" in down)
        y = self._stick[1] + ("down" in down) - ("up" in down)
        length = max(1.0, math.sqrt(x * x + y * y))
        move = x / length, y / length
        last = self._taken
        is_quiet = not (self._pressed or self._stick_pressed or last.pressed) and self._clicked is last.clicked is None
        if is_quiet and move == last.move and down | self._stick_held == last.held:
            return last  # as in most ticks
        pressed = frozenset(self._pressed | self._stick_pressed)
        self._taken = Controls(move, pressed | down | self._stick_held, pressed, self._clicked)
        self.discard_presses()
        return self._taken
