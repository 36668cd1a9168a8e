"""That the player can get somewhere in a side view, and how much is known of that."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from doorsmith.navigation.routes import Pause
from doorsmith.physics.box import Point
from doorsmith_editor.solver.assumptions import Assumption, Chance, Step
from doorsmith_editor.solver.model.entities import SolverEntity, SolverScene
from doorsmith_editor.solver.reachability.side_view.level import Kit
from doorsmith_editor.solver.reachability.side_view.outlooks import Means
from doorsmith_editor.solver.reachability.side_view.trials import Effort

_WORTH_OF_AN_ABILITY = 3
"""In tiles. A step is tried first with the most abilities."""
_MOST_FAILURES = 2
"""Quick tries from one region. Its other steps are left until an answer needs them."""


class Standing(IntEnum):
    REFUTED = 0
    POSSIBLE = 1
    UNTRIED = 2
    PROVEN = 3


class Claim(NamedTuple):
    key: Hashable
    source: int
    goal: str
    """As in "get to (3, 4)"."""
    start: Point
    distance: float = 0
    entity: SolverEntity | None = None
    prove: Callable[[Means, Effort], Kit | None] | None = None
    refute: Callable[[Means], bool] | None = None
    leaves: bool = False


class Claims:
    """It keeps their steps, so that what is settled stays so."""

    def __init__(self, scene: SolverScene, kits: list[Kit], pause: Pause) -> None:
        self._scene = scene
        self._kits = kits
        self._pause = pause
        self._steps: dict[tuple[Hashable, Means], Step] = {}
        self._failures = Counter[int]()

    @property
    def number_failed(self) -> int:
        return sum(step.is_hard + (step.is_proven is False) for step in self._steps.values())

    def may_try(self, claim: Claim) -> bool:
        return claim.prove is not None and self._failures[claim.source] < _MOST_FAILURES

    def with_luck(self, claim: Claim, luck: str) -> Assumption:
        return self._scene.assume(f"to {claim.goal}, the player may {luck}", claim.entity, Chance.UNLIKELY)

    def ways(self, claim: Claim, means: Means, is_easy: bool) -> Iterator[tuple[Means, Assumption]]:
        """With these means; and unless that is proven, with some more abilities, with which it may be."""
        text = f"the player may be able to {claim.goal} from {named(claim.start)}"
        why = self._scene.assume(text, claim.entity)
        if claim.prove is None:
            yield means, why
            return
        if (claim.key, means) not in self._steps and is_easy and self.may_try(claim):
            is_proven = claim.prove(means, Effort(self._pause, 0)) is not None
            self._failures[claim.source] += not is_proven
            self._step(claim, means).is_proven = is_proven or None
        yield means, why._replace(step=(step := self._step(claim, means)))
        for kit in self._kits if step.is_proven is None else ():
            if means.kit < kit and (len(kit) == len(means.kit) + 1 or kit == self._kits[-1]):
                yield (more := means._replace(kit=kit)), why._replace(step=self._step(claim, more))

    def _search(self, claim: Claim, means: Means, is_thorough: bool) -> bool:
        """After a short search fails, the claim's other steps get only a quick try before they count as hard too."""
        assert claim.prove is not None
        if claim.prove(means, Effort(self._pause, 1 + is_thorough)) is not None:
            return True
        for (key, other), step in () if is_thorough else self._steps.items():
            if key == claim.key and other != means and step.is_proven is None and not step.is_hard:
                step.is_hard = claim.prove(other, Effort(self._pause, 0)) is None
        return False

    def _step(self, claim: Claim, means: Means) -> Step:
        if (claim.key, means) not in self._steps:
            assert claim.prove is not None
            self._steps[claim.key, means] = Step(
                partial(self._search, claim, means),
                partial(claim.refute, means) if claim.refute else None,
                claim.distance - _WORTH_OF_AN_ABILITY * len(means.kit),
                claim.leaves,
            )
        return self._steps[claim.key, means]


def standing_of(why: Assumption | None) -> Standing:
    if why is None or (why.step and why.step.is_proven):
        return Standing.PROVEN
    if why.step and why.step.is_proven is None and not why.step.is_hard:
        return Standing.UNTRIED
    return Standing.REFUTED if why.step and why.step.is_refuted else Standing.POSSIBLE


def named(point: Point) -> str:
    return f"({point[0]:.1f}, {point[1]:.1f})".replace(".0", "")
