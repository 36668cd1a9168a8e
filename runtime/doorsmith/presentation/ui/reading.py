"""How much of a dialogue box the player has been shown. It is no part of the run."""

import math
from collections.abc import Sequence

from doorsmith.model.game.skin import TextSpeed

LETTERS_A_SECOND: dict[TextSpeed, float] = {"slow": 20, "normal": 45, "fast": 100, "instant": math.inf}


class Reading:
    """The text is in one or more parts, each a boxful. Layout says how long they are."""

    def __init__(self, length: int, speed: TextSpeed = "instant") -> None:
        self.part = 0
        self.types = speed != "instant"
        """Whether its letters appear one by one."""
        self._lengths: Sequence[int] = [length]
        self._letters = 0 if self.types else math.inf

    @property
    def letters(self) -> int:
        """How many of this part's are showing."""
        return int(min(self._letters, self._lengths[self.part]))

    @property
    def is_typing(self) -> bool:
        return self._letters < self._lengths[self.part]

    @property
    def is_done(self) -> bool:
        """Whether the end of the text is showing, so that a press is the run's."""
        return self.part == len(self._lengths) - 1 and not self.is_typing

    def divide(self, lengths: Sequence[int]) -> None:
        """They change with the window's size, and with the language."""
        self._lengths = lengths
        self.part = min(self.part, len(lengths) - 1)

    def advance(self, seconds: float, speed: TextSpeed) -> None:
        is_over = speed == "instant" or not self.is_typing
        self._letters = math.inf if is_over else self._letters + seconds * LETTERS_A_SECOND[speed]

    def go_on(self) -> None:
        """Complete this part, or if it is complete, begin the next."""
        if self.is_typing:
            self._letters = math.inf
        elif not self.is_done:
            self.part += 1
            self._letters = 0 if self.types else math.inf
