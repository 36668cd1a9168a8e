"""Steps that the solver can neither prove nor rule out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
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


@dataclass(eq=False)
class Step:
    """A movement that may yet be proven by input that does it, or be ruled out."""

    prove: Callable[[bool], bool]
    """It is told whether to search thoroughly."""
    refute: Callable[[], bool] | None = None
    cost: float = 0
    """Steps that cost less are tried first."""
    leaves: bool = False
    """Whether it is proven only as far as a door, and so counts only where that opens."""
    is_proven: bool | None = None
    """None until it is settled."""
    is_refuted: bool = False
    is_hard: bool = False
    """Whether a short search has failed."""

    def try_briefly(self) -> bool:
        """Gives whether it is proven."""
        if self.is_proven is None and not self.is_hard:
            self.is_hard = not self.prove(False)
            self.is_proven = None if self.is_hard else True
        return bool(self.is_proven)

    def settle(self) -> bool:
        """Gives whether it is proven."""
        if not self.try_briefly() and self.is_proven is None:
            self.is_refuted = bool(self.refute and self.refute())
            self.is_proven = not self.is_refuted and self.prove(True)
        return bool(self.is_proven)


def prove_one(steps: Iterable[Step]) -> bool:
    """The first that a short search proves, or else the first that a thorough one does."""
    hard = []
    for step in steps:
        if step.try_briefly():
            return True
        hard.append(step)
    return any(step.settle() for step in hard)


class Assumption(NamedTuple):
    text: str
    """A sentence that names the step and says where it is."""
    scene: str | None = None
    entity: str | None = None
    chance: Chance = Chance.LIKELY
    remedy: str = ""
    """A sentence on the change to the game that would remove the doubt."""
    step: Step | None = None
    """Set if proving this would remove the doubt."""
    rest: "Assumption | None" = None
    """Another, which would then remain."""
    is_luck: bool = False
    """Whether it is one way in which a chance falls that is drawn anew at each try."""

    def __str__(self) -> str:
        return f"{self.text} {self.remedy}".strip()


def worse(first: Assumption | None, second: Assumption | None) -> Assumption | None:
    """The less likely of two, or else the first. None stands for a proven step."""
    if first is None or second is None or first == second:
        return first or second
    if first.chance != second.chance or not (first.step or second.step):
        return max(first, second, key=lambda each: (each.chance, not each.is_luck))
    provable, other = (first, second) if first.step else (second, first)
    return provable._replace(rest=worse(provable.rest, other._replace(step=None)))
