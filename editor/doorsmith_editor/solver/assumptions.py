"""Steps that the solver can neither prove nor rule out."""

from enum import IntEnum
from typing import NamedTuple

PLAY_A_TOUR = "A winning tour in tours/ would settle it."


class Chance(IntEnum):
    """How a step that is not proven is used."""

    LIKELY = 1
    """Tours try it first."""
    UNLIKELY = 2
    """Tours try it last. It is there so that "cannot be won" overlooks nothing."""
    UNMODELLED = 3
    """What follows it is not known, so nothing can be ruled out once it can happen."""


class Assumption(NamedTuple):
    text: str
    """A sentence that names the step and says where it is."""
    scene: str | None = None
    entity: str | None = None
    chance: Chance = Chance.LIKELY
    remedy: str = ""
    """A sentence on the change to the game that would remove the doubt."""

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}".strip()


def worse(first: Assumption | None, second: Assumption | None) -> Assumption | None:
    """The less likely of two, or else the first. None stands for a proven step."""
    return second if second and (first is None or second.chance > first.chance) else first
