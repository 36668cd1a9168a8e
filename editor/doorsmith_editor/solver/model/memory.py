"""The facts as one action sees them. Reading one that is not known yet asks the caller to try each of its values."""

from collections.abc import Mapping, Sequence
from typing import Any

from doorsmith_editor.solver.assumptions import Assumption, Chance
from doorsmith_editor.solver.model.facts import COUNTS, Fact, FactTable, OutOfRange
from doorsmith_editor.solver.model.intervals import Interval


class UnknownFact(Exception):
    def __init__(self, fact: Fact) -> None:
        self.fact = fact


class UnmadeChoice(Exception):
    def __init__(self, options: Sequence[Assumption | None]) -> None:
        self.options = options
        """For each way on, None if the player can choose it, or else what has to go their way."""


class Impossible(Exception):
    """The action cannot be done in this state."""


def require(condition: object) -> None:
    if not condition:
        raise Impossible


class Memory:
    """With `whole`, a fact that is not among the `known` has its first value, and nothing is capped."""

    def __init__(
        self, facts: FactTable, known: Mapping[Fact, Any], choices: Sequence[int], whole: bool = False
    ) -> None:
        self.writes: dict[Fact, Any] = {}
        self.adds: dict[Fact, int] = {}
        """Changes to counts that were never read, which so need not be tried at every value."""
        self.resets: set[str] = set()
        self.whole = whole
        self._facts = facts
        self._known = known
        self._choices = list(choices)

    def read(self, fact: Fact) -> Any:
        if fact not in self.writes:
            if self._was_reset(fact):
                return self._facts.first(fact)
            if fact not in self._known and not self.whole:
                raise UnknownFact(fact)
            value = self._known[fact] if fact in self._known else self._facts.first(fact)
            if fact not in self.adds:
                return value
            self.write(fact, value + self.adds.pop(fact))
        return self.writes[fact]

    def write(self, fact: Fact, value: Any) -> None:
        self.adds.pop(fact, None)
        if not self.whole:
            value = self._facts.capped(fact, value)
        self.writes[fact] = (
            max(value, 0) if fact[0] in COUNTS else OutOfRange.ANY if isinstance(value, Interval) else value
        )

    def add(self, fact: Fact, amount: int) -> None:
        if amount < 0 and not self.whole and self._facts.is_open_ended(fact):
            value = self.read(fact)
            self.write(fact, value + amount + self._excess(fact, value, -amount))
        elif self.whole or self._was_reset(fact) or fact in self.writes or self.adds.get(fact, 0) * amount < 0:
            self.write(fact, self.read(fact) + amount)  # a gain and a loss do not simply sum, since a count stops at 0
        else:
            self.adds[fact] = self.adds.get(fact, 0) + amount

    def reset(self, scene: str) -> None:
        self.resets.add(scene)
        for changes in (self.writes, self.adds):
            for fact in [fact for fact in changes if self._facts.is_reset_with_its_scene(fact) and fact[1] == scene]:
                del changes[fact]

    def choose(self, options: Sequence[Assumption | None]) -> int:
        """The index of one of the options. The caller tries each in turn."""
        if len(options) == 1:
            return 0
        if not self._choices:
            raise UnmadeChoice(options)
        return self._choices.pop(0)

    def _was_reset(self, fact: Fact) -> bool:
        return bool(self.resets) and self._facts.is_reset_with_its_scene(fact) and fact[1] in self.resets

    def _excess(self, fact: Fact, value: int, most: int) -> int:
        """By how much a count exceeds `value`, as far as taking `most` can tell."""
        if value < self._facts.values(fact)[-1]:
            return 0
        what = f"The item {fact[1]!r}" if fact[0] == "item" else f"The number of {fact[2].partition('@')[0]!r}"
        text = f"{what} is counted only up to {value}, so it is not known how many are left once some are taken."
        return self.choose([Assumption(text), *[Assumption(text, chance=Chance.UNLIKELY)] * most])
