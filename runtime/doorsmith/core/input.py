"""Input from devices, handed to the simulation one tick at a time."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

Action = Literal["up", "down", "left", "right", "use", "jump", "attack", "menu"]
ACTIONS = get_args(Action)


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

    def __init__(self) -> None:
        self._held: set[Action] = set()
        self._pressed: set[Action] = set()
        self._stick = (0.0, 0.0)
        self._clicked: str | None = None

    def press(self, action: Action) -> None:
        """Hold an action down. The press itself reaches exactly one tick."""
        if action not in ACTIONS:
            raise ValueError(f"there is no action {action!r}; the actions are {', '.join(ACTIONS)}")
        if action not in self._held:
            self._held.add(action)
            self._pressed.add(action)

    def release(self, action: Action) -> None:
        self._held.discard(action)

    def release_all(self) -> None:
        self._held.clear()
        self._stick = (0.0, 0.0)

    def steer(self, x: float, y: float) -> None:
        """Tilt the stick, until it is tilted again."""
        self._stick = (x, y)

    def click(self, entity_id: str) -> None:
        self._clicked = entity_id

    def discard_presses(self) -> None:
        self._pressed.clear()
        self._clicked = None

    def take(self) -> Controls:
        """The input for the tick that is about to run."""
        down = self._held | self._pressed  # a tap between two ticks still counts for one
        x = self._stick[0] + ("right" in down) - ("left" in down)
        y = self._stick[1] + ("down" in down) - ("up" in down)
        length = max(1.0, math.sqrt(x * x + y * y))
        controls = Controls((x / length, y / length), frozenset(down), frozenset(self._pressed), self._clicked)
        self.discard_presses()
        return controls
